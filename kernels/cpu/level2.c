/* Level-2 kernels. A group of columns shares one vector pass over the rows that all of them have; the ragged ends
 * follow element by element. Bands have kernels of their own, and only what those leave comes here. */
#include "cpu/band_entries.h"
#include "cpu/columns.h"
#include "cpu/entries.h"
#include "cpu/tile.h"

INLINE void sweep_ragged(column_group *group, int c, index_t first, index_t count) {
    for (index_t i = first; i < first + count; i++) {
        scalar a = group->columns[c][i];
        if (group->adds)
            group->y[i] += group->weights[c] * conjugate_if(group->conjugate_adds, a);
        if (group->dots)
            group->sums[c] += conjugate_if(group->conjugate_dots, a) * group->x[i];
    }
}

INLINE void sweep_stored(const level2_call *call, column_group *group, index_t j, range rows) {
    range shared = intersect(rows, intersect(ordinary_rows(call, j), ordinary_rows(call, j + group->width - 1)));
    shared.end = max(shared.first, shared.end);
    UNROLL
    for (int c = 0; c < group->width; c++)
        group->columns[c] = column_origin(call, j + c), group->sums[c] = 0;
    if (length(shared) > 0)
        sweep(group, shared);
    if (group->width == 1)
        return;
    /* Off the diagonal of a triangle that is not a band, the ends are known at compile time, bar their side. */
    if (call->storage != BAND && rows.first <= j && j + group->width <= rows.end) {
        UNROLL
        for (int c = 0; c < group->width; c++) {
            if (call->a.stored == UPPER)
                sweep_ragged(group, c, j, c);
            else
                sweep_ragged(group, c, j + c + 1, group->width - 1 - c);
        }
        return;
    }
    UNROLL
    for (int c = 0; c < group->width; c++) {
        range own = intersect(rows, ordinary_rows(call, j + c));
        sweep_ragged(group, c, own.first, min(own.end, shared.first) - own.first);
        sweep_ragged(group, c, max(own.first, shared.end), own.end - max(own.first, shared.end));
    }
}

INLINE column_group group_for(const level2_call *call, int width, bool adds, bool dots) {
    bool conjugated = is_conjugated(call->a);
    return (column_group){
        width, adds, dots, conjugated, conjugated ^ (IS_COMPLEX && adds), .x = call->x.data, .y = call->y.data};
}

INLINE void add_dots(const level2_call *call, int width, column_group *group, range rows, scalar *y) {
    const int at_once = width < SPAN ? width : SPAN, bytes = at_once * (int)sizeof(scalar);
    dot_sum sums[WIDE_GROUP];
    sweep_into(group, rows, sums);
    UNROLL
    for (int c = 0; c < width; c += at_once) {
        vec before = call->beta == 0 ? splat(0) : load_repeated(y + c, bytes);
        store_leading(y + c, bytes,
                      add_scaled(call->alpha, dot_values(at_once, sums + c, group->conjugate_dots),
                                 call->beta == 1 || call->beta == 0 ? before : scale(call->beta, before)));
    }
}

INLINE void multiply_group(const level2_call *call, int width, bool adds, bool dots, bool is_dense, index_t j,
                           range rows) {
    column_group group = group_for(call, width, adds, dots);
    UNROLL
    for (int c = 0; c < width; c++)
        if (adds)
            group.weights[c] = times(call->alpha, group.x[j + c]);
    if (is_dense) {
        UNROLL
        for (int c = 0; c < width; c++)
            group.columns[c] = call->a.data + (j + c) * call->a.ld;
        dots ? add_dots(call, width, &group, rows, group.y + j) : sweep(&group, rows);
        return;
    }
    sweep_stored(call, &group, j, rows);
    UNROLL
    for (int c = 0; c < width; c++) {
        bool has_diagonal = call->a.kind != GENERAL && rows.first <= j + c && j + c < rows.end;
        if (has_diagonal && dots)
            group.sums[c] += times_diagonal(call, group.columns[c] + j + c, group.x[j + c]);
        else if (has_diagonal)
            group.y[j + c] += times_diagonal(call, group.columns[c] + j + c, group.weights[c]);
        if (dots)
            group.y[j + c] += times(call->alpha, group.sums[c]);
    }
}

