/* Exports sgeev_ dgeev_ cgeev_ zgeev_ sgeevx_ dgeevx_ cgeevx_ zgeevx_ sgees_ dgees_ cgees_ zgees_,
 * and for each its LAPACKE_ name with and without _work. */
#include "lapack/schur/names.h"

#include <stdlib.h>

/* Short columns are slow to scan one by one. */
INLINE real magnitude_of_square(index_t n, matrix a) {
    return n < 32 && a.ld == n ? magnitude_of(n * n, 1, general(a.data, n * n)) : magnitude_of(n, n, a);
}

/* Each skips an output that is not wanted. */
static void spoil_reals(index_t n, real *x) { fill_with_nan(x ? n : 0, x); }
static void spoil_vectors(index_t n, matrix v) { fill_matrix_with_nan(n, v.data ? n : 0, v); }

static void spoil_eigenvalues(index_t n, eigenvalues w) {
    spoil_reals(n * PARTS, (real *)w.values), spoil_reals(n, w.imaginary);
}

/* ---- geev and geevx ---- */

/* geevx also reports that it has not balanced A. */
static COLD void spoil_eigenproblem(const eigenproblem_call *call) {
    const eigenproblem *problem = &call->problem;
    index_t n = problem->n, info = 0;
    spoil_eigenvalues(n, problem->w);
    spoil_vectors(n, problem->left), spoil_vectors(n, problem->right);
    if (!call->active)
        return;
    spoil_reals(n, problem->value_conditions), spoil_reals(n, problem->vector_conditions);
    *problem->norm = problem->magnitude;
    run_anywhere(OP(gebal), &(balance_call){n, problem->a, {.factors = call->how.factors}, call->active, &info});
}

/* Checks the arguments from n, which is at this position, to ldvr. */
INLINE bool rejects_sizes(lapack_origin from, int position, const eigenproblem *problem, bool wants_left,
                          bool wants_right) {
    index_t n = problem->n;
    return rejects(from, position, n < 0) || rejects(from, position + 2, too_short(problem->a.ld, n)) ||
           rejects(from, position + 5 + WI, too_short(problem->left.ld, wants_left ? n : 1)) ||
           rejects(from, position + 7 + WI, too_short(problem->right.ld, wants_right ? n : 1));
}

/* Checks lwork, which is at this position; computes; and answers with the best size. False if nothing was computed. */
INLINE bool solve(lapack_origin from, eigenproblem_call *call, index_t least, int position) {
    eigenproblem *problem = &call->problem;
    index_t n = problem->n, info = n;
    if (rejects(from, position, lacks_work(problem->work.scalar_count, least)))
        return false;
    bool computes = problem->work.scalar_count != QUERY && n > 0;
    if (computes) {
        call->info = &info;
        problem->magnitude = magnitude_of_square(n, problem->a);
        if (isfinite(problem->magnitude))
            info = 0, dispatch(OP(geev), from.routine, call, volume(n, n, n));
        else
            spoil_eigenproblem(call);
        call->info = NULL;
        *from.info = (blas_int)info;
    }
    answer_size(problem->work.scalars, least, n);
    return computes;
}

EXPORT void FORTRAN(geev)(const char *jobvl, const char *jobvr, const blas_int *n, scalar *a, const blas_int *lda,
                          scalar *w, IF_REAL(real *wi) scalar *vl, const blas_int *ldvl, scalar *vr,
                          const blas_int *ldvr, scalar *work, const blas_int *lwork,
                          IF_COMPLEX(real *rwork) blas_int *info) {
    lapack_origin from = begin(NAME(geev), info);
    bool wants_left = is_letter(jobvl, 'V'), wants_right = is_letter(jobvr, 'V');
    index_t order = *n;
    eigenproblem_call call = {
        .problem = {order, general(a, *lda), if_wanted(wants_left, vl, *ldvl), if_wanted(wants_right, vr, *ldvr),
                    EIGENVALUES(w, wi),
                    .work = {work, .scalar_count = *lwork AND_IF_COMPLEX(.reals = rwork, .real_count = 2 * order)}}};
    if (rejects(from, 1, is_none_of(jobvl, "NV")) || rejects(from, 2, is_none_of(jobvr, "NV")) ||
        rejects_sizes(from, 3, &call.problem, wants_left, wants_right))
        return;
    solve(from, &call, REAL_OR_COMPLEX(wants_left || wants_right ? 4 * order : 3 * order, 2 * order), 12 + WI);
}

