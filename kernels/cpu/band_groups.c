/* Level 2 within a band. A group of columns is a parallelogram, whose slanted ends
 * are masked. The vectors x and y are read and written whole, and at the same places by every group, so that a load
 * can be served from the store before it. */
#include "cpu/band_entries.h"
#include "cpu/columns.h"

/* Column c is at a + c step. With `adds` and `dots` as for a column_group. */
typedef struct {
    bool adds, dots, conjugate_adds, conjugate_dots;
    const scalar *a, *x;
    scalar *y;
    index_t step, ahead; /* `ahead` leads to the same place in a later group */
    factor weights[BAND_GROUP];
    dot_sum sums[BAND_GROUP];
} parallelogram;

typedef enum { TOP, MIDDLE, BOTTOM, ANYWHERE } zone;

#define ROW_OF_LANE(i) ((i) / PARTS)

/* One vector from row i. Column 0 has the rows `own`, and each later column starts and ends one row further down.
 * Only a vector that may be ANYWHERE can cross both slanted ends, or have fewer than SPAN `rows`. */
INLINE void sweep_rows(parallelogram *p, zone where, range own, bool backwards, index_t i, index_t rows) {
    const lane_mask lanes = {EACH_LANE(ROW_OF_LANE)}, all = ~(lane_mask){0};
    vec x = p->dots ? load_some(p->x + i, rows) : splat(0), y = p->adds ? load_some(p->y + i, rows) : splat(0),
        crossed = splat(0);
    lane_mask from_top = lanes + (lane_bits)(i - own.first), from_bottom = lanes + (lane_bits)(i - own.end);
    UNROLL
    for (int step = 0; step < BAND_GROUP; step++) {
        int c = backwards ? BAND_GROUP - 1 - step : step;
        const scalar *from = p->a + c * p->step + i;
        lane_mask mask = where == ANYWHERE ? lanes < (lane_bits)rows : all;
        mask &= where == TOP || where == ANYWHERE ? from_top > c - 1 : all;
        mask &= where == BOTTOM || where == ANYWHERE ? from_bottom < c : all;
        vec a = where == MIDDLE ? load(from) : load_only(mask, from);
        if (p->adds)
            add_weighted((factor){only(mask, p->weights[c].straight), only(mask, p->weights[c].crossed)}, a, &y,
                         &crossed);
        if (p->dots)
            p->sums[c] = add_to_dot(p->sums[c], a, only(mask, x));
    }
    if (p->adds)
        store_some(p->y + i, rows, IS_COMPLEX ? y + swap_parts(crossed) : y);
}

/* The columns take turns, so that each line is asked for once. */
INLINE void prefetch_rows(const parallelogram *p, index_t i) {
    enum { TURNS = CACHE_LINE / VECTOR_BYTES };
    const scalar *first = p->a + p->ahead + i + (index_t)((size_t)i / SPAN % TURNS) * p->step;
    UNROLL
    for (int c = 0; c < BAND_GROUP; c += TURNS)
        __builtin_prefetch(first + c * p->step);
}

/* Nothing from `limit` on is touched. A group with only one slanted end has a whole number of vectors. */
INLINE void sweep_group(parallelogram *p, range rows, index_t limit, range own, bool has_top, bool has_bottom) {
    index_t i = rows.first;
    bool is_cut = has_top && has_bottom && (i > own.first || i + BAND_GROUP > limit);
    for (; has_top && !is_cut && i < own.first + BAND_GROUP - 1; i += SPAN)
        sweep_rows(p, TOP, own, !has_bottom, i, SPAN);
    for (; is_cut && i < min(own.first + BAND_GROUP - 1, rows.end); i += SPAN)
        sweep_rows(p, ANYWHERE, own, false, i, min(SPAN, limit - i));
    for (; i + SPAN <= (has_bottom ? min(own.end, limit) : rows.end); i += SPAN)
        prefetch_rows(p, i), sweep_rows(p, MIDDLE, own, !has_bottom, i, SPAN);
    for (; has_bottom && i < rows.end && i + SPAN <= limit; i += SPAN)
        sweep_rows(p, BOTTOM, own, false, i, SPAN);
    if (has_top && has_bottom && i < rows.end)
        sweep_rows(p, ANYWHERE, own, false, i, min(SPAN - 1, limit - i));
}

INLINE void begin_group(parallelogram *p, const level2_call *call, bool adds, bool dots, index_t j, index_t ahead) {
    bool conjugated = is_conjugated(call->a);
    p->adds = adds, p->dots = dots, p->conjugate_adds = conjugated,
    p->conjugate_dots = conjugated ^ (IS_COMPLEX && adds);
    p->step = call->a.ld - 1, p->a = call->a.data + call->above + j * p->step, p->ahead = ahead;
    p->x = call->x.data, p->y = call->y.data;
    UNROLL
    for (int c = 0; c < BAND_GROUP; c++)
        p->sums[c] = (dot_sum){splat(0), splat(0)};
}

INLINE void set_weight(parallelogram *p, int c, scalar weight) {
    p->weights[c] = conjugating_factor(p->conjugate_adds, weight);
    p->weights[c].crossed = swap_parts(p->weights[c].crossed);
}

