/* The one loop behind every element-by-element kernel. Inlining turns the function pointer into plain code. */
#pragma once

#include "cpu/simd.h"

typedef struct {
    vec x, y;
} vec_pair;

/* New values of x and y from the old ones, a third input z, and up to four constants. */
typedef vec_pair mapping(const factor *constants, vec x, vec y, vec z);

typedef struct {
    mapping *apply;
    const factor *constants;
    scalar *x, *y;
    const scalar *z;
    bool writes_x;
} map_plan;

/* Loads that a mapping ignores are dropped by the compiler, so y may be unset where it is only written. */
INLINE vec_pair map_at(map_plan plan, index_t i) {
    return plan.apply(plan.constants, load(plan.x + i), load(plan.y + i), load(plan.z + i));
}

INLINE void store_at(map_plan plan, index_t i, vec_pair result) {
    if (plan.writes_x)
        store(plan.x + i, result.x);
    store(plan.y + i, result.y);
}

/* The first and last vectors are computed before the others and stored after them. They overlap their neighbours
 * with the same values, which spares a loop for the tail and lets the stores between them be aligned. */
INLINE void map(index_t n, map_plan plan) {
    enum { UNROLLED = 4, ALIGN_FROM = 16 * SPAN };
    if (n < SPAN) {
        vec_pair result = plan.apply(plan.constants, load_few(plan.x, n), load_few(plan.y, n), load_few(plan.z, n));
        if (plan.writes_x)
            store_few(plan.x, n, result.x);
        store_few(plan.y, n, result.y);
        return;
    }
    vec_pair first = map_at(plan, 0), last = map_at(plan, n - SPAN);
    index_t i = n < ALIGN_FROM ? SPAN : SPAN - (index_t)((uintptr_t)plan.y % VECTOR_BYTES / sizeof(scalar));
    for (; i + UNROLLED * (index_t)SPAN < n; i += UNROLLED * (index_t)SPAN) {
        vec_pair results[UNROLLED];
        UNROLL
        for (index_t u = 0; u < UNROLLED; u++)
            results[u] = map_at(plan, i + u * SPAN);
        UNROLL
        for (index_t u = 0; u < UNROLLED; u++)
            store_at(plan, i + u * SPAN, results[u]);
    }
    for (; i + SPAN < n; i += SPAN)
        store_at(plan, i, map_at(plan, i));
    store_at(plan, 0, first);
    store_at(plan, n - SPAN, last);
}

INLINE void map_into(index_t n, mapping *apply, const factor *constants, const scalar *x, scalar *y) {
    map(n, (map_plan){apply, constants, (scalar *)x, y, x, false});
}

INLINE vec_pair add_multiple(const factor *f, vec x, vec y, vec z) { return (vec_pair){z, add_product(f[0], x, y)}; }
INLINE vec_pair multiple(const factor *f, vec x, vec y, vec z) { return (void)y, (vec_pair){z, product_with(f[0], x)}; }
INLINE vec_pair unchanged(const factor *f, vec x, vec y, vec z) { return (void)f, (void)y, (vec_pair){z, x}; }