static bool measures_vectors(const char *sense) { return !is_none_of(sense, "VB"); }

static index_t least_for_geevx(index_t n, bool wants_vectors, const char *sense) {
    if (measures_vectors(sense))
        return n * (n + REAL_OR_COMPLEX(6, 2));
    return !IS_COMPLEX && wants_vectors ? 3 * n : 2 * n;
}

static index_t integers_for_geevx(index_t n, const char *sense) {
    return !IS_COMPLEX && measures_vectors(sense) ? max(0, 2 * n - 2) : 0;
}

/* Where the real routine has iwork, the complex one has rwork. */
typedef REAL_OR_COMPLEX(blas_int, real) other_work;

EXPORT void FORTRAN(geevx)(const char *balanc, const char *jobvl, const char *jobvr, const char *sense,
                           const blas_int *n, scalar *a, const blas_int *lda, scalar *w, IF_REAL(real *wi) scalar *vl,
                           const blas_int *ldvl, scalar *vr, const blas_int *ldvr, blas_int *ilo, blas_int *ihi,
                           real *scale, real *abnrm, real *rconde, real *rcondv, scalar *work, const blas_int *lwork,
                           other_work *other, blas_int *info) {
    lapack_origin from = begin(NAME(geevx), info);
    bool wants_left = is_letter(jobvl, 'V'), wants_right = is_letter(jobvr, 'V');
    bool measures_values = !is_none_of(sense, "EB");
    index_t order = *n;
    range active = {0, order};
    workspace room = {work, REAL_OR_COMPLEX(.integers = indices_at(other), .reals = other), .scalar_count = *lwork,
                      IS_COMPLEX ? 2 * order : 0, integers_for_geevx(order, sense)};
    eigenproblem_call call = {{order, general(a, *lda), if_wanted(wants_left, vl, *ldvl),
                               if_wanted(wants_right, vr, *ldvr), EIGENVALUES(w, wi), .norm = abnrm,
                               measures_values ? rconde : NULL, measures_vectors(sense) ? rcondv : NULL, room},
                              balancing_from_letter(balanc, scale),
                              .active = &active};
    if (rejects(from, 1, is_none_of(balanc, "NPSB")) || rejects(from, 2, is_none_of(jobvl, "NV")) ||
        rejects(from, 3, is_none_of(jobvr, "NV")) ||
        rejects(from, 4, is_none_of(sense, "NEVB") || (measures_values && !(wants_left && wants_right))) ||
        rejects_sizes(from, 5, &call.problem, wants_left, wants_right))
        return;
    if (solve(from, &call, least_for_geevx(order, wants_left || wants_right, sense), 20 + WI))
        *ilo = (blas_int)(active.first + 1), *ihi = (blas_int)active.end;
}

/* ---- gees ---- */

typedef blas_int select_function(const scalar *w AND_IF_REAL(const real *wi));

typedef struct {
    select_function *function;
    bool holds_complaints; /* as a row-major call does */
} selector;

/* The program's function may never return, so no hold may depend on that. */
static bool ask_program(const void *context, scalar value, real imaginary) {
    const selector *program = context;
    (void)imaginary;
    if (program->holds_complaints)
        release_complaints();
    bool is_selected = program->function(&value AND_IF_REAL(&imaginary)) != 0;
    if (program->holds_complaints)
        hold_complaints();
    return is_selected;
}

static index_t least_for_gees(index_t n) { return REAL_OR_COMPLEX(3, 2) * n; }

INLINE void decompose(const char *jobvs, const char *sort, selector program, index_t n, matrix a, blas_int *sdim,
                      eigenvalues w, matrix vs, workspace work, blas_int *bwork, blas_int *info) {
    lapack_origin from = begin(NAME(gees), info);
    schur_form form = form_of(n, a.data, a.ld, is_letter(jobvs, 'V'), vs.data, vs.ld);
    if (rejects(from, 1, is_none_of(jobvs, "NV")) || rejects(from, 2, is_none_of(sort, "NS")) ||
        rejects(from, 4, n < 0) || rejects(from, 6, too_short(a.ld, n)) ||
        rejects(from, 10 + WI, too_short(vs.ld, form.z_rows)) ||
        rejects(from, 12 + WI, lacks_work(work.scalar_count, least_for_gees(n))))
        return;
    if (work.scalar_count != QUERY) {
        bool sorts = is_letter(sort, 'S');
        index_t selected = 0, failed = 0;
        work.real_count = IS_COMPLEX ? n : 0;
        schur_call call = {{form, w, n > 0 ? magnitude_of_square(n, a) : 0, sorts ? ask_program : NULL, &program,
                            indices_at(sorts ? bwork : NULL), work},
                           &selected,
                           &failed};
        if (n > 0)
            dispatch(OP(gees), from.routine, &call, volume(n, n, n));
        *sdim = (blas_int)selected, *info = (blas_int)failed;
    }
    answer_size(work.scalars, least_for_gees(n), n);
}