/* Far enough to hide the latency of memory, in whole groups. */
INLINE index_t prefetch_distance(const level2_call *call) {
    enum { LEAST_BYTES = 2 * KIB };
    index_t group = BAND_GROUP * call->a.ld;
    while (group * SCALAR_BYTES < LEAST_BYTES)
        group *= 2;
    return group;
}

INLINE index_t multiply_groups(const level2_call *call, bool adds, bool dots, range rows, range columns) {
    bool has_own_diagonal = (adds && dots) || call->a.kind == UNIT_TRIANGULAR;
    bool skips_zeros = !dots && call->a.kind != GENERAL;
    index_t up = has_own_diagonal && call->a.stored == LOWER ? -1 : call->above,
            down = has_own_diagonal && call->a.stored == UPPER ? -1 : call->below;
    index_t ahead = prefetch_distance(call), j = columns.first;
    for (; j + BAND_GROUP <= columns.end; j += BAND_GROUP) {
        if (skips_zeros && has_zero(call->x.data + j, BAND_GROUP))
            break;
        parallelogram p;
        begin_group(&p, call, adds, dots, j, ahead);
        UNROLL
        for (int c = 0; c < BAND_GROUP; c++)
            set_weight(&p, c, adds ? times(call->alpha, p.x[j + c]) : 0);
        sweep_group(&p, intersect(rows, (range){j - up, j + down + BAND_GROUP}), rows.end,
                    (range){j - up, j + down + 1}, true, true);
        UNROLL
        for (int c = 0; c < BAND_GROUP; c++) {
            if (!dots && !(has_own_diagonal && rows.first <= j + c && j + c < rows.end))
                continue;
            scalar sum = dots ? dot_value(p.sums[c], p.conjugate_dots) : 0;
            if (has_own_diagonal)
                sum += adds && dots ? *(const real *)(p.a + c * p.step + j + c) * p.x[j + c] : p.x[j + c];
            p.y[j + c] += times(call->alpha, sum);
        }
    }
    return j;
}

index_t multiply_band_groups(const level2_call *shared_call, range rows, range columns) {
    const level2_call call = *shared_call; /* a copy cannot alias y, so it stays in registers */
    return is_mirrored(call.a)     ? multiply_groups(&call, true, true, rows, columns)
           : is_transposed(call.a) ? multiply_groups(&call, false, true, rows, columns)
                                   : multiply_groups(&call, true, false, rows, columns);
}

/* Substitution among a group's own unknowns. False if it meets a zero, whose column netlib would pass over. */
INLINE bool solve_corner(const level2_call *call, const scalar *corner, bool by_dots, bool forwards,
                         scalar x[BAND_GROUP]) {
    index_t step = call->a.ld - 1;
    UNROLL
    for (int done = 0; done < BAND_GROUP; done++) {
        int p = forwards ? done : BAND_GROUP - 1 - done;
        if (!by_dots && UNLIKELY(x[p] == 0))
            return false;
        if (call->a.kind == TRIANGULAR)
            x[p] = quotient(x[p], conjugate_if(is_conjugated(call->a), corner[p + p * step]));
        UNROLL
        for (int gap = 1; gap < BAND_GROUP - done; gap++) {
            int q = forwards ? p + gap : p - gap;
            scalar entry = by_dots ? corner[p + q * step] : corner[q + p * step];
            x[q] = less_product(x[q], conjugate_if(is_conjugated(call->a), entry), x[p]);
        }
    }
    return true;
}

INLINE index_t solve_groups(const level2_call *call, bool by_dots, bool is_lower, index_t done) {
    bool forwards = is_lower != by_dots;
    index_t n = call->n, reach = call->below + call->above, height = round_up(reach, SPAN);
    index_t ahead = forwards ? prefetch_distance(call) : -prefetch_distance(call);
    for (; done + BAND_GROUP <= n; done += BAND_GROUP) {
        index_t j = forwards ? done : n - done - BAND_GROUP;
        range rows = is_lower ? (range){j + BAND_GROUP, j + BAND_GROUP + height} : (range){j - height, j},
              own = {j - reach, j + reach + 1};
        if (rows.first < 0 || rows.end > n)
            break;
        parallelogram p;
        begin_group(&p, call, !by_dots, by_dots, j, ahead);
        p.y = call->x.data;
        if (by_dots)
            sweep_group(&p, rows, rows.end, own, !is_lower, is_lower);
        scalar x[BAND_GROUP];
        UNROLL
        for (int c = 0; c < BAND_GROUP; c++)
            x[c] = by_dots ? p.x[j + c] - dot_value(p.sums[c], p.conjugate_dots) : p.x[j + c];
        if (!solve_corner(call, p.a + j, by_dots, forwards, x))
            break;
        UNROLL
        for (int c = 0; c < BAND_GROUP; c++)
            set_weight(&p, c, -x[c]);
        UNROLL
        for (int c = 0; c < BAND_GROUP; c += SPAN)
            store(p.y + j + c, joined(x + c));
        if (!by_dots)
            sweep_group(&p, rows, rows.end, own, !is_lower, is_lower);
    }
    return done;
}

index_t solve_band_groups(const level2_call *shared_call, index_t done) {
    const level2_call call = *shared_call;
    if (is_transposed(call.a))
        return call.a.stored == LOWER ? solve_groups(&call, true, true, done) : solve_groups(&call, true, false, done);
    return call.a.stored == LOWER ? solve_groups(&call, false, true, done) : solve_groups(&call, false, false, done);
}
