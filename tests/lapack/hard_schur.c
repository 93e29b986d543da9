/* The nonsymmetric eigenproblem on matrices that stall QR iteration or overflow a substitution, at the orders where its
 * methods change, and what it keeps of LAPACK's habits.
 *
 * usage: hard_schur [matrices|frank|thresholds|large|vectors|equations|nonfinite|order|jobs|callback] */
#include "support/hard.h"
#include "support/schur_forms.h"
#include "support/sweep.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xblas/xblas.h>

#define COUNT(list) (long)(sizeof(list) / sizeof *(list))
#define FILL(call, entry) EACH_STORED(&(call)->A, i, j) put(&(call)->A, i, j, entry)
#define DRAWN get(&call->A, i, j)

typedef void judgement(const problem *input, const problem *got, const problem *want);

static problem plan(const char *name, char precision, long n, uint64_t seed) {
    return plan_with_vectors(find_routine(name), precision, n, seed);
}

static void try(problem call, alteration *alter, judgement *judge) {
    routine changed = *call.routine;
    changed.judge = judge, call.routine = &changed;
    compare_with_oracle(call, alter);
}

static void judge_as_good(const problem *input, const problem *got, const problem *want) {
    expect_as_good_as_netlib(input, got, want, 16 + 4 * sqrt((double)got->n), NULL);
}

static void judge_converged(const problem *input, const problem *got, const problem *want) {
    if (check(got->info == 0, "info %ld", got->info))
        judge_as_good(input, got, want);
}

/* ---- Hard matrices ---- */

static double root_of_epsilon(const problem *call) { return sqrt(epsilon_of(call->precision)); }

static void make_cyclic(problem *call) { FILL(call, i == (j + 1) % call->n); }
static void make_identity(problem *call) { FILL(call, i == j); }
static void make_jordan(problem *call) { FILL(call, i == j || i + 1 == j); }
static void make_triangular(problem *call) { FILL(call, i <= j ? DRAWN : 0); }
static void make_shuffled_triangular(problem *call) { make_triangular(call), unbalance(call, 0); }
static void make_companion(problem *call) { FILL(call, i == 0 ? DRAWN : i == j + 1); }
static void make_frank(problem *call) { FILL(call, i <= j + 1 ? (double)(call->n - most(i, j)) : 0); }
static void make_grcar(problem *call) { FILL(call, i == j + 1 ? -1 : j >= i && j <= i + 3); }

/* No permutation finds this one's eigenvalues. */
static void make_hidden_jordan(problem *call) {
    make_unitary(call, &call->A, 0, call->n);
    dense q = read_all(&call->A);
    make_jordan(call);
    write_all(&call->A, product(q, product(read_all(&call->A), adjoint(q))));
}

/* The diagonal is so small that no subdiagonal entry ever seems negligible beside it. */
static void make_nearly_skew(problem *call) {
    FILL(call, i == j             ? DRAWN * epsilon_of(call->precision)
               : labs(i - j) == 1 ? (double)((i - j) * (1 + least(i, j) % 3))
                                  : 0);
}

/* Exchanges that are weakly coupled in a ring, so that the shifts lie midway between eigenvalues. The seed sets the
 * coupling. */
static void make_coupled_exchanges(problem *call) {
    double coupling = pow(root_of_epsilon(call), (double)(1 + call->seed % 4) / 3);
    FILL(call, (i ^ 1) == j ? 1 : i % 2 == 0 && i == (j + 1) % call->n ? coupling : 0);
}

/* At order 4 these are Day's matrices. The coupling is skew, and the eigenvalues are pairs close to 1 and -1. */
static void make_skew_coupled_exchanges(problem *call) {
    double coupling = pow(root_of_epsilon(call), (double)(1 + call->seed % 4) / 3);
    FILL(call, (i ^ 1) == j ? 1 : labs(i - j) == 1 ? (double)(j - i) * coupling : 0);
}

