/* Factorizations and the symmetric eigenproblem through cuSOLVER. */
#include "backends/cublas/routines.h"

#define SOLVER(name) JOIN(JOIN(cusolverDn, CAPITAL_PREFIX), name)
#define ORGQR REAL_OR_COMPLEX(orgqr, ungqr)

enum { ALIGNMENT = 256 };

bool make_room(solver_room *room, device_scratch *scratch, index_t vector_length, index_t matrix_elements) {
    index_t matrices_at = ALIGNMENT + round_up(vector_length * max(8, SCALAR_BYTES), ALIGNMENT);
    index_t work_at = matrices_at + round_up(matrix_elements * SCALAR_BYTES, ALIGNMENT);
    char *memory = scratch(work_at + (index_t)room->device_bytes + ALIGNMENT);
    room->host_work = host_workspace(room->host_bytes);
    if (!memory || !room->host_work)
        return false;
    room->info = (int *)memory, room->vector = memory + ALIGNMENT;
    room->matrices = (scalar *)(memory + matrices_at), room->device_work = memory + work_at;
    return cuda_clear(room->info, sizeof *room->info) == DEVICE_OK;
}

device_status finish_with_info(cusolverStatus_t status, const solver_room *room, void *vector, index_t bytes) {
    int info = 0;
    device_status result = judge_solver(status);
    if (result == DEVICE_OK)
        result = cuda_get(&info, room->info, sizeof info);
    if (result == DEVICE_OK && info != 0)
        return DEVICE_REFUSED;
    return result == DEVICE_OK && bytes > 0 ? cuda_get(vector, room->vector, bytes) : result;
}

static device_status solve(const system_call *call, const solver_room *room) {
    cusolverDnHandle_t solver = solver_handle(!IS_SINGLE);
    if (!solver)
        return DEVICE_REFUSED;
    if (cuda_put(room->vector, call->pivots.data, call->n * 8) != DEVICE_OK)
        return DEVICE_LOST;
    return finish_with_info(cusolverDnXgetrs(solver, NULL, operation_of(call->a), call->n, call->nrhs, TYPED(call->a),
                                             room->vector, TYPED(call->b), room->info),
                            room, NULL, 0);
}

device_status cusolver_getrs(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    solver_room room = {0};
    return make_room(&room, scratch, call->n, 0) ? solve(call, &room) : DEVICE_REFUSED;
}

/* cuSOLVER has no getri. Solving with the transpose makes X A - I small, which is the residual that LAPACK keeps
 * small. */
device_status cusolver_getri(const void *record, device_scratch *scratch) {
    system_call call = *(const system_call *)record;
    index_t n = call.n, ld = call.a.ld;
    solver_room room = {0};
    if (!make_room(&room, scratch, n, ld * n + n))
        return DEVICE_REFUSED;
    scalar *ones = host_workspace((size_t)n * sizeof *ones), *device_ones = room.matrices + ld * n;
    if (!ones)
        return DEVICE_REFUSED;
    for (index_t i = 0; i < n; i++)
        ones[i] = 1;
    if (cuda_clear(room.matrices, ld * n * SCALAR_BYTES) || cuda_put(device_ones, ones, n * SCALAR_BYTES))
        return DEVICE_LOST;
    matrix result = call.a;
    call.a = transposed(call.a), call.b = general(room.matrices, ld), call.nrhs = n;
    device_status status =
        judge_blas(CUBLAS(copy)(BLAS, n, (cuda_scalar *)device_ones, 1, (cuda_scalar *)room.matrices, ld + 1));
    if (status == DEVICE_OK)
        status = solve(&call, &room);
    return status == DEVICE_OK ? copy_matrix(n, n, transposed(call.b), result) : status;
}

