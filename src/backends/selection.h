/* syevr's choice among the eigenvalues, for back ends that find them all. */
#pragma once

#include "backends/calls.h"

INLINE range chosen_among(const eigen_call *call, const real *ascending) {
    if (call->selection != VALUES_BETWEEN)
        return call->chosen;
    range chosen = {0, 0};
    for (index_t i = 0; i < call->n; i++)
        chosen.first += ascending[i] <= call->above, chosen.end += ascending[i] <= call->up_to;
    return chosen;
}

/* Writes every output but the vectors. */
INLINE range deliver_values(const eigen_call *call, const real *ascending) {
    range chosen = chosen_among(call, ascending);
    *call->found = length(chosen);
    for (index_t i = chosen.first; i < chosen.end; i++)
        call->values[i - chosen.first] = ascending[i];
    for (index_t i = 0; call->support.data && call->wants_vectors && length(chosen) == call->n && i < 2 * call->n; i++)
        set_index(call->support, i, i % 2 ? call->n : 1);
    return chosen;
}
