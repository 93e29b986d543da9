#include "cuda/numbers.cuh"

constexpr int RESULT_BYTES = 64;

static const char *text_of(cudaError_t error) { return error == cudaSuccess ? nullptr : cudaGetErrorString(error); }

const char *gpu_launch_error(void) { return text_of(cudaGetLastError()); }

static __global__ void clear(unsigned *counters) { counters[blockIdx.x] = 0; }

const char *gpu_prepare(gpu_queue *on, CUstream_st *stream, gpu_board *board) {
    int device = 0, major = 0, ratio = 0;
    on->stream = stream, on->board = board;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&on->processors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&on->shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
    cudaFuncAttributes code = {};
    cudaFuncGetAttributes(&code, clear); /* which fails if the build has no code for this card */
    on->has_double_tensor_cores = code.ptxVersion >= 80;
    on->is_double_as_fast = ratio == 2 && major == code.ptxVersion / 10 && major <= 9;
    cudaMalloc(&on->workspace, GPU_WORKSPACE_BYTES);
    cudaMalloc(&on->arrivals, GPU_COUNTERS * sizeof *on->arrivals);
    cudaMalloc(&board->memory, GPU_BOARD_BYTES);
    cudaHostAlloc(&on->result, RESULT_BYTES, cudaHostAllocMapped);
    if (const char *problem = gpu_launch_error())
        return problem;
    cudaMemsetAsync(board->memory, 0, GPU_BOARD_BYTES, stream);
    clear<<<GPU_COUNTERS, 1, 0, on->stream>>>(on->arrivals);
    return gpu_launch_error();
}
