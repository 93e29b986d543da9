/* Values are compared with netlib's directly, and solutions within the condition number. Factors and vectors are
 * not unique, so they are judged by residual and orthogonality. Every bound is c n epsilon. */
#include "check.h"
#include "dense.h"
#include "problem.h"

#include <math.h>

void (*error_observer)(const char *what, double relative_error);

static void expect_small(const problem *call, const char *what, double error, double scale) {
    if (error_observer) {
        error_observer(what, error == 0 ? 0 : error / scale);
        return;
    }
    double bound = 8 * (double)(most(call->m, call->n) + 4) * epsilon_of(call->precision);
    check(error <= bound * scale, "%s %.3g, bound %.3g", what, error / scale, bound);
}

/* True if there is a result to look at. */
static bool agrees_on_success(const problem *got, const problem *want) {
    return check(got->info == want->info, "info %ld, not %ld", got->info, want->info) && got->info == 0;
}

static array integers(const problem *call, long n) { return vector_of(call->wide ? 'l' : 'i', n, 1); }
static long rank_of(const problem *call) { return takes(call->routine, "m") ? least(call->m, call->n) : call->n; }

/* The result of another routine of the oracle's on this call's A. */
static problem oracle_on_a(const problem *call, const char *name, long m, long n) {
    problem other = *call;
    other.routine = find_routine(name), other.interface = FORTRAN, other.wide = false, other.workspace = ASK_FOR_SIZES;
    other.m = m, other.n = n, other.B = other.C = other.x = other.s = other.p = (array){0};
    other.routine->shape(&other);
    for (int i = 0; i < ARRAY_COUNT; i++)
        if (array_number(&other, i)->precision)
            allocate(array_number(&other, i), 0, 0);
    write_all(&other.A, read_block(&call->A, other.A.rows, n));
    run(&other, ORACLE);
    return other;
}

/* ---- Linear systems ---- */

static void linear_system(problem *call) {
    call->A = takes(call->routine, "uplo") ? triangle_of(call, call->n)
                                           : general(call, takes(call->routine, "m") ? call->m : call->n, call->n);
    if (takes(call->routine, "p"))
        call->p = integers(call, rank_of(call));
    if (takes(call->routine, "B"))
        call->B = general(call, call->n, call->k);
}

/* A heavy entry in each column, in shuffled rows: the condition number is under 10, and rows must be exchanged. */
static void make_regular(problem *call) {
    long n = call->n, shift = random_below(&call->source, n + 1);
    for (long j = 0; j < n; j++) {
        long i = call->seed % 2 ? (j + shift) % n : (2 * n - 1 - j + shift) % n;
        put(&call->A, i, j, get(&call->A, i, j) + 3 * sqrt((double)n) + 2);
    }
}

enum { CONDITION = 10 };

static void make_definite(problem *call) {
    for (long j = 0; j < call->n; j++)
        put(&call->A, j, j, creal(get(&call->A, j, j)) + 3 * sqrt((double)call->n) + 2);
}

static void make_factored(problem *call) {
    bool is_lu = takes(call->routine, "p");
    (is_lu ? make_regular : make_definite)(call);
    problem factored = oracle_on_a(call, is_lu ? "getrf" : "potrf", is_lu ? call->n : 0, call->n);
    write_all(&call->A, read_all(&factored.A));
    if (is_lu)
        write_all(&call->p, read_all(&factored.p));
    release_arrays(&factored);
}

static void condition(problem *call) {
    call->A = general(call, call->n, call->n), call->s = vector_of(real_precision(call->precision), 1, 1);
    call->vl = -1, call->vu = call->seed % 3 ? 3 : 0x1p-20; /* the norm, which gecon takes on trust */
}

static void make_lu(problem *call) {
    for (long j = 0; j < call->n; j++)
        put(&call->A, j, j, get(&call->A, j, j) + 2);
    problem factored = oracle_on_a(call, "getrf", call->n, call->n);
    write_all(&call->A, read_all(&factored.A));
    release_arrays(&factored);
}