EXPORT void FORTRAN(gees)(const char *jobvs, const char *sort, select_function *selects, const blas_int *n, scalar *a,
                          const blas_int *lda, blas_int *sdim, scalar *w, IF_REAL(real *wi) scalar *vs,
                          const blas_int *ldvs, scalar *work, const blas_int *lwork,
                          IF_COMPLEX(real *rwork) blas_int *bwork, blas_int *info) {
    decompose(jobvs, sort, (selector){selects, false}, *n, general(a, *lda), sdim, EIGENVALUES(w, wi),
              general(vs, *ldvs), (workspace){work, .scalar_count = *lwork AND_IF_COMPLEX(.reals = rwork)}, bwork,
              info);
}

WHEEL_NAME(geev);
WHEEL_NAME(geevx);
WHEEL_NAME(gees);

/* ---- LAPACKE ---- */

typedef struct {
    converted *a, *vl, *vr;
} eigen_matrices;

/* `position` is that of lda. */
static eigen_matrices convert_all(wrapping *call, char jobvl, char jobvr, index_t n, matrix a, matrix vl, matrix vr,
                                  int position) {
    eigen_matrices all;
    all.a = convert(call, n, n, a.data, a.ld, UPDATED, position);
    all.vl = convert_if(call, is_letter(&jobvl, 'V'), n, n, vl.data, vl.ld, WRITTEN, position + 3 + WI);
    all.vr = convert_if(call, is_letter(&jobvr, 'V'), n, n, vr.data, vr.ld, WRITTEN, position + 5 + WI);
    return all;
}

