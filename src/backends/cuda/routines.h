/* What the plug-in's routines share, for one precision. */
#pragma once

#include "backends/cuda/driver.h"
#include "core/steps.h"
#include "core/triangles.h"

#define TYPE ((gpu_type)PRECISION)
#define GPU queue_of(on), TYPE /* the first two arguments of a launcher */

_Static_assert((int)GPU_COMPLEX_DOUBLE == DOUBLE_COMPLEX && (int)GPU_UPPER == UPPER &&
                   (int)GPU_UNIT_TRIANGULAR == UNIT_TRIANGULAR,
               "the kernels number these as we do");

INLINE gpu_scalar as_scalar(scalar x) { return (gpu_scalar){re(x), im(x)}; }
INLINE scalar from_gpu(gpu_scalar x) { return make_scalar((real)x.re, (real)x.im); }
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

/* `rows` is NULL, or on the device and names the row of `from` for each of `to`. */
INLINE void queue_copy(const launch *on, index_t m, index_t n, matrix from, const int64_t *rows, matrix to) {
    launch_matrix_copy(GPU, m, n, as_scalar(1), as_matrix(from), rows, as_matrix(to));
}

/* trmm or trsm. `skips_zeros` is for one right-hand side, and passes over the columns that netlib's level 2 does. */
void apply_triangle(const launch *on, triangular_op op, const triangular_call *call, bool skips_zeros)
    PER_PRECISION(apply_triangle);

enum { ONE_TERM, TWO_TERMS }; /* the variants of products and rank updates */

device_routine cuda_product PER_PRECISION(cuda_product), cuda_gemm_batch PER_PRECISION(cuda_gemm_batch),
    cuda_triangular PER_PRECISION(cuda_triangular), cuda_omatcopy PER_PRECISION(cuda_omatcopy),
    cuda_imatcopy PER_PRECISION(cuda_imatcopy), cuda_magnitude PER_PRECISION(cuda_magnitude);

device_routine cuda_getf2 PER_PRECISION(cuda_getf2), cuda_potf2 PER_PRECISION(cuda_potf2),
    cuda_collect PER_PRECISION(cuda_collect), cuda_laswp PER_PRECISION(cuda_laswp),
    cuda_find_zero PER_PRECISION(cuda_find_zero), cuda_move_rows PER_PRECISION(cuda_move_rows),
    cuda_lasyf PER_PRECISION(cuda_lasyf), cuda_geqr2 PER_PRECISION(cuda_geqr2), cuda_lahr2 PER_PRECISION(cuda_lahr2),
    cuda_substitute PER_PRECISION(cuda_substitute);
