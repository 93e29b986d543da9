/* Level-1 kernels that reduce vectors to a number. */
#include "cpu/entries.h"

typedef dot_sum accumulation(dot_sum sum, vec x, vec y);

enum { SUMS = 8 / PARTS }; /* enough to hide the latency of an addition */

INLINE dot_sum accumulate_short(accumulation *add, index_t n, const scalar *x, const scalar *y) {
    dot_sum sum = {0};
    index_t i = 0;
    UNROLL
    for (int s = 1; s < SUMS; s++, i += SPAN) {
        if (i + SPAN > n)
            break;
        sum = add(sum, load(x + i), load(y + i));
    }
    return i == n ? sum : add(sum, load_few_or_zero(x + i, n - i), load_few_or_zero(y + i, n - i));
}

/* The lanes of all the sums form a ring, and element i goes to place i of it. The ring is then folded in halves, which
 * pairs the same elements however it is turned. So the first `head` elements may go to the end of the ring, to align
 * the loads of the others, without changing a bit of the result. */
INLINE dot_sum accumulate_long(accumulation *add, index_t n, const scalar *x, const scalar *y, index_t head) {
    dot_sum sums[SUMS];
    UNROLL
    for (int s = 0; s < SUMS; s++)
        sums[s] = (dot_sum){splat(0), splat(0)};
    if (head > 0)
        sums[SUMS - 1] =
            add(sums[SUMS - 1], load_into_last_lanes(x, head * PARTS), load_into_last_lanes(y, head * PARTS));
    const scalar *end = x + n;
    for (x += head, y += head; end - x >= SUMS * (index_t)SPAN; x += SUMS * (index_t)SPAN, y += SUMS * (index_t)SPAN) {
        UNROLL
        for (index_t s = 0; s < SUMS; s++)
            sums[s] = add(sums[s], load(x + s * SPAN), load(y + s * SPAN));
    }
    UNROLL
    for (index_t s = 0; s < SUMS; s++) {
        index_t left = end - x - s * SPAN;
        if (left >= SPAN)
            sums[s] = add(sums[s], load(x + s * SPAN), load(y + s * SPAN));
        else if (left > 0)
            sums[s] = add(sums[s], load_few_or_zero(x + s * SPAN, left), load_few_or_zero(y + s * SPAN, left));
    }
    UNROLL
    for (int s = SUMS - 1; s > 0; s--) {
        int half = s >= 4 ? 4 : s >= 2 ? 2 : 1;
        sums[s - half] = join_dots(sums[s - half], sums[s]);
    }
    return sums[0];
}

INLINE real sum_of(accumulation *add, index_t n, const scalar *x) {
    return sum_lanes(
        (n < SUMS * (index_t)SPAN ? accumulate_short(add, n, x, x) : accumulate_long(add, n, x, x, 0)).straight);
}

static NOINLINE outcome dot_long(const reduce_call *call) {
    index_t head =
        call->n < 16 * (index_t)SPAN ? 0 : (index_t)(-(uintptr_t)call->x.data % VECTOR_BYTES / sizeof(scalar));
    call->result->dot =
        dot_value(accumulate_long(add_to_dot, call->n, call->x.data, call->y.data, head), call->conjugate_x);
    return DONE;
}

outcome dot(const reduce_call *call) {
    if (call->n >= SUMS * (index_t)SPAN)
        return dot_long(call);
    call->result->dot = dot_value(accumulate_short(add_to_dot, call->n, call->x.data, call->y.data), call->conjugate_x);
    return DONE;
}

INLINE dot_sum add_absolute(dot_sum sum, vec x, vec y) { return (void)y, sum.straight += absolute(x), sum; }

real asum(index_t n, const scalar *x) { return sum_of(add_absolute, n, x); }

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

real sum_squares(index_t n, const scalar *x) { return sum_of(add_clamped_square, n, x); }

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

typedef double wide_vec __attribute__((vector_size(VECTOR_BYTES)));
typedef real narrow_vec __attribute__((vector_size(VECTOR_BYTES / 8 * sizeof(real)), aligned(1), may_alias));

/* GCC would convert each half on its own. */
INLINE wide_vec load_widened(const scalar *from) {
#if IS_SINGLE && defined(X86_PREFIX)
    return JOIN(X86_PREFIX, cvtps_pd)(*(const narrow_vec *)from);
#else
    return __builtin_convertvector(*(const narrow_vec *)from, wide_vec);
#endif
}

/* Only called for real numbers in single precision, whose products are exact in double. */
double wide_dot(index_t n, const scalar *x, const scalar *y) {
    const index_t step = VECTOR_BYTES / 8;
    wide_vec sums[4] = {{0}};
    index_t i = 0;
    for (; i + 4 * step <= n; i += 4 * step) {
        UNROLL
        for (index_t s = 0; s < 4; s++)
            sums[s] += load_widened(x + i + s * step) * load_widened(y + i + s * step);
    }
    for (; i + step <= n; i += step)
        sums[0] += load_widened(x + i) * load_widened(y + i);
    wide_vec all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    double total = 0;
    for (; i < n; i++)
        total += (double)re(x[i]) * re(y[i]);
    UNROLL
    for (index_t lane = 0; lane < step / 2; lane++)
        total += all[lane] + all[lane + step / 2];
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

/* Finds the first block that holds the largest value, and then that value in it. */
index_t find_largest(index_t n, const scalar *x) {
    enum { BLOCK = 32 * SPAN };
    real best = -1;
    range found = {0, 0};
    if (n < SPAN) {
        for (index_t i = 0; i < n; i++)
            if (abs1(x[i]) > best)
                best = abs1(x[i]), found.first = i;
        return found.first;
    }
    for (index_t first = 0, end; first < n; first = end) {
        end = first + BLOCK + SPAN > n ? n : first + BLOCK;
        real largest = largest_abs1(end - first, x + first);
        if (largest > best)
            best = largest, found = (range){first, end};
    }
    for (index_t next = found.first; next < found.end; next += SPAN) {
        index_t i = min(next, found.end - SPAN);
        unsigned lanes = equal_lanes(abs1_lanes(load(x + i)), splat(best));
        if (lanes)
            return i + __builtin_ctz(lanes) / PARTS;
    }
    return found.first; /* all of them are NaN */
}
