/* Exports sgebal_ dgebal_ cgebal_ zgebal_ sgebak_ dgebak_ cgebak_ zgebak_ sgehrd_ dgehrd_ cgehrd_ zgehrd_,
 * sorghr_ dorghr_ cunghr_ zunghr_ sormhr_ dormhr_ cunmhr_ zunmhr_,
 * and for each its LAPACKE_ name with and without _work. */
#include "lapack/schur/names.h"

#define ORGHR REAL_OR_COMPLEX(orghr, unghr)
#define ORMHR REAL_OR_COMPLEX(ormhr, unmhr)

EXPORT void FORTRAN(gebal)(const char *job, const blas_int *n, scalar *a, const blas_int *lda, blas_int *ilo,
                           blas_int *ihi, real *scale, blas_int *info) {
    lapack_origin from = begin(NAME(gebal), info);
    if (rejects(from, 1, is_none_of(job, "NPSB")) || rejects(from, 2, *n < 0) || rejects(from, 4, too_short(*lda, *n)))
        return;
    range active = {0, 0};
    index_t met_nan = 0;
    if (*n > 0)
        dispatch(OP(gebal), from.routine,
                 &(balance_call){*n, general(a, *lda), balancing_from_letter(job, scale), &active, &met_nan},
                 volume(*n, *n, 1));
    if (!rejects(from, 3, met_nan))
        *ilo = (blas_int)(active.first + 1), *ihi = (blas_int)active.end;
}

EXPORT void FORTRAN(gebak)(const char *job, const char *which_side, const blas_int *n, const blas_int *ilo,
                           const blas_int *ihi, const real *scale, const blas_int *m, scalar *v, const blas_int *ldv,
                           blas_int *info) {
    lapack_origin from = begin(NAME(gebak), info);
    unbalance_call call = {*n, *m, general(v, *ldv), balancing_from_letter(job, scale), side_from_letter(which_side)};
    if (rejects(from, 1, is_none_of(job, "NPSB")) || rejects(from, 2, call.side == BAD_SIDE) ||
        rejects(from, 3, *n < 0) || rejects_range(from, 4, *n, *ilo, *ihi) || rejects(from, 7, *m < 0) ||
        rejects(from, 9, too_short(*ldv, *n)) || *n == 0 || *m == 0 || is_letter(job, 'N'))
        return;
    call.how.active = active_range(*ilo, *ihi);
    dispatch(OP(gebak), from.routine, &call, volume(*n, *m, 1));
}

/* gehrd and orghr have the same arguments. */
INLINE void run_on_reflectors(operation *op, lapack_origin from, hessenberg_call call, scalar *work, index_t lwork,
                              index_t least) {
    if (rejects(from, 1, call.n < 0) || rejects_range(from, 2, call.n, call.active.first + 1, call.active.end) ||
        rejects(from, 5, too_short(call.a.ld, call.n)) || rejects(from, 8, lacks_work(lwork, least)))
        return;
    if (lwork != QUERY && call.n > 0)
        dispatch(op, from.routine, &call, volume(call.n, length(call.active), length(call.active)));
    answer_size(work, least, call.n);
}

EXPORT void FORTRAN(gehrd)(const blas_int *n, const blas_int *ilo, const blas_int *ihi, scalar *a, const blas_int *lda,
                           scalar *tau, scalar *work, const blas_int *lwork, blas_int *info) {
    hessenberg_call call = {*n, active_range(*ilo, *ihi), general(a, *lda), .tau = tau};
    run_on_reflectors(OP(gehrd), begin(NAME(gehrd), info), call, work, *lwork, *n);
}

EXPORT void FORTRAN(ORGHR)(const blas_int *n, const blas_int *ilo, const blas_int *ihi, scalar *a, const blas_int *lda,
                           const scalar *tau, scalar *work, const blas_int *lwork, blas_int *info) {
    hessenberg_call call = {*n, active_range(*ilo, *ihi), general(a, *lda), .tau = (scalar *)tau};
    run_on_reflectors(OP(orghr), begin(NAME(ORGHR), info), call, work, *lwork, (index_t)*ihi - *ilo);
}

