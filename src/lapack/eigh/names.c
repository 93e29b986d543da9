/* Exports ssyev_ dsyev_ cheev_ zheev_ ssyevd_ dsyevd_ cheevd_ zheevd_ ssyevr_ dsyevr_ cheevr_ zheevr_,
 * ssyevx_ dsyevx_ cheevx_ zheevx_ ssygst_ dsygst_ chegst_ zhegst_ ssygv_ dsygv_ chegv_ zhegv_,
 * ssygvd_ dsygvd_ chegvd_ zhegvd_ ssygvx_ dsygvx_ chegvx_ zhegvx_,
 * and for each its LAPACKE_ name with and without _work. */
#include "entry/lapacke.h"
#include "lapack/eigh/eigh.h"

#define SYEV REAL_OR_COMPLEX(syev, heev)
#define SYEVD REAL_OR_COMPLEX(syevd, heevd)
#define SYEVR REAL_OR_COMPLEX(syevr, heevr)
#define SYEVX REAL_OR_COMPLEX(syevx, heevx)
#define SYGST REAL_OR_COMPLEX(sygst, hegst)
#define SYGV REAL_OR_COMPLEX(sygv, hegv)
#define SYGVD REAL_OR_COMPLEX(sygvd, hegvd)
#define SYGVX REAL_OR_COMPLEX(sygvx, hegvx)

static bool is_bad_job(const char *jobz) { return !is_letter(jobz, 'V') && !is_letter(jobz, 'N'); }

static eigen_call all_of(eigen_driver driver, const char *jobz, const char *uplo, index_t n, scalar *a, index_t lda,
                         real *w, workspace work) {
    return (eigen_call){n,
                        structured(SELF_ADJOINT, part_from_letter(uplo), a, lda),
                        general(a, lda),
                        w,
                        is_letter(jobz, 'V'),
                        .chosen = {0, n},
                        .work = work,
                        .driver = driver};
}

static bool is_query(workspace work) {
    return work.scalar_count == QUERY || work.real_count == QUERY || work.integer_count == QUERY;
}

static operation *operation_of(eigen_driver driver) {
    return driver == BY_SYEV ? OP(syev) : driver == BY_SYEVD ? OP(syevd) : driver == BY_SYEVR ? OP(syevr) : OP(syevx);
}

/* Checks the workspace sizes, which stand at every other place from `position`; computes; and answers with the best
 * sizes. Returns the number of eigenvalues found. A standard problem has no form. */
INLINE index_t run(lapack_origin from, pencil_call *problem, workspace least, int position) {
    eigen_call *call = &problem->standard;
    workspace work = call->work;
    if (!is_query(work) && (rejects(from, position, work.scalar_count < least.scalar_count) ||
                            rejects(from, position + 2, work.real_count < least.real_count) ||
                            rejects(from, position + 2 * PARTS, work.integer_count < least.integer_count)))
        return 0;
    index_t n = call->n, info = 0, found = call->selection == VALUES_BETWEEN ? 0 : length(call->chosen);
    call->info = &info, call->found = &found;
    if (!is_query(work) && n > 0) {
        call->magnitude = problem->form ? 0 : magnitude_of(n, n, call->a);
        if (n == 1 || isfinite(call->magnitude)) {
            dispatch(problem->form ? OP(sygv) : operation_of(call->driver), from.routine, problem, volume(n, n, n));
        } else {
            fill_with_nan(found, call->values);
            fill_matrix_with_nan(n, call->wants_vectors ? found : 0, call->z);
            info = 1;
        }
    }
    call->info = call->found = NULL;
    STORE(work.scalars, size_answer(least.scalar_count, least.scalar_count + (n > 1 ? n * WORK_BLOCK : 0)));
    if (least.real_count > 0)
        STORE(work.reals, size_answer(least.real_count, 0));
    if (least.integer_count > 0)
        STORE((blas_int *)work.integers.data, (blas_int)least.integer_count);
    *from.info = (blas_int)info;
    return found;
}

