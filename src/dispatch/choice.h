/* Decides, under `auto`, whether a call goes to a device. */
#pragma once

#include "backends/backend.h"

/* Calls with less work than this stay on the CPU without being looked at. */
uint64_t least_work_to_offload(operation op);

/* The back end that is predicted to beat the CPU, started; or NULL. */
const backend *choose_device(precision p, operation op, const void *record);
