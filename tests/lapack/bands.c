/* Bands that are longer or wider than the random ones, so that they cross every window and panel; and hard ones, whose
 * residuals are within 4 times netlib's or a few epsilon. */
#include "support/judge.h"
#include "support/sweep.h"

#include <math.h>
#include <string.h>
#include <xblas/xblas.h>

typedef struct {
    long n, kl, ku, sides;
} shape;

static problem problem_of(const routine *which, char precision, uint64_t seed, shape size) {
    problem call = draw_problem(which, precision, seed, 1e4);
    call.n = size.n, call.kl = size.kl, call.ku = size.ku;
    call.m = takes(which, "m") ? size.n + ((long)(seed % 3) - 1) * size.n / 4 : 0;
    call.k = is_lapack(which) ? size.sides : size.kl;
    which->shape(&call);
    return call;
}

static void compare_thread_counts(problem call) {
    problem one = with_arrays(call), many = with_arrays(call);
    xblas_set_num_threads(1), run(&one, XBLAS);
    xblas_set_num_threads(3), run(&many, XBLAS);
    check(has_same_bits(&one, &many), "three threads give other bits than one");
    release_arrays(&one), release_arrays(&many);
}

/* Level 2 passes over these, and so leaves its fast loops and returns to them. */
static void scatter_zeros(problem *call) {
    for (long i = 0; i < call->x.rows; i++)
        if (i % 97 < 3 || i < 40 || i >= call->x.rows - 40)
            put(&call->x, i, 0, 0);
}

static void check_long_level2(char precision, uint64_t seed) {
    static const char *const names[] = {"gbmv", "sbmv", "tbmv", "tbsv"};
    static const long widths[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 16, 17, 18, 33, 70};
    for (size_t i = 0; i < sizeof widths / sizeof *widths * 4; i++) {
        long width = widths[i / 4], n = (i / 4 + seed) % 4 ? 300 : 60000 / (width + 4);
        problem call = problem_of(find_routine(names[i % 4]), precision, seed + i, (shape){n, width, (long)i % 3, 0});
        compare_on_forced_backend(call, NULL);
        n > 300 ? compare_thread_counts(call) : compare_with_oracle(call, scatter_zeros);
    }
}

static void check_large_systems(char precision, uint64_t seed) {
    static const shape shapes[] = {{530, 1, 1, 35},   {530, 4, 2, 3},     {530, 9, 0, 9},    {400, 23, 21, 7},
                                   {400, 40, 3, 1},   {400, 110, 90, 30}, {450, 270, 20, 2}, {290, 300, 330, 8},
                                   {700, 30, 200, 2}, {500, 180, 5, 1},   {800, 520, 40, 1}};
    static const char *const names[] = {"gbtrf", "gbtrs", "pbsv"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes * 3; i++) {
        problem call = problem_of(find_routine(names[i % 3]), precision, seed + i + i / 3, shapes[i / 3]);
        compare_on_forced_backend(call, NULL);
        compare_thread_counts(call);
    }
    for (uint64_t i = 0; i < 10; i++)
        compare_on_forced_backend(problem_of(find_routine(i < 5 ? "gtsv" : "ptsv"), precision, seed + i,
                                             (shape){1024 + (long)i % 3, .sides = 6}),
                                  NULL);
}

static void scale_band(problem *call, double (*factor)(const problem *, long i, long j)) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, get(&call->A, i, j) * factor(call, i, j));
}

static double huge(const problem *call, long i, long j) {
    return (void)i, (void)j, is_single(call->precision) ? 0x1p118 : 0x1p1014;
}

static double minute(const problem *call, long i, long j) { return 0x1p24 / huge(call, i, j); }
static double subnormal(const problem *call, long i, long j) { return 0x1p-10 / huge(call, i, j); }
static double graded(const problem *call, long i, long j) {
    return pow(2, -60 * (double)(i + j) / (double)call->n / 2);
}
static double two_zero_columns(const problem *call, long i, long j) {
    return (void)i, j != call->n / 2 && j != call->n - 2;
}

