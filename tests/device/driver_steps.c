/* Drivers at the sizes from which a GPU takes their large steps, and its panel kernels on awkward matrices.
 *
 * usage: driver_steps BACKEND */
#include "support/check.h"
#include "support/schur_forms.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xblas/xblas.h>

static problem plan(const char *name, char precision, long m, long n, long k, uint64_t seed) {
    problem call = draw_problem(find_routine(name), precision, seed, 1e4);
    call.m = m, call.n = n, call.k = k, call.job = call.jobvt = call.trans = 'N', call.range = 'A';
    call.interface = FORTRAN, call.workspace = ASK_FOR_SIZES;
    return call;
}

/* `squares` bounds the traffic, in matrices of the size of A. A second upload would pass it. */
static void expect_on_device(problem call, void (*alter)(problem *), double squares) {
    compare_with_oracle(call, alter);
    check(strcmp(xblas_last_backend(), xblas_get_backend()) == 0, "it ran on %s", xblas_last_backend());
    double elements =
        (double)xblas_last_traffic().bytes / (is_single(call.precision) ? 4 : 8) / (is_complex(call.precision) ? 2 : 1);
    double moved = elements / (double)(call.n * (takes(call.routine, "m") ? call.m : call.n));
    check(moved <= squares, "it moved %.2f times A", moved);
}

static void check_first_stages(char precision) {
    static const long shapes[][2] = {{331, 331}, {420, 310}, {305, 390}};
    for (int i = 0; i < 3; i++)
        expect_on_device(plan(i % 2 ? "gesvd" : "gesdd", precision, shapes[i][0], shapes[i][1], 0, 1), NULL, 1.2);
    for (int i = 0; i < 2; i++) {
        problem values = plan("syevd", precision, 0, (is_complex(precision) ? 816 : 528) - 5 * i, 0, 1);
        problem few = plan("syevr", precision, 0, is_complex(precision) ? 1003 : 611, 0, 5); /* one vector */
        values.uplo = few.uplo = "LU"[i], few.job = 'V', few.range = 'I';
        if (!is_complex(precision) || is_within_effort(1))
            expect_on_device(values, NULL, 1.5), expect_on_device(few, NULL, 1.5);
    }
}

static void check_least_squares(char precision, bool has_solver) {
    expect_on_device(plan("gelsd", precision, 930, 310, 3, 1), NULL, 1.3);
    expect_on_device(plan("gelsd", precision, 320, 320, 2, 4), NULL, 6); /* of lower rank */
    expect_on_device(plan("gelsd", precision, 200, 420, 2, 1), NULL, has_solver ? 3 : 2.1);
    for (int i = 0; i < 4; i++) {
        problem call = plan("gels", precision, i % 2 ? 410 : 270, i % 2 ? 270 : 410, 3, 1);
        call.trans = i < 2 ? 'N' : 'C';
        expect_on_device(call, NULL, 2.1);
    }
}

static void check_generalized(char precision) {
    for (uint64_t seed = 0; seed < 6; seed += 2) {
        problem call = plan("sygvd", precision, 0, 300, 0, seed);
        call.job = 'V', call.uplo = seed == 2 ? 'U' : 'L';
        expect_on_device(call, NULL, 3.4);
    }
}

static void clear_diagonal(problem *call) {
    for (long j = 0; j < call->n; j++)
        put(&call->A, j, j, 0);
}

/* Several panels, some of which end in the middle of a pair. */
static void check_indefinite(char precision) {
    for (int i = 0; i < 4; i++) {
        problem call = plan(i % 2 && is_complex(precision) ? "hetrf" : "sytrf", precision, 0, i < 2 ? 300 : 190, 0, 1);
        call.uplo = "LUUL"[i];
        expect_on_device(call, i < 2 ? NULL : clear_diagonal, 2);
    }
}

/* Substitution then grows without bound, which only the CPU's scaling can follow. */
static void make_defective(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, i <= j); }

static void check_nonsymmetric(char precision) {
    static const char *const names[] = {"geev", "gees", "trevc"};
    for (int i = 0; i < 3; i++) {
        problem call = plan_with_vectors(find_routine(names[i]), precision, 203, 1);
        call.interface = FORTRAN, call.skips_oracle = true;
        expect_on_device(call, NULL, i == 0 ? 9 : i == 1 ? 3 : 6);
        if (i == 2)
            compare_with_oracle(call, make_defective);
    }
}

static void make_ones(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, 1); }

static void make_nearly_reduced(problem *call) {
    EACH_STORED(&call->A, i, j)
    put(&call->A, i, j, j % 5 == 1 || (i > j && j % 7 != 3) ? 0 : creal(get(&call->A, i, j)));
}

static double column_scale(const problem *call, long j) {
    return ldexp(1, -(int)(j * 7 % 11) * (is_single(call->precision) ? 11 : 95));
}

static void grade_columns(problem *call) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, get(&call->A, i, j) * column_scale(call, j));
}

/* Resident data is not screened on its way up, so reaches the kernels whatever it holds. */
static problem resident(problem call) {
    call.placements[0] = ON_DEVICE;
    return call;
}

static void expect_in_place(problem call, void (*alter)(problem *)) {
    compare_with_oracle(resident(call), alter);
    check(xblas_last_reason() == NULL, "it left the GPU: %s", xblas_last_reason());
}

/* Scaling a column scales that column of R, and changes no reflector. */
static void check_graded_columns(char precision, long m) {
    problem plain = with_arrays(resident(plan("geqrf", precision, m, 40, 0, 1))), graded = with_arrays(plain);
    announce(&plain), grade_columns(&graded);
    run(&plain, XBLAS), run(&graded, XBLAS);
    check(xblas_last_reason() == NULL, "it left the GPU: %s", xblas_last_reason());
    EACH_STORED(&graded.A, i, j) put(&graded.A, i, j, get(&graded.A, i, j) / (i <= j ? column_scale(&graded, j) : 1));
    expect_small(&plain, "difference", distance(read_all(&plain.A), read_all(&graded.A)), norm(read_all(&plain.A)));
    release_arrays(&plain), release_arrays(&graded);
}

static void check_panels(char precision) {
    void (*const alterations[])(problem *) = {NULL, make_ones, make_nearly_reduced, grade_columns};
    const long taller_than_registers = 70001;
    for (int i = 0; i < 4; i++) {
        problem square = plan("gehrd", precision, 0, 150, 0, 1);
        square.kl = square.ku = 0;
        expect_in_place(square, alterations[i]);
        expect_in_place(plan("geqrf", precision, 600, 300, 0, 1), alterations[i]);
        if (is_within_effort(1))
            expect_in_place(plan("geqrf", precision, taller_than_registers, 35, 0, 1), alterations[i]);
    }
    check_graded_columns(precision, 700);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    use_backend(argv[1]);
    bool has_solver = strcmp(argv[1], "cublas") == 0;
    const char *wanted = getenv("XBLAS_TEST_PRECISIONS");
    for (const char *precision = wanted ? wanted : "sdcz"; *precision; precision++) {
        check_first_stages(*precision), check_least_squares(*precision, has_solver);
        check_nonsymmetric(*precision), check_panels(*precision), check_indefinite(*precision);
        if (has_solver)
            check_generalized(*precision);
    }
    return summary();
}
