/* LU of a few columns. It looks left, so each column is written once however many come before it. */
#include "cpu/columns.h"
#include "cpu/entries.h"
#include "cpu/map.h"

INLINE void subtract_group(int width, matrix a, index_t first, scalar *column, range rows) {
    column_group group = {.width = width, .adds = true, .y = column};
    UNROLL
    for (int c = 0; c < width; c++)
        group.columns[c] = a.data + (first + c) * a.ld, group.weights[c] = -column[first + c];
    sweep(&group, rows);
}

/* Brings a column up to date with the `done` columns that are already factored. */
INLINE void eliminate(index_t m, matrix a, index_t done, scalar *column) {
    for (index_t i = 1; i < done; i++) {
        scalar value = column[i];
        for (index_t l = 0; l < i; l++)
            value -= a.data[i + l * a.ld] * column[l];
        column[i] = value;
    }
    index_t l = 0;
    for (; l + NARROW_GROUP <= done; l += NARROW_GROUP)
        subtract_group(NARROW_GROUP, a, l, column, (range){done, m});
    if (l + 2 <= done)
        subtract_group(2, a, l, column, (range){done, m}), l += 2;
    if (l < done)
        subtract_group(1, a, l, column, (range){done, m});
}

/* As in netlib, by the reciprocal unless that would overflow. */
INLINE void divide_by_pivot(index_t n, scalar *x, scalar pivot) {
    if (abs1(pivot) >= PARTS * REAL_MIN)
        map_into(n, multiple, (factor[]){factor_of(1 / pivot)}, x, x);
    else
        for (index_t i = 0; i < n; i++)
            x[i] /= pivot;
}

void factor_lu_panel(const system_call *call) {
    index_t m = call->m, n = call->n;
    matrix a = call->a;
    for (index_t j = 0; j < n; j++) {
        scalar *column = a.data + j * a.ld;
        eliminate(m, a, min(j, m), column);
        if (j >= m)
            continue;
        index_t pivot_row = isnan(abs1(column[j])) ? j : j + find_largest(m - j, column + j);
        set_index(call->pivots, j, pivot_row + 1);
        if (column[pivot_row] == 0) {
            *call->info = *call->info ? *call->info : j + 1;
            continue;
        }
        for (index_t c = 0; c < n && pivot_row != j; c++)
            SWAP(a.data[j + c * a.ld], a.data[pivot_row + c * a.ld]);
        if (j + 1 < m)
            divide_by_pivot(m - j - 1, column + j + 1, column[j]);
    }
}
