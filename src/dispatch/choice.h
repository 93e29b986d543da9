/* Decides, under `auto`, whether a large call goes to a device, and when to wake one. */
#pragma once

#include "dispatch/model.h"
#include "dispatch/reason.h"

bool may_have_gpu(void);

/* Runs the call on the device that is predicted to beat the CPU. Otherwise says why not, with the call not yet run. */
placement try_fastest_device(operation *op, const void *record);

/* The back end to work on the resident operands where they are, or NULL to have them copied to the host. */
device_backend *best_for_resident_data(operation *op, const void *record, index_t resident_bytes, index_t host_bytes);

typedef struct {
    gpu_survey gpu;
    device_rates remembered[BACKEND_COUNT];
    timings measured;
    const char *why_not_measured; /* NULL if the tuning file is in use */
} findings;

/* Read once, on first need. */
const findings *survey_machine(void);

/* With the rates that are measured, remembered or guessed, and how busy the devices are. */
machine machine_as_it_is(void);