/* Checks the arguments from jobz, which is at this position, to lda. */
INLINE bool rejects_matrix(lapack_origin from, int position, const char *jobz, const eigen_call *call) {
    int uplo = position + 1 + selects(call);
    return rejects(from, position, is_bad_job(jobz)) || rejects(from, position + 1, call->selection == BAD_SELECTION) ||
           rejects(from, uplo, call->a.stored == BAD_PART) || rejects(from, uplo + 1, call->n < 0) ||
           rejects(from, uplo + 3, too_short(call->a.ld, call->n));
}

INLINE bool is_bad_form(blas_int itype) { return itype < A_X_IS_W_B_X || itype > B_A_X_IS_W_X; }

/* Checks the arguments from itype to ldb, and enters B and the form. */
INLINE bool rejects_pencil(lapack_origin from, pencil_call *call, blas_int itype, const char *jobz, scalar *b,
                           index_t ldb) {
    const eigen_call *standard = &call->standard;
    call->b = structured(SELF_ADJOINT, standard->a.stored, b, ldb), call->form = (pencil_form)itype;
    return rejects(from, 1, is_bad_form(itype)) || rejects_matrix(from, 2, jobz, standard) ||
           rejects(from, 8 + selects(standard), too_short(ldb, standard->n));
}

#define ONE_WORKSPACE \
    (workspace) { work, IF_COMPLEX(rwork).scalar_count = *lwork }

static workspace least_for_syev(index_t n) { return (workspace){.scalar_count = max(1, (IS_COMPLEX ? 2 : 3) * n - 1)}; }

EXPORT void FORTRAN(SYEV)(const char *jobz, const char *uplo, const blas_int *n, scalar *a, const blas_int *lda,
                          real *w, scalar *work, const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *info) {
    lapack_origin from = begin(NAME(SYEV), info);
    pencil_call call = {.standard = all_of(BY_SYEV, jobz, uplo, *n, a, *lda, w, ONE_WORKSPACE)};
    if (!rejects_matrix(from, 1, jobz, &call.standard))
        run(from, &call, least_for_syev(*n), 8);
}

EXPORT void FORTRAN(SYGV)(const blas_int *itype, const char *jobz, const char *uplo, const blas_int *n, scalar *a,
                          const blas_int *lda, scalar *b, const blas_int *ldb, real *w, scalar *work,
                          const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *info) {
    lapack_origin from = begin(NAME(SYGV), info);
    pencil_call call = {.standard = all_of(BY_SYEV, jobz, uplo, *n, a, *lda, w, ONE_WORKSPACE)};
    if (!rejects_pencil(from, &call, *itype, jobz, b, *ldb))
        run(from, &call, least_for_syev(*n), 11);
}

static workspace least_for_syevd(index_t n, bool wants_vectors) {
    index_t tridiagonal = n <= 1 ? 1 : wants_vectors ? 1 + 5 * n + 2 * n * n : n;
    workspace least = {.integer_count = n > 1 && wants_vectors ? 3 + 5 * n : 1,
                       .real_count = IS_COMPLEX ? tridiagonal : 0};
    if (n <= 1)
        least.scalar_count = 1;
    else if (IS_COMPLEX)
        least.scalar_count = wants_vectors ? 2 * n + n * n : n + 1;
    else
        least.scalar_count = tridiagonal + n + !wants_vectors;
    return least;
}

#define THREE_WORKSPACES                                                                                     \
    (workspace) {                                                                                            \
        work, IF_COMPLEX(rwork, .real_count = *lrwork).integers = indices_at(iwork), .scalar_count = *lwork, \
                                              .integer_count = *liwork                                       \
    }

EXPORT void FORTRAN(SYEVD)(const char *jobz, const char *uplo, const blas_int *n, scalar *a, const blas_int *lda,
                           real *w, scalar *work, const blas_int *lwork,
                           IF_COMPLEX(real *rwork, const blas_int *lrwork) blas_int *iwork, const blas_int *liwork,
                           blas_int *info) {
    lapack_origin from = begin(NAME(SYEVD), info);
    pencil_call call = {.standard = all_of(BY_SYEVD, jobz, uplo, *n, a, *lda, w, THREE_WORKSPACES)};
    if (!rejects_matrix(from, 1, jobz, &call.standard))
        run(from, &call, least_for_syevd(*n, call.standard.wants_vectors), 8);
}

