/* Transposes a block, square by square. */
#pragma once

#include "cpu/squares.h"

INLINE void transpose_square(const scalar *from, index_t from_ld, bool conjugated, scalar *to, index_t ld) {
    vec rows[SPAN];
    UNROLL
    for (index_t i = 0; i < SPAN; i++)
        rows[i] = conjugate_lanes_if(conjugated, load(from + i * from_ld));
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
        store(to + j * ld, rows[j]);
}

/* The last square in each direction steps back to overlap its neighbour. Rows are read a few at a time and from
 * end to end, which is the pattern that the hardware prefetches. */
INLINE void transpose_block(index_t m, index_t n, const scalar *from, index_t from_ld, bool conjugated, scalar *to,
                            index_t ld) {
    if (min(m, n) < SPAN) {
        bool is_low = m < n; /* the longer loop goes inside */
        for (index_t line = 0; line < min(m, n); line++) {
            const scalar *source = from + line * (is_low ? from_ld : 1);
            scalar *target = to + line * (is_low ? 1 : ld);
            for (index_t left = max(m, n); left > 0; left--, source += is_low ? 1 : from_ld, target += is_low ? ld : 1)
                *target = conjugate_if(conjugated, *source);
        }
        return;
    }
    for (index_t next_i = 0; next_i < m; next_i += SPAN) {
        for (index_t next_j = 0; next_j < n; next_j += SPAN) {
            index_t i = min(next_i, m - SPAN), j = min(next_j, n - SPAN);
            transpose_square(from + i * from_ld + j, from_ld, conjugated, to + i + j * ld, ld);
        }
    }
}
