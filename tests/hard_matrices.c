/* Decompositions of matrices that break careless methods: graded, rank-deficient, zero, huge and minute.
 *
 * usage: hard_matrices BACKEND */
#include "support/check.h"
#include "support/dense.h"
#include "support/sweep.h"

#include <math.h>

static void scale_by(problem *call, double factor) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, get(&call->A, i, j) * factor);
}

static void make_zero(problem *call) { scale_by(call, 0); }
static void make_huge(problem *call) { scale_by(call, is_single(call->precision) ? 1e30 : 1e300); }
static void make_minute(problem *call) { scale_by(call, is_single(call->precision) ? 1e-30 : 1e-300); }
static void make_large(problem *call) { scale_by(call, is_single(call->precision) ? 1e9 : 1e100); }
static void make_small(problem *call) { scale_by(call, is_single(call->precision) ? 1e-9 : 1e-100); }

static void make_rank_deficient(problem *call) {
    long rank = least(call->A.rows, call->A.columns) / 3 + 1;
    dense left = random_dense(&call->source, call->precision, call->A.rows, rank);
    dense right =
        takes(call->routine, "uplo") ? left : random_dense(&call->source, call->precision, call->A.columns, rank);
    write_all(&call->A, product(left, adjoint(right)));
}

static void make_clustered(problem *call) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, (i == j) + get(&call->A, i, j) * 100 * epsilon_of(call->precision));
}
static void make_hilbert(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, 1.0 / (double)(i + j + 1)); }

/* Orthonormal columns with falling lengths, which are then the singular values, each to full relative precision. */
static double grade(const problem *call, long j) {
    static const double decades[] = {2, 4, 9, 14};
    return pow(10, -decades[call->seed % 4] * (is_single(call->precision) ? 0.5 : 1) * (double)j /
                       (double)(least(call->m, call->n) - 1));
}

static void make_graded(problem *call) {
    dense columns = random_basis(&call->source, call->precision, most(call->m, call->n), least(call->m, call->n)),
          lengths = zeros(columns.columns, 1);
    for (long j = 0; j < lengths.rows; j++)
        lengths.values[j] = grade(call, j);
    columns = scaled_columns(columns, lengths);
    write_all(&call->A, call->m >= call->n ? columns : adjoint(columns));
}

static double worst_error(const problem *call, bool is_relative) {
    double worst = 0;
    for (long j = 0; j < call->s.rows; j++)
        worst = fmax(worst, fabs(creal(get(&call->s, j, 0)) - grade(call, j)) / (is_relative ? grade(call, j) : 1));
    return worst;
}

/* Below the documented ratio of smallest to largest, gesvd keeps each value about as well as netlib's does. */
static void judge_each_value(const problem *input, const problem *got, const problem *want) {
    find_routine("gesvd")->judge(input, got, want);
    bool is_relative = grade(got, got->s.rows - 1) < (is_single(got->precision) ? 0x1p-8 : 0x1p-17);
    double bound = 8 * (double)most(got->m, got->n) * epsilon_of(got->precision) + 10 * worst_error(want, is_relative);
    check(worst_error(got, is_relative) <= bound, "a singular value has the error %.3g, bound %.3g",
          worst_error(got, is_relative), bound);
}

static problem sized(const routine *which, int number) {
    static const long shapes[][2] = {{12, 12}, {70, 45}, {33, 90}, {130, 130}, {200, 20}};
    problem call = draw_problem(which, "sdcz"[number / 5 % 4], (uint64_t)number, 1e5);
    call.m = takes(which, "m") ? shapes[number % 5][0] : 0, call.n = shapes[number % 5][1];
    call.range = (char)(call.range == 'V' ? 'A' : call.range), call.workspace = ASK_FOR_SIZES;
    return call;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"gesvd", "gesdd", "syev", "syevd", "syevr", "geqrf"};
    static void (*const may_be_declined[])(problem *) = {make_zero, make_huge, make_minute, make_rank_deficient,
                                                         make_hilbert};
    static void (*const must_be_taken[])(problem *) = {make_large, make_small, make_clustered};
    if (argc != 2)
        return 2;
    use_backend(argv[1]);
    for (int name = 0; name < 6; name++) {
        for (int number = 0; number < 20; number++) {
            problem call = sized(find_routine(names[name]), number);
            if ((double)(call.m * call.n) > 1e4 * effort() * (*argv[1] == 'r' ? 1 : 2))
                continue;
            for (int kind = 0; kind < 5; kind++)
                compare_with_oracle(call, may_be_declined[kind]);
            for (int kind = 0; kind < 3; kind++)
                compare_on_forced_backend(call, must_be_taken[kind]);
        }
    }
    routine graded = *find_routine("gesvd");
    graded.judge = judge_each_value;
    for (int number = 0; number < 40; number++)
        compare_on_forced_backend(sized(&graded, number), make_graded);
    return summary();
}
