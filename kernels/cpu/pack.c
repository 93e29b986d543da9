/* Kernels that copy and transpose blocks. */
#include "cpu/entries.h"
#include "cpu/map.h"
#include "cpu/transpose.h"

INLINE vec_pair conjugated(const factor *f, vec x, vec y, vec z) {
    return (void)f, (void)y, (vec_pair){z, negate_odd(x)};
}

void copy_block(index_t m, index_t n, const matrix *source, scalar *to, index_t ld) {
    matrix from = *source;
    if (is_transposed(from) && SPAN > 2 && min(m, n) < SPAN) {
        transpose_thin(m, n, source, to, ld);
        return;
    }
    if (is_transposed(from)) {
        transpose_block(m, n, from.data, from.ld, is_conjugated(from), to, ld);
        return;
    }
    for (index_t j = 0; j < n; j++) {
        if (is_conjugated(from))
            map_into(m, conjugated, NULL, from.data + j * from.ld, to + j * ld);
        else
            map_into(m, unchanged, NULL, from.data + j * from.ld, to + j * ld);
    }
}

/* Stores wait for their lines one after the other, and prefetches for many at once. */
void claim_block(index_t m, index_t n, const matrix *block) {
    if (is_transposed(*block))
        SWAP(m, n);
    for (index_t j = 0; j < n && m > 0; j++) {
        const scalar *column = block->data + j * block->ld;
        for (const char *line = (const char *)column - (uintptr_t)column % CACHE_LINE;
             line < (const char *)(column + m); line += CACHE_LINE)
            __builtin_prefetch(line, 1);
    }
}

/* A panel is TILE_ROWS by k, stored by columns. The rows that the last panel lacks are never read, so stay unset. */
void pack_panels(index_t m, index_t k, const matrix *source, scalar *to) {
    enum { COLUMNS_AT_ONCE = 8 };
    matrix from = *source;
    index_t whole = is_transposed(from) || is_conjugated(from) ? 0 : m / TILE_ROWS * TILE_ROWS;
    for (index_t first = 0; first < k; first += COLUMNS_AT_ONCE) {
        for (index_t i = 0; i < whole; i += TILE_ROWS) {
            for (index_t l = first; l < min(k, first + COLUMNS_AT_ONCE); l++) {
                UNROLL
                for (index_t v = 0; v < TILE_ROWS; v += SPAN) {
                    __builtin_prefetch(from.data + i + v + (l + COLUMNS_AT_ONCE) * from.ld, 0, 2);
                    store(to + i * k + l * TILE_ROWS + v, load(from.data + i + v + l * from.ld));
                }
            }
        }
    }
    for (index_t i = whole; i < m; i += TILE_ROWS) {
        matrix panel = from;
        panel.data = at(from, i, 0);
        copy_block(min(TILE_ROWS, m - i), k, &panel, to + i * k, TILE_ROWS);
    }
}
