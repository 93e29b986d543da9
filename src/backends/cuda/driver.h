/* The `cuda` plug-in's device, through the CUDA driver, which is opened at run time. */
#pragma once

#include "cuda/kernels.h"
#include "device/plugin.h"

#include <cuda.h>

/* cuda.h renames most of these to the version that it declares, in the member and in the name looked up alike. */
// clang-format off
#define DRIVER_FUNCTIONS(each)                                                                                         \
    each(cuInit) each(cuDriverGetVersion) each(cuGetErrorString) each(cuDeviceGetCount) each(cuDeviceGet)              \
    each(cuDeviceGetName) each(cuDeviceGetAttribute) each(cuDevicePrimaryCtxRetain) each(cuCtxGetId)                   \
    each(cuCtxPushCurrent) each(cuCtxPopCurrent) each(cuMemGetInfo) each(cuMemAlloc) each(cuMemFree)                   \
    each(cuMemHostAlloc) each(cuMemHostRegister) each(cuMemHostUnregister) each(cuMemcpyAsync) each(cuMemcpy2DAsync)   \
    each(cuMemsetD8Async) each(cuStreamCreateWithPriority) each(cuStreamSynchronize) each(cuStreamWaitEvent)           \
    each(cuEventCreate) each(cuEventRecord)
// clang-format on
#define DRIVER_MEMBER(name) __typeof__(name) *name;

enum { HOST_INDICES = 1 << 20 };

typedef struct {
    device_context common;
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
    CUresult (*create_context)(CUcontext *, unsigned flags, CUdevice); /* the one form that every driver has */

    CUcontext context;
    bool is_context_shared;
    unsigned long long context_id;
    CUstream streams[QUEUES];
    CUevent events[EVENTS];
    gpu_queue queues[COMPUTE_QUEUES];
    gpu_board boards[COMPUTE_QUEUES];

    /* These are there from the start, so that no step of an algorithm can run out of memory. */
    gpu_factor_state *panels;
    int64_t host_indices[HOST_INDICES];
} cuda_device;

/* The rest is for routines, those of the `cublas` plug-in too, and works on their queue. */

INLINE cuda_device *device_of(const launch *on) {
    return (cuda_device *)(on->context->base ? on->context->base : on->context);
}
INLINE const gpu_queue *queue_of(const launch *on) { return &device_of(on)->queues[on->queue]; }

/* After a declaration, offers it to that plug-in, under a name that no program's own can shadow. */
#define SHARED(name) __asm__("xblas_" QUOTE(name)) EXPORT

/* Copies either way, and waits for the queue. */
device_status cuda_copy_now(const launch *on, void *to, const void *from, index_t bytes) SHARED(cuda_copy_now);
device_status cuda_finish(const launch *on) SHARED(cuda_finish);
device_status cuda_clear(const launch *on, void *memory, index_t bytes) SHARED(cuda_clear);

/* Of m by n doubles. Waits for the queue, and says yes if that fails. */
bool cuda_has_subnormals(const launch *on, index_t m, index_t n, const void *a, index_t ld) SHARED(cuda_has_subnormals);

/* Whether all kernels so far could be launched. */
device_status cuda_launched(const launch *on);
