/* Level-1 kernels that reduce vectors to a number. */
#include "cpu/entries.h"

typedef dot_sum accumulation(dot_sum sum, vec x, vec y);

/* Element i always goes to the same lane of the same partial sum, wherever the vectors start. */
INLINE dot_sum accumulate(accumulation *add, index_t n, const scalar *x, const scalar *y) {
    enum { SUMS = 8 / PARTS }; /* enough to hide the latency of an addition */
    dot_sum sums[SUMS] = {0};
    index_t i = 0;
    if (n >= SUMS * (index_t)SPAN) {
        for (; i + SUMS * (index_t)SPAN <= n; i += SUMS * (index_t)SPAN) {
            UNROLL
            for (index_t s = 0; s < SUMS; s++)
                sums[s] = add(sums[s], load(x + i + s * SPAN), load(y + i + s * SPAN));
        }
        UNROLL
        for (int s = SUMS - 1; s > 0; s--)
            sums[(s - 1) / 2] = join_dots(sums[(s - 1) / 2], sums[s]);
    }
    for (; i + SPAN <= n; i += SPAN)
        sums[0] = add(sums[0], load(x + i), load(y + i));
    return i == n ? sums[0] : add(sums[0], load_few_or_zero(x + i, n - i), load_few_or_zero(y + i, n - i));
}

scalar dot(index_t n, const scalar *x, const scalar *y, bool conjugate_x) {
    return dot_value(accumulate(add_to_dot, n, x, y), conjugate_x);
}

INLINE dot_sum add_absolute(dot_sum sum, vec x, vec y) { return (void)y, sum.straight += absolute(x), sum; }

real asum(index_t n, const scalar *x) { return sum_lanes(accumulate(add_absolute, n, x, x).straight); }

/* Magnitudes order as their leading 32 bits do, and integer comparisons raise no exception, not even on NaN. */
INLINE dot_sum add_clamped_square(dot_sum sum, vec x, vec y) {
    (void)y;
    const lane_mask trailing = (lane_mask){0} + (IS_SINGLE ? 0 : INT32_MAX);
    words floor = (words)((lane_mask)splat(SMALLEST_SQUARED) | (trailing + !IS_SINGLE));
    words ceiling = (words)((lane_mask)splat(LARGEST_SQUARED) | trailing);
    x = (vec)max_words(min_words((words)absolute(x), ceiling), floor);
    sum.straight = multiply_add(x, x, sum.straight);
    return sum;
}

real sum_squares(index_t n, const scalar *x) { return sum_lanes(accumulate(add_clamped_square, n, x, x).straight); }

INLINE lane_mask larger_bits(lane_mask a, vec x) {
    lane_mask b = (lane_mask)absolute(x);
    return IS_SINGLE ? (lane_mask)max_words((words)a, (words)b) : ((a > b) & a) | (~(a > b) & b);
}

real magnitude(index_t n, const scalar *x) {
    enum { CHAINS = 4 };
    lane_mask chains[CHAINS] = {0};
    index_t i = 0;
    for (; i + CHAINS * (index_t)SPAN <= n; i += CHAINS * (index_t)SPAN) {
        UNROLL
        for (index_t c = 0; c < CHAINS; c++)
            chains[c] = larger_bits(chains[c], load(x + i + c * SPAN));
    }
    for (; i < n; i += SPAN)
        chains[0] = larger_bits(chains[0], i + SPAN <= n ? load(x + i) : load_few_or_zero(x + i, n - i));
    lane_mask bits = larger_bits(larger_bits(chains[0], (vec)chains[1]), (vec)larger_bits(chains[2], (vec)chains[3]));
    UNROLL
    for (int lane = 1; lane < LANES; lane++)
        bits[0] = (lane_bits)max(bits[0], bits[lane]);
    return bits[0] > ((lane_mask)splat(INFINITY))[0] ? NAN : ((vec)bits)[0];
}

double wide_dot(index_t n, const scalar *x, const scalar *y) {
    enum { SUMS = VECTOR_BYTES / 2 };
    double sums[SUMS] = {0}, total = 0;
    index_t i = 0;
    for (; i + SUMS <= n; i += SUMS)
        for (int s = 0; s < SUMS; s++)
            sums[s] += (double)re(x[i + s]) * re(y[i + s]);
    for (; i < n; i++)
        total += (double)re(x[i]) * re(y[i]);
    for (int s = 0; s < SUMS && n >= SUMS; s++)
        total += sums[s];
    return total;
}

INLINE vec abs1_lanes(vec x) { return IS_COMPLEX ? absolute(x) + swap_parts(absolute(x)) : absolute(x); }

/* For at least SPAN elements. */
INLINE real largest_abs1(index_t n, const scalar *x) {
    enum { CHAINS = 4 };
    vec chains[CHAINS] = {larger_or_second(abs1_lanes(load(x + n - SPAN)), splat(0))};
    index_t i = 0;
    for (; i + CHAINS * (index_t)SPAN <= n; i += CHAINS * (index_t)SPAN) {
        UNROLL
        for (index_t c = 0; c < CHAINS; c++)
            chains[c] = larger_or_second(abs1_lanes(load(x + i + c * SPAN)), chains[c]);
    }
    for (; i + SPAN < n; i += SPAN)
        chains[1] = larger_or_second(abs1_lanes(load(x + i)), chains[1]);
    vec v = larger_or_second(larger_or_second(chains[0], chains[1]), larger_or_second(chains[2], chains[3]));
    if (LANES > 8)
        v = larger_or_second(v, SHUFFLE(v, v, ACROSS_8));
    if (LANES > 4)
        v = larger_or_second(v, SHUFFLE(v, v, ACROSS_4));
    if (LANES > 2)
        v = larger_or_second(v, SHUFFLE(v, v, ACROSS_2));
    return larger_or_second(v, swap_parts(v))[0];
}

/* Narrows the search to the first block that holds the largest value, twice, and then looks at single elements. */
index_t find_largest(index_t n, const scalar *x) {
    enum { LARGE_BLOCK = 64 * SPAN, SMALL_BLOCK = 8 * SPAN };
    range search = {0, n};
    for (index_t block = LARGE_BLOCK; block >= SMALL_BLOCK; block /= LARGE_BLOCK / SMALL_BLOCK) {
        if (length(search) < 2 * block)
            continue;
        range all = search;
        real best = -1;
        for (index_t first = all.first, end; first < all.end; first = end) {
            end = first + block + SPAN > all.end ? all.end : first + block;
            real largest = largest_abs1(end - first, x + first);
            if (largest > best)
                best = largest, search = (range){first, end};
        }
    }
    if (length(search) >= 2 * (index_t)SPAN) {
        real largest = largest_abs1(length(search), x + search.first);
        for (index_t i = search.first; i < search.end; i++)
            if (abs1(x[i]) == largest)
                return i;
        return search.first;
    }
    index_t position = search.first;
    real best = -1;
    for (index_t i = search.first; i < search.end; i++)
        if (abs1(x[i]) > best)
            best = abs1(x[i]), position = i;
    return position;
}
