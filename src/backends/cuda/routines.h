/* What the plug-in's routines share, for one precision. */
#pragma once

#include "backends/cuda/driver.h"
#include "backends/triangles.h"
#include "cuda/kernels.h"

#define TYPE ((gpu_type)PRECISION)

_Static_assert((int)GPU_COMPLEX_DOUBLE == DOUBLE_COMPLEX && (int)GPU_UPPER == UPPER &&
                   (int)GPU_UNIT_TRIANGULAR == UNIT_TRIANGULAR,
               "the kernels number these as we do");

INLINE gpu_scalar as_scalar(scalar x) { return (gpu_scalar){re(x), im(x)}; }
INLINE gpu_vector as_vector(vector x, bool is_conjugated) { return (gpu_vector){x.data, x.inc, is_conjugated}; }

INLINE gpu_matrix as_matrix(matrix a) {
    return (gpu_matrix){a.data,          row_step(a), column_step(a), is_conjugated(a), (gpu_part)visible_part(a),
                        (gpu_kind)a.kind};
}

INLINE gpu_product as_product(const product_call *call) {
    return (gpu_product){call->m,
                         call->n,
                         call->k,
                         as_matrix(call->a),
                         as_matrix(call->b),
                         as_matrix(call->c),
                         as_scalar(call->alpha),
                         as_scalar(call->beta)};
}

INLINE matrix as_column(vector x) { return transposed(general(x.data, x.inc)); }

/* Each of these only queues its work. */
INLINE void multiply(const product_call *call) {
    gpu_product product = as_product(call);
    launch_gemm(TYPE, &product, (gpu_batch){.count = 1});
}

/* `rows` is NULL, or on the device and names the row of `from` for each of `to`. */
INLINE void copy_matrix(index_t m, index_t n, matrix from, const int64_t *rows, matrix to) {
    launch_matrix_copy(TYPE, m, n, as_scalar(1), as_matrix(from), rows, as_matrix(to));
}

/* trmm or trsm. `skips_zeros` is for one right-hand side, and passes over the columns that netlib's level 2 does. */
void apply_triangle(operation op, const triangular_call *call, bool skips_zeros) PER_PRECISION(apply_triangle);

INLINE void solve_from_left(index_t n, index_t nrhs, matrix triangle, matrix b) {
    apply_triangle(OP_TRSM, &(triangular_call){n, nrhs, triangle, b, 1, LEFT}, false);
}

device_routine cuda_product PER_PRECISION(cuda_product), cuda_syr2k PER_PRECISION(cuda_syr2k),
    cuda_gemm_batch PER_PRECISION(cuda_gemm_batch), cuda_trmm PER_PRECISION(cuda_trmm),
    cuda_trsm PER_PRECISION(cuda_trsm), cuda_omatcopy PER_PRECISION(cuda_omatcopy),
    cuda_imatcopy PER_PRECISION(cuda_imatcopy), cuda_magnitude PER_PRECISION(cuda_magnitude);

device_routine cuda_getrf PER_PRECISION(cuda_getrf),
    cuda_getrs PER_PRECISION(cuda_getrs), cuda_gesv PER_PRECISION(cuda_gesv), cuda_getri PER_PRECISION(cuda_getri),
    cuda_potrf PER_PRECISION(cuda_potrf), cuda_potrs PER_PRECISION(cuda_potrs), cuda_posv PER_PRECISION(cuda_posv);
