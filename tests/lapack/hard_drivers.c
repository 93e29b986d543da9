/* On hard matrices, the residuals of `cpu`'s solvers, inverses, fits and pencils are within 4 times netlib's own, or
 * 8 epsilon. Given Matrix Market files, it takes those instead and prints each residual in epsilons, beside netlib's.
 *
 * usage: hard_drivers [FILE...] */
#include "cli/files/files.h"
#include "support/hard.h"
#include "support/judge.h"
#include "support/sweep.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a driver needs of the hard matrix. Only ANY_SHAPE need not be square. */
typedef enum { ANY_SHAPE, SQUARE, SELF_ADJOINT, DEFINITE, FACTOR, TRIANGLE, PENCIL } form;

typedef struct {
    const char *name;
    form needs;
    double (*residual)(const problem *input, const problem *result); /* NULL for those of the table's own judge */
} driver;

static const driver *tried;
static dense hard; /* outlives forget_dense() */
static bool is_from_file;

/* ---- Residuals ---- */

static dense divided(dense a, double divisor) {
    dense quotient = zeros(a.rows, a.columns);
    for (long i = 0; i < a.rows * a.columns; i++)
        quotient.values[i] = a.values[i] / divisor;
    return quotient;
}

static dense matrix_of(const problem *input) {
    dense a = read_all(&input->A);
    if (tried->needs == FACTOR)
        return input->uplo == 'L' ? product(a, adjoint(a)) : product(adjoint(a), a);
    if (takes(input->routine, "ku")) /* the room for LU's fill holds rubbish */
        for (long j = 0; j < a.columns; j++)
            for (long i = 0; i < j - input->ku; i++)
                AT(a, i, j) = 0;
    return tried->needs == ANY_SHAPE || tried->needs == SQUARE || tried->needs == TRIANGLE ? a : completed(a);
}

static dense solution_of(const problem *result) {
    return read_all(takes(result->routine, "C") ? &result->C : &result->B);
}

static double of_solution(const problem *input, const problem *result) {
    dense a = matrix_of(input), b = read_all(&input->B), x = solution_of(result);
    return distance(product(a, x), b) / (norm(a) * norm(x) + norm(b));
}

/* Each method of inverting keeps the residual small on one side. */
static double of_inverse(const problem *input, const problem *result) {
    dense a = matrix_of(input), x = read_all(&result->A), one = identity(a.rows, a.rows);
    x = tried->needs == FACTOR ? completed(x) : x;
    return fmin(distance(product(x, a), one), distance(product(a, x), one)) / (norm(a) * norm(x));
}

/* Of the normal equations, with A scaled to a norm of 1. */
static double of_fit(const problem *input, const problem *result) {
    double size = norm(matrix_of(input));
    dense a = divided(matrix_of(input), size), b = read_block(&input->B, input->m, input->k),
          x = divided(read_block(&result->B, input->n, input->k), 1 / size);
    return distance(product(adjoint(a), product(a, x)), product(adjoint(a), b)) / (norm(x) + norm(b));
}

/* Multiplies the reflectors back into the R of A P, or of A^H for LQ. */
static double of_reflectors(const problem *input, const problem *result) {
    bool is_lq = !takes(input->routine, "p");
    dense a = read_all(&input->A), wanted = is_lq ? adjoint(a) : zeros(a.rows, a.columns);
    dense v = is_lq ? adjoint(read_all(&result->A)) : read_all(&result->A), rebuilt = triangle(v, 'U');
    for (long j = 0; j < v.columns; j++) {
        if (!is_lq)
            memcpy(&AT(wanted, 0, j), &AT(a, 0, (long)creal(get(&result->p, j, 0)) - 1), (size_t)a.rows * sizeof(cplx));
        for (long k = least(j, v.rows - 1); k >= 0; k--) {
            cplx weight = AT(rebuilt, k, j);
            for (long i = k + 1; i < v.rows; i++)
                weight += conj(AT(v, i, k)) * AT(rebuilt, i, j);
            weight *= get(&result->x, k, 0);
            for (long i = k; i < v.rows; i++)
                AT(rebuilt, i, j) -= i == k ? weight : weight * AT(v, i, k);
        }
    }
    return distance(rebuilt, wanted) / norm(a);
}