EXPORT void FORTRAN(ORMHR)(const char *which_side, const char *trans, const blas_int *m, const blas_int *n,
                           const blas_int *ilo, const blas_int *ihi, const scalar *a, const blas_int *lda,
                           const scalar *tau, scalar *c, const blas_int *ldc, scalar *work, const blas_int *lwork,
                           blas_int *info) {
    lapack_origin from = begin(NAME(ORMHR), info);
    side applied = side_from_letter(which_side);
    bool is_left = applied == LEFT;
    index_t order = is_left ? *m : *n, others = is_left ? *n : *m;
    if (rejects(from, 1, applied == BAD_SIDE) || rejects(from, 2, is_none_of(trans, REAL_OR_COMPLEX("NT", "NC"))) ||
        rejects(from, 3, *m < 0) || rejects(from, 4, *n < 0) || rejects_range(from, 5, order, *ilo, *ihi) ||
        rejects(from, 8, too_short(*lda, order)) || rejects(from, 11, too_short(*ldc, *m)) ||
        rejects(from, 13, lacks_work(*lwork, others)))
        return;
    /* The reflectors start under the diagonal, so they act on the k rows or columns after the first active one. */
    index_t first = *ilo - 1, k = *ihi - *ilo;
    if (*lwork != QUERY && k > 0 && others > 0) {
        reflect_call call = {is_left ? k : others,
                             is_left ? others : k,
                             k,
                             applying(transpose_from_letter(trans), block_at(general(a, *lda), first + 1, first)),
                             block_at(general(c, *ldc), is_left ? first + 1 : 0, is_left ? 0 : first + 1),
                             tau + first,
                             applied,
                             {work, .scalar_count = *lwork}};
        dispatch(OP(ormqr), from.routine, &call, volume(k, k, others));
    }
    answer_size(work, others, others);
}

WHEEL_NAME(gebal);
WHEEL_NAME(gebak);
WHEEL_NAME(gehrd);
WHEEL_NAME(ORGHR);
WHEEL_NAME(ORMHR);

/* ---- LAPACKE ---- */

EXPORT blas_int LAPACKE_WORK(gebal)(int order, char job, blas_int n, scalar *a, blas_int lda, blas_int *ilo,
                                    blas_int *ihi, real *scale) {
    wrapping call = begin_wrapping(WORK_NAME(gebal), order, false);
    check_row_length(&call, n, lda, 5);
    converted *ca = convert_if(&call, !is_letter(&job, 'N'), n, n, a, lda, UPDATED, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gebal)(&job, &n, ca->data, INT(ca->ld), ilo, ihi, scale, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gebal)(int order, char job, blas_int n, scalar *a, blas_int lda, blas_int *ilo, blas_int *ihi,
                               real *scale) {
    plain_call call = begin_plain(LAPACKE_NAME(gebal), order, 0, 0, 0);
    if (!is_none_of(&job, "PSB"))
        screen(&call, 4, 0, n, n, a, lda);
    return UNLESS_SCREENED(call, LAPACKE_WORK(gebal)(order, job, n, a, lda, ilo, ihi, scale));
}

EXPORT blas_int LAPACKE_WORK(gebak)(int order, char job, char which_side, blas_int n, blas_int ilo, blas_int ihi,
                                    const real *scale, blas_int m, scalar *v, blas_int ldv) {
    wrapping call = begin_wrapping(WORK_NAME(gebak), order, false);
    converted *cv = convert(&call, n, m, v, ldv, UPDATED, 10);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gebak)(&job, &which_side, &n, &ilo, &ihi, scale, &m, cv->data, INT(cv->ld), &info);
    return (blas_int)end_wrapping(&call, info);
}

