/* What the reductions of adjacent and of strided vectors share. */
#pragma once

#include "cpu/simd.h"

typedef dot_sum accumulation(dot_sum sum, vec x, vec y);

INLINE dot_sum add_absolute(dot_sum sum, vec x, vec y) { return (void)y, sum.straight += absolute(x), sum; }

/* Magnitudes order as their leading 32 bits do, and integer comparisons raise no exception, not even on NaN. */
INLINE dot_sum add_clamped_square(dot_sum sum, vec x, vec y) {
    (void)y;
    const lane_mask trailing = (lane_mask){0} + (IS_SINGLE ? 0 : INT32_MAX);
    words floor = (words)((lane_mask)splat(SMALLEST_SQUARED) | (trailing + !IS_SINGLE));
    words ceiling = (words)((lane_mask)splat(LARGEST_SQUARED) | trailing);
#if defined(ISA_IS_avx512)
    enum { LESSER_MAGNITUDE = 0xa }; /* which takes the ceiling for a quiet NaN */
    x = (vec)max_words((words)X86(range)(x, (vec)ceiling, LESSER_MAGNITUDE), floor);
#else
    x = (vec)max_words(min_words((words)absolute(x), ceiling), floor);
#endif
    sum.straight = multiply_add(x, x, sum.straight);
    return sum;
}

INLINE vec abs1_lanes(vec x) { return IS_COMPLEX ? absolute(x) + swap_parts(absolute(x)) : absolute(x); }

INLINE vec abs1_at(const scalar *x, index_t inc, index_t i) { return abs1_lanes(load_apart(x + i * inc, inc)); }

/* In every lane. For at least SPAN elements. */
INLINE vec largest_abs1(index_t n, const scalar *x, index_t inc) {
    enum { CHAINS = 4 };
    vec chains[CHAINS] = {larger_or_second(abs1_at(x, inc, n - SPAN), splat(0))};
    index_t i = 0;
    for (; i + CHAINS * (index_t)SPAN <= n; i += CHAINS * (index_t)SPAN) {
        UNROLL
        for (index_t c = 0; c < CHAINS; c++)
            chains[c] = larger_or_second(abs1_at(x, inc, i + c * SPAN), chains[c]);
    }
    for (; i + SPAN < n; i += SPAN)
        chains[1] = larger_or_second(abs1_at(x, inc, i), chains[1]);
    vec v = larger_or_second(larger_or_second(chains[0], chains[1]), larger_or_second(chains[2], chains[3]));
    if (LANES > 8)
        v = larger_or_second(v, SHUFFLE(v, v, ACROSS_8));
    if (LANES > 4)
        v = larger_or_second(v, SHUFFLE(v, v, ACROSS_4));
    if (LANES > 2)
        v = larger_or_second(v, SHUFFLE(v, v, ACROSS_2));
    return IS_COMPLEX ? v : larger_or_second(v, swap_parts(v));
}

INLINE index_t position_among(range block, const scalar *x, index_t inc, vec wanted) {
    for (index_t next = block.first; next < block.end; next += SPAN) {
        index_t i = min(next, block.end - SPAN);
        unsigned lanes = equal_lanes(abs1_at(x, inc, i), wanted);
        if (lanes)
            return i + __builtin_ctz(lanes) / PARTS;
    }
    return block.first; /* all of them are NaN */
}

/* Finds the first block that holds the largest value, and then that value in it. */
INLINE index_t position_of_largest(index_t n, const scalar *x, index_t inc) {
    enum { BLOCK = 32 * SPAN };
    real best = -1;
    range found = {0, 0};
    if (n < SPAN) {
        for (index_t i = 0; i < n; i++)
            if (abs1(x[i * inc]) > best)
                best = abs1(x[i * inc]), found.first = i;
        return found.first;
    }
    if (LIKELY(n < BLOCK + SPAN))
        return position_among((range){0, n}, x, inc, largest_abs1(n, x, inc));
    for (index_t first = 0, end; first < n; first = end) {
        end = first + BLOCK + SPAN > n ? n : first + BLOCK;
        real largest = largest_abs1(end - first, x + first * inc, inc)[0];
        if (largest > best)
            best = largest, found = (range){first, end};
    }
    return position_among(found, x, inc, splat(best));
}

/* In netlib's loop no comparison with NaN succeeds, so NaN wins in first place and nowhere else. */
INLINE outcome find_as_netlib(const reduce_call *call, index_t inc) {
    call->result->position = UNLIKELY(isnan(abs1(*call->x.data))) ? 0 : position_of_largest(call->n, call->x.data, inc);
    return DONE;
}