/* Of A Z = B Z W, A B Z = Z W or B A Z = Z W, with A and B scaled to norms of 1. The seed gives the type. */
static double of_pencil(const problem *input, const problem *result) {
    bool selects = takes(input->routine, "range");
    long count = selects ? result->found : input->n, type = 1 + (long)(input->seed / 2 % 3);
    if (selects && count != input->iu - input->il + 1) /* as netlib answers an overflow */
        return NAN;
    dense a = completed(triangle(read_all(&input->A), input->uplo)), b = completed(read_all(&input->B));
    dense z = read_block(selects ? &result->C : &result->A, input->n, count);
    dense w = divided(read_block(&result->s, count, 1), type == 1 ? norm(a) / norm(b) : norm(a) * norm(b));
    a = divided(a, norm(a)), b = divided(b, norm(b)), z = divided(z, norm(z));
    dense left = type == 1 ? product(a, z) : type == 2 ? product(a, product(b, z)) : product(b, product(a, z));
    return distance(left, scaled_columns(type == 1 ? product(b, z) : z, w)) / (1 + norm(scaled_columns(z, w)));
}

static const driver drivers[] = {
    {"gels", ANY_SHAPE, of_fit},      {"gelsd", ANY_SHAPE, of_fit},        {"gelss", ANY_SHAPE, of_fit},
    {"gelsy", ANY_SHAPE, of_fit},     {"gelqf", ANY_SHAPE, of_reflectors}, {"geqp3", ANY_SHAPE, of_reflectors},
    {"gbsv", SQUARE, of_solution},    {"sgesv", SQUARE, of_solution},      {"sysv", SELF_ADJOINT, of_solution},
    {"syevx", SELF_ADJOINT, NULL},    {"posv", DEFINITE, of_solution},     {"pbsv", DEFINITE, of_solution},
    {"sposv", DEFINITE, of_solution}, {"potri", FACTOR, of_inverse},       {"trtrs", TRIANGLE, of_solution},
    {"trtri", TRIANGLE, of_inverse},  {"sygv", PENCIL, of_pencil},         {"sygvd", PENCIL, of_pencil},
    {"sygvx", PENCIL, of_pencil},
};

static void report(const problem *call, const char *what, double ours, double theirs) {
    double epsilon = epsilon_of(call->precision);
    if (is_from_file)
        printf("  %-7s %-28s %9.2g %9.2g\n", name_of(call), what, ours / epsilon, theirs / epsilon);
}

/* Whether LU's solution proves A singular to working precision, so that rounding decides if a pivot is zero. */
static bool proves_singular(const problem *input, const problem *result) {
    return tried->needs == SQUARE && norm(matrix_of(input)) * norm(solution_of(result)) * epsilon_of(input->precision) >
                                         norm(read_all(&input->B));
}

/* Where netlib finds a zero pivot or overflows, there is nothing to match. */
static void judge(const problem *input, const problem *got, const problem *want) {
    if (!tried->residual) {
        expect_as_good_as_netlib(input, got, want, 8, report);
        return;
    }
    double theirs = want->info == 0 ? tried->residual(input, want) : NAN;
    if (!isfinite(theirs) || (got->info > 0 && proves_singular(input, want)) || !agrees_on_success(got, want))
        return;
    double ours = tried->residual(input, got);
    check(ours <= fmax(4 * theirs, 8 * epsilon_of(got->precision)), "the residual is %.3g, and netlib's %.3g", ours,
          theirs);
    report(got, "residual", ours, theirs);
}

/* ---- Inputs ---- */

static void keep_as_hard(dense a) {
    size_t bytes = (size_t)(a.rows * a.columns) * sizeof(cplx);
    cplx *copy = memcpy(malloc(bytes), a.values, bytes);
    free(hard.values);
    hard = (dense){a.rows, a.columns, copy};
    forget_dense();
}

/* As near to singular as A A^H is, short of letting rounding make it indefinite. */
static void make_hard_definite(char precision) {
    dense a = product(divided(hard, norm(hard)), adjoint(hard));
    for (long j = 0; j < a.rows; j++)
        AT(a, j, j) = creal(AT(a, j, j)) * (1 + 4 * (double)a.rows * epsilon_of(precision));
    keep_as_hard(a);
}

