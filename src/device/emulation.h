/* Whether a back end makes its double-precision products of integer ones, which pays on a card whose own doubles are
 * slow. It never does before the method has passed our tests in this process. */
#pragma once

#include "device/device.h"

/* Of the cards that gain much from emulation, without a measurement of that. */
INLINE bool has_slow_doubles(device_rates rates) { return 4 * rates.flops[1] < rates.flops[0]; }

/* The speed of a large emulated product if the setting has it used at these rates, and otherwise 0. */
double emulated_flops_in_use(device_rates rates);

/* Of a back end that has started. */
device_rates present_rates(const device_backend *backend);

/* For the thread that holds the lock. Whether the plug-in has been told what the setting now asks for. */
bool is_emulation_settled(const device_backend *backend);

/* A job that tells it, after the tests and the timing if they are due. */
device_status settle_emulation(void *backend);

/* The tests, in real and in complex numbers. They leave in `fault` what they have found wrong, if anything. */
device_status test_emulation_d(device_backend *backend, const char **fault),
    test_emulation_z(device_backend *backend, const char **fault);
