/* Exports sgeqrf_ dgeqrf_ cgeqrf_ zgeqrf_ sorgqr_ dorgqr_ cungqr_ zungqr_ sormqr_ dormqr_ cunmqr_ zunmqr_,
 * and for each its LAPACKE_ name with and without _work. */
#include "entry/lapacke.h"
#include "lapack/qr/qr.h"

#define ORGQR REAL_OR_COMPLEX(orgqr, ungqr)
#define ORMQR REAL_OR_COMPLEX(ormqr, unmqr)

EXPORT void FORTRAN(geqrf)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, scalar *tau,
                           scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(geqrf), info);
    index_t k = min(*m, *n), least = k == 0 ? 1 : *n;
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0) || rejects(from, 4, too_short(*lda, *m)) ||
        rejects(from, 7, *lwork != QUERY && *lwork < least))
        return;
    if (*lwork != QUERY && k > 0)
        dispatch(OP(geqrf), from.routine, &(qr_call){*m, *n, k, general(a, *lda), tau, {work, .scalar_count = *lwork}},
                 volume(*m, *n, k));
    STORE(work, size_answer(least, k == 0 ? 1 : least * WORK_BLOCK));
}

EXPORT void FORTRAN(ORGQR)(const blas_int *m, const blas_int *n, const blas_int *k, scalar *a, const blas_int *lda,
                           const scalar *tau, scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(ORGQR), info);
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0 || *n > *m) || rejects(from, 3, *k < 0 || *k > *n) ||
        rejects(from, 5, too_short(*lda, *m)) || rejects(from, 8, *lwork != QUERY && too_short(*lwork, *n)))
        return;
    if (*lwork != QUERY && *n > 0)
        dispatch(OP(orgqr), from.routine,
                 &(qr_call){*m, *n, *k, general(a, *lda), (scalar *)tau, {work, .scalar_count = *lwork}},
                 volume(*m, *n, *k));
    STORE(work, size_answer(*n, (index_t)*n * WORK_BLOCK));
}

EXPORT void FORTRAN(ORMQR)(const char *which_side, const char *trans, const blas_int *m, const blas_int *n,
                           const blas_int *k, const scalar *a, const blas_int *lda, const scalar *tau, scalar *c,
                           const blas_int *ldc, scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(ORMQR), info);
    side applied = side_from_letter(which_side);
    index_t order = applied == LEFT ? *m : *n, least = max(1, applied == LEFT ? *n : *m);
    bool is_bad_trans = !is_letter(trans, 'N') && !is_letter(trans, REAL_OR_COMPLEX('T', 'C'));
    if (rejects(from, 1, applied == BAD_SIDE) || rejects(from, 2, is_bad_trans) || rejects(from, 3, *m < 0) ||
        rejects(from, 4, *n < 0) || rejects(from, 5, *k < 0 || *k > order) ||
        rejects(from, 7, too_short(*lda, order)) || rejects(from, 10, too_short(*ldc, *m)) ||
        rejects(from, 12, *lwork != QUERY && *lwork < least))
        return;
    if (*lwork != QUERY && *m > 0 && *n > 0 && *k > 0)
        dispatch(OP(ormqr), from.routine,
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

WHEEL_NAME(geqrf);
WHEEL_NAME(ORGQR);
WHEEL_NAME(ORMQR);

/* ---- LAPACKE ---- */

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
    plain_call call = begin_plain(LAPACKE_NAME(geqrf), order, QUERY, 0, 0);
    screen(&call, 4, 0, m, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(geqrf)(order, m, n, a, lda, tau, call.work, LWORK(call));
    return (blas_int)call.info;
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
    plain_call call = begin_plain(LAPACKE_NAME(ORGQR), order, QUERY, 0, 0);
    screen(&call, 5, 0, m, n, a, lda);
    screen_vector(&call, 7, k, tau);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(ORGQR)(order, m, n, k, a, lda, tau, call.work, LWORK(call));
    return (blas_int)call.info;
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
    plain_call call = begin_plain(LAPACKE_NAME(ORMQR), order, QUERY, 0, 0);
    screen(&call, 7, 0, upper_case(which_side) == 'L' ? m : n, k, a, lda);
    screen(&call, 10, 0, m, n, c, ldc);
    screen_vector(&call, 9, k, tau);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(ORMQR)(order, which_side, trans, m, n, k, a, lda, tau, c, ldc, call.work, LWORK(call));
    return (blas_int)call.info;
}
