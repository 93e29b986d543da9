/* Vector arithmetic on scalars, real or complex. Complex numbers stay interleaved, as they are in memory. */
#pragma once

#include "cpu/isa.h"
#include "cpu/kernels.h"

enum {
    SPAN = LANES / PARTS, /* scalars in a vector */
    TILE_ROWS = TILE_VECTORS * SPAN,
    TILE_COLUMNS = TILE_WIDTH / PARTS,
};

/* Like PER_PRECISION, and per instruction set too. */
#define PER_ISA(name) __asm__(#name "_" QUOTE(ISA) "_" QUOTE(PREFIX)) INTERNAL

typedef struct {
    vec x, y;
} vec_pair;

typedef vec unaligned_vec __attribute__((aligned(1), may_alias));

/* Complex arithmetic uses a vector twice, and GCC would load it for each use. */
INLINE vec load(const void *from) {
    vec v = *(const unaligned_vec *)from;
#if IS_COMPLEX && defined(X86_PREFIX) && !defined(__clang__)
    __asm__("" : "+v"(v));
#endif
    return v;
}

INLINE void store(void *to, vec v) { *(unaligned_vec *)to = v; }

/* Fewer than SPAN scalars. The other lanes hold quiet NaN, on which no arithmetic raises an exception. */
INLINE vec load_few(const scalar *from, index_t count) {
#if defined(ISA_IS_avx512)
    return X86(mask_loadu)((vec) ~(lane_mask){0}, (1U << count * PARTS) - 1, from);
#else
    return (vec)((lane_mask)load_lanes(from, count * PARTS) | ~lanes_below(count * PARTS));
#endif
}

/* For sums across lanes, where the other lanes must hold zero. */
INLINE vec load_few_or_zero(const scalar *from, index_t count) { return load_lanes(from, count * PARTS); }

INLINE void store_few(scalar *to, index_t count, vec v) { store_lanes(to, count * PARTS, v); }

INLINE vec load_some(const scalar *from, index_t count) { return count >= SPAN ? load(from) : load_few(from, count); }

INLINE void store_some(scalar *to, index_t count, vec v) {
    if (count >= SPAN)
        store(to, v);
    else
        store_few(to, count, v);
}

/* SPAN scalars that lie `inc` apart. */
#define PART_APART(i) ((const real *)(from + (i) / PARTS * inc))[(i) % PARTS]
INLINE vec load_apart(const scalar *from, index_t inc) {
    if (SPAN == 1 || (__builtin_constant_p(inc) && inc == 1))
        return load(from);
    if (IS_SINGLE && PARTS == 2 && SPAN == 2) {
        typedef double two_pairs __attribute__((vector_size(VECTOR_BYTES)));
        double first, second;
        memcpy(&first, from, sizeof first), memcpy(&second, from + inc, sizeof second);
        return (vec)(two_pairs){first, second};
    }
    return (vec){EACH_LANE(PART_APART)};
}

#define SAME_VALUE(i) value
INLINE vec splat(real value) { return (vec){EACH_LANE(SAME_VALUE)}; }

#define PART_OF_VALUE(i) (IS_COMPLEX && (i) % 2 ? im(value) : re(value))
INLINE vec splat_scalar(scalar value) { return (vec){EACH_LANE(PART_OF_VALUE)}; }

#define PART_IN_LANE(i) (IS_COMPLEX && (i) % 2 ? im(values[(i) / PARTS]) : re(values[(i) / PARTS]))
INLINE vec joined(const scalar values[SPAN]) { return (vec){EACH_LANE(PART_IN_LANE)}; }

#define NEIGHBOUR(i) ((i) ^ 1)
INLINE vec swap_parts(vec v) { return SHUFFLE(v, v, NEIGHBOUR); }

#define SIGN_IF_ODD(i) ((i) % 2 ? (real)-0.0 : 0)
INLINE vec negate_odd(vec v) { return (vec)((lane_mask)v ^ (lane_mask)(vec){EACH_LANE(SIGN_IF_ODD)}); }

INLINE vec conjugate_lanes_if(bool wanted, vec v) { return IS_COMPLEX && wanted ? negate_odd(v) : v; }
INLINE vec absolute(vec v) { return (vec)((lane_mask)v & ~(lane_mask)splat((real)-0.0)); }

