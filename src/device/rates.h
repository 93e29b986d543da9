/* How fast a back end is on this machine's card. That is timed when it starts, and kept in the cache folder for the
 * processes in which it sleeps. */
#pragma once

#include "device/device.h"

/* Of the card that the settings choose. */
gpu_survey survey_chosen_gpu(void);

/* All zero if there is no good file. */
device_rates remembered_rates(const device_backend *backend, const gpu_survey *gpu);

/* The rest is for the device's thread. This one times the back end as it is now, if its plug-in can and there is room.
 */
device_status measure_rates(device_backend *backend, device_rates *found);

/* Fills in the back end's rates. */
device_status find_rates(device_backend *backend);

void remember_emulation(const device_backend *backend, double flops);
