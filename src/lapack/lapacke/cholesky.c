/* Exports LAPACKE_spotrf LAPACKE_dpotrf LAPACKE_cpotrf LAPACKE_zpotrf LAPACKE_spotrs LAPACKE_dpotrs LAPACKE_cpotrs
 * LAPACKE_zpotrs LAPACKE_sposv LAPACKE_dposv LAPACKE_cposv LAPACKE_zposv, and the _work form of each. */
#include "lapack/lapacke/wrapper.h"

EXPORT blas_int LAPACKE_WORK(potrf)(int order, char uplo, blas_int n, scalar *a, blas_int lda) {
    wrapping call = begin_wrapping(WORK_NAME(potrf), order, false);
    flip_triangle(&call, &uplo, n, lda, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(potrf)(&uplo, &n, a, INT(flipped_ld(&call, lda)), &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(potrf)(int order, char uplo, blas_int n, scalar *a, blas_int lda) {
    if (!is_layout(LAPACKE_NAME(potrf), order))
        return -1;
    return has_nan(order, uplo, n, n, a, lda) ? -4 : LAPACKE_WORK(potrf)(order, uplo, n, a, lda);
}

static blas_int solve(operation op, const char *routine, int order, char uplo, blas_int n, blas_int nrhs, scalar *a,
                      blas_int lda, scalar *b, blas_int ldb) {
    wrapping call = begin_wrapping(routine, order, false);
    flip_triangle(&call, &uplo, n, lda, 6);
    converted *cb = convert(&call, n, nrhs, b, ldb, UPDATED, 8);
    blas_int info = 0;
    if (is_ready(&call) && op == OP_POSV)
        FORTRAN(posv)(&uplo, &n, &nrhs, a, INT(flipped_ld(&call, lda)), cb->data, INT(cb->ld), &info);
    else if (!call.error)
        FORTRAN(potrs)(&uplo, &n, &nrhs, a, INT(flipped_ld(&call, lda)), cb->data, INT(cb->ld), &info);
    return (blas_int)end_wrapping(&call, info);
}

static blas_int first_fault(const char *routine, int order, char uplo, blas_int n, blas_int nrhs, const scalar *a,
                            blas_int lda, const scalar *b, blas_int ldb) {
    return !is_layout(routine, order)           ? -1
           : has_nan(order, uplo, n, n, a, lda) ? -5
           : has_nan(order, 0, n, nrhs, b, ldb) ? -7
                                                : 0;
}

EXPORT blas_int LAPACKE_WORK(potrs)(int order, char uplo, blas_int n, blas_int nrhs, const scalar *a, blas_int lda,
                                    scalar *b, blas_int ldb) {
    return solve(OP_POTRS, WORK_NAME(potrs), order, uplo, n, nrhs, (scalar *)a, lda, b, ldb);
}

EXPORT blas_int LAPACKE(potrs)(int order, char uplo, blas_int n, blas_int nrhs, const scalar *a, blas_int lda,
                               scalar *b, blas_int ldb) {
    blas_int info = first_fault(LAPACKE_NAME(potrs), order, uplo, n, nrhs, a, lda, b, ldb);
    return info != 0 ? info : LAPACKE_WORK(potrs)(order, uplo, n, nrhs, a, lda, b, ldb);
}

EXPORT blas_int LAPACKE_WORK(posv)(int order, char uplo, blas_int n, blas_int nrhs, scalar *a, blas_int lda, scalar *b,
                                   blas_int ldb) {
    return solve(OP_POSV, WORK_NAME(posv), order, uplo, n, nrhs, a, lda, b, ldb);
}

EXPORT blas_int LAPACKE(posv)(int order, char uplo, blas_int n, blas_int nrhs, scalar *a, blas_int lda, scalar *b,
                              blas_int ldb) {
    blas_int info = first_fault(LAPACKE_NAME(posv), order, uplo, n, nrhs, a, lda, b, ldb);
    return info != 0 ? info : LAPACKE_WORK(posv)(order, uplo, n, nrhs, a, lda, b, ldb);
}
