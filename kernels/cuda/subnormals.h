/* The search that guards emulated products. */
#pragma once

#include "cuda/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether any of m by n doubles is subnormal. Waits for the queue. */
bool gpu_has_subnormals(const gpu_queue *on, int64_t m, int64_t n, const double *a, int64_t ld);

#ifdef __cplusplus
}
#endif