/* The estimate is itself the condition number that bounds its error. */
static void judge_condition(const problem *input, const problem *got, const problem *want) {
    double ours = creal(get(&got->s, 0, 0)), theirs = creal(get(&want->s, 0, 0));
    if (agrees_on_success(got, want))
        expect_small(got, "error of the estimate", fabs(ours - theirs), fmax(theirs, 1 / input->vu));
}

static void judge_lu(const problem *input, const problem *got) {
    dense a = read_all(&input->A);
    long rank = rank_of(got);
    for (long i = 0; i < rank; i++) {
        long other = (long)creal(get(&got->p, i, 0)) - 1;
        if (!check(other >= i && other < a.rows, "pivot %ld is %ld", i + 1, other + 1))
            return;
        for (long j = 0; j < a.columns; j++) {
            cplx held = AT(a, i, j);
            AT(a, i, j) = AT(a, other, j), AT(a, other, j) = held;
        }
    }
    dense l = triangle(read_block(&got->A, a.rows, rank), 'l'), u = triangle(read_block(&got->A, rank, a.columns), 'U');
    double largest = 0;
    for (long i = 0; i < l.rows * l.columns; i++)
        largest = fmax(largest, cabs(l.values[i]));
    check(largest <= (is_complex(got->precision) ? 1.415 : 1.001), "a multiplier is %g, so a pivot was not the largest",
          largest);
    expect_small(got, "residual of P A = L U", distance(product(l, u), a), norm(a));
}

static void judge_cholesky(const problem *input, const problem *got) {
    dense a = completed(read_all(&input->A)), l = got->uplo == 'L' ? read_all(&got->A) : adjoint(read_all(&got->A));
    expect_small(got, "residual of A = L L^H", distance(product(l, adjoint(l)), a), norm(a));
}

static void judge_system(const problem *input, const problem *got, const problem *want) {
    if (got->n == 0) { /* netlib 3.11's getri answers a query with 0 here, and then rejects that */
        check(got->info == 0, "info %ld", got->info);
        return;
    }
    bool has_succeeded = agrees_on_success(got, want), inverts = takes(got->routine, "work");
    if (is_output(got, 0) && !inverts && takes(got->routine, "p"))
        judge_lu(input, got);
    else if (is_output(got, 0) && !inverts && has_succeeded)
        judge_cholesky(input, got);
    if (inverts || takes(got->routine, "B")) {
        dense expected = read_all(inverts ? &want->A : &want->B);
        expect_small(got, "error of the solution", distance(read_all(inverts ? &got->A : &got->B), expected),
                     CONDITION * norm(expected));
    }
}

/* ---- QR ---- */

static void qr(problem *call) {
    if (takes(call->routine, "k"))
        call->n = least(call->n, call->m), call->k = call->k <= call->n ? call->k : call->n;
    call->A = general(call, call->m, call->n);
    call->x = vector_of(call->precision, takes(call->routine, "k") ? call->k : rank_of(call), 1);
}

static void make_reflectors(problem *call) {
    problem factored = oracle_on_a(call, "geqrf", call->A.rows, call->A.columns);
    write_all(&call->A, read_all(&factored.A));
    write_all(&call->x, read_all(&factored.x));
    release_arrays(&factored);
}

static void judge_geqrf(const problem *input, const problem *got, const problem *want) {
    int (*zungqr)(int, int, int, int, cplx *, int, cplx *) = find_symbol(ORACLE, "LAPACKE_zungqr");
    int rank = (int)rank_of(got);
    if (!agrees_on_success(got, want) || rank == 0)
        return;
    dense a = read_all(&input->A), q = read_block(&got->A, got->m, rank),
          r = triangle(read_block(&got->A, rank, got->n), 'U');
    zungqr(102, (int)got->m, rank, rank, q.values, (int)got->m, read_all(&got->x).values);
    expect_small(got, "residual of A = Q R", distance(product(q, r), a), norm(a));
    expect_small(got, "departure from orthogonality", departure_from_orthonormal(q), 1);
}

