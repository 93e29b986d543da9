/* Cholesky's factorization by recursion onto level 3, and solving with it. */
#include "backends/cuda/routines.h"

/* `a` shows the lower triangle. After a failure the later steps still run, on a part whose contents are undefined. */
static void factor(matrix a, range own, int64_t *info) {
    matrix corner = block_at(a, own.first, own.first);
    if (length(own) <= GPU_CHOLESKY_LIMIT) {
        launch_cholesky(TYPE, length(own), as_matrix(corner), own.first, info);
        return;
    }
    index_t early = round_up(length(own) / 2, GPU_CHOLESKY_LIMIT), late = length(own) - early,
            middle = own.first + early;
    matrix below = block_at(a, middle, own.first);
    factor(a, (range){own.first, middle}, info);
    apply_triangle(OP_TRSM,
                   &(triangular_call){late, early, adjoint(shaped(TRIANGULAR, a.stored, corner)), below, 1, RIGHT},
                   false);
    multiply(&(product_call){late, late, early, below, adjoint(below), block_at(a, middle, middle), -1, 1});
    factor(a, (range){middle, own.end}, info);
}

/* An upper triangle, transposed, is the lower one of the conjugate matrix, whose factor is U transposed. */
device_status cuda_potrf(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    int64_t *info = scratch(sizeof *info);
    if (!info)
        return DEVICE_REFUSED;
    if (cuda_clear(info, sizeof *info) != DEVICE_OK)
        return DEVICE_LOST;
    factor(call->a.stored == LOWER ? call->a : transposed(call->a), (range){0, call->n}, info);
    return cuda_launched() == DEVICE_OK ? cuda_get(call->info, info, sizeof *info) : DEVICE_LOST;
}

device_status cuda_potrs(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    solve_from_left(call->n, call->nrhs, lower_factor(call->a), call->b);
    solve_from_left(call->n, call->nrhs, adjoint(lower_factor(call->a)), call->b);
    return (void)scratch, cuda_launched();
}

device_status cuda_posv(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    device_status status = cuda_potrf(call, scratch);
    return status == DEVICE_OK && *call->info == 0 && call->nrhs > 0 ? cuda_potrs(call, scratch) : status;
}
