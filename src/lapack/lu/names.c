/* Exports sgetrf_ dgetrf_ cgetrf_ zgetrf_ sgetrs_ dgetrs_ cgetrs_ zgetrs_ sgesv_ dgesv_ cgesv_ zgesv_
 * sgetri_ dgetri_ cgetri_ zgetri_ sgecon_ dgecon_ cgecon_ zgecon_ */
#include "entry/lapacke.h"
#include "lapack/lu/lu.h"

INLINE void run(operation *op, lapack_origin from, const system_call *call, uint64_t work) {
    dispatch(op, from.routine, call, work);
    *from.info = (blas_int)*call->info;
}

EXPORT void FORTRAN(getrf)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, blas_int *ipiv,
                           blas_int *info) {
    lapack_origin from = begin(NAME(getrf), info);
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0) || rejects(from, 4, too_short(*lda, *m)))
        return;
    if (*m > 0 && *n > 0)
        run(OP(getrf), from,
            &(system_call){*m, *n, .a = {.data = a, .ld = *lda}, .pivots = {(void *)ipiv, WIDE_INTEGERS},
                           .info = &(index_t){0}},
            volume(*m, *n, min(*m, *n)));
}

EXPORT void FORTRAN(getrs)(const char *trans, const blas_int *n, const blas_int *nrhs, const scalar *a,
                           const blas_int *lda, const blas_int *ipiv, scalar *b, const blas_int *ldb, blas_int *info) {
    lapack_origin from = begin(NAME(getrs), info);
    matrix factors = operand(transpose_from_letter(trans), a, *lda);
    if (rejects(from, 1, factors.trans == BAD_TRANSPOSE) || rejects(from, 2, *n < 0) || rejects(from, 3, *nrhs < 0) ||
        rejects(from, 5, too_short(*lda, *n)) || rejects(from, 8, too_short(*ldb, *n)))
        return;
    if (*n > 0 && *nrhs > 0)
        run(OP(getrs), from,
            &(system_call){*n,
                           *n,
                           *nrhs,
                           FIELDS(factors),
                           {.data = b, .ld = *ldb},
                           .pivots = {(void *)ipiv, WIDE_INTEGERS},
                           .info = &(index_t){0}},
            volume(*n, *n, *nrhs));
}

EXPORT void FORTRAN(gesv)(const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda, blas_int *ipiv,
                          scalar *b, const blas_int *ldb, blas_int *info) {
    lapack_origin from = begin(NAME(gesv), info);
    if (rejects(from, 1, *n < 0) || rejects(from, 2, *nrhs < 0) || rejects(from, 4, too_short(*lda, *n)) ||
        rejects(from, 7, too_short(*ldb, *n)))
        return;
    if (*n > 0)
        run(OP(gesv), from,
            &(system_call){*n,
                           *n,
                           *nrhs,
                           {.data = a, .ld = *lda},
                           {.data = b, .ld = *ldb},
                           .pivots = {(void *)ipiv, WIDE_INTEGERS},
                           .info = &(index_t){0}},
            volume(*n, *n, (index_t)*n + *nrhs));
}

EXPORT void FORTRAN(getri)(const blas_int *n, scalar *a, const blas_int *lda, const blas_int *ipiv, scalar *work,
                           const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(getri), info);
    if (rejects(from, 1, *n < 0) || rejects(from, 3, too_short(*lda, *n)) ||
        rejects(from, 6, *lwork != QUERY && too_short(*lwork, *n)))
        return;
    if (*lwork != QUERY && *n > 0)
        run(OP(getri), from,
            &(system_call){*n, *n, .a = {.data = a, .ld = *lda}, .pivots = {(void *)ipiv, WIDE_INTEGERS},
                           .info = &(index_t){0}, .work = {work, .scalar_count = *lwork}},
            volume(*n, *n, *n));
    STORE(work, size_answer(*n, (index_t)*n * WORK_BLOCK));
}

EXPORT void FORTRAN(gecon)(const char *norm, const blas_int *n, const scalar *a, const blas_int *lda, const real *anorm,
                           real *rcond, scalar *work, REAL_OR_COMPLEX(blas_int, real) * spare, blas_int *info) {
    lapack_origin from = begin(NAME(gecon), info);
    bool by_rows = is_letter(norm, 'I');
    if (rejects(from, 1, !by_rows && !is_letter(norm, 'O') && *norm != '1') || rejects(from, 2, *n < 0) ||
        rejects(from, 4, too_short(*lda, *n)) || rejects(from, 5, isless(*anorm, 0)))
        return;
    if (*n == 0 || *anorm == 0 || !isfinite(*anorm)) {
        *rcond = *n == 0 ? 1 : isnan(*anorm) ? NAN : 0;
        *info = *n > 0 && !isfinite(*anorm) ? -5 : 0; /* as in LAPACK 3.12, without a call of xerbla */
        return;
    }
    condition_call call = {*n,
                           operand(by_rows ? TRANSPOSE_FOR_C : AS_STORED, a, *lda),
                           *anorm,
                           rcond,
                           &(index_t){0},
                           {work, REAL_OR_COMPLEX(.integers = indices_at(spare), .reals = spare)}};
    dispatch(OP(gecon), from.routine, &call, volume(*n, *n, 1));
    *info = *call.info != 0 || !isfinite(*rcond);
}

WHEEL_NAME(getrf);
WHEEL_NAME(getrs);
WHEEL_NAME(gesv);
WHEEL_NAME(getri);
WHEEL_NAME(gecon);

/* ---- LAPACKE ---- */

EXPORT blas_int LAPACKE_WORK(getrf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, blas_int *ipiv) {
    wrapping call = begin_wrapping(WORK_NAME(getrf), order, false);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(getrf)(&m, &n, ca->data, INT(ca->ld), ipiv, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(getrf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, blas_int *ipiv) {
    plain_call call = begin_plain(LAPACKE_NAME(getrf), order, 0, 0, 0);
    screen(&call, 4, 0, m, n, a, lda);
    return UNLESS_SCREENED(call, LAPACKE_WORK(getrf)(order, m, n, a, lda, ipiv));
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
    plain_call call = begin_plain(LAPACKE_NAME(getrs), order, 0, 0, 0);
    screen(&call, 5, 0, n, n, a, lda);
    screen(&call, 8, 0, n, nrhs, b, ldb);
    return UNLESS_SCREENED(call, LAPACKE_WORK(getrs)(order, trans, n, nrhs, a, lda, ipiv, b, ldb));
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
    plain_call call = begin_plain(LAPACKE_NAME(gesv), order, 0, 0, 0);
    screen(&call, 4, 0, n, n, a, lda);
    screen(&call, 7, 0, n, nrhs, b, ldb);
    return UNLESS_SCREENED(call, LAPACKE_WORK(gesv)(order, n, nrhs, a, lda, ipiv, b, ldb));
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
    plain_call call = begin_plain(LAPACKE_NAME(getri), order, QUERY, 0, 0);
    screen(&call, 3, 0, n, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(getri)(order, n, a, lda, ipiv, call.work, LWORK(call));
    return (blas_int)call.info;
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
    plain_call call = begin_plain(LAPACKE_NAME(gecon), order, 4 * max(1, n), 2 * max(1, n), max(1, n));
    screen(&call, 4, 0, n, n, a, lda);
    screen_real(&call, 6, anorm);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gecon)(order, norm, n, a, lda, anorm, rcond, call.work,
                                        REAL_OR_COMPLEX(call.iwork, call.rwork));
    return (blas_int)call.info;
}