static double (*hardship)(const problem *, long i, long j);
static void make_hard(problem *call) { scale_band(call, hardship); }

static double residual;
static void observe(const char *what, double error) { (void)what, residual = error; }

static void judge_both(const problem *input, const problem *got, const problem *want) {
    const routine *original = find_routine(got->routine->real_name + 1);
    error_observer = observe, residual = 0;
    original->judge(input, got, want);
    double ours = residual;
    original->judge(input, want, want);
    error_observer = NULL;
    check(ours <= fmax(4 * residual, 4 * epsilon_of(got->precision)), "the residual is %.3g, and netlib's %.3g", ours,
          residual);
}

static void check_hard_bands(char precision, uint64_t seed) {
    static double (*const kinds[])(const problem *, long, long) = {huge, minute, graded, two_zero_columns};
    static const shape shapes[] = {{40, 2, 3, 0}, {90, 13, 9, 0}, {130, 45, 30, 0}, {220, 165, 5, 0}};
    for (uint64_t i = 0; i < 32; i++) {
        routine judged = *find_routine(i % 2 ? "gbtrf" : "pbtrf");
        judged.judge = judge_both, hardship = kinds[i / 2 % 4];
        compare_on_forced_backend(problem_of(&judged, precision, seed + i, shapes[i / 8]), make_hard);
    }
}

/* Netlib's reciprocals of these pivots overflow, so the factors are only held to their own residual. */
static void check_subnormal_pivots(char precision, uint64_t seed) {
    static const shape shapes[] = {{150, 2, 2, 0}, {150, 20, 20, 0}, {150, 110, 110, 0}};
    for (uint64_t i = 0; i < 3; i++) {
        problem call = problem_of(find_routine("gbtrf"), precision, seed + i, shapes[i]);
        problem input = with_arrays(call), got = with_arrays(call);
        scale_band(&input, subnormal), scale_band(&got, subnormal);
        announce(&got);
        run(&got, XBLAS);
        check(got.info == 0, "info %ld", got.info);
        got.routine->judge(&input, &got, &got);
        forget_dense(), release_arrays(&input), release_arrays(&got);
    }
}

/* LAPACKE finds NaN at each end of the band, in either layout. */
static void check_screening(char precision, uint64_t seed) {
    static const char *const names[] = {"gbtrf", "gbtrs", "gbsv", "pbtrf", "pbtrs", "pbsv"};
    for (uint64_t i = 0; i < 60; i++) {
        problem call = problem_of(find_routine(names[i % 6]), precision, seed + i, (shape){12, 3, 2, 2});
        call.interface = i / 6 % 2 ? BY_ROWS : BY_COLUMNS, call.wide = false;
        problem got = with_arrays(call), want = with_arrays(call);
        long j = random_below(&call.source, call.n),
             row = i / 12 % 2 ? most(0, j - got.A.above) : least(got.A.rows - 1, j + got.A.below);
        if (is_stored(&got.A, row, j))
            put(&got.A, row, j, NAN), put(&want.A, row, j, NAN);
        announce(&got);
        run(&got, XBLAS), run(&want, ORACLE);
        check(got.info == want.info, "info %ld, not %ld", got.info, want.info);
        release_arrays(&got), release_arrays(&want);
    }
}

int main(int argc, char **argv) {
    use_backend("cpu");
    if (argc > 1 && (xblas_set_isa(argv[1]) != XBLAS_OK || strcmp(xblas_get_isa(), argv[1]) != 0))
        return SKIPPED;
    for (uint64_t i = 0; i < 4; i++) {
        check_long_level2("sdcz"[i], 101 * i);
        check_large_systems("sdcz"[i], 101 * i);
        check_hard_bands("sdcz"[i], 101 * i);
        check_subnormal_pivots("sdcz"[i], 101 * i);
        check_screening("sdcz"[i], 101 * i);
    }
    return summary();
}
