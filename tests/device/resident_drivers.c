/* The solvers that take only screened copies, and the drivers that go by steps, with their arrays resident.
 *
 * usage: resident_drivers BACKEND, which is cublas or auto */
#include "support/check.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xblas/xblas.h>

static problem plan(const char *name, char precision, long m, long n, char job, uint64_t seed) {
    problem call = draw_problem(find_routine(name), precision, seed, 1e4);
    call.m = m, call.n = n, call.k = 3, call.job = call.jobvt = job, call.range = 'A', call.trans = 'N';
    call.interface = FORTRAN, call.workspace = ASK_FOR_SIZES;
    return call;
}

static problem resident(problem call) {
    for (int i = 0; i < ARRAY_COUNT; i++)
        call.placements[i] = ON_DEVICE;
    return call;
}

static bool ran_on_gpu(void) { return strncmp(xblas_last_backend(), "cu", 2) == 0; }

/* Taken at once, since fetching the results adds to it. */
static int64_t bytes_moved;

static void call_and_count(argument_list *list, void *function) {
    make_call(list, function);
    bytes_moved = xblas_last_traffic().bytes;
}

/* What travels, in matrices of the size of A. */
static double squares_moved(const problem *call) {
    double elements =
        (double)bytes_moved / (is_single(call->precision) ? 4 : 8) / (is_complex(call->precision) ? 2 : 1);
    return elements / (double)(call->n * (takes(call->routine, "m") ? call->m : call->n));
}

static void expect_on_device(problem call) {
    compare_with_oracle(resident(call), NULL);
    check(ran_on_gpu() && squares_moved(&call) < 0.4, "it ran on %s, and moved %.2f times A", xblas_last_backend(),
          squares_moved(&call));
}

static void check_residence(char precision) {
    for (int i = 0; i < 4; i++) {
        expect_on_device(
            plan(i % 2 ? "gesvd" : "gesdd", precision, i < 2 ? 170 : 135, i < 2 ? 135 : 170, "SASA"[i], 1));
        problem call = plan((const char *[]){"syev", "syevd", "syevr", "syevx"}[i], precision, 0, 140, "VNVV"[i], 1);
        call.uplo = "LULU"[i], call.range = i == 2 ? 'I' : 'A';
        expect_on_device(call);
    }
    expect_on_device(plan("gesdd", precision, 150, 130, 'O', 1));
    expect_on_device(plan("gesdd", precision, 331, 331, 'N', 1));
    expect_on_device(plan("gesvd", precision, 305, 390, 'N', 1));
    expect_on_device(plan("gelsd", precision, 640, 310, 'N', 1));
    compare_with_oracle(resident(plan("gelsd", precision, 320, 320, 'N', 4)), NULL); /* of lower rank */
    for (uint64_t seed = 0; seed < 6; seed += 2) {
        problem call = plan("sygvd", precision, 0, 140, seed == 4 ? 'N' : 'V', seed);
        call.uplo = seed == 2 ? 'U' : 'L';
        expect_on_device(call);
    }
}

static void scale_by_powers(problem *call, int of_all, int of_rows, int of_columns) {
    long odd = call->n - 20; /* beyond the lines that are sampled */
    EACH_STORED(&call->A, i, j)
    put(&call->A, i, j, get(&call->A, i, j) * ldexp(1, of_all + (i == odd) * of_rows + (j == odd) * of_columns));
}

static void shrink_row(problem *call) { scale_by_powers(call, 0, -20, takes(call->routine, "m") ? 0 : -20); }
static void shrink_column(problem *call) { scale_by_powers(call, 0, takes(call->routine, "m") ? 0 : -20, -20); }
static void make_huge(problem *call) { scale_by_powers(call, is_single(call->precision) ? 50 : 450, 0, 0); }
static void make_tiny(problem *call) { scale_by_powers(call, is_single(call->precision) ? -50 : -450, 0, 0); }
static void make_diagonal(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, i == j ? (double)i : 0); }

/* No sample shows that its lines have large entries. */
static void make_sparse(problem *call) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, labs(i - j) == 1 ? 1 + (double)(i + j) / 500 : 0);
}

/* A resident matrix must be kept from the solver exactly when the same one in host memory is. Then it travels. */
static void check_screening(char precision) {
    void (*const alterations[])(problem *) = {shrink_row, shrink_column, make_huge,
                                              make_tiny,  make_diagonal, make_sparse};
    static const char *const names[] = {"gesvd", "gesdd", "syev", "syevd", "syevr"};
    int declined = 0;
    for (int i = 0; i < 5 * 6; i++) {
        problem call = plan(names[i % 5], precision, 90, 90, i % 5 < 2 ? 'S' : 'V', 1);
        call.uplo = "LU"[i % 2];
        compare_with_oracle(call, alterations[i / 5]);
        bool is_taken = ran_on_gpu();
        compare_with_oracle(resident(call), alterations[i / 5]);
        check(ran_on_gpu() == is_taken && (squares_moved(&call) < 0.4) == is_taken,
              "alteration %d: it ran on %s, and moved %.2f times A", i / 5, xblas_last_backend(), squares_moved(&call));
        declined += !is_taken;
    }
    check(declined >= 21 && declined < 30, "%d were declined", declined);
}

static void check_auxiliaries(char precision) {
    problem copy = plan("lacpy", precision, 90, 70, 'N', 1), swaps = plan("laswp", precision, 90, 70, 'N', 1);
    swaps.incx = 1;
    expect_on_device(copy), expect_on_device(swaps);
}

/* With room for the program's arrays and none for copies. */
static void check_without_room(void) {
    enum { N = 140 };
    xblas_set_device_memory(3 * sizeof(double) * N * N / 2);
    compare_with_oracle(resident(plan("syevd", 'd', 0, N, 'V', 1)), NULL);
    check(!ran_on_gpu(), "it ran on %s", xblas_last_backend());
    xblas_set_device_memory(0);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    use_backend("cuda"), use_backend(argv[1]);
    call_xblas = call_and_count;
    const char *wanted = getenv("XBLAS_TEST_PRECISIONS");
    for (const char *precision = wanted ? wanted : "sdcz"; *precision; precision++) {
        check_residence(*precision), check_auxiliaries(*precision);
        if (strcmp(argv[1], "auto") != 0)
            check_screening(*precision);
    }
    check_without_room();
    return summary();
}