EXPORT blas_int LAPACKE_WORK(geev)(int order, char jobvl, char jobvr, blas_int n, scalar *a, blas_int lda, scalar *w,
                                   IF_REAL(real *wi) scalar *vl, blas_int ldvl, scalar *vr, blas_int ldvr, scalar *work,
                                   blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(geev), order, lwork == QUERY);
    eigen_matrices c = convert_all(&call, jobvl, jobvr, n, general(a, lda), general(vl, ldvl), general(vr, ldvr), 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(geev)
    (&jobvl, &jobvr, &n, c.a->data, INT(c.a->ld), w, IF_REAL(wi) c.vl->data, INT(c.vl->ld), c.vr->data, INT(c.vr->ld),
     work, &lwork AND_IF_COMPLEX(rwork), &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(geev)(int order, char jobvl, char jobvr, blas_int n, scalar *a, blas_int lda, scalar *w,
                              IF_REAL(real *wi) scalar *vl, blas_int ldvl, scalar *vr, blas_int ldvr) {
    plain_call call = begin_plain(LAPACKE_NAME(geev), order, QUERY, REAL_OR_COMPLEX(0, 2) * max(0, n), 0);
    screen(&call, 5, 0, n, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(geev)(order, jobvl, jobvr, n, a, lda, w, IF_REAL(wi) vl, ldvl, vr, ldvr, call.work,
                                       LWORK(call) AND_IF_COMPLEX(call.rwork));
    return (blas_int)call.info;
}

EXPORT blas_int LAPACKE_WORK(geevx)(int order, char balanc, char jobvl, char jobvr, char sense, blas_int n, scalar *a,
                                    blas_int lda, scalar *w, IF_REAL(real *wi) scalar *vl, blas_int ldvl, scalar *vr,
                                    blas_int ldvr, blas_int *ilo, blas_int *ihi, real *scale, real *abnrm, real *rconde,
                                    real *rcondv, scalar *work, blas_int lwork, other_work *other) {
    wrapping call = begin_wrapping(WORK_NAME(geevx), order, lwork == QUERY);
    eigen_matrices c = convert_all(&call, jobvl, jobvr, n, general(a, lda), general(vl, ldvl), general(vr, ldvr), 8);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(geevx)
    (&balanc, &jobvl, &jobvr, &sense, &n, c.a->data, INT(c.a->ld), w, IF_REAL(wi) c.vl->data, INT(c.vl->ld), c.vr->data,
     INT(c.vr->ld), ilo, ihi, scale, abnrm, rconde, rcondv, work, &lwork, other, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(geevx)(int order, char balanc, char jobvl, char jobvr, char sense, blas_int n, scalar *a,
                               blas_int lda, scalar *w, IF_REAL(real *wi) scalar *vl, blas_int ldvl, scalar *vr,
                               blas_int ldvr, blas_int *ilo, blas_int *ihi, real *scale, real *abnrm, real *rconde,
                               real *rcondv) {
    plain_call call = begin_plain(LAPACKE_NAME(geevx), order, QUERY, REAL_OR_COMPLEX(0, 2) * max(0, n),
                                  integers_for_geevx(n, &sense));
    screen(&call, 7, 0, n, n, a, lda);
    while (needs_call(&call))
        call.info = LAPACKE_WORK(geevx)(order, balanc, jobvl, jobvr, sense, n, a, lda, w, IF_REAL(wi) vl, ldvl, vr,
                                        ldvr, ilo, ihi, scale, abnrm, rconde, rcondv, call.work, LWORK(call),
                                        REAL_OR_COMPLEX(call.iwork, call.rwork));
    return (blas_int)call.info;
}

/* Both matrices are transposed where they stand, so this takes no scratch memory. */
EXPORT blas_int LAPACKE_WORK(gees)(int order, char jobvs, char sort, select_function *selects, blas_int n, scalar *a,
                                   blas_int lda, blas_int *sdim, scalar *w, IF_REAL(real *wi) scalar *vs, blas_int ldvs,
                                   scalar *work, blas_int lwork, IF_COMPLEX(real *rwork) blas_int *bwork) {
    wrapping call = begin_wrapping(WORK_NAME(gees), order, lwork == QUERY);
    converted *ca = convert(&call, n, n, a, lda, UPDATED, 7);
    converted *cz = convert_if(&call, is_letter(&jobvs, 'V'), n, n, vs, ldvs, WRITTEN, 11 + WI);
    blas_int info = 0;
    if (is_ready(&call))
        decompose(&jobvs, &sort, (selector){selects, call.by_rows}, n, general(ca->data, ca->ld), sdim,
                  EIGENVALUES(w, wi), general(cz->data, cz->ld),
                  (workspace){work, .scalar_count = lwork AND_IF_COMPLEX(.reals = rwork)}, bwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

/* The workspace comes from the heap. If `selects` never returns, that is a leak, as in netlib's LAPACKE, whereas the
 * thread's scratch stack would lose a level for good. The query reports illegal arguments before anything is held. */
EXPORT blas_int LAPACKE(gees)(int order, char jobvs, char sort, select_function *selects, blas_int n, scalar *a,
                              blas_int lda, blas_int *sdim, scalar *w, IF_REAL(real *wi) scalar *vs, blas_int ldvs) {
    plain_call call = begin_plain(LAPACKE_NAME(gees), order, 0, 0, 0);
    screen(&call, 6, 0, n, n, a, lda);
    blas_int info =
        UNLESS_SCREENED(call, LAPACKE_WORK(gees)(order, jobvs, sort, selects, n, a, lda, sdim, w, IF_REAL(wi) vs, ldvs,
                                                 &call.answers.work, QUERY, IF_COMPLEX(NULL) NULL));
    if (info != 0)
        return info;
    size_t lwork = (size_t)max(1, least_for_gees(n));
    blas_int *bwork = malloc((size_t)max(1, n) * sizeof *bwork);
    scalar *work = malloc(lwork * sizeof *work + IS_COMPLEX * (size_t)n * sizeof(real));
    if (work && bwork)
        info = LAPACKE_WORK(gees)(order, jobvs, sort, selects, n, a, lda, sdim, w, IF_REAL(wi) vs, ldvs, work,
                                  (blas_int)lwork, IF_COMPLEX((real *)(work + lwork)) bwork);
    else
        info = WORK_MEMORY_ERROR;
    free(work), free(bwork);
    if (info == WORK_MEMORY_ERROR)
        LAPACKE_xerbla(call.routine, WORK_MEMORY_ERROR);
    return info;
}
