/* The offload engine, on the fake device: tiling, the memory cap, the bytes moved, and failure at every operation. */
#include "fake_device/fake_device.h"
#include "support/check.h"
#include "support/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xblas/xblas.h>

typedef struct {
    const char *routine, *flags; /* side, uplo, trans and job */
    long m, n, k;
} scenario;

/* Each is large enough for several chunks in each direction, and the first few for several tiles. */
static const scenario scenarios[] = {
    {"gemm", "LLNN", 1030, 1025, 3}, {"syrk", "LLNN", 0, 1030, 4},   {"syr2k", "LUTN", 0, 1030, 3},
    {"symm", "LLNN", 40, 1100, 0},   {"symm", "RUNN", 300, 150, 0},  {"trsm", "LLNN", 1030, 90, 0},
    {"trmm", "LLTN", 1030, 70, 0},   {"trsm", "RUTN", 70, 1030, 0},  {"trsm", "RUNN", 2100, 40, 0},
    {"trsm", "RLNN", 300, 200, 0},   {"trmm", "RUNN", 300, 200, 0},  {"trmm", "RUTN", 300, 200, 0},
    {"trmm", "LUNN", 150, 400, 0},   {"getrf", "LLNN", 330, 200, 0}, {"getrf", "LLNN", 100, 600, 0},
    {"gesv", "LLNN", 0, 200, 260},   {"getrs", "LLTN", 0, 120, 400}, {"potrf", "LLNN", 0, 230, 0},
    {"posv", "LUNN", 0, 200, 200},   {"getri", "LLNN", 0, 190, 0},   {"geqrf", "LLNN", 400, 100, 0},
    {"orgqr", "LLNN", 400, 100, 70}, {"gesdd", "LLNO", 500, 70, 0},  {"syevd", "LLNV", 0, 140, 0},
    {"syevr", "LUNV", 0, 140, 0},    {"axpy", "LLNN", 0, 300000, 0}, {"gemv", "LLNN", 300, 200, 0},
    {"syr", "LUNN", 0, 300, 0},      {"gels", "LLNN", 300, 70, 2},   {"ormqr", "LLNN", 300, 90, 40},
    {"sytrf", "LUNN", 0, 140, 0},    {"gehrd", "LLNN", 0, 100, 0},   {"gelsd", "LLNN", 310, 300, 2},
    {"sygvd", "LLNV", 0, 140, 0},
};

static problem problem_for(const scenario *s, char precision) {
    problem call = draw_problem(find_routine(s->routine), precision, 1, 1e5);
    call.side = s->flags[0], call.uplo = s->flags[1], call.trans = s->flags[2], call.job = s->flags[3];
    call.m = s->m, call.n = s->n, call.k = s->k, call.incx = call.incy = 1, call.alpha = 0.7, call.beta = -0.4;
    call.interface = FORTRAN, call.diag = 'N', call.range = 'A', call.workspace = ASK_FOR_SIZES;
    return call;
}

enum { RIGHT_AFTER_FAILURE, WRONG, RIGHT_WITHOUT_FAILURE };

static long count_lines(FILE *file) {
    long lines = 0;
    rewind(file);
    for (int letter; (letter = getc(file)) != EOF;)
        lines += letter == '\n';
    return lines;
}

