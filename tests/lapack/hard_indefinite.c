/* The indefinite routines on hard matrices, where their residuals are within 4 times netlib's or 8 epsilon; at both
 * ends of the range; and at orders from which threads share the panels. */
#include "support/check.h"
#include "support/dense.h"
#include "support/hard.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <xblas/xblas.h>

static const routine *plain;
static alteration *spoil;
static double errors[2];
static int error_count;

static void note_error(const char *what, double error) { (void)what, errors[error_count++] = error; }

static void measure(const problem *input, const problem *result) {
    errors[0] = errors[1] = 0, error_count = 0, error_observer = note_error;
    plain->judge(input, result, result);
    error_observer = NULL;
}

static void judge_against_netlib(const problem *input, const problem *got, const problem *want) {
    measure(input, want);
    double theirs[2] = {errors[0], errors[1]};
    measure(input, got);
    for (int i = 0; i < 2; i++)
        check(errors[i] <= fmax(4 * theirs[i], 8 * epsilon_of(got->precision)), "residual %d is %.3g, netlib's %.3g", i,
              errors[i], theirs[i]);
    if (spoil == make_zero || spoil == make_ones)
        check(got->info == want->info, "info %ld, not %ld", got->info, want->info);
}

static void make_hard(problem *call) {
    spoil(call);
    if (plain->prepare)
        plain->prepare(call);
}

/* The matrix of an optimization with constraints. */
static void make_saddle(problem *call) {
    EACH_STORED(&call->A, i, j)
    put(&call->A, i, j, least(i, j) >= call->n * 3 / 5 ? 0 : get(&call->A, i, j));
}

static void make_hollow(problem *call) {
    for (long k = 0; k < call->n; k++)
        put(&call->A, k, k, 0);
}

/* Fiedler's matrix has one positive eigenvalue, and many equal entries. */
static void make_distances(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, (double)labs(i - j)); }

static problem sized(const routine *which, char precision, long n, int number) {
    problem call = draw_problem(which, precision, (uint64_t)number, 1e4);
    call.n = n, call.k = number % 4 < 2 ? 1 : 5, call.uplo = "LU"[number % 2], call.workspace = ASK_FOR_SIZES;
    return call;
}

static void check_hard_matrices(const char *name, char precision) {
    static alteration *const kinds[] = {make_zero,      make_ones,    make_large,         make_small,
                                        make_clustered, make_saddle,  make_hollow,        make_distances,
                                        make_wilkinson, make_hilbert, make_rank_deficient};
    routine hard = *(plain = find_routine(name));
    hard.prepare = make_hard, hard.judge = judge_against_netlib;
    for (int kind = 0; kind < (int)(sizeof kinds / sizeof *kinds); kind++) {
        spoil = kinds[kind];
        for (int number = 0; number < 4; number++)
            compare_with_oracle(sized(&hard, precision, (number + kind) % 4 < 2 ? 12 : 70, number), NULL);
        for (int number = 0; number < 2; number++)
            compare_with_oracle(sized(&hard, precision, 29, number), NULL);
    }
}

/* Well conditioned, with pairs as pivots, and exact at any scale. The solution is all ones. */
static void check_scale(const char *name, char precision, int number, int exponent) {
    problem call = with_arrays(sized(find_routine(name), precision, number % 3 ? 60 : 6, number));
    announce(&call);
    EACH_STORED(&call.B, i, j)
    put(&call.B, i, j, 0);
    EACH_STORED(&call.A, i, j) {
        double value =
            ldexp((i ^ 1) == j || (i == j && i < 2) ? 512 - 1024 * (i + j == 0) : (double)((i + j) % 5 - 2), exponent);
        put(&call.A, i, j, value);
        for (long side = 0; side < call.k; side++) {
            put(&call.B, i, side, get(&call.B, i, side) + value);
            put(&call.B, j, side, get(&call.B, j, side) + (i == j ? 0 : value));
        }
    }
    run(&call, XBLAS);
    bool is_right = call.info == 0;
    double rounding = epsilon_of(precision) * (exponent < 0 ? 32 : 1); /* these subnormals lack five bits */
    EACH_STORED(&call.B, i, j)
    is_right &= cabs(get(&call.B, i, j) - 1) <= 8 * (double)(call.n + 4) * rounding;
    check(is_right, "the solution is wrong at the scale 2^%d", exponent);
    release_arrays(&call);
}

static void check_large(const char *name, char precision, long n, int number) {
    problem call = sized(find_routine(name), precision, n, number);
    problem input = with_arrays(call), results[2] = {with_arrays(call), with_arrays(call)};
    announce(&call);
    for (int i = 0; i < 2; i++) {
        xblas_set_num_threads(1 + 2 * i);
        run(&results[i], XBLAS);
    }
    check(has_same_bits(&results[0], &results[1]), "three threads give other bits than one");
    dense a = completed(read_all(&input.A)), x = read_all(&results[1].B);
    double residual = distance(product(a, x), read_all(&input.B)) / (norm(a) * norm(x));
    check(residual <= sqrt((double)n) * epsilon_of(precision), "the residual is %.3g", residual);
    forget_dense(), release_arrays(&input), release_arrays(&results[0]), release_arrays(&results[1]);
}

int main(int argc, char **argv) {
    use_backend(argc > 1 ? argv[1] : "cpu");
    for (const char *precision = "sdcz"; *precision; precision++) {
        for (int is_hermitian = 0; is_hermitian <= is_complex(*precision); is_hermitian++) {
            check_hard_matrices(is_hermitian ? "hesv" : "sysv", *precision);
            check_hard_matrices(is_hermitian ? "hetri" : "sytri", *precision);
            for (int number = 0; number < 8; number++) {
                check_scale(is_hermitian ? "hesv" : "sysv", *precision, number, is_single(*precision) ? -140 : -1036);
                check_scale(is_hermitian ? "hesv" : "sysv", *precision, number, is_single(*precision) ? 117 : 1013);
            }
        }
    }
    for (int number = 0; number < 4 && is_within_effort(0.3); number++)
        check_large("sysv", 'd', number < 2 ? 1203 : 650, number),
            check_large("hesv", 'z', number < 2 ? 703 : 420, number);
    return summary();
}
