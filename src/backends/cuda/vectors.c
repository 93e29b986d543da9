/* Levels 1 and 2, and the plug-in's table. Bands, packed triangles and outputs with a zero increment are refused. */
#include "backends/cuda/routines.h"

static device_status update(gpu_update which, const update_call *call) {
    if (call->y.inc == 0 || (which == GPU_SWAP && call->x.inc == 0))
        return DEVICE_REFUSED;
    launch_update(TYPE, which, call->n, as_scalar(call->alpha), as_vector(call->x, false), as_scalar(call->beta),
                  as_vector(call->y, false));
    return cuda_launched();
}

static device_status axpy(const void *record, device_scratch *scratch) {
    return (void)scratch, update(GPU_AXPY, record);
}
static device_status axpby(const void *record, device_scratch *scratch) {
    return (void)scratch, update(GPU_AXPBY, record);
}
static device_status scal(const void *record, device_scratch *scratch) {
    return (void)scratch, update(GPU_SCAL, record);
}
static device_status real_scal(const void *record, device_scratch *scratch) {
    return (void)scratch, update(GPU_REAL_SCAL, record);
}
static device_status copy(const void *record, device_scratch *scratch) {
    return (void)scratch, update(GPU_COPY, record);
}
static device_status swap(const void *record, device_scratch *scratch) {
    return (void)scratch, update(GPU_SWAP, record);
}

static device_status rot(const void *record, device_scratch *scratch) {
    const rotate_call *call = record;
    if (call->x.inc == 0 || call->y.inc == 0)
        return DEVICE_REFUSED;
    launch_rotation(TYPE, call->n, as_vector(call->x, false), as_vector(call->y, false),
                    (double[]){call->xx, call->xy, call->yx, call->yy});
    return (void)scratch, cuda_launched();
}

static device_status dot(const void *record, device_scratch *scratch) {
    const reduce_call *call = record;
    gpu_scalar sum = gpu_dot(TYPE, call->n, as_vector(call->x, call->conjugate_x), as_vector(call->y, false));
    call->result->dot = make_scalar((real)sum.re, (real)sum.im);
    return (void)scratch, cuda_launched();
}

static device_status wide_dot(const void *record, device_scratch *scratch) {
    const reduce_call *call = record;
    call->result->wide_dot = gpu_wide_dot(call->n, as_vector(call->x, false), as_vector(call->y, false));
    return (void)scratch, cuda_launched();
}

static device_status nrm2(const void *record, device_scratch *scratch) {
    const reduce_call *call = record;
    call->result->norm = (real)gpu_nrm2(TYPE, call->n, as_vector(call->x, false));
    return (void)scratch, cuda_launched();
}

static device_status asum(const void *record, device_scratch *scratch) {
    const reduce_call *call = record;
    call->result->norm = (real)gpu_asum(TYPE, call->n, as_vector(call->x, false));
    return (void)scratch, cuda_launched();
}

static device_status iamax(const void *record, device_scratch *scratch) {
    const reduce_call *call = record;
    call->result->position = gpu_iamax(TYPE, call->n, as_vector(call->x, false));
    return (void)scratch, cuda_launched();
}

static device_status gemv(const void *record, device_scratch *scratch) {
    const level2_call *call = record;
    if (call->storage != FULL)
        return DEVICE_REFUSED;
    gpu_product product = as_product(&(product_call){y_length(call), 1, call->alpha == 0 ? 0 : x_length(call), call->a,
                                                     as_column(call->x), as_column(call->y), call->alpha, call->beta});
    launch_gemv(TYPE, &product, false);
    return (void)scratch, cuda_launched();
}

static device_status with_triangle(operation op, const level2_call *call) {
    if (call->storage != FULL)
        return DEVICE_REFUSED;
    apply_triangle(op, &(triangular_call){call->n, 1, call->a, as_column(call->x), 1, LEFT}, !is_transposed(call->a));
    return cuda_launched();
}

static device_status trmv(const void *record, device_scratch *scratch) {
    return (void)scratch, with_triangle(OP_TRMM, record);
}
static device_status trsv(const void *record, device_scratch *scratch) {
    return (void)scratch, with_triangle(OP_TRSM, record);
}

static device_status update_rank(const level2_call *call, bool has_two_terms) {
    if (call->storage != FULL)
        return DEVICE_REFUSED;
    launch_rank_update(TYPE, call->m, call->n, as_scalar(call->alpha), as_vector(call->x, call->conjugate_x),
                       as_vector(call->y, call->conjugate_y), as_matrix(call->a), has_two_terms);
    return cuda_launched();
}

static device_status ger(const void *record, device_scratch *scratch) {
    return (void)scratch, update_rank(record, false);
}
static device_status syr2(const void *record, device_scratch *scratch) {
    return (void)scratch, update_rank(record, true);
}

extern device_routine_table cuda_routines PER_PRECISION(cuda_routines);

device_routine_table cuda_routines = {
    [OP_AXPY] = axpy,
    [OP_AXPBY] = axpby,
    [OP_SCAL] = scal,
    [OP_REAL_SCAL] = real_scal,
    [OP_COPY] = copy,
    [OP_SWAP] = swap,
    [OP_ROT] = rot,
    [OP_DOT] = dot,
    [OP_WIDE_DOT] = wide_dot,
    [OP_NRM2] = nrm2,
    [OP_ASUM] = asum,
    [OP_IAMAX] = iamax,
    [OP_GEMV] = gemv,
    [OP_SYMV] = gemv,
    [OP_TRMV] = trmv,
    [OP_TRSV] = trsv,
    [OP_GER] = ger,
    [OP_SYR] = ger,
    [OP_SYR2] = syr2,
    [OP_GEMM] = cuda_product,
    [OP_GEMMT] = cuda_product,
    [OP_SYMM] = cuda_product,
    [OP_SYRK] = cuda_product,
    [OP_SYR2K] = cuda_syr2k,
    [OP_GEMM_BATCH] = cuda_gemm_batch,
    [OP_TRMM] = cuda_trmm,
    [OP_TRSM] = cuda_trsm,
    [OP_OMATCOPY] = cuda_omatcopy,
    [OP_IMATCOPY] = cuda_imatcopy,
    [OP_GETRF] = cuda_getrf,
    [OP_GETRS] = cuda_getrs,
    [OP_GESV] = cuda_gesv,
    [OP_GETRI] = cuda_getri,
    [OP_POTRF] = cuda_potrf,
    [OP_POTRS] = cuda_potrs,
    [OP_POSV] = cuda_posv,
    [OP_MAGNITUDE] = cuda_magnitude,
};
