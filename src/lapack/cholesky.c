/* Exports spotrf_ dpotrf_ cpotrf_ zpotrf_ spotrs_ dpotrs_ cpotrs_ zpotrs_ sposv_ dposv_ cposv_ zposv_ */
#include "lapack/lapack.h"

INLINE void cholesky(operation op, lapack_origin from, const char *uplo, index_t n, index_t nrhs, const scalar *a,
                     index_t lda, scalar *b, index_t ldb) {
    index_t info = 0;
    system_call call = {n,
                        n,
                        nrhs,
                        {(scalar *)a, lda, AS_STORED, part_from_letter(uplo), SELF_ADJOINT},
                        {.data = b, .ld = ldb},
                        .info = &info};
    if (rejects(from, 1, call.a.stored == BAD_PART) || rejects(from, 2, n < 0) || rejects(from, 3, nrhs < 0) ||
        rejects(from, op == OP_POTRF ? 4 : 5, too_short(lda, n)) || rejects(from, 7, too_short(ldb, n)))
        return;
    if (n == 0 || (op == OP_POTRS && nrhs == 0))
        return;
    dispatch(op, from.routine, &call, volume(n, n, op == OP_POTRS ? nrhs : n + nrhs));
    *from.info = (blas_int)info;
}

void FORTRAN(potrf)(const char *uplo, const blas_int *n, scalar *a, const blas_int *lda, blas_int *info) {
    cholesky(OP_POTRF, begin(NAME(potrf), info), uplo, *n, 0, a, *lda, NULL, *lda);
}

void FORTRAN(potrs)(const char *uplo, const blas_int *n, const blas_int *nrhs, const scalar *a, const blas_int *lda,
                    scalar *b, const blas_int *ldb, blas_int *info) {
    cholesky(OP_POTRS, begin(NAME(potrs), info), uplo, *n, *nrhs, a, *lda, b, *ldb);
}

void FORTRAN(posv)(const char *uplo, const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda, scalar *b,
                   const blas_int *ldb, blas_int *info) {
    cholesky(OP_POSV, begin(NAME(posv), info), uplo, *n, *nrhs, a, *lda, b, *ldb);
}
