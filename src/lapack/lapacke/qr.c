/* Exports LAPACKE_sgeqrf LAPACKE_dgeqrf LAPACKE_cgeqrf LAPACKE_zgeqrf LAPACKE_sorgqr LAPACKE_dorgqr LAPACKE_cungqr
 * LAPACKE_zungqr LAPACKE_sormqr LAPACKE_dormqr LAPACKE_cunmqr LAPACKE_zunmqr, and the _work form of each. */
#include "lapack/lapacke/wrapper.h"

EXPORT blas_int LAPACKE_WORK(geqrf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, scalar *tau,
                                    scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(geqrf), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(geqrf)(&m, &n, ca->data, INT(ca->ld), tau, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(geqrf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, scalar *tau) {
    if (!is_layout(LAPACKE_NAME(geqrf), order))
        return -1;
    scalar size = 0;
    blas_int info = has_nan(order, 0, m, n, a, lda) ? -4 : LAPACKE_WORK(geqrf)(order, m, n, a, lda, tau, &size, QUERY);
    if (info != 0)
        return info;
    workspace work = take_workspace(LAPACKE_NAME(geqrf), (index_t)re(size), 0, 0);
    return work.scalars
               ? released(work, LAPACKE_WORK(geqrf)(order, m, n, a, lda, tau, work.scalars, (blas_int)re(size)))
               : WORK_MEMORY_ERROR;
}

EXPORT blas_int LAPACKE_WORK(ORGQR)(int order, blas_int m, blas_int n, blas_int k, scalar *a, blas_int lda,
                                    const scalar *tau, scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(ORGQR), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(ORGQR)(&m, &n, &k, ca->data, INT(ca->ld), tau, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(ORGQR)(int order, blas_int m, blas_int n, blas_int k, scalar *a, blas_int lda,
                               const scalar *tau) {
    if (!is_layout(LAPACKE_NAME(ORGQR), order))
        return -1;
    if (has_nan(order, 0, m, n, a, lda))
        return -5;
    scalar size = 0;
    blas_int info =
        has_nan(CblasColMajor, 0, k, 1, tau, k) ? -7 : LAPACKE_WORK(ORGQR)(order, m, n, k, a, lda, tau, &size, QUERY);
    if (info != 0)
        return info;
    workspace work = take_workspace(LAPACKE_NAME(ORGQR), (index_t)re(size), 0, 0);
    return work.scalars
               ? released(work, LAPACKE_WORK(ORGQR)(order, m, n, k, a, lda, tau, work.scalars, (blas_int)re(size)))
               : WORK_MEMORY_ERROR;
}

EXPORT blas_int LAPACKE_WORK(ORMQR)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int k,
                                    const scalar *a, blas_int lda, const scalar *tau, scalar *c, blas_int ldc,
                                    scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(ORMQR), order, lwork == QUERY);
    converted *ca = convert(&call, upper_case(which_side) == 'L' ? m : n, k, a, lda, READ, 8);
    converted *cc = convert(&call, m, n, c, ldc, UPDATED, 11);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(ORMQR)
    (&which_side, &trans, &m, &n, &k, ca->data, INT(ca->ld), tau, cc->data, INT(cc->ld), work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(ORMQR)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int k,
                               const scalar *a, blas_int lda, const scalar *tau, scalar *c, blas_int ldc) {
    if (!is_layout(LAPACKE_NAME(ORMQR), order))
        return -1;
    if (has_nan(order, 0, upper_case(which_side) == 'L' ? m : n, k, a, lda))
        return -7;
    if (has_nan(order, 0, m, n, c, ldc))
        return -10;
    scalar size = 0;
    blas_int info = has_nan(CblasColMajor, 0, k, 1, tau, k)
                        ? -9
                        : LAPACKE_WORK(ORMQR)(order, which_side, trans, m, n, k, a, lda, tau, c, ldc, &size, QUERY);
    if (info != 0)
        return info;
    workspace work = take_workspace(LAPACKE_NAME(ORMQR), (index_t)re(size), 0, 0);
    return work.scalars ? released(work, LAPACKE_WORK(ORMQR)(order, which_side, trans, m, n, k, a, lda, tau, c, ldc,
                                                             work.scalars, (blas_int)re(size)))
                        : WORK_MEMORY_ERROR;
}
