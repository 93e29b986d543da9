/* Exports ?gels_ ?gelsd_ ?gelss_ ?gelsy_, and for each its LAPACKE_ name with and without _work.
 *
 * The least workspace is netlib's, which depends on the path that its code would take for the shape. */
#include "entry/lapacke.h"
#include "lapack/least_squares/least_squares.h"

enum { LEAF = 25 }; /* of netlib's divide and conquer */

/* `first` is the position of m. */
static bool rejects_shape(lapack_origin from, int first, const fit_call *call) {
    return rejects(from, first, call->m < 0) || rejects(from, first + 1, call->n < 0) ||
           rejects(from, first + 2, call->nrhs < 0) || rejects(from, first + 4, too_short(call->a.ld, call->m)) ||
           rejects(from, first + 6, too_short(call->b.ld, max(call->m, call->n)));
}

/* Returns false if the workspace is too small. */
INLINE bool run(operation *op, lapack_origin from, fit_call call, bool is_empty, index_t least, blas_int *rank) {
    index_t k = min(call.m, call.n), found = 0, info = 0;
    if (rejects(from, rank ? 12 : 10, call.work.scalar_count != QUERY && call.work.scalar_count < least))
        return false;
    if (call.work.scalar_count != QUERY) {
        call.rank = &found, call.info = &info;
        if (!is_empty)
            dispatch(op, from.routine, &call, volume(max(call.m, call.n), k + call.nrhs, k));
        if (rank)
            *rank = (blas_int)found;
        *from.info = (blas_int)info;
    }
    STORE(call.work.scalars, size_answer(least, least + (op == OP(gelsy) ? 2 * call.n : 0) + k * WORK_BLOCK));
    return true;
}

EXPORT void FORTRAN(gels)(const char *trans, const blas_int *m, const blas_int *n, const blas_int *nrhs, scalar *a,
                          const blas_int *lda, scalar *b, const blas_int *ldb, scalar *work, const blas_int *lwork,
                          blas_int *info) {
    lapack_origin from = begin(NAME(gels), info);
    fit_call call = {*m, *n, *nrhs, general(a, *lda), general(b, *ldb), .work = {work, .scalar_count = *lwork}};
    bool is_adjoint = is_letter(trans, REAL_OR_COMPLEX('T', 'C'));
    if (rejects(from, 1, !is_adjoint && !is_letter(trans, 'N')) || rejects_shape(from, 2, &call))
        return;
    index_t k = min(*m, *n);
    call.a = is_adjoint ? adjoint(call.a) : call.a;
    run(OP(gels), from, call, max(*m, *n) == 0 || *nrhs == 0, max(1, k + max(k, *nrhs)), NULL);
}

/* The rows that netlib bidiagonalizes, of a matrix that is not wide. */
static index_t reduced_rows(index_t m, index_t n) { return m >= (index_t)((float)n * 1.6F) ? n : m; }

/* The depth of netlib's tree, whose logarithm is rounded towards zero. */
static index_t tree_levels(index_t k) {
    index_t levels = 2 * k > LEAF + 1;
    for (index_t size = 2 * (index_t)(LEAF + 1); size <= k; size *= 2)
        levels++;
    return levels;
}

static index_t least_for_gelsd(index_t m, index_t n, index_t nrhs) {
    index_t k = min(m, n), square = (index_t)(LEAF + 1) * (LEAF + 1);
    if (k == 0 && PRECISION != DOUBLE)
        return 1;
    if (IS_COMPLEX)
        return 2 * k + max(m < n ? n : reduced_rows(m, n), k * nrhs);
    index_t tree = k * (9 + 2 * LEAF + 8 * tree_levels(k) + nrhs) + square;
    return 3 * k + max(max(m < n ? m : reduced_rows(m, n), nrhs), tree);
}

