/* The `cublas` plug-in, which adds routines to the device that the `cuda` plug-in has opened. */
#include "backends/cublas/handles.h"

#include <stdlib.h>
#include <string.h>

static cublasHandle_t blas;
static cusolverDnHandle_t solver;

static bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0;
}

static bool is_precision_at_risk[2];

/* Pedantic mode would also turn off the tensor cores' exact double arithmetic, so it is used only when needed. */
cublasHandle_t blas_handle(bool is_double) {
    cublasSetMathMode(blas, is_precision_at_risk[is_double] ? CUBLAS_PEDANTIC_MATH : CUBLAS_DEFAULT_MATH);
    return blas;
}

cusolverDnHandle_t solver_handle(bool is_double) {
    if (is_precision_at_risk[is_double])
        return NULL;
    if (!solver && cusolverDnCreate(&solver) != CUSOLVER_STATUS_SUCCESS)
        solver = NULL;
    return solver && cusolverDnSetStream(solver, compute_stream()) == CUSOLVER_STATUS_SUCCESS ? solver : NULL;
}

/* A device that still answers after a failed call has only refused it. */
static device_status after_failure(void) { return cuda_finish() == DEVICE_OK ? DEVICE_REFUSED : DEVICE_LOST; }

device_status judge_blas(cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS ? DEVICE_OK : after_failure();
}

device_status judge_solver(cusolverStatus_t status) {
    return status == CUSOLVER_STATUS_SUCCESS ? DEVICE_OK : after_failure();
}

void *host_workspace(size_t bytes) {
    static void *memory;
    free(memory);
    return memory = malloc(bytes + 1);
}

static device_status open_cublas(device_choice wanted, device_facts *facts) {
    (void)wanted;
    *facts = cuda_facts();
    is_precision_at_risk[0] = is_on("NVIDIA_TF32_OVERRIDE") || is_on("CUBLAS_EMULATE_SINGLE_PRECISION");
    is_precision_at_risk[1] = is_on("CUBLAS_EMULATE_DOUBLE_PRECISION");
    cublasStatus_t status = cublasCreate(&blas);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasSetStream(blas, compute_stream());
    return status == CUBLAS_STATUS_SUCCESS ? DEVICE_OK
                                           : cuda_lost("cuBLAS cannot start: %s", cublasGetStatusString(status));
}

DECLARE_ROUTINE_TABLES(cublas_routines);

EXPORT const device_interface xblas_device = {
    .version = DEVICE_INTERFACE_VERSION,
    .open = open_cublas,
    .routines = SLOT_TABLES(cublas_routines),
    .works_in_place = OPERATION_BIT(OP_GEMM) | OPERATION_BIT(OP_SYMM),
};
