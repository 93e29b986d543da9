/* Transposes what the squares of whole vectors would not fit: thin blocks, and triangles. */
#define MOST_VECTOR_BYTES 16
#include "cpu/entries.h"
#include "cpu/transpose.h"

void transpose_thin(index_t m, index_t n, const matrix *from, scalar *to, index_t ld) {
    transpose_block(m, n, from->data, from->ld, is_conjugated(*from), to, ld);
}

void mirror_square(index_t n, const matrix *source, scalar *to, index_t ld) {
    const matrix from = *source;
    bool is_hermitian = IS_COMPLEX && from.kind == HERMITIAN, is_lower = from.stored == LOWER;
    bool conjugates_stored = is_conjugated(from) ^ (is_hermitian && is_transposed(from));
    bool conjugates_image = conjugates_stored ^ is_hermitian;
    index_t whole = n / SPAN * SPAN;
    for (index_t j = 0; j < whole; j += SPAN) {
        for (index_t i = is_lower ? j + SPAN : 0; i < (is_lower ? whole : j); i += SPAN) {
            const scalar *square = from.data + i + j * from.ld;
            transpose_square(square, from.ld, conjugates_image, to + j + i * ld, ld);
            UNROLL
            for (index_t c = 0; c < SPAN; c++)
                store(to + i + (j + c) * ld, conjugate_lanes_if(conjugates_stored, load(square + c * from.ld)));
        }
    }
    for (index_t later = 0; later < n; later++) {
        for (index_t earlier = later < whole ? later / SPAN * SPAN : 0; earlier < later; earlier++) {
            index_t i = is_lower ? later : earlier, j = is_lower ? earlier : later;
            scalar value = from.data[i + j * from.ld];
            to[i + j * ld] = conjugate_if(conjugates_stored, value);
            to[j + i * ld] = conjugate_if(conjugates_image, value);
        }
        to[later + later * ld] = element(from, later, later);
    }
}
