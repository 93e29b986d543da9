/* Levels 1 and 2, and the plug-in's table. Bands, packed triangles and outputs with a zero increment are refused. */
#include "backends/cuda/routines.h"

static device_status update(const launch *on, const void *record) {
    const update_call *call = record;
    gpu_update which = (gpu_update)on->routine->variant;
    if (call->y.inc == 0 || (which == GPU_SWAP && call->x.inc == 0))
        return DEVICE_REFUSED;
    launch_update(GPU, which, call->n, as_scalar(call->alpha), as_vector(call->x, false), as_scalar(call->beta),
                  as_vector(call->y, false));
    return cuda_launched(on);
}

static device_status rotate(const launch *on, const void *record) {
    const rotate_call *call = record;
    if (call->x.inc == 0 || call->y.inc == 0)
        return DEVICE_REFUSED;
    launch_rotation(GPU, call->n, as_vector(call->x, false), as_vector(call->y, false),
                    (double[]){call->xx, call->xy, call->yx, call->yy});
    return cuda_launched(on);
}

enum { DOT, WIDE_DOT, NRM2, ASUM, IAMAX };

static device_status reduce(const launch *on, const void *record) {
    const reduce_call *call = record;
    gpu_vector x = as_vector(call->x, call->conjugate_x), y = as_vector(call->y, false);
    switch (on->routine->variant) {
    case DOT: call->result->dot = from_gpu(gpu_dot(GPU, call->n, x, y)); break;
    case WIDE_DOT: call->result->wide_dot = gpu_wide_dot(queue_of(on), call->n, x, y); break;
    case NRM2: call->result->norm = (real)gpu_nrm2(GPU, call->n, x); break;
    case ASUM: call->result->norm = (real)gpu_asum(GPU, call->n, x); break;
    default: call->result->position = gpu_iamax(GPU, call->n, x);
    }
    return cuda_launched(on);
}

static device_status multiply_vector(const launch *on, const void *record) {
    const level2_call *call = record;
    if (call->storage != FULL)
        return DEVICE_REFUSED;
    gpu_product product = as_product(&(product_call){y_length(call), 1, call->alpha == 0 ? 0 : x_length(call), call->a,
                                                     as_column(call->x), as_column(call->y), call->alpha, call->beta});
    launch_gemv(GPU, &product, false);
    return cuda_launched(on);
}

static device_status with_triangle(const launch *on, const void *record) {
    const level2_call *call = record;
    if (call->storage != FULL)
        return DEVICE_REFUSED;
    apply_triangle(on, (triangular_op)on->routine->variant,
                   &(triangular_call){call->n, 1, call->a, as_column(call->x), 1, LEFT}, !is_transposed(call->a));
    return cuda_launched(on);
}

static device_status update_rank(const launch *on, const void *record) {
    const level2_call *call = record;
    if (call->storage != FULL)
        return DEVICE_REFUSED;
    launch_rank_update(GPU, call->m, call->n, as_scalar(call->alpha), as_vector(call->x, call->conjugate_x),
                       as_vector(call->y, call->conjugate_y), as_matrix(call->a), on->routine->variant == TWO_TERMS);
    return cuda_launched(on);
}

extern const named_routine cuda_routines[] PER_PRECISION(cuda_routines);

/* All of them work in place. */
const named_routine cuda_routines[] = {
    {"axpy", update, true, GPU_AXPY},
    {"axpby", update, true, GPU_AXPBY},
    {"scal", update, true, GPU_SCAL},
    {"real_scal", update, true, GPU_REAL_SCAL},
    {"copy", update, true, GPU_COPY},
    {"swap", update, true, GPU_SWAP},
    {"rot", rotate, true, 0},
    {"dot", reduce, true, DOT},
    {"wide_dot", reduce, true, WIDE_DOT},
    {"nrm2", reduce, true, NRM2},
    {"asum", reduce, true, ASUM},
    {"iamax", reduce, true, IAMAX},
    {"gemv", multiply_vector, true, 0},
    {"symv", multiply_vector, true, 0},
    {"trmv", with_triangle, true, TRMM},
    {"trsv", with_triangle, true, TRSM},
    {"ger", update_rank, true, ONE_TERM},
    {"syr", update_rank, true, ONE_TERM},
    {"syr2", update_rank, true, TWO_TERMS},
    {"gemm", cuda_product, true, ONE_TERM},
    {"gemmt", cuda_product, true, ONE_TERM},
    {"symm", cuda_product, true, ONE_TERM},
    {"syrk", cuda_product, true, ONE_TERM},
    {"syr2k", cuda_product, true, TWO_TERMS},
    {"gemm_batch", cuda_gemm_batch, true, 0},
    {"trmm", cuda_triangular, true, TRMM},
    {"trsm", cuda_triangular, true, TRSM},
    {"omatcopy", cuda_omatcopy, true, 0},
    {"imatcopy", cuda_imatcopy, true, 0},
    {"lacpy", cuda_omatcopy, true, 0},
    {"getf2", cuda_getf2, true, 0},
    {"potf2", cuda_potf2, true, 0},
    {"move_rows", cuda_move_rows, true, 0},
    {"lasyf", cuda_lasyf, true, 0},
    {"geqr2", cuda_geqr2, true, 0},
    {"lahr2", cuda_lahr2, true, 0},
    {"substitute", cuda_substitute, true, 0},
    {"collect", cuda_collect, true, 0},
    {"laswp", cuda_laswp, true, 0},
    {"find_zero", cuda_find_zero, true, 0},
    {"magnitude", cuda_magnitude, true, 0},
    {0},
};
