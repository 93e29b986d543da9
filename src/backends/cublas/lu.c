/* LU by recursion onto cuBLAS, with panels by our own kernel. cuSOLVER's getrf cannot be used: once a tiny pivot or
 * an overflow has filled a tall panel with NaN, it never returns. */
#include "cuda/lu.h"
#include "backends/cublas/routines.h"

static cublasStatus_t launched(int error) {
    return error == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

/* A[rows, later] -= L[rows, done] U[done, later] */
static cublasStatus_t eliminate(matrix a, range rows, range done, range later) {
    matrix l = block_at(a, rows.first, done.first), u = block_at(a, done.first, later.first),
           target = block_at(a, rows.first, later.first);
    return CUBLAS(gemm)(BLAS, CUBLAS_OP_N, CUBLAS_OP_N, length(rows), length(later), length(done), VALUE(-1), MATRIX(l),
                        MATRIX(u), VALUE(1), MATRIX(target));
}

static cublasStatus_t solve_for_u(matrix a, range done, range later) {
    if (length(done) <= MAX_SUBSTITUTION_ORDER)
        return launched(launch_substitution(PRECISION, (int)length(done), length(later), at(a, done.first, done.first),
                                            at(a, done.first, later.first), a.ld, compute_stream()));
    index_t middle = done.first + round_up(length(done) / 2, MAX_SUBSTITUTION_ORDER);
    range upper = {done.first, middle}, lower = {middle, done.end};
    cublasStatus_t status = solve_for_u(a, upper, later);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = eliminate(a, lower, upper, later);
    return status == CUBLAS_STATUS_SUCCESS ? solve_for_u(a, lower, later) : status;
}

/* Queues the update of the columns `later` by the factored columns `done`, which come just before them. */
static cublasStatus_t update(const system_call *call, range done, range later) {
    cublasStatus_t status = solve_for_u(call->a, done, later);
    return status == CUBLAS_STATUS_SUCCESS && done.end < call->m
               ? eliminate(call->a, (range){done.end, call->m}, done, later)
               : status;
}

static cublasStatus_t factor(const system_call *call, lu_panel panel, range columns) {
    index_t width = lu_panel_width(PRECISION);
    if (length(columns) <= width) {
        panel.first = columns.first, panel.width = length(columns);
        return launched(launch_lu_panel(&panel));
    }
    index_t middle = columns.first + round_up(length(columns) / 2, width);
    range left = {columns.first, middle}, right = {middle, columns.end};
    cublasStatus_t status = factor(call, panel, left);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = update(call, left, right);
    return status == CUBLAS_STATUS_SUCCESS ? factor(call, panel, right) : status;
}

device_status recursive_getrf(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    index_t rank = min(call->m, call->n);
    char *memory = call->m <= lu_panel_height(PRECISION) ? scratch(LU_PANEL_WORKSPACE_BYTES + rank * 8) : NULL;
    if (!memory)
        return DEVICE_REFUSED;
    if (cuda_clear(memory, LU_PANEL_WORKSPACE_BYTES) != DEVICE_OK)
        return DEVICE_LOST;
    lu_panel panel = {PRECISION,
                      call->m,
                      call->n,
                      call->a.ld,
                      .a = call->a.data,
                      .pivots = (int64_t *)(memory + LU_PANEL_WORKSPACE_BYTES),
                      .workspace = memory,
                      .stream = compute_stream()};
    cublasStatus_t queued = factor(call, panel, (range){0, rank});
    if (queued == CUBLAS_STATUS_SUCCESS && rank < call->n)
        queued = update(call, (range){0, rank}, (range){rank, call->n});
    device_status status = finish_blas(queued);
    return status == DEVICE_OK ? cuda_get(call->pivots.data, panel.pivots, rank * 8) : status;
}
