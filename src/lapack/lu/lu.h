/* LU with partial pivoting: factoring, solving, inverting, and estimating the condition number. */
#pragma once

#include "core/arrays.h"
#include "core/steps.h"

DECLARE_OPERATION(getrf);
DECLARE_OPERATION(getrs);
DECLARE_OPERATION(gesv);
DECLARE_OPERATION(getri);
DECLARE_OPERATION(gecon);

/* Goes on from the first `done` columns of finished factors, beside which the others are untouched. */
void resume_getrf(const executor *on, const void *record, int arrays_done, index_t done) PER_PRECISION(resume_getrf);

void factor_columns_on_device(const executor *on, const system_call *call, range columns)
    PER_PRECISION(factor_columns_on_device);
extern const column_steps lu_steps PER_PRECISION(lu_steps);

INLINE void list_factors(array_list *list, system_call *call, direction factors, direction pivots) {
    add_matrix(list, &call->a, call->m, call->n, factors);
    add_matrix(list, &call->b, call->n, call->nrhs, IN_PLACE);
    add_indices(list, &call->pivots, min(call->m, call->n), pivots);
    add_workspace(list, &call->work, 0, 0, 0);
    list->info = &call->info;
}
