#include "cpu/spectrum/entries.h"

const spectrum_kernel_set JOIN(ISA, _spectrum_kernels) = {find_roots, fit_z, find_scales, fill_vectors, bisect};
