/* Cholesky's factorization, solving with it, and estimating the condition number. */
#pragma once

#include "core/arrays.h"
#include "core/steps.h"

DECLARE_OPERATION(potrf);
DECLARE_OPERATION(potrs);
DECLARE_OPERATION(posv);
DECLARE_OPERATION(pocon);

/* Goes on from the first `done` columns of a finished factor, beside which the others are untouched. */
void resume_potrf(const executor *on, const void *record, int arrays_done, index_t done) PER_PRECISION(resume_potrf);

void factor_definite_columns_on_device(const executor *on, const system_call *call, range columns)
    PER_PRECISION(factor_definite_columns_on_device);
extern const column_steps cholesky_steps PER_PRECISION(cholesky_steps);

INLINE void list_definite(array_list *list, system_call *call, direction factor) {
    add_matrix(list, &call->a, call->n, call->n, factor);
    add_matrix(list, &call->b, call->n, call->nrhs, IN_PLACE);
    list->info = &call->info;
}

/* The block of these columns on the diagonal. False, with nothing done, if there is no memory. */
bool factor_in_strips(const system_call *call, range own) PER_PRECISION(factor_in_strips);
