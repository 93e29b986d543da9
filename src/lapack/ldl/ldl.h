/* Symmetric and Hermitian indefinite matrices. A's kind says which of the two a call is about. */
#pragma once

#include "core/arrays.h"
#include "core/steps.h"

DECLARE_OPERATION(sytrf);
DECLARE_OPERATION(sytrs);
DECLARE_OPERATION(sysv);
DECLARE_OPERATION(sytri);
DECLARE_OPERATION(sycon);

/* B = A on B's stored triangle, as a matcopy_call. It takes LAPACKE's row-major triangles to columns and back. */
DECLARE_OPERATION(copy_triangle);

typedef struct {
    system_call factors;
    real norm, *reciprocal;
} indefinite_condition_call;

outcome factor_indefinite_on_device(const executor *on, const system_call *call)
    PER_PRECISION(factor_indefinite_on_device);

INLINE void list_indefinite(array_list *list, system_call *call, direction factors, direction pivots) {
    add_matrix(list, &call->a, call->n, call->n, factors);
    add_matrix(list, &call->b, call->n, call->nrhs, IN_PLACE);
    add_indices(list, &call->pivots, call->n, pivots);
    add_workspace(list, &call->work, 0, 0, 0);
    list->info = &call->info;
}
