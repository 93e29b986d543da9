/* The one loop behind every element-by-element kernel. Inlining turns the function pointer into plain code. */
#pragma once

#include "cpu/realign.h"

enum { ALIGN_FROM = 16 * SPAN };

/* New values of x and y from the old ones, a third input z, and up to four constants. */
typedef vec_pair mapping(const factor *constants, vec x, vec y, vec z);

typedef struct {
    mapping *apply;
    const factor *constants;
    scalar *x, *y;
    const scalar *z;
    bool writes_x;
} map_plan;

/* The compiler drops the loads that a mapping ignores only when it optimizes, so all three must be in bounds. */
INLINE vec_pair map_at(map_plan plan, index_t i) {
    return plan.apply(plan.constants, load(plan.x + i), load(plan.y + i), load(plan.z + i));
}

/* x comes last, as in netlib's rot, where the two may be one. */
INLINE void store_at(map_plan plan, index_t i, vec_pair result) {
    store(plan.y + i, result.y);
    if (plan.writes_x)
        store(plan.x + i, result.x);
}

/* The same for a piece of so many bytes, whose copies fill the vectors. */
INLINE vec_pair map_piece(map_plan plan, int bytes, index_t in_x, index_t in_y) {
    return plan.apply(plan.constants, load_repeated(plan.x + in_x, bytes), load_repeated(plan.y + in_y, bytes),
                      load_repeated(plan.z + in_x, bytes));
}

INLINE void store_piece(map_plan plan, int bytes, index_t in_x, index_t in_y, vec_pair result) {
    store_leading(plan.y + in_y, bytes, result.y);
    if (plan.writes_x)
        store_leading(plan.x + in_x, bytes, result.x);
}

INLINE void map_ends(index_t n, int count, map_plan plan) {
    int bytes = count * (int)sizeof(scalar);
    vec_pair first = map_piece(plan, bytes, 0, 0);
    if (count > 1)
        store_piece(plan, bytes, n - count, n - count, map_piece(plan, bytes, n - count, n - count));
    store_piece(plan, bytes, 0, 0, first);
}

/* Less than a vector is covered by two pieces that may overlap. A masked access would wait for every recent store
 * within a whole vector's reach, such as the one to the column before. */
INLINE void map_few(index_t n, map_plan plan) {
    if (SPAN > 8 && n >= 8)
        map_ends(n, 8, plan);
    else if (SPAN > 4 && n >= 4)
        map_ends(n, 4, plan);
    else if (SPAN > 2 && n >= 2)
        map_ends(n, 2, plan);
    else if (SPAN > 1 && n > 0)
        map_ends(n, 1, plan);
}

/* The last vector is computed before the others and stored after them. It overlaps its neighbour with the same values,
 * which spares a loop for the tail. */
INLINE void map_short(index_t n, map_plan plan) {
    if (n < SPAN) {
        map_few(n, plan);
        return;
    }
    vec_pair last = map_at(plan, n - SPAN);
    KEEP_LOOP
    for (index_t i = 0; i < n - SPAN; i += SPAN)
        store_at(plan, i, map_at(plan, i));
    store_at(plan, n - SPAN, last);
}

INLINE map_plan moved_on(map_plan plan, index_t count) {
    return plan.x += count, plan.y += count, plan.z += count, plan;
}

enum { UNROLLED = 4, MAP_STEP = UNROLLED * SPAN };

/* Returns how many it has done, which leaves at least a vector. */
INLINE index_t map_realigned(index_t n, map_plan plan) {
    index_t i = 0;
    for (vector_reader xs = reader_at(plan.x); i + MAP_STEP + SPAN <= n; i += MAP_STEP) {
        vec_pair results[UNROLLED];
        UNROLL
        for (index_t u = 0; u < UNROLLED; u++)
            results[u] =
                plan.apply(plan.constants, read_next(&xs), load(plan.y + i + u * SPAN), load(plan.z + i + u * SPAN));
        UNROLL
        for (index_t u = 0; u < UNROLLED; u++)
            store_at(plan, i + u * SPAN, results[u]);
    }
    return i;
}

INLINE void map_in_steps(index_t n, map_plan plan) {
    for (; n >= MAP_STEP + SPAN; n -= MAP_STEP, plan = moved_on(plan, MAP_STEP)) {
        vec_pair results[UNROLLED];
        UNROLL
        for (index_t u = 0; u < UNROLLED; u++)
            results[u] = map_at(plan, u * SPAN);
        UNROLL
        for (index_t u = 0; u < UNROLLED; u++)
            store_at(plan, u * SPAN, results[u]);
    }
    map_short(n, plan);
}

/* The first vector overlaps its neighbour as the last does, which lets the stores between them be aligned. */
INLINE void map(index_t n, map_plan plan) {
    if (n < ALIGN_FROM) {
        map_in_steps(n, plan);
        return;
    }
    index_t done = SPAN - (index_t)((uintptr_t)plan.y % VECTOR_BYTES / sizeof(scalar));
    vec_pair first = map_at(plan, 0);
    if (!plan.writes_x && is_worth_realigning(n, plan.x + done))
        done += map_realigned(n - done, moved_on(plan, done));
    map_in_steps(n - done, moved_on(plan, done));
    store_at(plan, 0, first);
}

INLINE void map_into(index_t n, mapping *apply, const factor *constants, const scalar *x, scalar *y) {
    map(n, (map_plan){apply, constants, (scalar *)x, y, x, false});
}

INLINE vec_pair add_multiple(const factor *f, vec x, vec y, vec z) { return (vec_pair){z, add_product(f[0], x, y)}; }
INLINE vec_pair multiple(const factor *f, vec x, vec y, vec z) { return (void)y, (vec_pair){z, product_with(f[0], x)}; }
INLINE vec_pair unchanged(const factor *f, vec x, vec y, vec z) { return (void)f, (void)y, (vec_pair){z, x}; }
INLINE vec_pair exchanged(const factor *f, vec x, vec y, vec z) { return (void)f, (void)z, (vec_pair){y, x}; }

INLINE vec_pair rotated(const factor *f, vec x, vec y, vec z) {
    return (void)z, (vec_pair){multiply_add(f[0].straight, x, f[1].straight * y),
                               multiply_add(f[2].straight, x, f[3].straight * y)};
}
