/* What `auto` does around the start of a device, and with a card whose doubles are slow, on the fake one. Each story
 * runs in a process of its own, since a device starts once.
 *
 * usage: waking, with FAKE_MACHINE naming a machine that has NVIDIA's driver */
#include "fake_device/fake_device.h"
#include "support/check.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

void dgesv_(int *, int *, double *, int *, int *, double *, int *, int *);
void dsgesv_(int *, int *, double *, int *, int *, double *, int *, double *, int *, double *, float *, int *, int *);
void dsposv_(const char *, int *, int *, double *, int *, double *, int *, double *, int *, double *, float *, int *,
             int *, size_t);

enum { N = 300, MOST_CALLS = 100, SYSTEM = 640 };

static bool says(const char *text, const char *words) { return text && strstr(text, words); }
static bool ran_on_gpu(void) { return says(xblas_last_backend(), "cu"); }

static bool multiplies(void) {
    static double a[N * N], c[N * N];
    a[0] = 3, c[0] = 0;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, a, N, 0, c, N);
    return c[0] == 9;
}

static void nap(long milliseconds) { nanosleep(&(struct timespec){.tv_nsec = 1000000 * milliseconds}, NULL); }

/* Returns with the start under way, and held there. */
static void begin_start(void) {
    fake_device_hold_start(true);
    for (int i = 0; i < MOST_CALLS && !says(xblas_last_reason(), "starting"); i++)
        CHECK(multiplies() && !ran_on_gpu());
    CHECK(says(xblas_last_reason(), "starting"));
    while (failure_count() == 0 && !fake_device_is_starting())
        nap(1);
}

static void *release_start(void *unused) { return nap(50), fake_device_hold_start(false), unused; }

static void release_start_soon(void) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, release_start, NULL) == 0 && pthread_detach(thread) == 0);
}

static void cpu_serves_meanwhile(void) {
    begin_start();
    CHECK(multiplies() && says(xblas_last_reason(), "starting"));
    CHECK(xblas_set_device(1) == XBLAS_TOO_LATE);
    fake_device_hold_start(false);
    CHECK(!xblas_backend_problem("cuda") && multiplies() && ran_on_gpu());
}

static void exit_waits(void) { begin_start(), release_start_soon(); }

static void child_keeps_to_cpu(void) {
    int status = 1;
    begin_start(), release_start_soon();
    if (fork() == 0)
        _exit(!(multiplies() && !ran_on_gpu() && says(xblas_backend_problem("cuda"), "forked")));
    CHECK(wait(&status) > 0 && status == 0);
    CHECK(!xblas_backend_problem("cuda") && multiplies() && ran_on_gpu());
}

static void start_fails(void) {
    begin_start();
    fake_device_fail_now(), fake_device_hold_start(false);
    CHECK(xblas_backend_problem("cuda") && multiplies() && !ran_on_gpu());
}

/* Only the single-precision factors travel, both ways. */
static void mixed_solvers_use_singles(void) {
    static double a[SYSTEM][SYSTEM], b[SYSTEM], x[SYSTEM], work[SYSTEM];
    static float singles[SYSTEM + 1][SYSTEM];
    int n = SYSTEM, one = 1, pivots[SYSTEM], steps = -1, info = -1;
    setenv("FAKE_RATES", "30 0.001 0 12", 1), unsetenv("FAKE_MACHINE");
    CHECK(!xblas_backend_problem("cublas"));
    for (int i = 0; i < n; i++)
        a[i][i] = 4, b[i] = 2;
    for (int is_definite = 0; is_definite < 2; is_definite++) {
        is_definite ? dsposv_("L", &n, &one, *a, &n, b, &n, x, &n, work, *singles, &steps, &info, 1)
                    : dsgesv_(&n, &one, *a, &n, pivots, b, &n, x, &n, work, *singles, &steps, &info);
        double squares = (double)xblas_last_traffic().bytes / sizeof singles;
        CHECK(info == 0 && steps >= 0 && x[n - 1] == 0.5 && ran_on_gpu());
        check(squares > 0.9 && squares < 2.1, "it moved %.2f single-precision matrices", squares);
    }
    dgesv_(&n, &one, *a, &n, pivots, b, &n, &info);
    CHECK(says(xblas_last_reason(), "CPU is predicted"));
}

static bool holds_in_child(void (*story)(void)) {
    int status = 1;
    if (fork() == 0) {
        testing("a story");
        story();
        exit(failure_count() > 0);
    }
    return wait(&status) > 0 && status == 0;
}

int main(void) {
    xblas_set_num_threads(1), xblas_set_isa("generic");
    CHECK(holds_in_child(mixed_solvers_use_singles));
    for (int i = 0; i < 20; i++) /* nearly enough, so that the stories need few more */
        CHECK(multiplies() && says(xblas_last_reason(), "would not have paid"));
    CHECK(holds_in_child(cpu_serves_meanwhile));
    CHECK(holds_in_child(exit_waits));
    CHECK(holds_in_child(child_keeps_to_cpu));
    CHECK(holds_in_child(start_fails));
    return summary();
}