/* A pencil has the hard matrix as its B. A zero on a triangle's diagonal takes the size of a typical entry. */
static void fill_in(problem *call) {
    array *a = tried->needs == PENCIL ? &call->B : &call->A;
    bool has_real_diagonal = tried->needs > SQUARE && tried->needs != TRIANGLE;
    EACH_STORED(a, i, j) {
        cplx value = i == j && has_real_diagonal ? creal(AT(hard, i, j)) : AT(hard, i, j);
        put(a, i, j, i == j && value == 0 && tried->needs == TRIANGLE ? norm(hard) / (double)hard.rows : value);
    }
    if (tried->needs == FACTOR) {
        problem factored = oracle_on_a(call, "potrf", 0, call->n);
        write_all(a, read_all(&factored.A));
        release_arrays(&factored);
    }
    if (takes(call->routine, "m"))
        EACH_STORED(&call->p, j, unused) put(&call->p, j, 0, 0);
}

static long bandwidth(void) {
    long widest = 0;
    for (long j = 0; j < hard.columns; j++)
        for (long i = 0; i < hard.rows; i++)
            widest = AT(hard, i, j) == 0 ? widest : most(widest, labs(i - j));
    return widest;
}

static void try_driver(char precision, uint64_t seed) {
    routine judged = *find_routine(is_complex(precision) && strcmp(tried->name, "sysv") == 0 ? "hesv" : tried->name);
    if (!exists_in(&judged, precision) || (tried->needs != ANY_SHAPE && hard.rows != hard.columns))
        return;
    judged.judge = judge;
    problem call = draw_problem(&judged, precision, seed, 1e4);
    call.m = takes(&judged, "m") ? hard.rows : 0, call.n = hard.columns, call.k = 5, call.kl = call.ku = bandwidth();
    call.interface = FORTRAN, call.workspace = ASK_FOR_SIZES;
    call.uplo = "LU"[seed % 2], call.trans = call.diag = 'N', call.job = 'V', call.range = 'I';
    compare_with_oracle(call, fill_in);
}

static bool needs_definite(const driver *which) {
    return which->needs == DEFINITE || which->needs == FACTOR || which->needs == PENCIL;
}

static void try_drivers(char precision, uint64_t seed, bool are_definite) {
    for (tried = drivers; tried < drivers + sizeof drivers / sizeof *drivers; tried++)
        if (needs_definite(tried) == are_definite)
            try_driver(precision, seed);
}

static void try_file(const char *path) {
    dense_matrix read = read_matrix(path, (read_options){0});
    if (!CHECK(read.values))
        return;
    puts(path);
    dense a = zeros(read.rows, read.columns);
    for (long j = 0; j < a.columns; j++)
        for (long i = 0; i < a.rows; i++)
            AT(a, i, j) = element_of(read, i, j)[0] + (read.is_complex ? I * element_of(read, i, j)[1] : 0);
    bool is_self_adjoint = a.rows == a.columns && distance(a, adjoint(a)) == 0;
    char precision = read.is_complex ? 'z' : 'd';
    keep_as_hard(a);
    free(read.values);
    try_drivers(precision, 1, false);
    if (!is_self_adjoint)
        make_hard_definite(precision);
    try_drivers(precision, 1, true);
}

static void try_kind(alteration *alter, char precision, const long shape[2], uint64_t seed) {
    problem source = draw_problem(find_routine("geqrf"), precision, seed, 1e4);
    source.m = shape[0], source.n = shape[1];
    source = with_arrays(source);
    alter(&source);
    keep_as_hard(read_all(&source.A));
    release_arrays(&source);
    try_drivers(precision, seed, false);
    if (shape[0] == shape[1])
        make_hard_definite(precision), try_drivers(precision, seed, true);
}

int main(int argc, char **argv) {
    static alteration *const kinds[] = {make_hilbert,   make_wilkinson,      make_kahan,
                                        make_clustered, make_rank_deficient, make_huge,
                                        make_minute,    make_graded,         make_graded_both_ways};
    static const long shapes[][2] = {{20, 20}, {70, 9}, {30, 70}, {130, 130}};
    use_backend("cpu");
    is_from_file = argc > 1;
    for (int file = 1; file < argc; file++)
        try_file(argv[file]);
    for (long kind = 0; !is_from_file && kind < (long)(sizeof kinds / sizeof *kinds); kind++)
        for (long number = 0, count = keep_cases(16, effort() < 1 ? 12 : 16); number < count; number++)
            try_kind(kinds[kind], "sdcz"[number % 4], shapes[number / 4], (uint64_t)(kind + number + number / 4));
    free(hard.values);
    return summary();
}
