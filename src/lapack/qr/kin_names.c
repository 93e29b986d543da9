/* Exports ?gelqf_ ?orglq_ ?unglq_ ?ormlq_ ?unmlq_ ?geqrt_ ?gemqrt_ ?geqp3_,
 * and for each its LAPACKE_ name with and without _work. */
#include "entry/lapacke.h"
#include "lapack/qr/kin.h"

#define ORGLQ REAL_OR_COMPLEX(orglq, unglq)
#define ORMLQ REAL_OR_COMPLEX(ormlq, unmlq)

static bool is_bad_trans(const char *trans) {
    return !is_letter(trans, 'N') && !is_letter(trans, REAL_OR_COMPLEX('T', 'C'));
}

static bool is_bad_width(index_t width, index_t k) { return width < 1 || (width > k && k > 0); }

EXPORT void FORTRAN(gelqf)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, scalar *tau,
                           scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(gelqf), info);
    index_t k = min(*m, *n), least = k == 0 ? 1 : *m;
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0) || rejects(from, 4, too_short(*lda, *m)) ||
        rejects(from, 7, *lwork != QUERY && *lwork < least))
        return;
    if (*lwork != QUERY && k > 0)
        dispatch(OP(gelqf), from.routine, &(qr_call){*m, *n, k, general(a, *lda), tau, {work, .scalar_count = *lwork}},
                 volume(*m, *n, k));
    STORE(work, size_answer(least, (index_t)*m * WORK_BLOCK));
}

EXPORT void FORTRAN(ORGLQ)(const blas_int *m, const blas_int *n, const blas_int *k, scalar *a, const blas_int *lda,
                           const scalar *tau, scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(ORGLQ), info);
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < *m) || rejects(from, 3, *k < 0 || *k > *m) ||
        rejects(from, 5, too_short(*lda, *m)) || rejects(from, 8, *lwork != QUERY && too_short(*lwork, *m)))
        return;
    if (*lwork != QUERY && *m > 0)
        dispatch(OP(orglq), from.routine,
                 &(qr_call){*m, *n, *k, general(a, *lda), (scalar *)tau, {work, .scalar_count = *lwork}},
                 volume(*m, *n, *k));
    STORE(work, size_answer(*m, (index_t)*m * WORK_BLOCK));
}

EXPORT void FORTRAN(ORMLQ)(const char *which_side, const char *trans, const blas_int *m, const blas_int *n,
                           const blas_int *k, const scalar *a, const blas_int *lda, const scalar *tau, scalar *c,
                           const blas_int *ldc, scalar *work, const blas_int *lwork, blas_int *info) {
    lapack_origin from = begin(NAME(ORMLQ), info);
    side applied = side_from_letter(which_side);
    index_t order = applied == LEFT ? *m : *n, least = max(1, applied == LEFT ? *n : *m);
    if (rejects(from, 1, applied == BAD_SIDE) || rejects(from, 2, is_bad_trans(trans)) || rejects(from, 3, *m < 0) ||
        rejects(from, 4, *n < 0) || rejects(from, 5, *k < 0 || *k > order) || rejects(from, 7, too_short(*lda, *k)) ||
        rejects(from, 10, too_short(*ldc, *m)) || rejects(from, 12, *lwork != QUERY && *lwork < least))
        return;
    matrix v = operand(transpose_from_letter(trans), a, *lda);
    if (*lwork != QUERY && *m > 0 && *n > 0 && *k > 0)
        dispatch(OP(ormlq), from.routine,
                 &(reflect_call){*m, *n, *k, v, general(c, *ldc), tau, applied, {work, .scalar_count = *lwork}},
                 volume(*m, *n, *k));
    STORE(work, size_answer(least, least * WORK_BLOCK));
}

EXPORT void FORTRAN(geqrt)(const blas_int *m, const blas_int *n, const blas_int *nb, scalar *a, const blas_int *lda,
                           scalar *t, const blas_int *ldt, scalar *work, blas_int *info) {
    lapack_origin from = begin(NAME(geqrt), info);
    index_t k = min(*m, *n);
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0) || rejects(from, 3, is_bad_width(*nb, k)) ||
        rejects(from, 5, too_short(*lda, *m)) || rejects(from, 7, *ldt < *nb) || k == 0)
        return;
    dispatch(OP(geqrt), from.routine,
             &(compact_call){*m, *n, k, *nb, general(a, *lda), general(t, *ldt), .work = {.scalars = work}},
             volume(*m, *n, k));
}

