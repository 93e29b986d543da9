/* Sends a call's arrays up, runs it in one piece, and brings the results back, all as its descriptor says. */
#pragma once

#include "device/typed/offload.h"

/* An array of the device's record that is in host memory. What goes up and what comes down are mostly the same block.
 */
typedef struct {
    const array_field *field;
    transfer up, down;
    bool replaces_input; /* so it lands in scratch memory, and reaches the caller only when all results have arrived */
} staged_array;

typedef struct whole_call {
    operation *op;
    const void *record;
    array_list placed; /* the record as the device gets it */
    int count;
    staged_array arrays[MAX_ARRAYS];
    bool has_resident_arrays; /* which are not among those above. Then no failure can be made good. */
    bool is_too_large;        /* for the device, as it has turned out */

    void (*narrow_outputs)(struct whole_call *call); /* if set, runs between the routine and the downloads */
} whole_call;

/* False if an array is only for the CPU, such as an output with a zero increment. No matrix in host memory is. */
bool prepare_whole(whole_call *call, operation *op, const void *record) PER_PRECISION(prepare_whole);
outcome run_whole(const executor *on, whole_call *call) PER_PRECISION(run_whole);

/* columns.c: the whole of a large factorization in one pipeline, which afterwards counts each array as one download.
 * `room` holds a diagonal. */
bool goes_by_columns(const whole_call *call) PER_PRECISION(goes_by_columns);
device_status run_by_columns(pipeline *plan, whole_call *call, scalar *room) PER_PRECISION(run_by_columns);

/* For a call with resident arrays, which stay where they are while the others travel. Those that are for the host must
 * be there. It takes any values. */
outcome run_in_place(device_backend *backend, operation *op, const void *record) PER_PRECISION(run_in_place);