static void judge_orgqr(const problem *input, const problem *got, const problem *want) {
    (void)input;
    if (agrees_on_success(got, want))
        expect_small(got, "error of Q", distance(read_all(&got->A), read_all(&want->A)), 1);
}

/* A holds k reflectors, which act on one side of C. */
static void reflection(problem *call) {
    long order = call->side == 'L' ? call->m : call->n;
    call->k = least(call->k, order);
    if (call->trans == 'T' || call->trans == 'C')
        call->trans = is_complex(call->precision) ? 'C' : 'T';
    call->A = general(call, order, call->k), call->C = general(call, call->m, call->n);
    call->x = vector_of(call->precision, call->k, 1);
}

static void judge_ormqr(const problem *input, const problem *got, const problem *want) {
    if (agrees_on_success(got, want))
        expect_small(got, "error of C", distance(read_all(&got->C), read_all(&want->C)), norm(read_all(&input->C)));
}

/* ---- Singular values and eigenvalues ---- */

static char left_job(const problem *call) {
    return (char)(!takes(call->routine, "jobvt") && call->job == 'O' && call->m < call->n ? 'S' : call->job);
}

static char right_job(const problem *call) {
    return (char)(takes(call->routine, "jobvt")            ? call->jobvt
                  : call->job == 'O' && call->m >= call->n ? 'S'
                                                           : call->job);
}

static long vector_count(const problem *call, char job, long order) {
    return job == 'A' ? order : job == 'S' ? rank_of(call) : 0;
}

static void svd(problem *call) {
    call->A = general(call, call->m, call->n);
    call->B = general(call, call->m, vector_count(call, left_job(call), call->m));
    call->C = general(call, vector_count(call, right_job(call), call->n), call->n);
    call->s = vector_of(real_precision(call->precision), rank_of(call), 1);
}

static void expect_values(const problem *got, const problem *want, long count, double scale, int direction) {
    dense values = read_block(&got->s, count, 1);
    expect_small(got, "error of the values", distance(values, read_block(&want->s, count, 1)), scale);
    long disorders = 0;
    for (long i = 1; i < count; i++)
        disorders += direction * creal(values.values[i]) < direction * creal(values.values[i - 1]);
    check(disorders == 0, "the values are not in order");
}

/* With one factor only: A^H U has orthogonal columns whose lengths are the singular values. */
static void judge_left_vectors(const problem *got, dense a, dense u, dense values) {
    expect_small(got, "departure from orthogonality", departure_from_orthonormal(u), 4);
    double size = fmax(norm(a), 0x1p-1022);
    dense thin = {u.rows, values.rows, u.values}, unit = zeros(values.rows, 1), image = product(adjoint(a), thin);
    for (long i = 0; i < image.rows * image.columns; i++)
        image.values[i] /= size;
    for (long i = 0; i < values.rows; i++)
        unit.values[i] = (values.values[i] / size) * (values.values[i] / size);
    expect_small(got, "residual of U^H A A^H U = S^2",
                 distance(product(adjoint(image), image), scaled_columns(identity(values.rows, values.rows), unit)), 1);
}

static void judge_svd(const problem *input, const problem *got, const problem *want) {
    long rank = rank_of(got);
    if (!agrees_on_success(got, want) || rank == 0)
        return;
    dense a = read_all(&input->A), values = read_all(&got->s);
    expect_values(got, want, rank, norm(a), -1);
    dense u = left_job(got) == 'O' ? read_block(&got->A, got->m, rank) : read_all(&got->B);
    dense v = adjoint(right_job(got) == 'O' ? read_block(&got->A, rank, got->n) : read_all(&got->C));
    if (u.columns > 0)
        judge_left_vectors(got, a, u, values);
    if (v.columns > 0)
        judge_left_vectors(got, adjoint(a), v, values);
    if (u.columns > 0 && v.columns > 0) {
        u.columns = v.columns = rank;
        expect_small(got, "residual of A = U S V^H", distance(product(scaled_columns(u, values), adjoint(v)), a),
                     norm(a));
    }
}