EXPORT void FORTRAN(gemqrt)(const char *which_side, const char *trans, const blas_int *m, const blas_int *n,
                            const blas_int *k, const blas_int *nb, const scalar *v, const blas_int *ldv,
                            const scalar *t, const blas_int *ldt, scalar *c, const blas_int *ldc, scalar *work,
                            blas_int *info) {
    lapack_origin from = begin(NAME(gemqrt), info);
    side applied = side_from_letter(which_side);
    index_t order = applied == LEFT ? *m : *n;
    if (rejects(from, 1, applied == BAD_SIDE) || rejects(from, 2, is_bad_trans(trans)) || rejects(from, 3, *m < 0) ||
        rejects(from, 4, *n < 0) || rejects(from, 5, *k < 0 || *k > order) || rejects(from, 6, is_bad_width(*nb, *k)) ||
        rejects(from, 8, too_short(*ldv, order)) || rejects(from, 10, *ldt < *nb) ||
        rejects(from, 12, too_short(*ldc, *m)) || *m == 0 || *n == 0 || *k == 0)
        return;
    matrix q = operand(transpose_from_letter(trans), v, *ldv);
    dispatch(OP(gemqrt), from.routine,
             &(compact_call){*m, *n, *k, *nb, q, general(t, *ldt), general(c, *ldc), applied, {.scalars = work}},
             volume(*m, *n, *k));
}

EXPORT void FORTRAN(geqp3)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, blas_int *jpvt,
                           scalar *tau, scalar *work, const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *info) {
    lapack_origin from = begin(NAME(geqp3), info);
    index_t k = min(*m, *n), least = k == 0 ? 1 : REAL_OR_COMPLEX(3, 1) * (index_t)*n + 1;
    if (rejects(from, 1, *m < 0) || rejects(from, 2, *n < 0) || rejects(from, 4, too_short(*lda, *m)) ||
        rejects(from, 8, *lwork != QUERY && *lwork < least))
        return;
    workspace room = {work, .scalar_count = *lwork AND_IF_COMPLEX(.reals = rwork, .real_count = 2 * (index_t)*n)};
    if (*lwork != QUERY && *n > 0)
        dispatch(OP(geqp3), from.routine, &(pivoted_call){{*m, *n, k, general(a, *lda), tau, room}, indices_at(jpvt)},
                 volume(*m, *n, k));
    STORE(work, size_answer(least, k == 0 ? 1 : least + (index_t)*n * WORK_BLOCK));
}

WHEEL_NAME(gelqf);
WHEEL_NAME(ORGLQ);
WHEEL_NAME(ORMLQ);
WHEEL_NAME(geqrt);
WHEEL_NAME(gemqrt);
WHEEL_NAME(geqp3);

/* ---- LAPACKE ---- */

