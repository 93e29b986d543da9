/* LU on the GPU, which both CUDA plug-ins use. */
#pragma once

#include "backends/calls.h"
#include "backends/cuda/driver.h"

/* Queues a product by other means than our kernel. False if it has not. */
typedef bool other_gemm(const product_call *call);

/* `gemm` may be NULL. */
device_status factor_lu(const system_call *call, device_scratch *scratch, other_gemm *gemm)
    SHARED(JOIN(factor_lu_, PREFIX));
