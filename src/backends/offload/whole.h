/* Offloads a call that cannot be finished from half its outputs. Results that replace inputs land in scratch memory
 * first, and reach the caller only when all have arrived. */
#pragma once

#include "backends/offload/offload.h"

enum { MAX_OPERANDS = 4 };

typedef struct whole_call whole_call;

/* An operand, and the field of the device's record that is to describe it. */
typedef struct {
    transfer input, block; /* what goes up, and what is placed and comes back: mostly the same */
    scalar **data;
    index_t *ld; /* NULL for a vector */
    bool is_input, is_output, replaces_input;
} binding;

struct whole_call {
    operation op;
    admission admits;
    any_call record; /* becomes the device's */
    int count;
    binding operands[MAX_OPERANDS];

    /* Runs between the routine and the downloads. */
    void (*narrow_outputs)(whole_call *call, const void *context);
    const void *context;
    index_t diagonal_length; /* if not 0, so much of the first operand's diagonal must hold moderate values after */
};

typedef enum { INPUT = 1, OUTPUT = 2, IN_PLACE = INPUT | OUTPUT } direction;

INLINE binding *bind_matrix(whole_call *call, matrix *field, index_t m, index_t n, direction use) {
    binding *operand = &call->operands[call->count++];
    matrix stored = *field;
    stored.trans = AS_STORED;
    transfer block = transfer_of(m, n, stored, stored);
    *operand = (binding){block, block, &field->data, &field->ld, use & INPUT, use & OUTPUT, use == IN_PLACE};
    return operand;
}

INLINE void bind_vector(whole_call *call, vector *field, index_t n, direction use) {
    transfer block = {n, 1, general(field->data, 0), .host_inc = field->inc};
    call->operands[call->count++] =
        (binding){block, block, &field->data, NULL, use & INPUT, use & OUTPUT, use == IN_PLACE};
    field->inc = 1;
}

outcome run_whole(const backend *self, whole_call *call) PER_PRECISION(run_whole);
