#include "cuda/subnormals.h"

#include "cuda/numbers.cuh"

namespace {

constexpr int THREADS = 256, MOST_DOWN = 8, MOST_ACROSS = 1024;

/* By the bits, since comparing doubles is slow on the cards that need this. */
__global__ void __launch_bounds__(THREADS)
    find_subnormal(int64_t m, int64_t n, const uint64_t *a, int64_t ld, int *found) {
    constexpr uint64_t SIGN = uint64_t(1) << 63, LEAST_NORMAL = uint64_t(1) << 52;
    bool has_one = false;
    for (int64_t j = blockIdx.y; j < n; j += gridDim.y) {
        for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < m; i += int64_t(gridDim.x) * THREADS) {
            uint64_t size = a[i + j * ld] & ~SIGN;
            has_one |= size != 0 && size < LEAST_NORMAL;
        }
    }
    if (has_one)
        *found = 1;
}

} // namespace

bool gpu_has_subnormals(const gpu_queue *on, int64_t m, int64_t n, const double *a, int64_t ld) {
    int *found = static_cast<int *>(on->result);
    int64_t across = least(MOST_ACROSS, n), down = least(MOST_DOWN * MOST_ACROSS / across, divide_up(m, THREADS));
    *found = 0;
    find_subnormal<<<dim3(unsigned(down), unsigned(across)), THREADS, 0, on->stream>>>(
        m, n, reinterpret_cast<const uint64_t *>(a), ld, found);
    cudaStreamSynchronize(on->stream);
    return *found != 0;
}
