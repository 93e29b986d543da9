/* One pass over a few columns at once, which is the inner loop of level 2 and of the factorizations' panels. */
#pragma once

#include "cpu/squares.h"

/* A column's origin, and the step to the next one's. Only packed storage changes its step. */
typedef struct {
    scalar *origin;
    index_t step, change;
} column_walk;

INLINE column_walk walk_from(const level2_call *call, index_t j, int direction) {
    index_t change = call->storage != PACKED ? 0 : call->a.stored == UPPER ? 1 : -1;
    index_t first_step = call->storage != PACKED ? call->a.ld - (call->storage == BAND) : change > 0 ? 1 : call->n - 1;
    scalar *first = call->a.data + (call->storage == BAND ? call->above : 0);
    return (column_walk){first + j * first_step + change * (j * (j - 1) >> 1),
                         direction * (first_step + change * (j - (direction < 0))), change};
}

INLINE scalar *next_column(column_walk *walk) {
    scalar *origin = walk->origin;
    walk->origin += walk->step, walk->step += walk->change;
    return origin;
}

enum { NARROW_GROUP = 4, WIDE_GROUP = 8 / PARTS };

/* With `adds`, y += the columns times their weights. With `dots`, sums = the columns' dot products with x.
 * `width`, `adds` and `dots` are constants, so that each use compiles to its own loop. */
typedef struct {
    int width;
    bool adds, dots, conjugate_adds, conjugate_dots;
    const scalar *columns[WIDE_GROUP];
    scalar weights[WIDE_GROUP], sums[WIDE_GROUP];
    const scalar *x;
    scalar *y;
} column_group;

INLINE scalar times_diagonal(const level2_call *call, const scalar *stored, scalar x) {
    if (call->a.kind == UNIT_TRIANGULAR)
        return x;
    return call->a.kind == HERMITIAN ? *(const real *)stored * x : conjugate_if(is_conjugated(call->a), *stored) * x;
}

/* A running sum of vectors times scalars, whose real and imaginary parts are combined once, at the end. */
INLINE dot_sum add_to_combination(dot_sum sum, vec a, scalar weight) {
    sum.straight = multiply_add(a, splat(re(weight)), sum.straight);
    if (IS_COMPLEX)
        sum.crossed = multiply_add(a, splat(im(weight)), sum.crossed);
    return sum;
}

INLINE vec combination(dot_sum sum, bool conjugate_vectors) {
    if (!IS_COMPLEX)
        return sum.straight;
    return conjugate_vectors ? negate_odd(sum.straight) + swap_parts(sum.crossed)
                             : sum.straight - negate_odd(swap_parts(sum.crossed));
}

/* The crossed terms of a whole group are summed first, so that their parts change places only once. */
INLINE void add_weighted(factor weight, vec a, vec *y, vec *crossed) {
    *y = multiply_add(weight.straight, a, *y);
    if (IS_COMPLEX)
        *crossed = multiply_add(weight.crossed, a, *crossed);
}

/* Leaves the dot products unfolded. */
INLINE void sweep_into(column_group *group, range rows, dot_sum sums[WIDE_GROUP]) {
    factor weights[WIDE_GROUP];
    UNROLL
    for (int c = 0; c < group->width; c++) {
        weights[c] = conjugating_factor(group->conjugate_adds, group->adds ? group->weights[c] : 0);
        weights[c].crossed = swap_parts(weights[c].crossed);
        sums[c] = (dot_sum){splat(0), splat(0)};
    }
    index_t i = rows.first;
    for (; i + SPAN <= rows.end; i += SPAN) {
        vec x = group->dots ? load(group->x + i) : splat(0), y = group->adds ? load(group->y + i) : splat(0),
            crossed = splat(0);
        UNROLL
        for (int c = 0; c < group->width; c++) {
            vec a = load(group->columns[c] + i);
            if (group->adds)
                add_weighted(weights[c], a, &y, &crossed);
            if (group->dots)
                sums[c] = add_to_dot(sums[c], a, x);
        }
        if (group->adds)
            store(group->y + i, IS_COMPLEX ? y + swap_parts(crossed) : y);
    }
    if (i < rows.end) {
        index_t few = rows.end - i;
        vec x = group->dots ? load_few_or_zero(group->x + i, few) : splat(0);
        vec y = group->adds ? load_few(group->y + i, few) : splat(0), crossed = splat(0);
        UNROLL
        for (int c = 0; c < group->width; c++) {
            if (group->adds)
                add_weighted(weights[c], load_few(group->columns[c] + i, few), &y, &crossed);
            if (group->dots)
                sums[c] = add_to_dot(sums[c], load_few_or_zero(group->columns[c] + i, few), x);
        }
        if (group->adds)
            store_few(group->y + i, few, IS_COMPLEX ? y + swap_parts(crossed) : y);
    }
}

INLINE void sweep(column_group *group, range rows) {
    dot_sum sums[WIDE_GROUP];
    sweep_into(group, rows, sums);
    UNROLL
    for (int c = 0; c < group->width; c++)
        if (group->dots)
            group->sums[c] = dot_value(sums[c], group->conjugate_dots);
}
