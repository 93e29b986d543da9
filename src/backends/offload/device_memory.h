/* A device's memory, all of it under one cap: buffers that are kept between calls, and the program's resident data. */
#pragma once

#include "backends/offload/offloader.h"

/* For the thread whose turn it is. Makes `operands` at least this large. */
device_status reserve_operands(station *place, index_t bytes);

/* The rest is for the device's thread. */
void *take_workspace(station *place, index_t bytes);
device_status allocate_resident(station *place, device_buffer *wanted);
void release_resident(station *place, device_buffer block);
