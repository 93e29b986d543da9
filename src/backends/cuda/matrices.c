/* Level 3, all of it on the gemm kernel, and copies of matrices. */
#include "backends/cuda/routines.h"
#include "backends/cuda/shared.h"

/* A mirrored operand is written out in full first. */
device_status cuda_product(const void *record, device_scratch *scratch) {
    product_call call = *(const product_call *)record;
    matrix *mirrored = is_mirrored(call.a) ? &call.a : is_mirrored(call.b) ? &call.b : NULL;
    if (mirrored) {
        matrix whole = general(call.k > 0 ? scratch(call.k * call.k * SCALAR_BYTES) : NULL, call.k);
        if (call.k > 0 && !whole.data)
            return DEVICE_REFUSED;
        if (call.k > 0)
            copy_matrix(call.k, call.k, *mirrored, NULL, whole);
        *mirrored = whole;
    }
    multiply(&call);
    return cuda_launched();
}

device_status cuda_syr2k(const void *record, device_scratch *scratch) {
    product_call second = mirrored_product(record);
    multiply(record);
    multiply(&second);
    return (void)scratch, cuda_launched();
}

device_status cuda_gemm_batch(const void *record, device_scratch *scratch) {
    const batch_call *batch = record;
    if (batch->c.list)
        return DEVICE_REFUSED;
    gpu_product first = as_product(&batch->first);
    launch_gemm(TYPE, &first, (gpu_batch){batch->count, batch->a.stride, batch->b.stride, batch->c.stride});
    return (void)scratch, cuda_launched();
}

void apply_triangle(operation op, const triangular_call *call, bool skips_zeros) {
    index_t order = triangle_order(call), limit = gpu_triangle_limit(TYPE);
    if (order <= limit) {
        transpose to_left = call->side == LEFT ? AS_STORED : TRANSPOSED;
        launch_triangular(TYPE, &(gpu_triangular){order, side_count(call), as_matrix(applying(to_left, call->a)),
                                                  as_matrix(applying(to_left, call->b)), as_scalar(call->alpha),
                                                  op == OP_TRSM, skips_zeros});
        return;
    }
    triangle_steps steps = steps_after(op, call, round_up(order / 2, limit));
    gpu_product between = as_product(&steps.between);
    apply_triangle(op, &steps.early, skips_zeros);
    skips_zeros ? launch_gemv(TYPE, &between, true) : multiply(&steps.between);
    apply_triangle(op, &steps.late, skips_zeros);
}

device_status cuda_trmm(const void *record, device_scratch *scratch) {
    apply_triangle(OP_TRMM, record, false);
    return (void)scratch, cuda_launched();
}

device_status cuda_trsm(const void *record, device_scratch *scratch) {
    apply_triangle(OP_TRSM, record, false);
    return (void)scratch, cuda_launched();
}

device_status cuda_omatcopy(const void *record, device_scratch *scratch) {
    const matcopy_call *call = record;
    launch_matrix_copy(TYPE, call->m, call->n, as_scalar(call->alpha), as_matrix(call->a), NULL, as_matrix(call->b));
    return (void)scratch, cuda_launched();
}

device_status cuda_imatcopy(const void *record, device_scratch *scratch) {
    const matcopy_call *call = record;
    matrix held = general(scratch(call->m * call->n * SCALAR_BYTES), call->m);
    if (!held.data)
        return DEVICE_REFUSED;
    copy_matrix(call->m, call->n, call->a, NULL, held);
    return cuda_omatcopy(&(matcopy_call){call->m, call->n, held, call->b, call->alpha}, scratch);
}

device_status cuda_magnitude(const void *record, device_scratch *scratch) {
    const magnitude_call *call = record;
    *call->magnitude = (real)gpu_magnitude(TYPE, call->m, call->n, as_matrix(call->a));
    return (void)scratch, cuda_launched();
}

device_status require_orthonormal(index_t m, index_t n, matrix q, scalar *square) {
    copy_matrix(n, n, general(NULL, n), NULL, general(square, n));
    multiply(&(product_call){n, n, m, adjoint(q), q, general(square, n), 1, -1});
    double departure = gpu_nrm2(TYPE, n * n, (gpu_vector){square, 1, false});
    if (cuda_launched() != DEVICE_OK)
        return DEVICE_LOST;
    return departure <= 16 * ((double)m + 4) * REAL_EPSILON ? DEVICE_OK : DEVICE_REFUSED;
}
