/* Transposes a block that is too thin for the squares of whole vectors. */
#define MOST_VECTOR_BYTES 16
#include "cpu/entries.h"
#include "cpu/transpose.h"

void transpose_thin(index_t m, index_t n, const matrix *from, scalar *to, index_t ld) {
    transpose_block(m, n, from->data, from->ld, is_conjugated(*from), to, ld);
}