static alteration *const kinds[] = {make_cyclic,
                                    make_nearly_skew,
                                    make_coupled_exchanges,
                                    make_skew_coupled_exchanges,
                                    make_hidden_jordan,
                                    make_companion,
                                    make_frank,
                                    make_grcar,
                                    make_graded_both_ways,
                                    make_large,
                                    make_small,
                                    make_jordan,
                                    make_zero,
                                    make_identity,
                                    make_triangular,
                                    make_shuffled_triangular,
                                    make_huge,
                                    make_minute};

/* A failure's seed, over 100, is its place in the list. hseqr does not scale, so the last two are not for it. */
static void check_hard_matrices(void) {
    static const char *const names[] = {"geev", "gees", "hseqr"};
    static const long orders[] = {2, 3, 4, 4, 4, 4, 7, 12, 30};
    for (long kind = 0; kind < COUNT(kinds); kind++) {
        for (int name = 0; name < (kind + 2 < COUNT(kinds) ? 3 : 2); name++) {
            for (long i = 0; i < 4 * COUNT(orders); i++)
                try(plan(names[name], "sdcz"[i % 4], orders[i / 4], (uint64_t)(100 * kind + i / 4)), kinds[kind],
                    judge_converged);
            char precision = (name == 0 ? "dsdz" : "sdcd")[kind % 4];
            bool is_averaged = name == 0 && kinds[kind] == make_frank;
            if (name < 2 && !is_averaged && is_within_effort(1))
                try(plan(names[name], precision, is_complex(precision) ? 110 : 150, (uint64_t)(100 * kind)),
                    kinds[kind], judge_converged);
        }
    }
}

static double our_residuals, netlibs_residuals;

static void add_residual(const problem *call, const char *what, double ours, double theirs) {
    (void)call, (void)what;
    our_residuals += ours, netlibs_residuals += theirs;
}

static void add_residuals(const problem *input, const problem *got, const problem *want) {
    expect_as_good_as_netlib(input, got, want, 8 * (double)got->n, add_residual);
}

/* Balancing magnifies the rounding errors in the vectors of a large Frank matrix (Watkins, 2006). Netlib's own residual
 * then varies tenfold from one order to the next, so several orders are compared together. */
static void check_large_frank_matrices(void) {
    for (long n = 120; n <= 160 && is_within_effort(1); n += 10)
        try(plan("geev", 'd', n, (uint64_t)n), make_frank, add_residuals);
    testing("the vectors of large Frank matrices");
    check(our_residuals <= 4 * netlibs_residuals, "the residuals add up to %.3g, and netlib's to %.3g", our_residuals,
          netlibs_residuals);
}

/* ---- Orders beyond those of the random problems ---- */

/* Each precision draws other jobs at each order. */
static void check_thresholds(void) {
    static const char *const names[] = {"gebal", "gehrd", "orghr", "ormhr",  "hseqr", "trevc", "trevc3",
                                        "trexc", "trsen", "trsyl", "trsyl3", "geev",  "geevx", "gees"};
    static const long orders[] = {15, 16, 17, 75, 76, 141};
    for (long name = 0; name < COUNT(names); name++) {
        for (long i = 0, count = keep_cases(4 * COUNT(orders), effort() < 1 ? 16 : 24); i < count; i++) {
            problem call = draw_problem(find_routine(names[name]), "sdcz"[i % 4], (uint64_t)(100 * name + i), 1e4);
            if (!exists_in(call.routine, call.precision))
                call.routine++; /* complex trsen has the next row */
            call.n = orders[i / 4], call.m = takes(call.routine, "m") ? call.n + 3 - i % 7 : 0, call.kl = call.ku = 1;
            call.workspace = takes(call.routine, "liwork") || i % 3 ? ASK_FOR_SIZES : LEAST_SIZES;
            if (call.n > 100 && takes(call.routine, "w") && !takes(call.routine, "sep"))
                ask_for_vectors(&call), call.skips_oracle = true, call.kl = call.ku = 1;
            compare_with_oracle(call, NULL);
        }
    }
}

