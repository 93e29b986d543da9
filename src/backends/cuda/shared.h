/* The routines on our kernels that the `cublas` plug-in uses too. */
#pragma once

#include "backends/calls.h"
#include "backends/cuda/driver.h"

/* Queues a product by other means than our kernel. False if it has not. */
typedef bool other_gemm(const product_call *call);

/* `gemm` may be NULL. */
device_status factor_lu(const system_call *call, device_scratch *scratch, other_gemm *gemm)
    SHARED(JOIN(factor_lu_, PREFIX));

/* Refuses unless the n columns of Q are orthonormal to within rounding. `square` is n n elements of device memory. */
device_status require_orthonormal(index_t m, index_t n, matrix q, scalar *square)
    SHARED(JOIN(require_orthonormal_, PREFIX));