/* In a process of its own, because a lost device stays lost. */
static int run_with_failure(problem call, const char *backend, long number, bool is_fatal) {
    fflush(stdout);
    if (fork() == 0) {
        int failures_before = failure_count();
        FILE *messages = tmpfile();
        dup2(fileno(messages), STDERR_FILENO);
        announce(&call); /* a child has no alarm of its own */
        fake_device_fail_at(number, is_fatal);
        bool has_started = xblas_set_backend(backend) == XBLAS_OK;
        bool has_only_cuda = !has_started && strcmp(backend, "cublas") == 0 && !xblas_backend_problem("cuda");
        compare_with_oracle(call, NULL);
        bool has_failed = fake_device_has_failed(), is_lost = has_started && has_failed && is_fatal;
        compare_with_oracle(problem_for(&(scenario){"gemm", "LLNN", 9, 9, 9}, 'd'), NULL);
        if (has_started && has_failed)
            check((strcmp(xblas_last_backend(), backend) != 0) == is_lost, "the next call ran on %s",
                  xblas_last_backend());
        is_lost |= has_only_cuda && xblas_backend_problem("cuda"); /* auto may have turned to that */
        check(!has_failed || count_lines(messages) == is_lost, "%ld warnings", count_lines(messages));
        fflush(stdout);
        _exit(failure_count() > failures_before ? WRONG : has_failed ? RIGHT_AFTER_FAILURE : RIGHT_WITHOUT_FAILURE);
    }
    int status;
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : WRONG;
}

static void fail_each_operation(problem call, const char *backend) {
    announce(&call);
    long number = 0, stride = effort() < 1 ? 7 : 1;
    for (int outcome = RIGHT_AFTER_FAILURE; outcome == RIGHT_AFTER_FAILURE;) {
        outcome = run_with_failure(call, backend, number += stride, true);
        if (outcome == RIGHT_AFTER_FAILURE && number % 3 == 0)
            outcome = run_with_failure(call, backend, number, false);
        check(outcome != WRONG, "wrong when operation %ld of %s fails", number, backend);
    }
    skip_cases(number - number / stride);
    check(number > 8, "it took only %ld operations, so cannot have run on the device", number);
}

static void compare(problem call) { compare_with_oracle(call, NULL); }

static void check_memory_cap(const char *backend) {
    enum { CAP = 96 << 10 };
    use_backend(backend);
    xblas_set_device_memory(CAP);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        problem call = problem_for(&scenarios[i], "zdcs"[i % 4]);
        bool comes_in_tiles = !takes(call.routine, "x") && !takes(call.routine, "work") &&
                              !(takes(call.routine, "uplo") && is_lapack(call.routine));
        (comes_in_tiles ? compare_on_forced_backend : compare_with_oracle)(call, NULL);
    }
    sweep(blas_routines, 8, 3e7, compare);
    sweep(lapack_routines, 8, 3e7, compare);
    testing("the memory cap");
    check(fake_device_peak_bytes() > 0 && fake_device_peak_bytes() <= CAP, "%ld bytes were allocated",
          fake_device_peak_bytes());
}

static void expect_traffic(const scenario *s, double beta, double least_elements) {
    problem call = problem_for(s, 'd');
    call.beta = beta;
    long before = fake_device_copied_bytes();
    compare_on_forced_backend(call, NULL);
    double moved = (double)(fake_device_copied_bytes() - before) / 8;
    check(moved >= least_elements && moved <= 1.15 * least_elements, "%g elements moved, and %g are needed", moved,
          least_elements);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    xblas_set_num_threads(3);
    if (strcmp(argv[1], "failures") == 0) {
        for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
            fail_each_operation(problem_for(&scenarios[i], "dcs"[i < 3 ? 2 : i % 2]), "cublas");
        fail_each_operation(problem_for(&(scenario){"posv", "LLNN", 0, 150, 3}, 'd'), "cuda");
        fail_each_operation(problem_for(&(scenario){"gesv", "LLNN", 0, 200, 3}, 'd'), "clblast");
        return summary();
    }
    check_memory_cap(argv[1]);
    xblas_set_device_memory(0);
    expect_traffic(&scenarios[0], 0, 1030 * 1025 + 3 * (1030 + 1025));
    expect_traffic(&scenarios[0], 1, 2 * 1030 * 1025 + 3 * (1030 + 1025));
    expect_traffic(&(scenario){"syrk", "LLNN", 0, 2100, 50}, 0, 2100 * 2101 / 2.0 + 2100 * 50);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        compare_on_forced_backend(problem_for(&scenarios[i], 'z'), NULL);
    return summary();
}