EXPORT void FORTRAN(SYGVD)(const blas_int *itype, const char *jobz, const char *uplo, const blas_int *n, scalar *a,
                           const blas_int *lda, scalar *b, const blas_int *ldb, real *w, scalar *work,
                           const blas_int *lwork, IF_COMPLEX(real *rwork, const blas_int *lrwork) blas_int *iwork,
                           const blas_int *liwork, blas_int *info) {
    lapack_origin from = begin(NAME(SYGVD), info);
    pencil_call call = {.standard = all_of(BY_SYEVD, jobz, uplo, *n, a, *lda, w, THREE_WORKSPACES)};
    if (!rejects_pencil(from, &call, *itype, jobz, b, *ldb))
        run(from, &call, least_for_syevd(*n, call.standard.wants_vectors), 11);
}

static selection selection_from_letter(const char *which) {
    char letter = upper_case(*which);
    return letter == 'A'   ? ALL_VALUES
           : letter == 'V' ? VALUES_BETWEEN
           : letter == 'I' ? VALUES_BY_INDEX
                           : BAD_SELECTION;
}

/* Checks the arguments from vl, which is at this position, to ldz, and enters them. */
INLINE bool rejects_selection(lapack_origin from, int position, eigen_call *call, const real *vl, const real *vu,
                              const blas_int *il, const blas_int *iu, const real *abstol, matrix z) {
    index_t n = call->n;
    bool by_value = call->selection == VALUES_BETWEEN, by_index = call->selection == VALUES_BY_INDEX;
    if (rejects(from, position + 1, by_value && n > 0 && *vu <= *vl) ||
        rejects(from, position + 2, by_index && (*il < 1 || *il > max(1, n))) ||
        rejects(from, position + 3, by_index && (*iu < min(n, *il) || *iu > n)) ||
        rejects(from, position + 8, too_short(z.ld, call->wants_vectors ? n : 1)))
        return true;
    if (by_value)
        call->above = *vl, call->up_to = *vu;
    if (by_index)
        call->chosen = (range){*il - 1, *iu};
    call->z = z, call->tolerance = is_query(call->work) ? 0 : *abstol;
    return false;
}

EXPORT void FORTRAN(SYEVR)(const char *jobz, const char *which, const char *uplo, const blas_int *n, scalar *a,
                           const blas_int *lda, const real *vl, const real *vu, const blas_int *il, const blas_int *iu,
                           const real *abstol, blas_int *m, real *w, scalar *z, const blas_int *ldz, blas_int *isuppz,
                           scalar *work, const blas_int *lwork,
                           IF_COMPLEX(real *rwork, const blas_int *lrwork) blas_int *iwork, const blas_int *liwork,
                           blas_int *info) {
    lapack_origin from = begin(NAME(SYEVR), info);
    pencil_call call = {.standard = all_of(BY_SYEVR, jobz, uplo, *n, a, *lda, w, THREE_WORKSPACES)};
    call.standard.selection = selection_from_letter(which), call.standard.support = indices_at(isuppz);
    if (rejects_matrix(from, 1, jobz, &call.standard) ||
        rejects_selection(from, 7, &call.standard, vl, vu, il, iu, abstol, general(z, *ldz)))
        return;
    index_t order = *n;
    workspace least = {.scalar_count = (IS_COMPLEX ? 2 : 26) * order,
                       .real_count = IS_COMPLEX ? 24 * order : 0,
                       .integer_count = 10 * order};
    /* LAPACK 3.12 accepts less here. A query must not say so, since older wrappers check its answer themselves. */
    if (order == 0 || (order == 1 && !is_query(call.standard.work)))
        least = least_for_syevd(order, false);
    index_t found = run(from, &call, least, 18);
    if (*info >= 0 && !is_query(call.standard.work))
        *m = (blas_int)found;
}