/* Several chains of bulges, and windows that are themselves reduced by multishift sweeps. */
static void check_large_orders(void) {
    static const struct {
        const char *name;
        char precision;
        long n;
    } cases[] = {{"gees", 'd', 620}, {"geev", 's', 400}, {"hseqr", 'c', 330}, {"geev", 'z', 270}, {"trevc3", 'd', 420}};
    for (long i = 0; i < COUNT(cases) && is_within_effort(1); i++) {
        problem call = plan(cases[i].name, cases[i].precision, cases[i].n, (uint64_t)i);
        call.skips_oracle = true, call.kl = call.ku = 1;
        if (takes(call.routine, "sort"))
            call.uplo = 'S';
        compare_with_oracle(call, NULL);
    }
}

/* ---- Overflow ---- */

/* Each step of a substitution grows by about 1 / epsilon, so a few dozen overflow. Pairs stay pairs. */
static void make_explosive(problem *call) {
    double gap = 4 * epsilon_of(call->precision);
    for (long j = 0; j < call->n; j++) {
        bool closes_pair = !is_complex(call->precision) && j > 0 && get(&call->A, j, j - 1) != 0;
        put(&call->A, j, j, 1 + gap * (double)(j - closes_pair));
        if (closes_pair)
            put(&call->A, j, j - 1, -gap), put(&call->A, j - 1, j, gap);
    }
}

static void make_explosive_triangle(problem *call) { make_triangular(call), make_explosive(call); }

/* Its products with an ordinary vector are close to overflow. */
static void make_explosive_and_huge(problem *call) { make_explosive(call), make_huge(call); }

static void check_eigenvector_overflow(void) {
    static const long orders[] = {30, 150};
    for (int i = 0; i < 8; i++) {
        for (int job = 0; job < 3; job++) {
            problem call = plan("trevc3", "sdcz"[i % 4], orders[i / 4], (uint64_t)i + (uint64_t)job);
            call.range = "ABS"[job];
            if (call.n < 100 || job == i % 3)
                try(call, make_explosive, judge_converged), try(call, make_explosive_and_huge, judge_converged);
        }
        try(plan("geev", "sdcz"[i % 4], orders[i / 4], (uint64_t)i), make_explosive_triangle, judge_converged);
    }
}

static void scale(array *a, double factor) { EACH_STORED(a, i, j) put(a, i, j, get(a, i, j) * factor); }

static void make_solution_huge(problem *call) {
    double factor = is_single(call->precision) ? 0x1p40 : 0x1p400;
    scale(&call->A, 1 / factor), scale(&call->B, 1 / factor), scale(&call->C, factor * factor * sqrt(factor));
}

/* X grows from row to row, and only its last rows overflow. */
static void make_solution_grow(problem *call) {
    double step = exp2((is_single(call->precision) ? -150.0 : -1200.0) / (double)call->m);
    FILL(call, i == j ? step / 2 : i + 1 == j);
    EACH_STORED(&call->B, i, j) put(&call->B, i, j, i == j ? (double)call->own[0] * step / 2 : 0);
}

/* Only the first eigenvalue of B is minus one of A's. */
static void make_eigenvalue_common(problem *call) {
    make_triangular(call);
    put(&call->B, 1, 0, 0),
        put(&call->B, 0, 0,
            -(double)call->own[0] * (call->trans == call->transb ? get(&call->A, 2, 2) : conj(get(&call->A, 2, 2))));
}

static void judge_scaled(const problem *input, const problem *got, const problem *want) {
    if (check(got->measures[0] < 1, "scale is %g", got->measures[0]))
        judge_converged(input, got, want);
}

static void judge_perturbed(const problem *input, const problem *got, const problem *want) {
    if (check(got->info == 1, "info %ld", got->info))
        judge_as_good(input, got, want);
}

