/* The X of least norm among those that bring A X closest to B. */
#pragma once

#include "lapack/qr/kin.h"

DECLARE_OPERATION(gels);
DECLARE_OPERATION(gelsd);
DECLARE_OPERATION(gelss);
DECLARE_OPERATION(gelsy);

/* A is m by n as stored, and only gels has it transposed. B has max(m, n) rows, and X replaces the first of them.
 * `rcond` is the share of the largest singular value up to which one counts as zero. */
typedef struct {
    index_t m, n, nrhs;
    matrix a, b;
    real rcond;
    real *values;  /* gelsd and gelss */
    indices order; /* gelsy, as for geqp3 */
    index_t *rank, *info;
    workspace work;
    bool is_triangular; /* A is square, and zero under its diagonal */
} fit_call;

/* B = Q^H B, and R with its zeros replaces the top of A. Returns false, with nothing changed, unless the problem is
 * tall, has few columns and ordinary numbers, and there is memory. */
bool fold_to_triangle(const executor *on, const fit_call *call) PER_PRECISION(fold_to_triangle);

/* The methods take an A that is finite, not zero, and far from overflow and underflow. */
void fit_by_svd(const executor *on, const fit_call *call, bool leaves_vectors) PER_PRECISION(fit_by_svd);
void fit_by_pivoting(const executor *on, const fit_call *call) PER_PRECISION(fit_by_pivoting);

slot fit_resident_data PER_PRECISION(fit_resident_data);

/* A diagonal element or singular value that is down to this share of the largest makes full rank unlikely. */
INLINE real suspect_share(const fit_call *call) { return larger(call->rcond, (IS_SINGLE ? 32 : 1024) * REAL_EPSILON); }

/* A wide matrix is factored as its transpose, which is conj(A^H). So A^H = conj(Q) conj(R). */
INLINE matrix seen_tall(const fit_call *call) {
    matrix a = general(call->a.data, call->a.ld);
    return call->m < call->n ? transposed(a) : a;
}

INLINE void scale_by(const executor *on, index_t m, index_t n, real factor, matrix a) {
    run_copy(on, OP(omatcopy), (matcopy_call){m, n, a, a, factor});
}