/* Where inverse iteration fails, another method takes over. So `ifail` never names a vector. */
INLINE void run_expert(lapack_origin from, pencil_call *call, int position, blas_int *m, blas_int *ifail) {
    static const blas_int zeros[256];
    eigen_call *standard = &call->standard;
    index_t n = standard->n, least = n > 1 || call->form ? max(1, (IS_COMPLEX ? 2 : 8) * n) : 1;
    standard->work.real_count = IS_COMPLEX ? 7 * n : 0;
    index_t found = run(from, call, (workspace){.scalar_count = least}, position);
    if (*from.info < 0 || is_query(standard->work))
        return;
    *m = (blas_int)found;
    for (index_t done = 0; standard->wants_vectors && done < found; done += COUNT_OF(zeros))
        store_bytes(ifail + done, zeros, (size_t)min(COUNT_OF(zeros), found - done) * sizeof *ifail);
}

EXPORT void FORTRAN(SYEVX)(const char *jobz, const char *which, const char *uplo, const blas_int *n, scalar *a,
                           const blas_int *lda, const real *vl, const real *vu, const blas_int *il, const blas_int *iu,
                           const real *abstol, blas_int *m, real *w, scalar *z, const blas_int *ldz, scalar *work,
                           const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *iwork, blas_int *ifail,
                           blas_int *info) {
    (void)iwork;
    lapack_origin from = begin(NAME(SYEVX), info);
    pencil_call call = {.standard = all_of(BY_SYEVX, jobz, uplo, *n, a, *lda, w, ONE_WORKSPACE)};
    call.standard.selection = selection_from_letter(which);
    if (!rejects_matrix(from, 1, jobz, &call.standard) &&
        !rejects_selection(from, 7, &call.standard, vl, vu, il, iu, abstol, general(z, *ldz)))
        run_expert(from, &call, 17, m, ifail);
}

EXPORT void FORTRAN(SYGVX)(const blas_int *itype, const char *jobz, const char *which, const char *uplo,
                           const blas_int *n, scalar *a, const blas_int *lda, scalar *b, const blas_int *ldb,
                           const real *vl, const real *vu, const blas_int *il, const blas_int *iu, const real *abstol,
                           blas_int *m, real *w, scalar *z, const blas_int *ldz, scalar *work, const blas_int *lwork,
                           IF_COMPLEX(real *rwork) blas_int *iwork, blas_int *ifail, blas_int *info) {
    (void)iwork;
    lapack_origin from = begin(NAME(SYGVX), info);
    pencil_call call = {.standard = all_of(BY_SYEVX, jobz, uplo, *n, a, *lda, w, ONE_WORKSPACE)};
    call.standard.selection = selection_from_letter(which);
    if (!rejects_pencil(from, &call, *itype, jobz, b, *ldb) &&
        !rejects_selection(from, 10, &call.standard, vl, vu, il, iu, abstol, general(z, *ldz)))
        run_expert(from, &call, 20, m, ifail);
}

EXPORT void FORTRAN(SYGST)(const blas_int *itype, const char *uplo, const blas_int *n, scalar *a, const blas_int *lda,
                           const scalar *b, const blas_int *ldb, blas_int *info) {
    lapack_origin from = begin(NAME(SYGST), info);
    part stored = part_from_letter(uplo);
    if (rejects(from, 1, is_bad_form(*itype)) || rejects(from, 2, stored == BAD_PART) || rejects(from, 3, *n < 0) ||
        rejects(from, 5, too_short(*lda, *n)) || rejects(from, 7, too_short(*ldb, *n)) || *n == 0)
        return;
    congruence_call call = {*n, structured(SELF_ADJOINT, stored, a, *lda), structured(TRIANGULAR, stored, b, *ldb),
                            (pencil_form)*itype};
    dispatch(OP(sygst), from.routine, &call, volume(*n, *n, *n));
}

WHEEL_NAME(SYEV);
WHEEL_NAME(SYEVD);
WHEEL_NAME(SYEVR);
WHEEL_NAME(SYEVX);
WHEEL_NAME(SYGST);
WHEEL_NAME(SYGV);
WHEEL_NAME(SYGVD);
WHEEL_NAME(SYGVX);

/* ---- LAPACKE ---- */

#define ASKS_SIZES (lwork == QUERY || liwork == QUERY || REAL_OR_COMPLEX(false, lrwork == QUERY))

/* The other triangle would not do, as it does for Cholesky: it is reduced from the other end, which changes the signs
 * of the vectors and loses the small eigenvalues of a graded matrix. */