INLINE vec choose(lane_mask mask, vec a, vec b) { return (vec)((mask & (lane_mask)a) | (~mask & (lane_mask)b)); }

#define ACROSS_8(i) (((i) ^ 8) % LANES)
#define ACROSS_4(i) (((i) ^ 4) % LANES)
#define ACROSS_2(i) (((i) ^ 2) % LANES)

/* Leaves the sum of the even lanes in lane 0, and of the odd lanes in lane 1. */
INLINE vec fold_to_pair(vec v) {
    if (LANES > 8)
        v += SHUFFLE(v, v, ACROSS_8);
    if (LANES > 4)
        v += SHUFFLE(v, v, ACROSS_4);
    if (LANES > 2)
        v += SHUFFLE(v, v, ACROSS_2);
    return v;
}

INLINE real sum_lanes(vec v) {
    v = fold_to_pair(v);
    return v[0] + v[1];
}

/* A scalar made ready to multiply vectors: f x = straight x + crossed swap_parts(x). */
typedef struct {
    vec straight, crossed;
} factor;

INLINE factor factor_of(scalar f) { return (factor){splat(re(f)), negate_odd(splat(-im(f)))}; }

/* Multiplies by f the conjugate of what it meets, if wanted, at no further cost. */
INLINE factor conjugating_factor(bool wanted, scalar f) {
    return IS_COMPLEX && wanted ? (factor){negate_odd(splat(re(f))), splat(im(f))} : factor_of(f);
}

INLINE vec product_with(factor f, vec x) {
    return IS_COMPLEX ? multiply_add(f.crossed, swap_parts(x), f.straight * x) : f.straight * x;
}

INLINE vec add_product(factor f, vec x, vec y) {
    y = multiply_add(f.straight, x, y);
    return IS_COMPLEX ? multiply_add(f.crossed, swap_parts(x), y) : y;
}

/* The vector form of times(). */
INLINE vec scale(scalar f, vec x) { return im(f) == 0 ? splat(re(f)) * x : product_with(factor_of(f), x); }

INLINE vec add_scaled(scalar f, vec x, vec y) {
    return im(f) == 0 ? multiply_add(splat(re(f)), x, y) : add_product(factor_of(f), x, y);
}

/* A running dot product. The signs that complex multiplication needs are applied once, at the end. */
typedef struct {
    vec straight, crossed;
} dot_sum;

INLINE dot_sum add_to_dot(dot_sum sum, vec x, vec y) {
    sum.straight = multiply_add(x, y, sum.straight);
    if (IS_COMPLEX)
        sum.crossed = multiply_add(x, swap_parts(y), sum.crossed);
    return sum;
}

INLINE dot_sum join_dots(dot_sum a, dot_sum b) { return (dot_sum){a.straight + b.straight, a.crossed + b.crossed}; }

INLINE scalar dot_value(dot_sum sum, bool conjugate_x) {
    if (!IS_COMPLEX)
        return sum_lanes(sum.straight);
    return conjugate_x ? make_scalar(sum_lanes(sum.straight), sum_lanes(negate_odd(sum.crossed)))
                       : make_scalar(sum_lanes(negate_odd(sum.straight)), sum_lanes(sum.crossed));
}

/* A true division, by Smith's method if complex: the reciprocal of a subnormal divisor would overflow. */
INLINE vec divide_by(vec x, scalar divisor) {
    real a = re(divisor), b = im(divisor);
    if (b == 0)
        return x / splat(a);
    if (fabs(a) >= fabs(b))
        return product_with(factor_of(make_scalar(1, -b / a)), x) / splat(a + b * (b / a));
    return product_with(factor_of(make_scalar(a / b, -1)), x) / splat(b + a * (a / b));
}

/* c - a b, fused because substitution is bound by latency. */
INLINE scalar less_product(scalar c, scalar a, scalar b) {
    if (!IS_COMPLEX)
        return fused(-re(a), re(b), re(c));
    return make_scalar(fused(im(a), im(b), fused(-re(a), re(b), re(c))),
                       fused(-im(a), re(b), fused(-re(a), im(b), im(c))));
}

/* A diagonal without an imaginary part, such as Cholesky's, spares the complex division. */
INLINE scalar quotient(scalar x, scalar divisor) { return im(divisor) == 0 ? x / re(divisor) : x / divisor; }
