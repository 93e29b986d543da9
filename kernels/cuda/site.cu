#include "cuda/site.cuh"

Site site;

static const char *text_of(cudaError_t error) { return error == cudaSuccess ? nullptr : cudaGetErrorString(error); }

const char *gpu_launch_error(void) { return text_of(cudaGetLastError()); }

static __global__ void clear(unsigned *counters) { counters[blockIdx.x] = 0; }

const char *gpu_prepare(void *stream) {
    int device = 0, major = 0, ratio = 0;
    site.stream = static_cast<cudaStream_t>(stream);
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&site.processors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&site.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
    cudaFuncAttributes code = {};
    cudaFuncGetAttributes(&code, clear); /* which fails if the build has no code for this card */
    site.has_double_tensor_cores = code.ptxVersion >= 80;
    site.is_double_as_fast = ratio == 2 && major == code.ptxVersion / 10 && major <= 9;
    cudaMalloc(&site.workspace, WORKSPACE_BYTES);
    cudaMalloc(&site.arrivals, MOST_COUNTERS * sizeof *site.arrivals);
    cudaHostAlloc(&site.result, 64, cudaHostAllocMapped);
    if (const char *problem = gpu_launch_error())
        return problem;
    clear<<<MOST_COUNTERS, 1, 0, site.stream>>>(site.arrivals);
    return gpu_launch_error();
}