device_status cusolver_potrf(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    cusolverDnHandle_t solver = solver_handle(!IS_SINGLE);
    solver_room room = {0};
    if (!solver ||
        cusolverDnXpotrf_bufferSize(solver, NULL, fill_of(call->a), call->n, TYPED(call->a), SCALAR_TYPE,
                                    SIZES(room)) ||
        !make_room(&room, scratch, 0, 0))
        return DEVICE_REFUSED;
    return finish_with_info(
        cusolverDnXpotrf(solver, NULL, fill_of(call->a), call->n, TYPED(call->a), SCALAR_TYPE, WORK(room), room.info),
        &room, NULL, 0);
}

device_status cusolver_geqrf(const void *record, device_scratch *scratch) {
    const qr_call *call = record;
    cusolverDnHandle_t solver = solver_handle(!IS_SINGLE);
    solver_room room = {0};
    if (!solver ||
        cusolverDnXgeqrf_bufferSize(solver, NULL, call->m, call->n, TYPED(call->a), SCALAR_TYPE, NULL, SCALAR_TYPE,
                                    SIZES(room)) ||
        !make_room(&room, scratch, call->k, 0))
        return DEVICE_REFUSED;
    return finish_with_info(cusolverDnXgeqrf(solver, NULL, call->m, call->n, TYPED(call->a), SCALAR_TYPE, room.vector,
                                             SCALAR_TYPE, WORK(room), room.info),
                            &room, call->tau, call->k * SCALAR_BYTES);
}

/* This one exists only with 32-bit sizes. */
device_status cusolver_orgqr(const void *record, device_scratch *scratch) {
    const qr_call *call = record;
    cusolverDnHandle_t solver = solver_handle(!IS_SINGLE);
    int m = (int)call->m, n = (int)call->n, k = (int)call->k, ld = (int)call->a.ld, count = 0;
    cuda_scalar *a = (cuda_scalar *)call->a.data;
    if (!solver || call->a.ld * call->n > INT32_MAX ||
        SOLVER(JOIN(ORGQR, _bufferSize))(solver, m, n, k, a, ld, NULL, &count) || count < 0)
        return DEVICE_REFUSED;
    solver_room room = {.device_bytes = (size_t)count * sizeof(scalar)};
    if (!make_room(&room, scratch, k, 0))
        return DEVICE_REFUSED;
    if (cuda_put(room.vector, call->tau, k * SCALAR_BYTES) != DEVICE_OK)
        return DEVICE_LOST;
    return finish_with_info(SOLVER(ORGQR)(solver, m, n, k, a, ld, room.vector, room.device_work, count, room.info),
                            &room, NULL, 0);
}

/* cuSOLVER's reflectors go wrong where a column's squares underflow, as happens on the way even in a matrix of ones.
 * That can spoil the values too, and shows only in the vectors, so those are computed whether wanted or not. */
device_status cusolver_syevd(const void *record, device_scratch *scratch) {
    const eigen_call *call = record;
    cusolverDnHandle_t solver = solver_handle(!IS_SINGLE);
    const cusolverEigMode_t job = CUSOLVER_EIG_MODE_VECTOR;
    index_t n = call->n;
    solver_room room = {0};
    if (!solver || cusolverDnXsyevd_bufferSize(solver, NULL, job, fill_of(call->a), n, TYPED(call->a), REAL_TYPE, NULL,
                                               SCALAR_TYPE, SIZES(room)))
        return DEVICE_REFUSED;
    room.device_bytes = (size_t)max((index_t)room.device_bytes, n * n * SCALAR_BYTES);
    if (!make_room(&room, scratch, n, 0))
        return DEVICE_REFUSED;
    device_status status =
        finish_with_info(cusolverDnXsyevd(solver, NULL, job, fill_of(call->a), n, TYPED(call->a), REAL_TYPE,
                                          room.vector, SCALAR_TYPE, WORK(room), room.info),
                         &room, call->values, n * (index_t)sizeof(real));
    return status == DEVICE_OK ? require_orthonormal(n, n, general(call->a.data, call->a.ld), room.device_work)
                               : status;
}
