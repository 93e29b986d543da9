/* Exports LAPACKE_sgetrf LAPACKE_dgetrf LAPACKE_cgetrf LAPACKE_zgetrf LAPACKE_sgetrs LAPACKE_dgetrs LAPACKE_cgetrs
 * LAPACKE_zgetrs LAPACKE_sgesv LAPACKE_dgesv LAPACKE_cgesv LAPACKE_zgesv LAPACKE_sgetri LAPACKE_dgetri LAPACKE_cgetri
 * LAPACKE_zgetri LAPACKE_sgecon LAPACKE_dgecon LAPACKE_cgecon LAPACKE_zgecon, and the _work form of each. */
#include "lapack/lapacke/wrapper.h"

EXPORT blas_int LAPACKE_WORK(getrf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, blas_int *ipiv) {
    wrapping call = begin_wrapping(WORK_NAME(getrf), order, false);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(getrf)(&m, &n, ca->data, INT(ca->ld), ipiv, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(getrf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, blas_int *ipiv) {
    if (!is_layout(LAPACKE_NAME(getrf), order))
        return -1;
    return has_nan(order, 0, m, n, a, lda) ? -4 : LAPACKE_WORK(getrf)(order, m, n, a, lda, ipiv);
}

EXPORT blas_int LAPACKE_WORK(getrs)(int order, char trans, blas_int n, blas_int nrhs, const scalar *a, blas_int lda,
                                    const blas_int *ipiv, scalar *b, blas_int ldb) {
    wrapping call = begin_wrapping(WORK_NAME(getrs), order, false);
    converted *ca = convert(&call, n, n, a, lda, READ, 6), *cb = convert(&call, n, nrhs, b, ldb, UPDATED, 9);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(getrs)(&trans, &n, &nrhs, ca->data, INT(ca->ld), ipiv, cb->data, INT(cb->ld), &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(getrs)(int order, char trans, blas_int n, blas_int nrhs, const scalar *a, blas_int lda,
                               const blas_int *ipiv, scalar *b, blas_int ldb) {
    if (!is_layout(LAPACKE_NAME(getrs), order))
        return -1;
    if (has_nan(order, 0, n, n, a, lda))
        return -5;
    return has_nan(order, 0, n, nrhs, b, ldb) ? -8 : LAPACKE_WORK(getrs)(order, trans, n, nrhs, a, lda, ipiv, b, ldb);
}

EXPORT blas_int LAPACKE_WORK(gesv)(int order, blas_int n, blas_int nrhs, scalar *a, blas_int lda, blas_int *ipiv,
                                   scalar *b, blas_int ldb) {
    wrapping call = begin_wrapping(WORK_NAME(gesv), order, false);
    converted *ca = convert(&call, n, n, a, lda, UPDATED, 5), *cb = convert(&call, n, nrhs, b, ldb, UPDATED, 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gesv)(&n, &nrhs, ca->data, INT(ca->ld), ipiv, cb->data, INT(cb->ld), &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gesv)(int order, blas_int n, blas_int nrhs, scalar *a, blas_int lda, blas_int *ipiv, scalar *b,
                              blas_int ldb) {
    if (!is_layout(LAPACKE_NAME(gesv), order))
        return -1;
    if (has_nan(order, 0, n, n, a, lda))
        return -4;
    return has_nan(order, 0, n, nrhs, b, ldb) ? -7 : LAPACKE_WORK(gesv)(order, n, nrhs, a, lda, ipiv, b, ldb);
}

EXPORT blas_int LAPACKE_WORK(getri)(int order, blas_int n, scalar *a, blas_int lda, const blas_int *ipiv, scalar *work,
                                    blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(getri), order, lwork == QUERY);
    converted *ca = convert(&call, n, n, a, lda, UPDATED, 4);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(getri)(&n, ca->data, INT(ca->ld), ipiv, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(getri)(int order, blas_int n, scalar *a, blas_int lda, const blas_int *ipiv) {
    if (!is_layout(LAPACKE_NAME(getri), order))
        return -1;
    scalar size = 0;
    blas_int info = has_nan(order, 0, n, n, a, lda) ? -3 : LAPACKE_WORK(getri)(order, n, a, lda, ipiv, &size, QUERY);
    if (info != 0)
        return info;
    workspace work = take_workspace(LAPACKE_NAME(getri), (index_t)re(size), 0, 0);
    return work.scalars ? released(work, LAPACKE_WORK(getri)(order, n, a, lda, ipiv, work.scalars, (blas_int)re(size)))
                        : WORK_MEMORY_ERROR;
}

EXPORT blas_int LAPACKE_WORK(gecon)(int order, char norm, blas_int n, const scalar *a, blas_int lda, real anorm,
                                    real *rcond, scalar *work, REAL_OR_COMPLEX(blas_int, real) * spare) {
    wrapping call = begin_wrapping(WORK_NAME(gecon), order, false);
    converted *ca = convert(&call, n, n, a, lda, READ, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gecon)(&norm, &n, ca->data, INT(ca->ld), &anorm, rcond, work, spare, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gecon)(int order, char norm, blas_int n, const scalar *a, blas_int lda, real anorm,
                               real *rcond) {
    if (!is_layout(LAPACKE_NAME(gecon), order))
        return -1;
    if (has_nan(order, 0, n, n, a, lda))
        return -4;
    if (LAPACKE_get_nancheck() && isnan(anorm))
        return -6;
    index_t order_of_a = max(1, n);
    workspace work = take_workspace(LAPACKE_NAME(gecon), 4 * order_of_a, 2 * order_of_a, order_of_a);
    return work.scalars ? released(work, LAPACKE_WORK(gecon)(order, norm, n, a, lda, anorm, rcond, work.scalars,
                                                             REAL_OR_COMPLEX(work.integers.data, work.reals)))
                        : WORK_MEMORY_ERROR;
}
