/* Starting a device while the program goes on. */
#pragma once

#include "device/device.h"

bool can_start_in_background(const device_backend *backend);

/* Returns at once, unless there is no thread to be had. start_device waits for the outcome. */
void start_in_background(device_backend *backend);
