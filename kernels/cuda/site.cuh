/* The GPU that the kernels run on, and the memory that they share. */
#pragma once

#include "cuda/numbers.cuh"

/* It is of a fixed size, so that how a sum is split, and with that its bits, never depends on free memory. */
constexpr int64_t WORKSPACE_BYTES = 32 << 20;
constexpr int MAX_GRID_HEIGHT = 65535, MOST_COUNTERS = 2048;

extern struct Site {
    cudaStream_t stream;
    int processors, shared_bytes;
    bool has_double_tensor_cores, is_double_as_fast; /* on those, as single precision is on the ordinary units */
    void *workspace;                                 /* for the partial sums of one launcher at a time */
    unsigned *arrivals;                              /* count the blocks that share a sum; 0 between launches */
    void *result;                                    /* host memory that kernels can write */
} site;
