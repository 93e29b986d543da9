#include "backends/registry.h"

#include "runtime/host.h"

runner ALL_PRECISIONS(run_streaming);

/* Below this order, a factorization's steps take longer to send than to do. */
enum { LEAST_STREAMED_ORDER = 256 };

#define STREAMING(id, row) \
    { id, {ALL_PRECISIONS(run_streaming)}, &cpu_executor, LEAST_STREAMED_ORDER, .backend = &device_backends[row] }

static device_state nvidia = {UNOPENED_DEVICE}, opencl = {UNOPENED_DEVICE, .has_compiler = true};

enum { CUDA_ROW, CUBLAS_ROW, CLBLAST_ROW, ROWS };

device_backend device_backends[ROWS] = {
    {
        .streaming = STREAMING(CUDA, CUDA_ROW),
        .device = &nvidia,
        .supplies = ALL_STEPS,
        .remedy = "install NVIDIA's driver",
        .toolkit = "the CUDA toolkit, 12 or later",
        .waking_seconds = 0.5,
        .only_for = NVIDIA,
        .guessed_flops = 10e12,
    },
    {
        .streaming = STREAMING(CUBLAS, CUBLAS_ROW),
        .device = &nvidia,
        .base = &device_backends[CUDA_ROW],
        .supplies = SOLVER_LIBRARY,
        .remedy = "install NVIDIA's driver, and the cuBLAS and cuSOLVER of CUDA 12 or later",
        .toolkit = "the CUDA toolkit",
        .is_vendor_library = true,
        .waking_seconds = 0.2,
        .gains_in_place = "gemm",
    },
    {
        .streaming = STREAMING(CLBLAST, CLBLAST_ROW),
        .device = &opencl,
        .supplies = LEVEL3_STEPS,
        .remedy = "install an OpenCL driver and CLBlast",
        .toolkit = "their headers",
        .yields_to = &device_backends[CUDA_ROW],
        .is_vendor_library = true,
        .waking_seconds = 2,
        .guessed_flops = 2e12,
    },
};

device_backend *const device_backends_end = device_backends + ROWS, *const resident_backend =
                                                                        &device_backends[CUDA_ROW];

device_backend *device_backend_of(backend_id id) {
    EACH_DEVICE_BACKEND (backend)
        if (id_of(backend) == id)
            return backend;
    return NULL;
}

static const char *start_host_library(void) {
    static atomic_bool has_host;
    if (!has_host)
        has_host = host_symbol("dgemm_") != NULL;
    if (has_host)
        return NULL;
    return obstacle_to_hosts() ? obstacle_to_hosts()
                               : "no host BLAS is installed (install OpenBLAS, or set XBLAS_HOST_LIBRARY)";
}

const executor *start_backend(backend_id id, const char **problem) {
    device_backend *backend = device_backend_of(id);
    *problem = backend ? start_device(backend) : id == OPENBLAS ? start_host_library() : NULL;
    if (*problem)
        return NULL;
    return backend          ? &backend->streaming
           : id == OPENBLAS ? &openblas_executor
           : id == CPU      ? &cpu_executor
                            : &reference_executor;
}