static void check_hard_equations(void) {
    static const long shapes[][2] = {{30, 3}, {37, 41}, {130, 70}};
    for (long i = 0; i < 16 * COUNT(shapes); i++) {
        problem call = plan(i / 4 % 3 ? "trsyl" : "trsyl3", "sdcz"[i % 4], shapes[i / 16][1], (uint64_t)i);
        call.m = shapes[i / 16][0], call.trans = "NC"[i / 4 % 2], call.transb = "NC"[i / 8 % 2];
        if (call.m > 100 && i % 4 != i / 4 % 4)
            continue;
        try(call, make_solution_huge, judge_scaled), try(call, make_solution_grow, judge_scaled);
        try(call, make_eigenvalue_common, judge_perturbed);
    }
}

/* ---- NaN and Inf ---- */

static void make_infinite_form(problem *call) {
    FILL(call, i <= j || (!is_complex(call->precision) && i == j + 1 && j % 2 == 0) ? DRAWN : 0);
    put(&call->A, call->n - 1, call->n - 1, INFINITY);
}

static void judge_infinite_form(const problem *input, const problem *got, const problem *want) {
    (void)input;
    check(got->info == 0 && want->info == 0, "info %ld, and netlib's %ld", got->info, want->info);
    for (long j = 0; j < got->n; j++)
        CHECK(isnan(creal(get(&got->A, 0, j))) && isnan(creal(get(&got->x, j, 0))));
}

/* An iteration that runs to its limit takes many times as long as one that converges. */
static void check_nonfinite(void) {
    for (const char *precision = "sdcz"; *precision; precision++)
        try(plan("gees", *precision, 4, 1), make_infinite_form, judge_infinite_form);
    static const char *const names[] = {"geev", "geevx", "gees", "hseqr"};
    for (int i = 0; i < 4; i++) {
        problem call = plan(names[i], "sdcz"[i], 120, (uint64_t)i), finite = with_arrays(call);
        clock_t start = clock();
        run(&finite, XBLAS);
        clock_t middle = clock();
        try_nonfinite_spectrum(call);
        double ratio = (double)(clock() - middle) / (double)(middle - start + CLOCKS_PER_SEC / 50);
        check(ratio < 3, "NaN and Inf take %.1f times as long as finite numbers", ratio);
        release_arrays(&finite);
    }
}

/* ---- Habits ---- */

static bool has_netlibs_order;

static void note_order(const problem *input, const problem *got, const problem *want) {
    double error = distance(eigenvalues_of(got), eigenvalues_of(want));
    has_netlibs_order = got->info == 0 && error <= 1e-3 * norm(read_all(&input->A));
}

/* A rounding error can change where the matrix splits, and so the order. */
static void check_order(void) {
    for (const char *precision = "sdcz"; *precision; precision++) {
        long cases = 200, same = 0;
        for (long seed = 0; seed < cases; seed++) {
            problem call = plan(seed % 2 ? "geev" : "gees", *precision, 1 + seed % 25, (uint64_t)seed);
            call.job = call.jobvt = 'N';
            try(call, NULL, note_order), same += has_netlibs_order;
        }
        testing("the order of eigenvalues in precision %c", *precision);
        check(100 * same >= 95 * cases, "only %ld of %ld are in netlib's order", same, cases);
    }
}

/* A is filled first, so it is the same for every job until it is prepared. */
static problem result_of(problem call) {
    routine plain = *call.routine;
    const routine *original = call.routine;
    plain.prepare = NULL, call.routine = &plain;
    call = with_arrays(call), call.routine = original;
    announce(&call);
    run(&call, XBLAS);
    CHECK(call.info == 0);
    return call;
}

static void expect_same(const array *fewer, const array *all, const char *what) {
    if (fewer->rows > 0)
        check(distance(read_all(fewer), read_all(all)) == 0, "%s change with the job", what);
}