static converted *convert_matrix(wrapping *call, char jobz, index_t n, scalar *a, index_t lda, int position) {
    return convert(call, n, n, a, lda, upper_case(jobz) == 'V' ? UPDATED : READ, position);
}

static converted *convert_vectors(wrapping *call, char jobz, char which, index_t n, index_t chosen, scalar *z,
                                  index_t ldz, int position) {
    selection way = selection_from_letter(&which);
    index_t most = way == VALUES_BY_INDEX ? chosen : way == BAD_SELECTION ? 1 : n;
    return convert(call, n, upper_case(jobz) == 'V' ? most : 0, z, ldz, WRITTEN, position);
}

/* `position` is that of vl. */
static void screen_interval(plain_call *call, int position, char which, real vl, real vu) {
    if (upper_case(which) == 'V')
        screen_real(call, position, vl), screen_real(call, position + 1, vu);
}

EXPORT blas_int LAPACKE_WORK(SYEV)(int order, char jobz, char uplo, blas_int n, scalar *a, blas_int lda, real *w,
                                   scalar *work, blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(SYEV), order, lwork == QUERY);
    converted *ca = convert_matrix(&call, jobz, n, a, lda, 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYEV)(&jobz, &uplo, &n, ca->data, INT(ca->ld), w, work, &lwork, IF_COMPLEX(rwork) & info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYEV)(int order, char jobz, char uplo, blas_int n, scalar *a, blas_int lda, real *w) {
    plain_call call = begin_plain(LAPACKE_NAME(SYEV), order, QUERY, 3 * max(0, n), 0);
    screen(&call, 5, uplo, n, n, a, lda);
    while (needs_call(&call))
        call.info =
            LAPACKE_WORK(SYEV)(order, jobz, uplo, n, a, lda, w, call.work, LWORK(call) AND_IF_COMPLEX(call.rwork));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(SYEVD)(int order, char jobz, char uplo, blas_int n, scalar *a, blas_int lda, real *w,
                                    scalar *work, blas_int lwork,
                                    IF_COMPLEX(real *rwork, blas_int lrwork) blas_int *iwork, blas_int liwork) {
    wrapping call = begin_wrapping(WORK_NAME(SYEVD), order, ASKS_SIZES);
    converted *ca = convert_matrix(&call, jobz, n, a, lda, 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYEVD)
    (&jobz, &uplo, &n, ca->data, INT(ca->ld), w, work, &lwork, IF_COMPLEX(rwork, &lrwork) iwork, &liwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYEVD)(int order, char jobz, char uplo, blas_int n, scalar *a, blas_int lda, real *w) {
    plain_call call = begin_plain(LAPACKE_NAME(SYEVD), order, QUERY, QUERY, QUERY);
    screen(&call, 5, uplo, n, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(SYEVD)(order, jobz, uplo, n, a, lda, w, call.work, LWORK(call),
                                        IF_COMPLEX(call.rwork, LRWORK(call)) call.iwork, LIWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(SYEVR)(int order, char jobz, char which, char uplo, blas_int n, scalar *a, blas_int lda,
                                    real vl, real vu, blas_int il, blas_int iu, real abstol, blas_int *m, real *w,
                                    scalar *z, blas_int ldz, blas_int *isuppz, scalar *work, blas_int lwork,
                                    IF_COMPLEX(real *rwork, blas_int lrwork) blas_int *iwork, blas_int liwork) {
    wrapping call = begin_wrapping(WORK_NAME(SYEVR), order, ASKS_SIZES);
    converted *ca = convert(&call, n, n, a, lda, READ, 7);
    converted *cz = convert_vectors(&call, jobz, which, n, (index_t)iu - il + 1, z, ldz, 16);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYEVR)
    (&jobz, &which, &uplo, &n, ca->data, INT(ca->ld), &vl, &vu, &il, &iu, &abstol, m, w, cz->data, INT(cz->ld), isuppz,
     work, &lwork, IF_COMPLEX(rwork, &lrwork) iwork, &liwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYEVR)(int order, char jobz, char which, char uplo, blas_int n, scalar *a, blas_int lda,
                               real vl, real vu, blas_int il, blas_int iu, real abstol, blas_int *m, real *w, scalar *z,
                               blas_int ldz, blas_int *isuppz) {
    plain_call call = begin_plain(LAPACKE_NAME(SYEVR), order, QUERY, QUERY, QUERY);
    screen(&call, 6, uplo, n, n, a, lda);
    screen_real(&call, 12, abstol), screen_interval(&call, 8, which, vl, vu);
    while (needs_call(&call))
        call.info =
            LAPACKE_WORK(SYEVR)(order, jobz, which, uplo, n, a, lda, vl, vu, il, iu, abstol, m, w, z, ldz, isuppz,
                                call.work, LWORK(call), IF_COMPLEX(call.rwork, LRWORK(call)) call.iwork, LIWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(SYEVX)(int order, char jobz, char which, char uplo, blas_int n, scalar *a, blas_int lda,
                                    real vl, real vu, blas_int il, blas_int iu, real abstol, blas_int *m, real *w,
                                    scalar *z, blas_int ldz, scalar *work, blas_int lwork,
                                    IF_COMPLEX(real *rwork) blas_int *iwork, blas_int *ifail) {
    wrapping call = begin_wrapping(WORK_NAME(SYEVX), order, lwork == QUERY);
    converted *ca = convert(&call, n, n, a, lda, READ, 7);
    converted *cz = convert_vectors(&call, jobz, which, n, (index_t)iu - il + 1, z, ldz, 16);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYEVX)
    (&jobz, &which, &uplo, &n, ca->data, INT(ca->ld), &vl, &vu, &il, &iu, &abstol, m, w, cz->data, INT(cz->ld), work,
     &lwork, IF_COMPLEX(rwork) iwork, ifail, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYEVX)(int order, char jobz, char which, char uplo, blas_int n, scalar *a, blas_int lda,
                               real vl, real vu, blas_int il, blas_int iu, real abstol, blas_int *m, real *w, scalar *z,
                               blas_int ldz, blas_int *ifail) {
    plain_call call = begin_plain(LAPACKE_NAME(SYEVX), order, QUERY, 7 * max(0, n), 0);
    screen(&call, 6, uplo, n, n, a, lda);
    screen_real(&call, 12, abstol), screen_interval(&call, 8, which, vl, vu);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(SYEVX)(order, jobz, which, uplo, n, a, lda, vl, vu, il, iu, abstol, m, w, z, ldz,
                                        call.work, LWORK(call), IF_COMPLEX(call.rwork) call.iwork, ifail);
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(SYGST)(int order, blas_int itype, char uplo, blas_int n, scalar *a, blas_int lda,
                                    const scalar *b, blas_int ldb) {
    wrapping call = begin_wrapping(WORK_NAME(SYGST), order, false);
    flip_triangle(&call, &(char){uplo}, n, lda, 6), flip_triangle(&call, &uplo, n, ldb, 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYGST)(&itype, &uplo, &n, a, INT(flipped_ld(&call, lda)), b, INT(flipped_ld(&call, ldb)), &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYGST)(int order, blas_int itype, char uplo, blas_int n, scalar *a, blas_int lda,
                               const scalar *b, blas_int ldb) {
    plain_call call = begin_plain(LAPACKE_NAME(SYGST), order, 0, 0, 0);
    screen(&call, 5, uplo, n, n, a, lda), screen(&call, 7, uplo, n, n, b, ldb);
    return UNLESS_SCREENED(call, LAPACKE_WORK(SYGST)(order, itype, uplo, n, a, lda, b, ldb));
}

EXPORT blas_int LAPACKE_WORK(SYGV)(int order, blas_int itype, char jobz, char uplo, blas_int n, scalar *a, blas_int lda,
                                   scalar *b, blas_int ldb, real *w, scalar *work,
                                   blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(SYGV), order, lwork == QUERY);
    converted *ca = convert_matrix(&call, jobz, n, a, lda, 7), *cb = convert(&call, n, n, b, ldb, UPDATED, 9);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYGV)
    (&itype, &jobz, &uplo, &n, ca->data, INT(ca->ld), cb->data, INT(cb->ld), w, work, &lwork, IF_COMPLEX(rwork) & info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYGV)(int order, blas_int itype, char jobz, char uplo, blas_int n, scalar *a, blas_int lda,
                              scalar *b, blas_int ldb, real *w) {
    plain_call call = begin_plain(LAPACKE_NAME(SYGV), order, QUERY, 3 * max(0, n), 0);
    screen(&call, 6, uplo, n, n, a, lda), screen(&call, 8, uplo, n, n, b, ldb);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(SYGV)(order, itype, jobz, uplo, n, a, lda, b, ldb, w, call.work,
                                       LWORK(call) AND_IF_COMPLEX(call.rwork));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(SYGVD)(int order, blas_int itype, char jobz, char uplo, blas_int n, scalar *a,
                                    blas_int lda, scalar *b, blas_int ldb, real *w, scalar *work, blas_int lwork,
                                    IF_COMPLEX(real *rwork, blas_int lrwork) blas_int *iwork, blas_int liwork) {
    wrapping call = begin_wrapping(WORK_NAME(SYGVD), order, ASKS_SIZES);
    converted *ca = convert_matrix(&call, jobz, n, a, lda, 7), *cb = convert(&call, n, n, b, ldb, UPDATED, 9);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYGVD)
    (&itype, &jobz, &uplo, &n, ca->data, INT(ca->ld), cb->data, INT(cb->ld), w, work, &lwork,
     IF_COMPLEX(rwork, &lrwork) iwork, &liwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYGVD)(int order, blas_int itype, char jobz, char uplo, blas_int n, scalar *a, blas_int lda,
                               scalar *b, blas_int ldb, real *w) {
    plain_call call = begin_plain(LAPACKE_NAME(SYGVD), order, QUERY, QUERY, QUERY);
    screen(&call, 6, uplo, n, n, a, lda), screen(&call, 8, uplo, n, n, b, ldb);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(SYGVD)(order, itype, jobz, uplo, n, a, lda, b, ldb, w, call.work, LWORK(call),
                                        IF_COMPLEX(call.rwork, LRWORK(call)) call.iwork, LIWORK(call));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(SYGVX)(int order, blas_int itype, char jobz, char which, char uplo, blas_int n, scalar *a,
                                    blas_int lda, scalar *b, blas_int ldb, real vl, real vu, blas_int il, blas_int iu,
                                    real abstol, blas_int *m, real *w, scalar *z, blas_int ldz, scalar *work,
                                    blas_int lwork, IF_COMPLEX(real *rwork) blas_int *iwork, blas_int *ifail) {
    wrapping call = begin_wrapping(WORK_NAME(SYGVX), order, lwork == QUERY);
    converted *ca = convert(&call, n, n, a, lda, READ, 8), *cb = convert(&call, n, n, b, ldb, UPDATED, 10);
    converted *cz = convert_vectors(&call, jobz, which, n, (index_t)iu - il + 1, z, ldz, 19);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(SYGVX)
    (&itype, &jobz, &which, &uplo, &n, ca->data, INT(ca->ld), cb->data, INT(cb->ld), &vl, &vu, &il, &iu, &abstol, m, w,
     cz->data, INT(cz->ld), work, &lwork, IF_COMPLEX(rwork) iwork, ifail, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(SYGVX)(int order, blas_int itype, char jobz, char which, char uplo, blas_int n, scalar *a,
                               blas_int lda, scalar *b, blas_int ldb, real vl, real vu, blas_int il, blas_int iu,
                               real abstol, blas_int *m, real *w, scalar *z, blas_int ldz, blas_int *ifail) {
    plain_call call = begin_plain(LAPACKE_NAME(SYGVX), order, QUERY, 7 * max(0, n), 0);
    screen(&call, 7, uplo, n, n, a, lda), screen_real(&call, 15, abstol), screen(&call, 9, uplo, n, n, b, ldb);
    screen_interval(&call, 11, which, vl, vu);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(SYGVX)(order, itype, jobz, which, uplo, n, a, lda, b, ldb, vl, vu, il, iu, abstol, m,
                                        w, z, ldz, call.work, LWORK(call), IF_COMPLEX(call.rwork) call.iwork, ifail);
    return (blas_int)call.info;
}
