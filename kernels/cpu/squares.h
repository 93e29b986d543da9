/* Moving numbers between the lanes of several vectors. */
#pragma once

#include "cpu/simd.h"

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

#define EVEN_OF_FIRST(i) ((i) % 2 ? LANES + (i)-1 : (i))
#define ODD_OF_FIRST(i) ((i) % 2 ? LANES + (i) : (i) + 1)

/* Each scalar's own sum, where dot_value() adds up all of them. */
INLINE vec separate_sums(dot_sum sum, bool conjugate_x) {
    if (!IS_COMPLEX)
        return sum.straight;
    vec straight = conjugate_lanes_if(!conjugate_x, sum.straight),
        crossed = conjugate_lanes_if(conjugate_x, sum.crossed);
    return SHUFFLE(straight, crossed, EVEN_OF_FIRST) + SHUFFLE(straight, crossed, ODD_OF_FIRST);
}

/* The values of `count` dot products side by side, in a third of the steps that they take one by one. `count` is a
 * constant power of two. If it is less than SPAN, the values repeat. */
INLINE vec dot_values(int count, const dot_sum *sums, bool conjugate_x) {
    vec rows[SPAN];
    UNROLL
    for (int i = 0; i < SPAN; i++)
        rows[i] = i < count ? separate_sums(sums[i], conjugate_x) : splat(0);
    UNROLL
    for (int stage = 0; stage < 4; stage++) {
        int apart = 1 << stage;
        UNROLL
        for (int i = 0; i < SPAN; i++) {
            if (apart < SPAN && i % (2 * apart) == 0 && i < count) {
                vec_pair pair = butterfly(apart * PARTS, rows[i], apart < count ? rows[(i + apart) % SPAN] : rows[i]);
                rows[i] = pair.x + pair.y;
            }
        }
    }
    return rows[0];
}