EXPORT void FORTRAN(gelsd)(const blas_int *m, const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda,
                           scalar *b, const blas_int *ldb, real *s, const real *rcond, blas_int *rank, scalar *work,
                           const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *iwork, blas_int *info) {
    lapack_origin from = begin(NAME(gelsd), info);
    fit_call call = {*m, *n, *nrhs, general(a, *lda), general(b, *ldb), .values = s};
    if (rejects_shape(from, 1, &call))
        return;
    index_t k = min(*m, *n), levels = tree_levels(k), integers = max(1, k * (3 * levels + 11));
    call.work =
        (workspace){work, REAL_OR_COMPLEX(NULL, rwork), indices_at(iwork), *lwork, REAL_OR_COMPLEX(0, 7) * k, 8 * k};
    if (*lwork != QUERY)
        call.rcond = *rcond <= 0 || *rcond >= 1 ? REAL_EPSILON / 2 : *rcond;
    if (!run(OP(gelsd), from, call, k == 0, least_for_gelsd(*m, *n, *nrhs), rank))
        return;
    STORE(iwork, (blas_int)integers);
#if IS_COMPLEX
    index_t reals = k * (10 + 2 * LEAF + 8 * levels) + 3 * call.nrhs * LEAF +
                    max((index_t)(LEAF + 1) * (LEAF + 1), call.n * (1 + call.nrhs) + 2 * call.nrhs);
    STORE(rwork, size_answer(k == 0 ? 1 : reals, 0));
#endif
}

static index_t least_for_gelss(index_t m, index_t n, index_t nrhs) {
    index_t k = min(m, n);
    if (k == 0)
        return 1;
    return IS_COMPLEX ? 2 * k + max(max(m, n), nrhs) : 3 * k + max(max(m < n ? n : reduced_rows(m, n), nrhs), 2 * k);
}

EXPORT void FORTRAN(gelss)(const blas_int *m, const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda,
                           scalar *b, const blas_int *ldb, real *s, const real *rcond, blas_int *rank, scalar *work,
                           const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *info) {
    lapack_origin from = begin(NAME(gelss), info);
    fit_call call = {*m, *n, *nrhs, general(a, *lda), general(b, *ldb), .values = s};
    if (rejects_shape(from, 1, &call))
        return;
    index_t k = min(*m, *n);
    call.work = (workspace){work, REAL_OR_COMPLEX(NULL, rwork), .scalar_count = *lwork, REAL_OR_COMPLEX(0, 5) * k};
    if (*lwork != QUERY)
        call.rcond = *rcond < 0 ? REAL_EPSILON : *rcond;
    run(OP(gelss), from, call, k == 0, least_for_gelss(*m, *n, *nrhs), rank);
}

EXPORT void FORTRAN(gelsy)(const blas_int *m, const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda,
                           scalar *b, const blas_int *ldb, blas_int *jpvt, const real *rcond, blas_int *rank,
                           scalar *work, const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *info) {
    lapack_origin from = begin(NAME(gelsy), info);
    fit_call call = {*m, *n, *nrhs, general(a, *lda), general(b, *ldb), .order = indices_at(jpvt)};
    if (rejects_shape(from, 1, &call))
        return;
    index_t k = min(*m, *n);
    bool is_empty = k == 0 || *nrhs == 0;
    call.work = (workspace){work, REAL_OR_COMPLEX(NULL, rwork), .scalar_count = *lwork, REAL_OR_COMPLEX(0, 2) * call.n};
    if (*lwork != QUERY)
        call.rcond = *rcond;
    run(OP(gelsy), from, call, is_empty, is_empty && !IS_COMPLEX ? 1 : k + max(k + max(k, *nrhs), call.n + 1), rank);
}

WHEEL_NAME(gels);
WHEEL_NAME(gelsd);
WHEEL_NAME(gelss);
WHEEL_NAME(gelsy);

/* ---- LAPACKE ---- */

EXPORT blas_int LAPACKE_WORK(gels)(int order, char trans, blas_int m, blas_int n, blas_int nrhs, scalar *a,
                                   blas_int lda, scalar *b, blas_int ldb, scalar *work, blas_int lwork) {
    wrapping call = begin_wrapping(WORK_NAME(gels), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 7), *cb = convert(&call, max(m, n), nrhs, b, ldb, UPDATED, 9);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gels)(&trans, &m, &n, &nrhs, ca->data, INT(ca->ld), cb->data, INT(cb->ld), work, &lwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gels)(int order, char trans, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda,
                              scalar *b, blas_int ldb) {
    plain_call call = begin_plain(LAPACKE_NAME(gels), order, QUERY, 0, 0);
    screen(&call, 6, 0, m, n, a, lda);
    screen(&call, 8, 0, max(m, n), nrhs, b, ldb);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gels)(order, trans, m, n, nrhs, a, lda, b, ldb, call.work, LWORK(call));
    return (blas_int)call.info;
}

