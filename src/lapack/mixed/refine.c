/* Iterative refinement on factors in single precision (Langou, Langou, Luszczek, Kurzak, Buttari and Dongarra, 2006).
 * Where that fails, A itself is factored. */
#include "backends/cpu/cpu.h"
#include "lapack/mixed/mixed.h"
#include "lapack/mixed/system.h"
#include "runtime/pool.h"

#include <fenv.h>
#include <string.h>

#if !IS_SINGLE

enum { MOST_ITERATIONS = 30, STRIP_ROWS = 512 / PARTS };

/* LAPACK's reasons to fall back. */
enum { HAS_OVERFLOWED = -2, HAS_NO_FACTORS = -3, HAS_NOT_CONVERGED = -MOST_ITERATIONS - 1 };

/* False if a number is too large, or NaN. */
static bool narrow_down(index_t count, const scalar *from, narrow_scalar *to) {
    if (count > 0 && !islessequal(kernels()->magnitude(count, from), FLT_MAX))
        return false;
    for (index_t i = 0; i < count * PARTS; i++)
        ((float *)to)[i] = (float)((const real *)from)[i];
    return true;
}

/* The squares of what single precision can hold are in range. */
INLINE real modulus(scalar x) { return IS_COMPLEX ? sqrt(re(x) * re(x) + im(x) * im(x)) : fabs(re(x)); }

static real sum_of_moduli(index_t count, const scalar *x) {
    if (!IS_COMPLEX) {
        reduction sum;
        kernels()->asum(&(reduce_call){count, adjacent(x), .result = &sum});
        return sum.norm;
    }
    real sum = 0;
    for (index_t i = 0; i < count; i++)
        sum += modulus(x[i]);
    return sum;
}

typedef struct {
    const mixed_call *call;
    index_t strip_rows;
    atomic_bool has_overflowed;
    real norms[MAX_THREADS];
} narrowing_job;

/* Also sums the strip's rows, each in an order that the strips have no bearing on. */
static void narrow_strip(void *context, index_t strip, int worker) {
    narrowing_job *job = context;
    matrix a = job->call->system.a;
    index_t n = job->call->system.n;
    range own = piece_of(n, job->strip_rows, strip);
    real sums[STRIP_ROWS];
    memset(sums, 0, (size_t)length(own) * sizeof *sums);
    for (index_t j = 0; j < n; j++) {
        const scalar *column = at(a, 0, j);
        narrow_scalar *narrow = job->call->narrow + j * n;
        range beside = {a.stored == LOWER ? j + 1 : 0, a.stored == UPPER ? j : n}, rows = intersect(own, beside);
        bool fits = narrow_down(length(rows), column + rows.first, narrow + rows.first);
        if (fits && a.stored != WHOLE && own.first <= j && j < own.end) {
            scalar diagonal = element(a, j, j);
            fits = narrow_down(1, &diagonal, narrow + j);
            /* The rest of row j is kept in column j. */
            sums[j - own.first] += fabs(re(diagonal)) + sum_of_moduli(length(beside), column + beside.first);
        }
        if (!fits) {
            job->has_overflowed = true;
            return;
        }
        for (index_t i = rows.first; i < rows.end; i++)
            sums[i - own.first] += modulus(column[i]);
    }
    for (index_t i = 0; i < length(own); i++)
        job->norms[worker] = larger(job->norms[worker], sums[i]);
}

/* Returns the infinity norm of A, or -1 if A does not fit. */
static real narrow_matrix(const mixed_call *call) {
    index_t n = call->system.n;
    int width = width_for(streaming_nanoseconds(2 * n * n));
    narrowing_job job;
    job.call = call, job.strip_rows = round_up(divide_up(n, round_up(divide_up(n, STRIP_ROWS), width)), 16);
    atomic_init(&job.has_overflowed, false);
    for (int worker = 0; worker < width; worker++)
        job.norms[worker] = 0;
    parallel_for(width, divide_up(n, job.strip_rows), narrow_strip, &job);
    real norm = 0;
    for (int worker = 0; worker < width; worker++)
        norm = larger(norm, job.norms[worker]);
    return job.has_overflowed ? -1 : norm;
}

static bool narrow_sides(const untyped_system *to, matrix from) {
    for (index_t j = 0; j < to->nrhs; j++)
        if (!narrow_down(to->n, at(from, 0, j), (narrow_scalar *)to->b + j * to->ldb))
            return false;
    return true;
}