/* Leaving out some results changes no bit of the others. */
static void check_jobs_agree(void) {
    static const char *const names[] = {"geev", "geevx", "gees", "hseqr"};
    static const long orders[] = {2, 5, 10, 16, 20, 50, 90};
    for (long i = 0; i < 16 * COUNT(orders); i++) {
        problem call = plan(names[i / 4 % 4], "sdcz"[i % 4], orders[i / 16], (uint64_t)i), all = result_of(call);
        bool is_hseqr = takes(call.routine, "compz"), has_sides = takes(call.routine, "jobvt");
        for (int job = 0; job < (has_sides ? 3 : 1 + is_hseqr); job++) {
            if (is_hseqr)
                call.job = "ES"[job], call.range = 'N';
            else
                call.job = "NVN"[job], call.jobvt = "NNV"[job];
            problem fewer = result_of(call);
            expect_same(&fewer.x, &all.x, "the eigenvalues"), expect_same(&fewer.y, &all.y, "the imaginary parts");
            expect_same(&fewer.B, &all.B, "the left vectors"), expect_same(&fewer.C, &all.C, "the right vectors");
            if (!has_sides && call.job != 'E')
                expect_same(&fewer.A, &all.A, "the entries of T");
            forget_dense(), release_arrays(&fewer);
        }
        release_arrays(&all);
    }
}

/* ---- A callback that never returns, as when R or Python raises an error in it ---- */

enum { ORDER = 80, ROUNDS = 40 };

void dgees_(const char *, const char *, int (*)(const double *, const double *), const int *, double *, const int *,
            int *, double *, double *, double *, const int *, double *, const int *, int *, int *, size_t, size_t);

static jmp_buf escape;
static int patience;

static int choose_or_leave(const double *real_part, const double *imaginary) {
    if (patience-- == 0)
        longjmp(escape, 1);
    return (void)imaginary, *real_part > 0;
}

/* Returns the sum of T and Z, or NaN if the callback has left after so many answers. */
static double sort_with_patience(int answers) {
    static double a[ORDER * ORDER], z[ORDER * ORDER], wr[ORDER], wi[ORDER], work[3 * ORDER];
    static int flags[ORDER], selected, info;
    const int n = ORDER, size = 3 * ORDER;
    for (int i = 0; i < ORDER * ORDER; i++)
        a[i] = sin((double)i * i);
    patience = answers;
    if (setjmp(escape))
        return NAN;
    dgees_("V", "S", choose_or_leave, &n, a, &n, &selected, wr, wi, z, &n, work, &size, flags, &info, 1, 1);
    CHECK(info == 0 && selected > 0 && selected < n);
    double sum = 0;
    for (int i = 0; i < ORDER * ORDER; i++)
        sum += a[i] + z[i];
    return sum;
}

static long mapped_pages(void) {
    char line[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(line, sizeof line, file));
    if (file)
        fclose(file);
    return strtol(line, NULL, 10);
}

/* LAPACK asks about each eigenvalue before it sorts, and again afterwards. */
static void check_jumping_callback(void) {
    testing("a callback that leaves gees");
    double before = sort_with_patience(-1);
    long pages = mapped_pages();
    for (int round = 0; round < ROUNDS; round++)
        CHECK(isnan(sort_with_patience(round % 2 * ORDER + round / 2)));
    check(sort_with_patience(-1) == before, "the result has changed");
    check(mapped_pages() - pages < ROUNDS, "%ld more pages are mapped", mapped_pages() - pages);
    compare_on_forced_backend(plan("geev", 'd', ORDER, 1), NULL);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"matrices", check_hard_matrices},
                 {"frank", check_large_frank_matrices},
                 {"thresholds", check_thresholds},
                 {"large", check_large_orders},
                 {"vectors", check_eigenvector_overflow},
                 {"equations", check_hard_equations},
                 {"nonfinite", check_nonfinite},
                 {"order", check_order},
                 {"jobs", check_jobs_agree},
                 {"callback", check_jumping_callback}};
    use_backend("cpu");
    for (long i = 0; i < COUNT(parts); i++)
        if (argc < 2 || strcmp(argv[1], parts[i].name) == 0)
            parts[i].run();
    return summary();
}
