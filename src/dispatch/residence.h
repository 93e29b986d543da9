/* Calls whose operands may be resident. One runs where its data is if it can, and otherwise on copies in host memory.
 */
#pragma once

#include "dispatch/dispatch.h"

/* `work` and `caller` are as for dispatch_slowly. */
typedef struct {
    operation op;
    const void *record;
    uint64_t work;
    const void *caller;
} request;

/* Runs a call whose operands are all in host memory. */
placement run_on_host_data(precision p, request call);

typedef placement any_data_function(request call);
any_data_function run_on_any_data_s, run_on_any_data_d, run_on_any_data_c, run_on_any_data_z;

INLINE placement run_on_any_data(precision p, request call) {
    static any_data_function *const functions[PRECISION_COUNT] = {run_on_any_data_s, run_on_any_data_d,
                                                                  run_on_any_data_c, run_on_any_data_z};
    return functions[p](call);
}
