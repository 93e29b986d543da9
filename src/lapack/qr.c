/* Exports sgeqrf_ dgeqrf_ cgeqrf_ zgeqrf_ sorgqr_ dorgqr_ cungqr_ zungqr_ */
#include "lapack/lapack.h"

void FORTRAN(geqrf)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, scalar *tau, scalar *work,
                    const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(geqrf), info);
    index_t k = min(*m, *n), least = k == 0 ? 1 : *n;
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0) || rejects(from, 4, too_short(*lda, *m)) ||
        rejects(from, 7, *lwork != QUERY && *lwork < least))
        return;
    if (*lwork != QUERY && k > 0)
        dispatch(OP_GEQRF, from.routine, &(qr_call){*m, *n, k, general(a, *lda), tau, {work, .scalar_count = *lwork}},
                 volume(*m, *n, k));
    *work = size_answer(least, k == 0 ? 1 : least * WORK_BLOCK);
}

void FORTRAN(ORGQR)(const blas_int *m, const blas_int *n, const blas_int *k, scalar *a, const blas_int *lda,
                    const scalar *tau, scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(ORGQR), info);
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0 || *n > *m) || rejects(from, 3, *k < 0 || *k > *n) ||
        rejects(from, 5, too_short(*lda, *m)) || rejects(from, 8, *lwork != QUERY && too_short(*lwork, *n)))
        return;
    if (*lwork != QUERY && *n > 0)
        dispatch(OP_ORGQR, from.routine,
                 &(qr_call){*m, *n, *k, general(a, *lda), (scalar *)tau, {work, .scalar_count = *lwork}},
                 volume(*m, *n, *k));
    *work = size_answer(*n, (index_t)*n * WORK_BLOCK);
}
