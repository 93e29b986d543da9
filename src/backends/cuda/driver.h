/* Memory and copies through the CUDA driver, which is opened at run time. Both CUDA plug-ins stand on this. */
#pragma once

#include "backends/offload/device.h"

#include <cuda.h>

device_status cuda_open(device_choice wanted, device_facts *facts);
const char *cuda_last_error(void);
device_status cuda_allocate(index_t bytes, void **memory);
void cuda_release(void *memory);
device_status cuda_allocate_pinned(index_t bytes, void **memory);
device_status cuda_start_upload(int queue, const device_copy *copy);
device_status cuda_start_download(int queue, const device_copy *copy);
device_status cuda_finish_copy(int queue);

/* The members of a device_interface that these fill. */
#define CUDA_MEMORY_AND_COPIES                                                                                         \
    .last_error = cuda_last_error, .allocate = cuda_allocate, .release = cuda_release,                                 \
    .allocate_pinned = cuda_allocate_pinned, .start_upload = cuda_start_upload, .start_download = cuda_start_download, \
    .finish_copy = cuda_finish_copy

/* The rest is for routines, and works on their stream. */
CUstream compute_stream(void);
device_status cuda_finish(void);
device_status cuda_put(void *device, const void *host, index_t bytes);
device_status cuda_get(void *host, const void *device, index_t bytes); /* also finishes */
device_status cuda_clear(void *device, index_t bytes);

/* Keeps the first such reason for last_error, and returns DEVICE_LOST. */
__attribute__((format(printf, 1, 2))) device_status cuda_lost(const char *format, ...);
