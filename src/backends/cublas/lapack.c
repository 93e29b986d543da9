/* Factorizations and the symmetric eigenproblem through cuSOLVER. */
#include "backends/cublas/routines.h"

#define SOLVER(name) JOIN(JOIN(cusolverDn, CAPITAL_PREFIX), name)
#define ORGQR REAL_OR_COMPLEX(orgqr, ungqr)

enum { ALIGNMENT = 256 };

bool take_solver_workspace(const launch *on, solver_workspace *work, index_t vector_length, index_t matrix_elements) {
    index_t matrices_at = ALIGNMENT + round_up(vector_length * SCALAR_BYTES, ALIGNMENT);
    index_t work_at = matrices_at + round_up(matrix_elements * SCALAR_BYTES, ALIGNMENT);
    char *memory = on->scratch(on, work_at + (index_t)work->device_bytes + ALIGNMENT);
    work->host_work = host_workspace(on, work->host_bytes);
    if (!memory || !work->host_work)
        return false;
    work->info = (int *)memory, work->vector = memory + ALIGNMENT;
    work->matrices = (scalar *)(memory + matrices_at), work->device_work = memory + work_at;
    return cuda_clear(on, work->info, sizeof *work->info) == DEVICE_OK;
}

device_status finish_with_info(const launch *on, cusolverStatus_t status, const solver_workspace *work, void *vector,
                               index_t bytes) {
    int info = 0;
    if (cuda_copy_now(on, &info, work->info, sizeof info) != DEVICE_OK)
        return DEVICE_LOST;
    if (status != CUSOLVER_STATUS_SUCCESS || info != 0)
        return DEVICE_FAILED;
    return bytes > 0 ? cuda_copy_now(on, vector, work->vector, bytes) : DEVICE_OK;
}

device_status cusolver_potrf(const launch *on, const void *record) {
    const system_call *call = record;
    solver_workspace work = {.solver = solver_handle(on, !IS_SINGLE)};
    if (!work.solver ||
        cusolverDnXpotrf_bufferSize(work.solver, NULL, fill_of(call->a), call->n, TYPED(call->a), SCALAR_TYPE,
                                    SIZES(work)) ||
        !take_solver_workspace(on, &work, 0, 0))
        return DEVICE_REFUSED;
    cusolverStatus_t result = cusolverDnXpotrf(work.solver, NULL, fill_of(call->a), call->n, TYPED(call->a),
                                               SCALAR_TYPE, WORK(work), work.info);
    return finish_with_info(on, result, &work, NULL, 0);
}

device_status cusolver_geqrf(const launch *on, const void *record) {
    const qr_call *call = record;
    solver_workspace work = {.solver = solver_handle(on, !IS_SINGLE)};
    if (!work.solver || is_transposed(call->a) ||
        cusolverDnXgeqrf_bufferSize(work.solver, NULL, call->m, call->n, TYPED(call->a), SCALAR_TYPE, NULL, SCALAR_TYPE,
                                    SIZES(work)) ||
        !take_solver_workspace(on, &work, call->k, 0))
        return DEVICE_REFUSED;
    cusolverStatus_t result = cusolverDnXgeqrf(work.solver, NULL, call->m, call->n, TYPED(call->a), SCALAR_TYPE,
                                               work.vector, SCALAR_TYPE, WORK(work), work.info);
    return finish_with_info(on, result, &work, call->tau, call->k * SCALAR_BYTES);
}

/* This one exists only with 32-bit sizes. */
device_status cusolver_orgqr(const launch *on, const void *record) {
    const qr_call *call = record;
    solver_workspace work = {.solver = solver_handle(on, !IS_SINGLE)};
    int m = (int)call->m, n = (int)call->n, k = (int)call->k, ld = (int)call->a.ld, count = 0;
    cuda_scalar *a = (cuda_scalar *)call->a.data;
    if (!work.solver || call->a.ld * call->n > INT32_MAX ||
        SOLVER(JOIN(ORGQR, _bufferSize))(work.solver, m, n, k, a, ld, NULL, &count) || count < 0)
        return DEVICE_REFUSED;
    work.device_bytes = (size_t)count * sizeof(scalar);
    if (!take_solver_workspace(on, &work, k, 0))
        return DEVICE_REFUSED;
    if (cuda_copy_now(on, work.vector, call->tau, k * SCALAR_BYTES) != DEVICE_OK)
        return DEVICE_LOST;
    cusolverStatus_t result =
        SOLVER(ORGQR)(work.solver, m, n, k, a, ld, work.vector, work.device_work, count, work.info);
    return finish_with_info(on, result, &work, NULL, 0);
}

/* cuSOLVER's reflectors go wrong where a column's squares underflow, as happens on the way even in a matrix of ones.
 * That can spoil the values too, and shows only in the vectors, so those are computed whether wanted or not. */
device_status cusolver_syevd(const launch *on, const void *record) {
    const eigen_call *call = record;
    const cusolverEigMode_t job = CUSOLVER_EIG_MODE_VECTOR;
    index_t n = call->n;
    solver_workspace work = {.solver = solver_handle(on, !IS_SINGLE)};
    if (!work.solver || cusolverDnXsyevd_bufferSize(work.solver, NULL, job, fill_of(call->a), n, TYPED(call->a),
                                                    REAL_TYPE, NULL, SCALAR_TYPE, SIZES(work)))
        return DEVICE_REFUSED;
    work.device_bytes = (size_t)max((index_t)work.device_bytes, n * n * SCALAR_BYTES);
    if (!take_solver_workspace(on, &work, n, 0))
        return DEVICE_REFUSED;
    cusolverStatus_t result = cusolverDnXsyevd(work.solver, NULL, job, fill_of(call->a), n, TYPED(call->a), REAL_TYPE,
                                               work.vector, SCALAR_TYPE, WORK(work), work.info);
    device_status status = finish_with_info(on, result, &work, call->values, n * (index_t)sizeof(real));
    return status == DEVICE_OK ? require_orthonormal(on, n, n, general(call->a.data, call->a.ld), work.device_work)
                               : status;
}
