/* Level 2 where each column holds only a few elements, as in a narrow band or a tiny triangle. Setting up vectors would
 * take longer than these plain loops, which pass over the same zeros as the others. */
#include "cpu/columns.h"
#include "cpu/entries.h"

INLINE void multiply_each(const level2_call *call, bool adds, bool dots, range rows, range columns) {
    const scalar *x = call->x.data, alpha = call->alpha;
    scalar *y = call->y.data;
    const kind structure = call->a.kind;
    const real sign = is_conjugated(call->a) ? -1 : 1, dot_sign = adds ? -sign : sign;
    const index_t up = call->a.stored == LOWER ? -1 : call->above, down = call->a.stored == UPPER ? -1 : call->below;
    column_walk walk = walk_from(call, columns.first, 1);
    for (index_t j = columns.first; j < columns.end; j++) {
        const scalar *column = next_column(&walk);
        scalar weight = adds ? times(alpha, x[j]) : 0, sum = 0;
        if (!dots && structure != GENERAL && x[j] == 0)
            continue;
        for (index_t i = max(rows.first, j - up), end = min(rows.end, j + down + 1); i < end; i++) {
            if (adds)
                y[i] += weight * make_scalar(re(column[i]), sign * im(column[i]));
            if (dots)
                sum += make_scalar(re(column[i]), dot_sign * im(column[i])) * x[i];
        }
        if (structure != GENERAL && rows.first <= j && j < rows.end) {
            scalar term = times_diagonal(call, column + j, dots ? x[j] : weight);
            *(dots ? &sum : &y[j]) += term;
        }
        if (dots)
            y[j] += times(alpha, sum);
    }
}

void multiply_short_columns(const level2_call *shared_call, range rows, range columns) {
    const level2_call call = *shared_call; /* a copy cannot alias y, so it stays in registers */
    if (is_mirrored(call.a))
        multiply_each(&call, true, true, rows, columns);
    else if (is_transposed(call.a))
        multiply_each(&call, false, true, rows, columns);
    else
        multiply_each(&call, true, false, rows, columns);
}