EXPORT blas_int LAPACKE_WORK(gelqf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, scalar *tau,
                                    scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(gelqf), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gelqf)(&m, &n, ca->data, INT(ca->ld), tau, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gelqf)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, scalar *tau) {
    plain_call call = begin_plain(LAPACKE_NAME(gelqf), order, QUERY, 0, 0);
    screen(&call, 4, 0, m, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gelqf)(order, m, n, a, lda, tau, call.work, LWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(ORGLQ)(int order, blas_int m, blas_int n, blas_int k, scalar *a, blas_int lda,
                                    const scalar *tau, scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(ORGLQ), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(ORGLQ)(&m, &n, &k, ca->data, INT(ca->ld), tau, work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(ORGLQ)(int order, blas_int m, blas_int n, blas_int k, scalar *a, blas_int lda,
                               const scalar *tau) {
    plain_call call = begin_plain(LAPACKE_NAME(ORGLQ), order, QUERY, 0, 0);
    screen(&call, 5, 0, m, n, a, lda);
    screen_vector(&call, 7, k, tau);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(ORGLQ)(order, m, n, k, a, lda, tau, call.work, LWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(ORMLQ)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int k,
                                    const scalar *a, blas_int lda, const scalar *tau, scalar *c, blas_int ldc,
                                    scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(ORMLQ), order, lwork == QUERY);
    converted *ca = convert(&call, k, upper_case(which_side) == 'L' ? m : n, a, lda, READ, 8);
    converted *cc = convert(&call, m, n, c, ldc, UPDATED, 11);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(ORMLQ)
    (&which_side, &trans, &m, &n, &k, ca->data, INT(ca->ld), tau, cc->data, INT(cc->ld), work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(ORMLQ)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int k,
                               const scalar *a, blas_int lda, const scalar *tau, scalar *c, blas_int ldc) {
    plain_call call = begin_plain(LAPACKE_NAME(ORMLQ), order, QUERY, 0, 0);
    screen(&call, 7, 0, k, upper_case(which_side) == 'L' ? m : n, a, lda);
    screen(&call, 10, 0, m, n, c, ldc);
    screen_vector(&call, 9, k, tau);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(ORMLQ)(order, which_side, trans, m, n, k, a, lda, tau, c, ldc, call.work, LWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(geqrt)(int order, blas_int m, blas_int n, blas_int nb, scalar *a, blas_int lda, scalar *t,
                                    blas_int ldt, scalar *work) {
    wrapping call = begin_wrapping(WORK_NAME(geqrt), order, false);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 6), *ct = convert(&call, nb, min(m, n), t, ldt, UPDATED, 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(geqrt)(&m, &n, &nb, ca->data, INT(ca->ld), ct->data, INT(ct->ld), work, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(geqrt)(int order, blas_int m, blas_int n, blas_int nb, scalar *a, blas_int lda, scalar *t,
                               blas_int ldt) {
    plain_call call = begin_plain(LAPACKE_NAME(geqrt), order, max(1, nb) * max(1, n), 0, 0);
    screen(&call, 5, 0, m, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(geqrt)(order, m, n, nb, a, lda, t, ldt, call.work);
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(gemqrt)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int k,
                                     blas_int nb, const scalar *v, blas_int ldv, const scalar *t, blas_int ldt,
                                     scalar *c, blas_int ldc, scalar *work) {
    wrapping call = begin_wrapping(WORK_NAME(gemqrt), order, false);
    converted *cc = convert(&call, m, n, c, ldc, UPDATED, 13), *ct = convert(&call, nb, k, t, ldt, READ, 11);
    converted *cv = convert(&call, upper_case(which_side) == 'L' ? m : n, k, v, ldv, READ, 9);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gemqrt)
    (&which_side, &trans, &m, &n, &k, &nb, cv->data, INT(cv->ld), ct->data, INT(ct->ld), cc->data, INT(cc->ld), work,
     &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gemqrt)(int order, char which_side, char trans, blas_int m, blas_int n, blas_int k, blas_int nb,
                                const scalar *v, blas_int ldv, const scalar *t, blas_int ldt, scalar *c, blas_int ldc) {
    bool is_left = upper_case(which_side) == 'L';
    plain_call call = begin_plain(LAPACKE_NAME(gemqrt), order, max(1, nb) * max(1, is_left ? n : m), 0, 0);
    screen(&call, 12, 0, m, n, c, ldc);
    screen(&call, 10, 0, nb, k, t, ldt);
    screen(&call, 8, 0, is_left ? m : n, k, v, ldv);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gemqrt)(order, which_side, trans, m, n, k, nb, v, ldv, t, ldt, c, ldc, call.work);
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(geqp3)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, blas_int *jpvt,
                                    scalar *tau, scalar *work, blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(geqp3), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 5);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(geqp3)(&m, &n, ca->data, INT(ca->ld), jpvt, tau, work, &lwork, IF_COMPLEX(rwork) & info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(geqp3)(int order, blas_int m, blas_int n, scalar *a, blas_int lda, blas_int *jpvt,
                               scalar *tau) {
    plain_call call = begin_plain(LAPACKE_NAME(geqp3), order, QUERY, REAL_OR_COMPLEX(0, 2) * max(0, n), 0);
    screen(&call, 4, 0, m, n, a, lda);
    while (needs_call(&call))
        call.info =
            LAPACKE_WORK(geqp3)(order, m, n, a, lda, jpvt, tau, call.work, LWORK(call) AND_IF_COMPLEX(call.rwork));
    return (blas_int)call.info;
}
