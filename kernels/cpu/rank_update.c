/* ger, syr and syr2, column by column. As in netlib, a column whose weights are zero is left as it is, whatever the
 * vectors hold. */
#include "cpu/columns.h"
#include "cpu/entries.h"
#include "cpu/map.h"

INLINE vec_pair add_two_multiples(const factor *f, vec x, vec y, vec z) {
    return (vec_pair){x, add_product(f[1], z, add_product(f[0], x, y))};
}

/* `is_short` is a constant, which spares short columns the loop's set-up. */
INLINE void update_columns(const level2_call *call, rank_update op, bool is_short, range rows, range columns) {
    scalar *x = call->x.data, *y = call->y.data;
    bool is_hermitian = IS_COMPLEX && op != GER, is_lower = call->a.stored == LOWER;
    column_walk walk = walk_from(call, columns.first, 1);
    for (index_t j = columns.first; j < columns.end; j++) {
        range own = op == GER ? rows : is_lower ? (range){j + is_hermitian, rows.end} : (range){0, j + !is_hermitian};
        scalar *column = next_column(&walk);
        scalar x_weight = times(call->alpha, conjugate_if(call->conjugate_y ^ is_hermitian, y[j]));
        factor weights[2] = {conjugating_factor(call->conjugate_x, x_weight)};
        bool is_changed = y[j] != 0 || (op == SYR2 && x[j] != 0);
        if (LIKELY(is_changed)) {
            if (op == SYR2)
                weights[1] = conjugating_factor(call->conjugate_y,
                                                conjugate(call->alpha * conjugate_if(call->conjugate_x, x[j])));
            map_plan plan = {op == SYR2 ? add_two_multiples : add_multiple,
                             weights,
                             x + own.first,
                             column + own.first,
                             (op == SYR2 ? y : x) + own.first,
                             false};
            is_short ? map_short(length(own), plan) : map(length(own), plan);
        }
        if (is_hermitian) { /* the two terms of her2 are each other's conjugates on the diagonal */
            real term = is_changed ? re(x_weight * conjugate_if(call->conjugate_x, x[j])) : 0;
            column[j] = re(column[j]) + (op == SYR2 ? 2 * term : term);
        }
    }
}

INLINE void update_by(const level2_call *shared_call, rank_update op, range rows, range columns) {
    const level2_call call = *shared_call; /* a copy cannot alias A, so it stays in registers */
    if (length(rows) < ALIGN_FROM)
        update_columns(&call, op, true, rows, columns);
    else
        update_columns(&call, op, false, rows, columns);
}

void update_rank(const level2_call *call, rank_update op, range rows, range columns) {
    if (op == GER)
        update_by(call, GER, rows, columns);
    else if (op == SYR)
        update_by(call, SYR, rows, columns);
    else
        update_by(call, SYR2, rows, columns);
}
