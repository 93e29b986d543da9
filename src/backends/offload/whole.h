/* Offloads a call that cannot be finished from half its outputs. Results that replace inputs land in scratch memory
 * first, and reach the caller only when all have arrived. */
#pragma once

#include "backends/fields.h"
#include "backends/offload/offload.h"

enum { MAX_OPERANDS = 4 };

typedef struct whole_call whole_call;

/* An operand, and the field of the device's record that is to describe it. */
typedef struct {
    transfer input, block; /* what goes up, and what is placed and comes back: mostly the same */
    scalar **data;
    index_t *ld; /* NULL for a vector */
    field twin;
    bool is_input, is_output, replaces_input;
} binding;

struct whole_call {
    operation op;
    admission admits;
    any_call record; /* becomes the device's */
    int count;
    binding operands[MAX_OPERANDS];

    bool has_resident_operands; /* which are not among those above. Then no failure can be made good. */

    /* Runs between the routine and the downloads. */
    void (*narrow_outputs)(whole_call *call, const void *context);
    const void *context;
    index_t diagonal_length; /* if not 0, so much of the first operand's diagonal must hold moderate values after */
};

INLINE binding *bind_matrix(whole_call *call, matrix *a, index_t m, index_t n, direction use) {
    binding *operand = &call->operands[call->count++];
    matrix stored = *a;
    stored.trans = AS_STORED;
    transfer block = transfer_of(m, n, stored, stored);
    *operand = (binding){block, block, &a->data, &a->ld, .is_input = use & INPUT, use & OUTPUT, use == IN_PLACE};
    return operand;
}

INLINE binding *bind_vector(whole_call *call, vector *x, index_t n, direction use) {
    transfer block = {n, 1, general(x->data, 0), .host_inc = x->inc};
    call->operands[call->count++] =
        (binding){block, block, &x->data, NULL, .is_input = use & INPUT, use & OUTPUT, use == IN_PLACE};
    x->inc = 1;
    return &call->operands[call->count - 1];
}

/* For a record that names one vector twice. */
INLINE void bind_twin(binding *first, vector *again) { first->twin = (field){(void **)&again->data, &again->inc}; }

outcome run_whole(const backend *self, whole_call *call) PER_PRECISION(run_whole);

/* For an operation that the device's plug-in works on in place, whatever the values. Resident operands stay where they
 * are, and the others travel. Those that are for the host must be there. */
outcome run_as_it_is(const backend *self, operation op, const void *record) PER_PRECISION(run_as_it_is);
