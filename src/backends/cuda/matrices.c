/* Level 3, all of it on the gemm kernel, and copies of matrices. */
#include "backends/cuda/routines.h"
#include "backends/cuda/shared.h"

static void multiply(const launch *on, product_call call) {
    gpu_product product = as_product(&call);
    launch_gemm(GPU, &product, (gpu_batch){.count = 1});
}

/* A mirrored operand is written out in full first. */
device_status cuda_product(const launch *on, const void *record) {
    product_call call = *(const product_call *)record;
    matrix *mirrored = is_mirrored(call.a) ? &call.a : is_mirrored(call.b) ? &call.b : NULL;
    if (mirrored) {
        matrix whole = general(call.k > 0 ? on->scratch(on, call.k * call.k * SCALAR_BYTES) : NULL, call.k);
        if (call.k > 0 && !whole.data)
            return DEVICE_REFUSED;
        if (call.k > 0)
            queue_copy(on, call.k, call.k, *mirrored, NULL, whole);
        *mirrored = whole;
    }
    multiply(on, call);
    if (on->routine->variant == TWO_TERMS)
        multiply(on, mirrored_product(&call));
    return cuda_launched(on);
}

device_status cuda_gemm_batch(const launch *on, const void *record) {
    const batch_call *batch = record;
    if (batch->c.list)
        return DEVICE_REFUSED;
    gpu_product first = as_product(&batch->first);
    launch_gemm(GPU, &first, (gpu_batch){batch->count, batch->a.stride, batch->b.stride, batch->c.stride});
    return cuda_launched(on);
}

void apply_triangle(const launch *on, triangular_op op, const triangular_call *call, bool skips_zeros) {
    index_t order = triangle_order(call), limit = gpu_triangle_limit(TYPE);
    if (order <= limit) {
        transpose to_left = call->side == LEFT ? AS_STORED : TRANSPOSED;
        launch_triangular(GPU, &(gpu_triangular){order, side_count(call), as_matrix(applying(to_left, call->a)),
                                                 as_matrix(applying(to_left, call->b)), as_scalar(call->alpha),
                                                 op == TRSM, skips_zeros});
        return;
    }
    triangle_steps steps = steps_after(op, call, round_up(order / 2, limit));
    gpu_product between = as_product(&steps.between);
    apply_triangle(on, op, &steps.early, skips_zeros);
    skips_zeros ? launch_gemv(GPU, &between, true) : multiply(on, steps.between);
    apply_triangle(on, op, &steps.late, skips_zeros);
}

device_status cuda_triangular(const launch *on, const void *record) {
    apply_triangle(on, (triangular_op)on->routine->variant, record, false);
    return cuda_launched(on);
}

device_status cuda_omatcopy(const launch *on, const void *record) {
    const matcopy_call *call = record;
    launch_matrix_copy(GPU, call->m, call->n, as_scalar(call->alpha), as_matrix(call->a), NULL, as_matrix(call->b));
    return cuda_launched(on);
}

device_status cuda_imatcopy(const launch *on, const void *record) {
    const matcopy_call *call = record;
    matrix held = general(on->scratch(on, call->m * call->n * SCALAR_BYTES), call->m);
    if (!held.data)
        return DEVICE_REFUSED;
    queue_copy(on, call->m, call->n, call->a, NULL, held);
    return cuda_omatcopy(on, &(matcopy_call){call->m, call->n, held, call->b, call->alpha});
}

device_status cuda_magnitude(const launch *on, const void *record) {
    const magnitude_call *call = record;
    *call->magnitude = (real)gpu_magnitude(GPU, call->m, call->n, as_matrix(call->a));
    return cuda_launched(on);
}

device_status require_orthonormal(const launch *on, index_t m, index_t n, matrix q, scalar *square) {
    queue_copy(on, n, n, general(NULL, n), NULL, general(square, n));
    multiply(on, (product_call){n, n, m, adjoint(q), q, general(square, n), 1, -1});
    double departure = gpu_nrm2(GPU, n * n, (gpu_vector){square, 1, false});
    if (cuda_launched(on) != DEVICE_OK)
        return DEVICE_LOST;
    return departure <= 16 * ((double)m + 4) * REAL_EPSILON ? DEVICE_OK : DEVICE_FAILED;
}
