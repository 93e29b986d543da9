/* The `cublas` plug-in, which adds routines to the device that the `cuda` plug-in has opened. */
#include "backends/cublas/fixed_point.h"
#include "backends/cublas/handles.h"
#include "backends/cuda/rates.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    device_context common;
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    CUstream blas_stream;
    bool is_precision_at_risk[2];
    void *host_workspace;
} vendor_state;

static vendor_state *state_of(const launch *on) { return (vendor_state *)on->context; }

/* Pedantic mode would also turn off the tensor cores' exact double arithmetic, so it is used only when needed. */
cublasHandle_t blas_handle(const launch *on, bool is_double) {
    vendor_state *state = state_of(on);
    if (state->blas_stream != queue_of(on)->stream)
        cublasSetStream(state->blas, state->blas_stream = queue_of(on)->stream);
    cublasSetMathMode(state->blas, state->is_precision_at_risk[is_double] ? CUBLAS_PEDANTIC_MATH : CUBLAS_DEFAULT_MATH);
    return state->blas;
}

cublasHandle_t emulating_handle(const launch *on) {
    cublasHandle_t handle = blas_handle(on, true);
    cublasSetMathMode(handle, FIXED_POINT_MATH);
    return handle;
}

cusolverDnHandle_t solver_handle(const launch *on, bool is_double) {
    vendor_state *state = state_of(on);
    if (state->is_precision_at_risk[is_double])
        return NULL;
    if (!state->solver && cusolverDnCreate(&state->solver) != CUSOLVER_STATUS_SUCCESS)
        return state->solver = NULL;
    return cusolverDnSetStream(state->solver, queue_of(on)->stream) == CUSOLVER_STATUS_SUCCESS ? state->solver : NULL;
}

void *host_workspace(const launch *on, size_t bytes) {
    free(state_of(on)->host_workspace);
    return state_of(on)->host_workspace = malloc(bytes + 1);
}

static bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0;
}

static device_status open_cublas(device_context *context, device_choice wanted) {
    (void)wanted;
    vendor_state *state = (vendor_state *)context;
    state->is_precision_at_risk[0] = is_on("NVIDIA_TF32_OVERRIDE") || is_on("CUBLAS_EMULATE_SINGLE_PRECISION");
    state->is_precision_at_risk[1] = is_on("CUBLAS_EMULATE_DOUBLE_PRECISION");
    cublasStatus_t status = cublasCreate(&state->blas);
    if (status != CUBLAS_STATUS_SUCCESS)
        return LOST_BECAUSE(context, "cuBLAS cannot start: %s", cublasGetStatusString(status));
    context->facts.can_emulate = prepare_fixed_point(state->blas);
    return DEVICE_OK;
}

static device_status multiply(const launch *on, bool is_double, index_t n, index_t k, void *a, void *c) {
    cublasHandle_t handle =
        is_double && on->context->emulation_gain > 0 ? emulating_handle(on) : blas_handle(on, is_double);
    cublasStatus_t status =
        is_double
            ? cublasDgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, k, &(double){1}, a, n, a, k, &(double){0}, c, n)
            : cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, k, &(float){1}, a, n, a, k, &(float){0}, c, n);
    return status == CUBLAS_STATUS_SUCCESS ? DEVICE_OK : DEVICE_REFUSED;
}

static device_status measure(device_context *context, const void *pinned, device_rates *found) {
    return (void)pinned, cuda_time_products(context, multiply, NULL, found);
}

extern const named_routine cublas_routines_s[], cublas_routines_d[], cublas_routines_c[], cublas_routines_z[];

EXPORT const device_plugin xblas_device = {DEVICE_INTERFACE_VERSION, sizeof(vendor_state), open_cublas,
                                           .routines = {ALL_PRECISIONS(cublas_routines)}, .measure = measure};
