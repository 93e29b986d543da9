/* Exports sgeqrf_ dgeqrf_ cgeqrf_ zgeqrf_ sorgqr_ dorgqr_ cungqr_ zungqr_ sormqr_ dormqr_ cunmqr_ zunmqr_ */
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
    STORE(work, size_answer(least, k == 0 ? 1 : least * WORK_BLOCK));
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
    STORE(work, size_answer(*n, (index_t)*n * WORK_BLOCK));
}

void FORTRAN(ORMQR)(const char *which_side, const char *trans, const blas_int *m, const blas_int *n, const blas_int *k,
                    const scalar *a, const blas_int *lda, const scalar *tau, scalar *c, const blas_int *ldc,
                    scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(ORMQR), info);
    side applied = side_from_letter(which_side);
    index_t order = applied == LEFT ? *m : *n, least = max(1, applied == LEFT ? *n : *m);
    bool is_bad_trans = upper_case(*trans) != 'N' && upper_case(*trans) != REAL_OR_COMPLEX('T', 'C');
    if (rejects(from, 1, applied == BAD_SIDE) || rejects(from, 2, is_bad_trans) || rejects(from, 3, *m < 0) ||
        rejects(from, 4, *n < 0) || rejects(from, 5, *k < 0 || *k > order) ||
        rejects(from, 7, too_short(*lda, order)) || rejects(from, 10, too_short(*ldc, *m)) ||
        rejects(from, 12, *lwork != QUERY && *lwork < least))
        return;
    if (*lwork != QUERY && *m > 0 && *n > 0 && *k > 0)
        dispatch(OP_ORMQR, from.routine,
                 &(reflect_call){*m,
                                 *n,
                                 *k,
                                 operand(transpose_from_letter(trans), a, *lda),
                                 general(c, *ldc),
                                 tau,
                                 applied,
                                 {work, .scalar_count = *lwork}},
                 volume(*m, *n, *k));
    STORE(work, size_answer(least, least * WORK_BLOCK));
}
