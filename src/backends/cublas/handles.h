/* The `cublas` plug-in's handles. Only the device's thread uses them. */
#pragma once

#include "backends/cuda/driver.h"

#include <cublas_v2.h>
#include <cusolverDn.h>

/* Set to compute in the full precision asked for, whatever the environment requests. */
cublasHandle_t blas_handle(bool is_double);

/* NULL where the environment asks for reduced or emulated precision, which cuSOLVER has no way to overrule. */
cusolverDnHandle_t solver_handle(bool is_double);

device_status judge_blas(cublasStatus_t status);
device_status judge_solver(cusolverStatus_t status);

/* Host memory for cuSOLVER that lasts until the next call. NULL if there is none. */
void *host_workspace(size_t bytes);
