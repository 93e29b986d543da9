/* Level-1 kernels that reduce vectors to a number. */
#include "cpu/entries.h"
#include "cpu/realign.h"
#include "cpu/reductions.h"

enum { SUMS = 8 / PARTS }; /* enough to hide the latency of an addition */

INLINE dot_sum accumulate_short(accumulation *add, index_t n, const scalar *x, const scalar *y) {
    dot_sum sum = {0};
    index_t whole = n & -(index_t)SPAN;
    UNROLL
    for (index_t i = 0; i < (SUMS - 1) * (index_t)SPAN; i += SPAN) {
        if (i == whole)
            break;
        sum = add(sum, load(x + i), load(y + i));
    }
    return whole == n ? sum : add(sum, load_few_or_zero(x + whole, n - whole), load_few_or_zero(y + whole, n - whole));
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
    x += head, y += head;
    if (add == add_to_dot && is_worth_realigning(n, y)) {
        for (vector_reader ys = reader_at(y); end - x >= (SUMS + 1) * (index_t)SPAN;
             x += SUMS * (index_t)SPAN, y += SUMS * (index_t)SPAN) {
            UNROLL
            for (index_t s = 0; s < SUMS; s++)
                sums[s] = add(sums[s], load(x + s * SPAN), read_next(&ys));
        }
    }
    for (; end - x >= SUMS * (index_t)SPAN; x += SUMS * (index_t)SPAN, y += SUMS * (index_t)SPAN) {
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

INLINE index_t head_of(index_t n, const scalar *x) {
    return n < 16 * (index_t)SPAN ? 0 : (index_t)(-(uintptr_t)x % VECTOR_BYTES / sizeof(scalar));
}

static NOINLINE outcome dot_long(const reduce_call *call) {
    index_t head = head_of(call->n, call->x.data);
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

static NOINLINE outcome asum_long(const reduce_call *call) {
    const scalar *x = call->x.data;
    call->result->norm = sum_lanes(accumulate_long(add_absolute, call->n, x, x, head_of(call->n, x)).straight);
    return DONE;
}

outcome asum(const reduce_call *call) {
    if (call->n >= SUMS * (index_t)SPAN)
        return asum_long(call);
    call->result->norm = sum_lanes(accumulate_short(add_absolute, call->n, call->x.data, call->x.data).straight);
    return DONE;
}

real sum_squares(index_t n, const scalar *x) {
    return sum_lanes((n < SUMS * (index_t)SPAN ? accumulate_short(add_clamped_square, n, x, x)
                                               : accumulate_long(add_clamped_square, n, x, x, 0))
                         .straight);
}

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

INLINE wide_vec widened(vec v) {
    scalar lanes[SPAN];
    store(lanes, v);
    return load_widened(lanes);
}

INLINE wide_vec add_wide_product(wide_vec sum, wide_vec x, wide_vec y) {
#if defined(X86_PREFIX)
    return JOIN(X86_PREFIX, fmadd_pd)(x, y, sum);
#else
    return sum + x * y;
#endif
}

INLINE double sum_wide_lanes(wide_vec v) {
#if VECTOR_BYTES == 64
    return _mm512_reduce_add_pd(v);
#elif VECTOR_BYTES == 32
    return (v[0] + v[2]) + (v[1] + v[3]);
#else
    return v[0] + v[1];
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
            sums[s] = add_wide_product(sums[s], load_widened(x + i + s * step), load_widened(y + i + s * step));
    }
    wide_vec all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    KEEP_LOOP
    for (; i + step <= n; i += step)
        all = add_wide_product(all, load_widened(x + i), load_widened(y + i));
    if (i < n)
        all = add_wide_product(all, widened(load_few_or_zero(x + i, n - i)), widened(load_few_or_zero(y + i, n - i)));
    return sum_wide_lanes(all);
}

index_t find_largest(index_t n, const scalar *x) { return position_of_largest(n, x, 1); }

outcome iamax(const reduce_call *call) { return find_as_netlib(call, 1); }
