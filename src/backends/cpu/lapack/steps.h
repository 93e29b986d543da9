/* The BLAS steps of the factorizations, on matrices of which the output too may be transposed. */
#pragma once

#include "backends/cpu/cpu.h"

INLINE vector adjacent(const scalar *data) { return (vector){(scalar *)data, 1}; }
INLINE vector row_of_matrix(matrix a, index_t i) { return column_of(transposed(a), i); }

/* An m by n matrix on `data`, which lies in memory as `model` does. */
INLINE matrix laid_out_as(matrix model, index_t m, index_t n, scalar *data) {
    return is_transposed(model) ? transposed(general(data, n)) : general(data, m);
}

/* A leading dimension of an odd number of cache lines: columns are aligned, and spread over the cache's sets. */
INLINE index_t padded_ld(index_t rows) {
    return (divide_up(rows * SCALAR_BYTES, CACHE_LINE) | 1) * CACHE_LINE / SCALAR_BYTES;
}

/* C = alpha A B + beta C. */
INLINE void multiply(index_t m, index_t n, index_t k, scalar alpha, matrix a, matrix b, scalar beta, matrix c) {
    if (m <= 0 || n <= 0 || (k == 0 && beta == 1))
        return;
    product_call call = {m, n, k, a, b, c, alpha, beta};
    if (is_transposed(c))
        call = (product_call){n, m, k, transposed(b), transposed(a), transposed(c), alpha, beta};
    cpu_product(&cpu_backend, &call);
}

/* trmm or trsm on an m by n B. */
INLINE void use_triangle(slot *routine, side from, index_t m, index_t n, scalar alpha, matrix a, matrix b) {
    triangular_call call = {m, n, a, b, alpha, from};
    if (is_transposed(b))
        call = (triangular_call){n, m, transposed(a), transposed(b), alpha, from == LEFT ? RIGHT : LEFT};
    if (m > 0 && n > 0)
        routine(&cpu_backend, &call);
}

/* The trsm that turns these rows of a panel into Cholesky's L, once the panel's diagonal block is factored. */
INLINE triangular_call cholesky_panel_solve(matrix a, range panel, range rows) {
    matrix factor = lower_factor(a), diagonal = block_at(factor, panel.first, panel.first);
    matrix own = block_at(shaped(GENERAL, WHOLE, factor), rows.first, panel.first);
    return a.stored == LOWER ? (triangular_call){length(rows), length(panel), adjoint(diagonal), own, 1, RIGHT}
                             : (triangular_call){length(panel), length(rows), diagonal, adjoint(own), 1, LEFT};
}

/* y = alpha A x + beta y for an m by n A, which may be self-adjoint. */
INLINE void multiply_vector(index_t m, index_t n, scalar alpha, matrix a, vector x, scalar beta, vector y) {
    if (is_transposed(a))
        SWAP(m, n);
    if (m > 0 && n > 0)
        cpu_gemv(&cpu_backend, &(level2_call){m, n, a.stored == UPPER ? 0 : m - 1, a.stored == LOWER ? 0 : n - 1, a, x,
                                              y, alpha, beta, .storage = FULL});
}

INLINE void add_multiple_of(index_t n, scalar alpha, const scalar *x, scalar *y) {
    if (n > 0)
        kernels()->axpy(&(update_call){n, adjacent(x), adjacent(y), .alpha = alpha});
}

INLINE void scale_vector(index_t n, scalar alpha, vector x) {
    if (n > 0)
        cpu_axpby(&cpu_backend, &(update_call){n, x, x, 0, alpha});
}

INLINE void copy_matrix(index_t m, index_t n, matrix from, matrix to) {
    matcopy_call call = {m, n, from, to, 1};
    if (is_transposed(to))
        call = (matcopy_call){n, m, transposed(from), transposed(to), 1};
    if (m > 0 && n > 0)
        cpu_omatcopy(&cpu_backend, &call);
}
