/* Solvers that factor while their matrix travels. Whatever stops them, and wherever, the CPU goes on from the columns
 * that have come back, and ends with its own factors, pivots, solution and info.
 *
 * usage: by_columns BACKEND */
#include "support/array.h"
#include "support/check.h"
#include "support/sweep.h"

#include <lapacke.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xblas/xblas.h>

#ifdef ON_FAKE_DEVICE
#include "fake_device/fake_device.h"
#endif

enum { N = 1040, SIDES = 2, ELEMENTS = N * (N + SIDES), LATE = N - 150 };

/* A and then B. `kind` is 'G' for gesv, or posv's triangle. */
typedef struct {
    char kind;
    int info, pivots[N];
    float a[ELEMENTS];
} linear_system;

static linear_system input, wanted, got;

/* One entry in each column is so large that rounding cannot change a pivot. */
static void make_system(char kind) {
    generator source = {1};
    input = (linear_system){.kind = kind};
    for (int i = 0; i < ELEMENTS; i++)
        input.a[i] = (float)creal(random_scalar(&source, 's'));
    for (int j = 0; j < N; j++)
        input.a[(kind == 'G' ? (7 * j + 300) % N : j) + j * N] = N;
}

static void solve(linear_system *s) {
    float *b = s->a + (size_t)N * N;
    *s = input;
    s->info = s->kind == 'G' ? LAPACKE_sgesv_work(LAPACK_COL_MAJOR, N, SIDES, s->a, N, s->pivots, b, N)
                             : LAPACKE_sposv_work(LAPACK_COL_MAJOR, s->kind, N, SIDES, s->a, N, b, N);
}

static void solve_on_cpu(void) {
    xblas_set_backend("cpu");
    solve(&wanted);
}

/* After a failure, only the part of a Cholesky factor before it is defined. */
static bool agrees(void) {
    int defined = wanted.kind != 'G' && wanted.info > 0 ? wanted.info - 1 : N;
    bool is_same = got.info == wanted.info && memcmp(got.pivots, wanted.pivots, sizeof got.pivots) == 0;
    for (int j = 0; j < N + SIDES; j++) {
        double gap = 0, size = 0;
        for (int i = 0; i < (j < defined ? defined : j >= N ? N : 0); i++) {
            double own = got.a[i + j * N], other = wanted.a[i + j * N];
            is_same &= isnan(own) == isnan(other);
            if (!isnan(other))
                gap += (own - other) * (own - other), size += other * other;
        }
        is_same &= sqrt(gap) <= 32 * epsilon_of('s') * sqrt(size);
    }
    return is_same;
}

static void check_awkward_columns(const char *backend, char kind) {
    for (int spoiled = 0; spoiled < 3; spoiled++) {
        testing("%c, with a late column that is %s", kind, spoiled == 0 ? "ordinary" : spoiled == 1 ? "zero" : "NaN");
        make_system(kind);
        for (int i = 0; spoiled > 0 && i < N; i++)
            input.a[i + LATE * N] = spoiled == 1 ? 0 : NAN;
        solve_on_cpu();
        use_backend(backend);
        solve(&got);
        CHECK(agrees());
        CHECK(spoiled > 0 || strcmp(xblas_last_backend(), backend) == 0);
    }
}

#ifdef ON_FAKE_DEVICE
enum { RIGHT_AFTER_FAILURE, WRONG, RIGHT_WITHOUT_FAILURE };

/* Each in a process of its own, because a lost device stays lost. */
static void fail_each_operation(const char *backend, char kind) {
    make_system(kind);
    solve_on_cpu();
    long number = 0, stride = effort() < 1 ? 29 : 1;
    for (int status = RIGHT_AFTER_FAILURE; status == RIGHT_AFTER_FAILURE;) {
        testing("%c, with a failure of operation %ld", kind, number += stride);
        fflush(stdout);
        if (fork() == 0) {
            close(STDERR_FILENO);
            fake_device_fail_at(number, number % 3 != 0);
            xblas_set_backend(backend);
            solve(&got);
            _exit(!agrees() ? WRONG : fake_device_has_failed() ? RIGHT_AFTER_FAILURE : RIGHT_WITHOUT_FAILURE);
        }
        wait(&status);
        status = WIFEXITED(status) ? WEXITSTATUS(status) : WRONG;
        CHECK(status != WRONG);
    }
    skip_cases(number - number / stride);
    check(number > 60, "it took only %ld operations, so cannot have run on the device", number);
}
#endif

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    xblas_set_num_threads(3);
#ifdef ON_FAKE_DEVICE
    for (const char *kind = "GLU"; *kind; kind++)
        fail_each_operation(argv[1], *kind);
#endif
    for (const char *kind = "GLU"; *kind; kind++)
        check_awkward_columns(argv[1], *kind);
    return summary();
}