INLINE void multiply_columns(const level2_call *call, bool adds, bool dots, bool is_dense, range rows, range columns) {
    bool skips_zeros = !is_dense && !dots && call->a.kind != GENERAL;
    for (index_t j = columns.first; j < columns.end;) {
        if (is_dense && j + WIDE_GROUP <= columns.end) {
            multiply_group(call, WIDE_GROUP, adds, dots, true, j, rows);
            j += WIDE_GROUP;
        } else if (j + NARROW_GROUP <= columns.end && !(skips_zeros && has_zero(call->x.data + j, NARROW_GROUP))) {
            multiply_group(call, NARROW_GROUP, adds, dots, is_dense, j, rows);
            j += NARROW_GROUP;
        } else {
            if (!(skips_zeros && call->x.data[j] == 0))
                multiply_group(call, 1, adds, dots, is_dense, j, rows);
            j++;
        }
    }
}

static NOINLINE void multiply_structured(const level2_call *shared_call, range rows, range columns) {
    const level2_call call = *shared_call; /* a copy cannot alias y, so it stays in registers */
    if (is_mirrored(call.a))
        multiply_columns(&call, true, true, false, rows, columns);
    else if (is_transposed(call.a))
        multiply_columns(&call, false, true, false, rows, columns);
    else
        multiply_columns(&call, true, false, false, rows, columns);
}

/* The groups that the band's own kernel leaves are the last, and those with zero weights. */
static NOINLINE void multiply_band(const level2_call *call, range rows, range columns) {
    while ((columns.first = multiply_band_groups(call, rows, columns)) < columns.end) {
        range left = {columns.first, min(columns.end, columns.first + BAND_GROUP)};
        multiply_structured(call, rows, left);
        columns.first = left.end;
    }
}

INLINE void multiply_by_dots(level2_call call, scalar beta, range rows, range columns) {
    call.beta = beta;
    multiply_columns(&call, false, true, true, rows, columns);
}

outcome multiply_transposed(const level2_call *call) {
    multiply_by_dots(*call, call->beta, (range){0, call->m}, (range){0, call->n});
    return DONE;
}

void multiply_vector(const level2_call *call, range rows, range columns) {
    columns.end = min(columns.end, rows.end + call->above); /* a wide band matrix ends in empty columns */
    bool is_dense = call->storage == FULL && call->a.kind == GENERAL;
    if (call->storage == BAND && call->below + call->above >= NARROW_HEIGHT)
        multiply_band(call, rows, columns);
    else if (!is_dense && min(call->m, call->below + call->above + 1) <= SHORT_COLUMN)
        multiply_short_columns(call, rows, columns);
    else if (!is_dense)
        multiply_structured(call, rows, columns);
    else if (is_transposed(call->a))
        multiply_by_dots(*call, 1, rows, columns);
    else
        multiply_columns(call, true, false, true, rows, columns);
}

/* Even and odd columns have sums of their own, to hide the latency of an addition. */
INLINE outcome multiply_in_place(int vectors, const level2_call *call) {
    tile_shape shape = {vectors, 1, call->m};
    dot_sum sums[2][Y_VECTORS] = {0};
    const scalar *column = call->a.data, *x = call->x.data;
    const int sets = vectors * PARTS <= TILE_WIDTH / 2 ? 2 : 1;
    for (index_t left = call->n; left > 0;) {
        UNROLL
        for (int set = 0; set < sets; set++, left--, column += call->a.ld, x += call->x.inc) {
            UNROLL
            for (int v = 0; v < vectors_in(shape); v++)
                if (left > 0)
                    sums[set][v] = add_to_combination(sums[set][v], load_rows(shape, column, v), *x);
        }
    }
    vec y[Y_VECTORS];
    UNROLL
    for (int v = 0; v < vectors_in(shape); v++) {
        y[v] = scale(call->alpha, combination(sets == 2 ? join_dots(sums[0][v], sums[1][v]) : sums[0][v], false));
        if (call->beta != 0)
            y[v] = add_scaled(call->beta, load_rows(shape, call->y.data, v), y[v]);
    }
    UNROLL
    for (int v = 0; v < vectors_in(shape); v++)
        store_rows(shape, call->y.data, v, y[v]);
    return DONE;
}