static void eigenproblem(problem *call) {
    bool selects = takes(call->routine, "range");
    call->A = call->job == 'V' && !selects ? general(call, call->n, call->n) : triangle_of(call, call->n);
    call->s = vector_of(real_precision(call->precision), call->n, 1);
    call->il = 1 + (long)(call->seed % 3) * call->n / 4,
    call->iu = least(call->n, call->il + (long)(call->seed % 5) * call->n / 6);
    call->vl = -0.3 * sqrt((double)call->n), call->vu = 0.7;
    if (selects) {
        call->B = general(call, call->n, call->job != 'V' ? 0 : call->range == 'I' ? call->iu - call->il + 1 : call->n);
        call->p = integers(call, 2 * most(1, call->n));
    }
}

static void judge_eigenproblem(const problem *input, const problem *got, const problem *want) {
    bool selects = takes(got->routine, "range");
    if (!agrees_on_success(got, want) ||
        !check(got->found == want->found, "%ld values, not %ld", got->found, want->found))
        return;
    long count = selects ? got->found : got->n;
    dense a = completed(triangle(read_all(&input->A), got->uplo));
    expect_values(got, want, count, norm(a), 1);
    if (got->job != 'V')
        return;
    dense z = read_block(selects ? &got->B : &got->A, got->n, count);
    expect_small(got, "residual of A Z = Z W",
                 distance(product(a, z), scaled_columns(z, read_block(&got->s, count, 1))), norm(a));
    expect_small(got, "departure from orthogonality", departure_from_orthonormal(z),
                 selects ? 16 : 4); /* MRRR's constant is larger */
}

#define WORK "work lwork"
#define ALL_WORK WORK " rwork lrwork iwork liwork info"

const routine lapack_routines[] = {
    {"?getrf", "?getrf", "m n A p info", "Ap", "RCHGVB", linear_system, NULL, judge_system},
    {"?getrs", "?getrs", "trans n k A p B info", "B", "RCHGVB", linear_system, make_factored, judge_system},
    {"?gesv", "?gesv", "n k A p B info", "ApB", "RCHGVB", linear_system, make_regular, judge_system},
    {"?getri", "?getri", "n A p " WORK " info", "A", "CHGV", linear_system, make_factored, judge_system},
    {"?gecon", "?gecon", "norm n A vu s work spare info", "s", "CH", condition, make_lu, judge_condition},
    {"?potrf", "?potrf", "uplo n A info", "A", "RCHGV", linear_system, make_definite, judge_system},
    {"?potrs", "?potrs", "uplo n k A B info", "B", "RCHGVB", linear_system, make_factored, judge_system},
    {"?posv", "?posv", "uplo n k A B info", "AB", "RCHGV", linear_system, make_definite, judge_system},
    {"?geqrf", "?geqrf", "m n A tau " WORK " info", "Ax", "CHV", qr, NULL, judge_geqrf},
    {"?orgqr", "?ungqr", "m n k A tau " WORK " info", "A", "CHV", qr, make_reflectors, judge_orgqr},
    {"?ormqr", "?unmqr", "side trans m n k A tau C " WORK " info", "C", "CH", reflection, make_reflectors, judge_ormqr},
    {"?gesvd", "?gesvd", "job jobvt m n A s B C " WORK " rwork superb info", "ABCs", "RCHV", svd, NULL, judge_svd},
    {"?gesdd", "?gesdd", "job m n A s B C " WORK " rwork iwork info", "ABCs", "RCHV", svd, NULL, judge_svd},
    {"?syev", "?heev", "job uplo n A s " WORK " rwork info", "As", "CHV", eigenproblem, NULL, judge_eigenproblem},
    {"?syevd", "?heevd", "job uplo n A s " ALL_WORK, "As", "CHV", eigenproblem, NULL, judge_eigenproblem},
    {"?syevr", "?heevr", "job range uplo n A vl vu il iu abstol found s B p " ALL_WORK, "ABsp", "CHV", eigenproblem,
     NULL, judge_eigenproblem},
    {0},
};