static void screen_reals(plain_call *call, int position, index_t n, const real *x) {
    real some[PIECE];
    for (index_t done = 0; done < n && call->info == 0 && LAPACKE_get_nancheck(); done += PIECE) {
        index_t count = min(PIECE, n - done);
        store_bytes(some, x + done, (size_t)count * sizeof *x);
        for (index_t i = 0; i < count; i++)
            screen_real(call, position, some[i]);
    }
}

EXPORT blas_int LAPACKE(gebak)(int order, char job, char which_side, blas_int n, blas_int ilo, blas_int ihi,
                               const real *scale, blas_int m, scalar *v, blas_int ldv) {
    plain_call call = begin_plain(LAPACKE_NAME(gebak), order, 0, 0, 0);
    screen_reals(&call, 7, n, scale);
    screen(&call, 9, 0, n, m, v, ldv);
    return UNLESS_SCREENED(call, LAPACKE_WORK(gebak)(order, job, which_side, n, ilo, ihi, scale, m, v, ldv));
}

EXPORT blas_int LAPACKE_WORK(gehrd)(int order, blas_int n, blas_int ilo, blas_int ihi, scalar *a, blas_int lda,
                                    scalar *tau, scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(gehrd), order, lwork == QUERY);
    converted *ca = convert(&call, n, n, a, lda, UPDATED, 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gehrd)(&n, &ilo, &ihi, ca->data, INT(ca->ld), tau, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gehrd)(int order, blas_int n, blas_int ilo, blas_int ihi, scalar *a, blas_int lda,
                               scalar *tau) {
    plain_call call = begin_plain(LAPACKE_NAME(gehrd), order, QUERY, 0, 0);
    screen(&call, 5, 0, n, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gehrd)(order, n, ilo, ihi, a, lda, tau, call.work, LWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(ORGHR)(int order, blas_int n, blas_int ilo, blas_int ihi, scalar *a, blas_int lda,
                                    const scalar *tau, scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(ORGHR), order, lwork == QUERY);
    converted *ca = convert(&call, n, n, a, lda, UPDATED, 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(ORGHR)(&n, &ilo, &ihi, ca->data, INT(ca->ld), tau, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(ORGHR)(int order, blas_int n, blas_int ilo, blas_int ihi, scalar *a, blas_int lda,
                               const scalar *tau) {
    plain_call call = begin_plain(LAPACKE_NAME(ORGHR), order, QUERY, 0, 0);
    screen(&call, 5, 0, n, n, a, lda);
    screen_vector(&call, 7, (index_t)n - 1, tau);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(ORGHR)(order, n, ilo, ihi, a, lda, tau, call.work, LWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(ORMHR)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int ilo,
                                    blas_int ihi, const scalar *a, blas_int lda, const scalar *tau, scalar *c,
                                    blas_int ldc, scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(ORMHR), order, lwork == QUERY);
    index_t size = is_letter(&which_side, 'L') ? m : n;
    converted *ca = convert(&call, size, size, a, lda, READ, 9), *cc = convert(&call, m, n, c, ldc, UPDATED, 12);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(ORMHR)
    (&which_side, &trans, &m, &n, &ilo, &ihi, ca->data, INT(ca->ld), tau, cc->data, INT(cc->ld), work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(ORMHR)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int ilo,
                               blas_int ihi, const scalar *a, blas_int lda, const scalar *tau, scalar *c,
                               blas_int ldc) {
    plain_call call = begin_plain(LAPACKE_NAME(ORMHR), order, QUERY, 0, 0);
    index_t size = is_letter(&which_side, 'L') ? m : n;
    screen(&call, 8, 0, size, size, a, lda);
    screen(&call, 11, 0, m, n, c, ldc);
    screen_vector(&call, 10, size - 1, tau);
    while (needs_call(&call))
        call.info =
            LAPACKE_WORK(ORMHR)(order, which_side, trans, m, n, ilo, ihi, a, lda, tau, c, ldc, call.work, LWORK(call));
    return (blas_int)call.info;
}
