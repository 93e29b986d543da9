/* Kernels that copy and transpose blocks. */
#include "cpu/entries.h"
#include "cpu/map.h"

/* Exchanges the off-diagonal quarters of each square of 2d by 2d lanes in a pair of rows. */
#define KEPT(i, d) ((i) & (d) ? LANES + (i) - (d) : (i))
#define TAKEN(i, d) (((i) & (d) ? LANES + (i) : (i) + (d)) % (2 * LANES))
#define KEPT_1(i) KEPT(i, 1)
#define KEPT_2(i) KEPT(i, 2)
#define KEPT_4(i) KEPT(i, 4)
#define KEPT_8(i) KEPT(i, 8)
#define TAKEN_1(i) TAKEN(i, 1)
#define TAKEN_2(i) TAKEN(i, 2)
#define TAKEN_4(i) TAKEN(i, 4)
#define TAKEN_8(i) TAKEN(i, 8)

INLINE vec_pair butterfly(int lanes_apart, vec a, vec b) {
    switch (lanes_apart) {
    case 1: return (vec_pair){SHUFFLE(a, b, KEPT_1), SHUFFLE(a, b, TAKEN_1)};
    case 2: return (vec_pair){SHUFFLE(a, b, KEPT_2), SHUFFLE(a, b, TAKEN_2)};
    case 4: return (vec_pair){SHUFFLE(a, b, KEPT_4), SHUFFLE(a, b, TAKEN_4)};
    default: return (vec_pair){SHUFFLE(a, b, KEPT_8), SHUFFLE(a, b, TAKEN_8)};
    }
}

/* Reads m rows of n scalars and writes n columns of m, for m and n up to SPAN. */
INLINE void transpose_square(index_t m, index_t n, const scalar *from, index_t from_ld, bool conjugated, scalar *to,
                             index_t ld) {
    vec rows[SPAN];
    UNROLL
    for (index_t i = 0; i < SPAN; i++)
        rows[i] = i < m ? conjugate_lanes_if(conjugated, load_some(from + i * from_ld, n)) : splat(0);
    UNROLL
    for (int stage = 0; stage < 4; stage++) {
        int apart = 1 << stage;
        UNROLL
        for (int i = 0; i < SPAN; i++) {
            if (apart < SPAN && !(i & apart)) {
                vec_pair pair = butterfly(apart * PARTS, rows[i], rows[(i + apart) % SPAN]);
                rows[i] = pair.x, rows[(i + apart) % SPAN] = pair.y;
            }
        }
    }
    UNROLL
    for (index_t j = 0; j < SPAN; j++)
        if (j < n)
            store_some(to + j * ld, m, rows[j]);
}

/* The last square in each direction steps back to overlap its neighbour. Rows are read a few at a time and from
 * end to end, which is the pattern that the hardware prefetches. */
INLINE void transpose_block(index_t m, index_t n, const scalar *from, index_t from_ld, bool conjugated, scalar *to,
                            index_t ld) {
    if (min(m, n) <= (SPAN + 2) / 4) { /* the squares would be mostly empty */
        for (index_t j = 0; j < n; j++)
            for (index_t i = 0; i < m; i++)
                to[i + j * ld] = conjugate_if(conjugated, from[j + i * from_ld]);
        return;
    }
    if (m < SPAN || n < SPAN) {
        for (index_t i = 0; i < m; i += SPAN)
            for (index_t j = 0; j < n; j += SPAN)
                transpose_square(m - i, n - j, from + i * from_ld + j, from_ld, conjugated, to + i + j * ld, ld);
        return;
    }
    for (index_t next_i = 0; next_i < m; next_i += SPAN) {
        for (index_t next_j = 0; next_j < n; next_j += SPAN) {
            index_t i = min(next_i, m - SPAN), j = min(next_j, n - SPAN);
            transpose_square(SPAN, SPAN, from + i * from_ld + j, from_ld, conjugated, to + i + j * ld, ld);
        }
    }
}

INLINE vec_pair conjugated(const factor *f, vec x, vec y, vec z) {
    return (void)f, (void)y, (vec_pair){z, negate_odd(x)};
}

void copy_block(index_t m, index_t n, const matrix *source, scalar *to, index_t ld) {
    matrix from = *source;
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
