/* A device's memory, all of it under one cap: buffers that are kept between calls, and the program's resident data. */
#pragma once

#include "device/device.h"

/* For the thread that holds the lock. Makes the buffer of the operands at least this large. */
device_status reserve_operands(device_state *device, index_t bytes);

/* The rest is for the device's thread. The first gives one of the other buffers, or NULL. */
void *reserve_buffer(device_state *device, int which, index_t bytes);
bool has_room_for(const device_state *device, index_t bytes);
device_status allocate_resident(device_state *device, device_buffer *wanted);
void release_resident(device_state *device, device_buffer block);