outcome multiply_into_registers(const level2_call *call) {
    switch (call->m < SPAN ? 0 : (size_t)(call->m + SPAN - 1) / SPAN) {
    case 0: return multiply_in_place(0, call);
    case 1: return multiply_in_place(1, call);
    case 2: return multiply_in_place(2, call);
    case 3: return multiply_in_place(3, call);
    case 4: return multiply_in_place(4, call);
    case 5: return multiply_in_place(5, call);
    default: return multiply_in_place(Y_VECTORS, call);
    }
}

/* Substitution among the unknowns of one group, in the order of solving. */
INLINE void solve_diagonal_block(const level2_call *call, int width, bool by_dots, bool forwards, index_t j) {
    scalar *x = call->x.data;
    index_t reach = call->below + call->above;
    UNROLL
    for (int step = 0; step < width; step++) {
        index_t p = forwards ? j + step : j + width - 1 - step;
        if (!by_dots && x[p] == 0)
            continue;
        if (call->a.kind == TRIANGULAR)
            x[p] /= conjugate_if(is_conjugated(call->a), column_origin(call, p)[p]);
        UNROLL
        for (int gap = 1; gap < width - step; gap++) {
            index_t q = forwards ? p + gap : p - gap;
            if (gap <= reach)
                x[q] -= x[p] * conjugate_if(is_conjugated(call->a),
                                            by_dots ? column_origin(call, q)[p] : column_origin(call, p)[q]);
        }
    }
}

INLINE void subtract_columns(const level2_call *call, int width, index_t j, range rows) {
    column_group group = group_for(call, width, true, false);
    group.y = call->x.data;
    UNROLL
    for (int c = 0; c < width; c++)
        group.weights[c] = -call->x.data[j + c];
    sweep_stored(call, &group, j, rows);
}

INLINE void solve_group(const level2_call *call, int width, bool by_dots, bool forwards, index_t j) {
    range outside = call->a.stored == UPPER ? (range){0, j} : (range){j + width, call->n};
    scalar *x = call->x.data;
    if (by_dots) {
        column_group group = group_for(call, width, false, true);
        sweep_stored(call, &group, j, outside);
        UNROLL
        for (int c = 0; c < width; c++)
            x[j + c] -= group.sums[c];
    }
    solve_diagonal_block(call, width, by_dots, forwards, j);
    if (!by_dots && !has_zero(x + j, width))
        subtract_columns(call, width, j, outside);
    else if (!by_dots)
        for (index_t c = j; c < j + width; c++)
            if (x[c] != 0)
                subtract_columns(call, 1, c, outside);
}

INLINE void solve_columns(const level2_call *call, bool by_dots, bool forwards, range steps) {
    index_t n = call->n, done = steps.first;
    for (; done + NARROW_GROUP <= steps.end; done += NARROW_GROUP)
        solve_group(call, NARROW_GROUP, by_dots, forwards, forwards ? done : n - done - NARROW_GROUP);
    for (; done < steps.end; done++)
        solve_group(call, 1, by_dots, forwards, forwards ? done : n - done - 1);
}

static NOINLINE void solve_steps(const level2_call *shared_call, range steps) {
    const level2_call call = *shared_call;
    bool forwards = visible_part(call.a) == LOWER;
    if (is_transposed(call.a))
        forwards ? solve_columns(&call, true, true, steps) : solve_columns(&call, true, false, steps);
    else
        forwards ? solve_columns(&call, false, true, steps) : solve_columns(&call, false, false, steps);
}

static NOINLINE void solve_band(const level2_call *call) {
    for (index_t done = 0; (done = solve_band_groups(call, done)) < call->n; done += BAND_GROUP)
        solve_steps(call, (range){done, min(call->n, done + BAND_GROUP)});
}

void solve_vector(const level2_call *call) {
    if (call->storage != BAND)
        solve_steps(call, (range){0, call->n});
    else if (min(call->n - 1, call->below + call->above) <= NARROW_REACH)
        solve_narrow_band(call);
    else
        solve_band(call);
}
