/* The `cublas` plug-in's handles, each set to the queue of the routine that asks for it. */
#pragma once

#include "backends/cuda/driver.h"

#include <cublas_v2.h>
#include <cusolverDn.h>

/* Set to compute in the full precision asked for, whatever the environment requests. */
cublasHandle_t blas_handle(const launch *on, bool is_double);

/* The same, but for emulating double precision. */
cublasHandle_t emulating_handle(const launch *on);

/* NULL where the environment asks for reduced or emulated precision, which cuSOLVER has no way to overrule. */
cusolverDnHandle_t solver_handle(const launch *on, bool is_double);

/* Host memory for cuSOLVER that lasts until the next call. NULL if there is none. */
void *host_workspace(const launch *on, size_t bytes);

/* A device that still answers after a failed call is not lost. */
INLINE device_status judge_blas(const launch *on, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return DEVICE_OK;
    return cuda_finish(on) != DEVICE_OK ? DEVICE_LOST : on->routine->works_in_place ? DEVICE_REFUSED : DEVICE_FAILED;
}
