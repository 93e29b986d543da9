/* Level 1 for any increments. The narrowest vectors are filled the soonest, so these also serve a few adjacent
 * elements. */
#define MOST_VECTOR_BYTES 16
#include "cpu/entries.h"
#include "cpu/map.h"
#include "cpu/reductions.h"

enum { AT_ONCE = 4, SCALAR_SIZE = sizeof(scalar) };

/* Loading a few elements before storing any keeps a load from waiting on a store that only seems to overlap it.
 * Vectors that do overlap go in netlib's order. */
INLINE outcome map_strided(index_t n, mapping *apply, const factor *constants, vector x, vector y, bool writes_x) {
    map_plan plan = {apply, constants, x.data, y.data, x.data, writes_x};
    index_t in_x = 0, in_y = 0;
    if (n >= 4 * (index_t)AT_ONCE && can_be_split(n, x, y)) {
        for (; n >= AT_ONCE; n -= AT_ONCE, in_x += AT_ONCE * x.inc, in_y += AT_ONCE * y.inc) {
            vec_pair results[AT_ONCE];
            UNROLL
            for (int k = 0; k < AT_ONCE; k++)
                results[k] = map_piece(plan, SCALAR_SIZE, in_x + k * x.inc, in_y + k * y.inc);
            UNROLL
            for (int k = 0; k < AT_ONCE; k++)
                store_piece(plan, SCALAR_SIZE, in_x + k * x.inc, in_y + k * y.inc, results[k]);
        }
    }
    for (; n > 0; n--, in_x += x.inc, in_y += y.inc)
        store_piece(plan, SCALAR_SIZE, in_x, in_y, map_piece(plan, SCALAR_SIZE, in_x, in_y));
    return DONE;
}

outcome strided_axpy(const update_call *call) {
    return map_strided(call->n, add_multiple, (factor[]){factor_of(call->alpha)}, call->x, call->y, false);
}

outcome strided_scal(const update_call *call) {
    return map_strided(call->n, multiple, (factor[]){factor_of(call->alpha)}, call->y, call->y, false);
}

outcome strided_rotate(const rotate_call *call) {
    factor entries[] = {factor_of(call->xx), factor_of(call->xy), factor_of(call->yx), factor_of(call->yy)};
    return map_strided(call->n, rotated, entries, call->x, call->y, true);
}

/* The other lanes hold zero. */
INLINE vec load_one(const scalar *from) {
    return (vec)((lane_mask)load_repeated(from, SCALAR_SIZE) & lanes_below(PARTS));
}

INLINE dot_sum accumulate(accumulation *add, index_t n, vector x, vector y) {
    dot_sum sum = {0};
    if (n >= AT_ONCE * (index_t)SPAN) {
        dot_sum sums[AT_ONCE] = {0};
        for (; n >= AT_ONCE * (index_t)SPAN; n -= AT_ONCE * (index_t)SPAN) {
            UNROLL
            for (int k = 0; k < AT_ONCE; k++, x = tail_of(x, SPAN), y = tail_of(y, SPAN))
                sums[k] = add(sums[k], load_apart(x.data, x.inc), load_apart(y.data, y.inc));
        }
        sum = join_dots(join_dots(sums[0], sums[1]), join_dots(sums[2], sums[3]));
    }
    for (; n > 0; n--, x = tail_of(x, 1), y = tail_of(y, 1))
        sum = add(sum, load_one(x.data), load_one(y.data));
    return sum;
}

outcome strided_dot(const reduce_call *call) {
    call->result->dot = dot_value(accumulate(add_to_dot, call->n, call->x, call->y), call->conjugate_x);
    return DONE;
}

outcome strided_asum(const reduce_call *call) {
    call->result->norm = sum_lanes(accumulate(add_absolute, call->n, call->x, call->x).straight);
    return DONE;
}

real strided_squares(index_t n, vector x) { return sum_lanes(accumulate(add_clamped_square, n, x, x).straight); }

index_t strided_largest(index_t n, vector x) { return position_of_largest(n, x.data, x.inc); }

outcome strided_iamax(const reduce_call *call) { return find_as_netlib(call, call->x.inc); }