/* X += the solution in single precision. False if X is no longer finite. */
static bool correct(const mixed_call *call, const untyped_system *narrow, bool is_first) {
    for (index_t j = 0; j < narrow->nrhs; j++) {
        const narrow_scalar *correction = (narrow_scalar *)narrow->b + j * narrow->ldb;
        scalar *x = at(call->x, 0, j);
        for (index_t i = 0; i < narrow->n; i++)
            x[i] = is_first ? correction[i] : x[i] + correction[i];
        if (!isfinite(kernels()->magnitude(narrow->n, x)))
            return false;
    }
    return true;
}

static real largest_in(index_t n, const scalar *x) { return abs1(x[kernels()->find_largest(n, x)]); }

/* R = B - A X. Returns whether every column of it is small beside X's. */
static bool has_converged(const executor *on, const mixed_call *call, matrix r, real tolerance) {
    const system_call *system = &call->system;
    index_t n = system->n, nrhs = system->nrhs;
    copy_matrix(on, n, nrhs, system->b, r);
    if (nrhs == 1)
        gemv(on, n, n, -1, system->a, column_of(call->x, 0), 1, column_of(r, 0));
    else
        run_product(on, is_mirrored(system->a) ? OP(symm) : OP(gemm),
                    (product_call){n, nrhs, n, system->a, call->x, r, -1, 1});
    for (index_t j = 0; j < nrhs; j++)
        if (largest_in(n, at(r, 0, j)) > tolerance * largest_in(n, at(call->x, 0, j)))
            return false;
    return true;
}

/* Returns the number of corrections, or why there is no solution yet. */
static index_t refine(const executor *on, const mixed_call *call) {
    const system_call *system = &call->system;
    index_t n = system->n;
    untyped_system narrow = {n, system->nrhs,     call->narrow,  call->narrow + n * n, n,
                             n, system->a.stored, system->pivots};
    real norm = narrow_sides(&narrow, system->b) ? narrow_matrix(call) : -1;
    if (norm < 0)
        return HAS_OVERFLOWED;
    if (in_single_precision(on, FACTOR, &narrow) != 0)
        return HAS_NO_FACTORS;
    matrix residual = general(system->work.scalars, n);
    for (index_t done = 0; done <= MOST_ITERATIONS; done++) {
        if (done > 0 && !narrow_sides(&narrow, residual))
            return HAS_OVERFLOWED;
        in_single_precision(on, SOLVE, &narrow);
        if (!correct(call, &narrow, done == 0))
            return HAS_OVERFLOWED;
        if (has_converged(on, call, residual, norm * (REAL_EPSILON / 2) * sqrt((real)n)))
            return done;
    }
    return HAS_NOT_CONVERGED;
}

static outcome solve_mixed(const executor *on, const void *record) {
    const mixed_call *call = record;
    const system_call *system = &call->system;
    fenv_t environment;
    feholdexcept(&environment); /* leaving the range of single precision is no fault of the caller's */
    *call->iterations = refine(on, call);
    fesetenv(&environment);
    if (*call->iterations >= 0)
        return DONE;
    untyped_system full = {system->n,    system->nrhs, system->a.data,   call->x.data,
                           system->a.ld, call->x.ld,   system->a.stored, system->pivots};
    *system->info = in_own_precision(on, FACTOR, &full);
    if (*system->info == 0) {
        copy_matrix(on, system->n, system->nrhs, system->b, call->x);
        in_own_precision(on, SOLVE, &full);
    }
    return DONE;
}

static void list_mixed(array_list *list, void *record) {
    mixed_call *call = record;
    system_call *system = &call->system;
    index_t n = system->n, nrhs = system->nrhs;
    add_matrix(list, &system->a, n, n, IN_PLACE);
    add_matrix(list, &system->b, n, nrhs, INPUT);
    add_matrix(list, &call->x, n, nrhs, IN_PLACE); /* a singular A may leave it as it is */
    add_indices(list, &system->pivots, n, OUTPUT);
    add_workspace(list, &system->work, n * nrhs, 0, 0);
    add_host_array(list, &call->narrow, n * (n + nrhs), sizeof(narrow_scalar), UNUSED);
    list->info = &system->info;
}

/* As for the driver in double precision, so that the two rates compare. */
static demand count_mixed(const void *record) {
    const system_call *call = &((const mixed_call *)record)->system;
    double n = (double)call->n, nrhs = (double)call->nrhs, share = stored_share(call->a);
    return (demand){2 * n * n * (share * n / 3 + nrhs), n * (share * n + 2 * nrhs), n};
}

OPERATION(mixed_gesv, mixed_call, list_mixed, count_mixed, solve_mixed, .needs_host_memory = true);
OPERATION(mixed_posv, mixed_call, list_mixed, count_mixed, solve_mixed, .needs_host_memory = true);

#endif