static void screen_fit(plain_call *call, index_t m, index_t n, index_t nrhs, matrix a, matrix b, real rcond) {
    screen(call, 5, 0, m, n, a.data, a.ld);
    screen(call, 7, 0, max(m, n), nrhs, b.data, b.ld);
    screen_real(call, 10, rcond);
}

EXPORT blas_int LAPACKE_WORK(gelsd)(int order, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda,
                                    scalar *b, blas_int ldb, real *s, real rcond, blas_int *rank, scalar *work,
                                    blas_int lwork AND_IF_COMPLEX(real *rwork), blas_int *iwork) {
    wrapping call = begin_wrapping(WORK_NAME(gelsd), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 6), *cb = convert(&call, max(m, n), nrhs, b, ldb, UPDATED, 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gelsd)
    (&m, &n, &nrhs, ca->data, INT(ca->ld), cb->data, INT(cb->ld), s, &rcond, rank, work, &lwork AND_IF_COMPLEX(rwork),
     iwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gelsd)(int order, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda, scalar *b,
                               blas_int ldb, real *s, real rcond, blas_int *rank) {
    plain_call call = begin_plain(LAPACKE_NAME(gelsd), order, QUERY, IS_COMPLEX ? QUERY : 0, QUERY);
    screen_fit(&call, m, n, nrhs, general(a, lda), general(b, ldb), rcond);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gelsd)(order, m, n, nrhs, a, lda, b, ldb, s, rcond, rank, call.work,
                                        LWORK(call) AND_IF_COMPLEX(call.rwork), call.iwork);
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(gelss)(int order, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda,
                                    scalar *b, blas_int ldb, real *s, real rcond, blas_int *rank, scalar *work,
                                    blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(gelss), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 6), *cb = convert(&call, max(m, n), nrhs, b, ldb, UPDATED, 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gelss)
    (&m, &n, &nrhs, ca->data, INT(ca->ld), cb->data, INT(cb->ld), s, &rcond, rank, work, &lwork AND_IF_COMPLEX(rwork),
     &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gelss)(int order, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda, scalar *b,
                               blas_int ldb, real *s, real rcond, blas_int *rank) {
    plain_call call = begin_plain(LAPACKE_NAME(gelss), order, QUERY, REAL_OR_COMPLEX(0, 5) * max(0, min(m, n)), 0);
    screen_fit(&call, m, n, nrhs, general(a, lda), general(b, ldb), rcond);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gelss)(order, m, n, nrhs, a, lda, b, ldb, s, rcond, rank, call.work,
                                        LWORK(call) AND_IF_COMPLEX(call.rwork));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(gelsy)(int order, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda,
                                    scalar *b, blas_int ldb, blas_int *jpvt, real rcond, blas_int *rank, scalar *work,
                                    blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(gelsy), order, lwork == QUERY);
    converted *ca = convert(&call, m, n, a, lda, UPDATED, 6), *cb = convert(&call, max(m, n), nrhs, b, ldb, UPDATED, 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gelsy)
    (&m, &n, &nrhs, ca->data, INT(ca->ld), cb->data, INT(cb->ld), jpvt, &rcond, rank, work,
     &lwork AND_IF_COMPLEX(rwork), &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gelsy)(int order, blas_int m, blas_int n, blas_int nrhs, scalar *a, blas_int lda, scalar *b,
                               blas_int ldb, blas_int *jpvt, real rcond, blas_int *rank) {
    plain_call call = begin_plain(LAPACKE_NAME(gelsy), order, QUERY, REAL_OR_COMPLEX(0, 2) * max(0, n), 0);
    screen_fit(&call, m, n, nrhs, general(a, lda), general(b, ldb), rcond);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(gelsy)(order, m, n, nrhs, a, lda, b, ldb, jpvt, rcond, rank, call.work,
                                        LWORK(call) AND_IF_COMPLEX(call.rwork));
    return (blas_int)call.info;
}
