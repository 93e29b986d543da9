/* cuBLAS's emulation of double precision in fixed point, which it has from version 13.1, in CUDA 13.0 Update 2. */
#pragma once

#include "backends/cuda/driver.h"

#include <cublas_v2.h>

/* The library that is loaded may be newer than its header. */
#define FIXED_POINT_MATH ((cublasMath_t)8)

/* Sets what the handle does in that mode: it emulates whenever the values allow full accuracy. False if it has none. */
bool prepare_fixed_point(cublasHandle_t handle);

/* Whether an m by n by k product gains, as far as the context's gain and the shape tell. */
bool gains_from_fixed_point(const device_context *context, index_t m, index_t n, index_t k);
