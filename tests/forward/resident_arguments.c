/* Forwarded routines that are given resident pointers, on the fake device. Each must give the bits that it gives on
 * host memory. */
#include "fake_device/fake_device.h"
#include "support/check.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

void dggev_(const char *left, const char *right, const int *n, double *a, const int *lda, double *b, const int *ldb,
            double *alphar, double *alphai, double *beta, double *vl, const int *ldvl, double *vr, const int *ldvr,
            double *work, const int *lwork, int *info, size_t left_length, size_t right_length);
double dlanhs_(const char *norm, const int *n, const double *a, const int *lda, double *work, size_t norm_length);
void dlasrt_(const char *order, const int *n, double *d, int *info, size_t order_length);
int LAPACKE_dsfrk(int layout, char transr, char uplo, char trans, int n, int k, double alpha, const double *a, int lda,
                  double beta, double *c);

enum { N = 12, SQUARE = N * N, WORK = 40 * N, COUNT = 3 * SQUARE + 3 * N + WORK + 1 };

static double *on_device(size_t count) {
    void *x = NULL;
    CHECK(xblas_device_malloc(&x, count * sizeof(double)) == XBLAS_OK && xblas_is_resident(x));
    return x;
}

static void copy(double *to, const double *from, size_t count) {
    if (xblas_device_copy(to, count, from, count, count, 1, sizeof *to) != XBLAS_OK)
        abort();
}

/* Its arrays lie in one block, and most are passed on the stack. VL is not referenced. */
static double solve_pencil(double *x) {
    const int n = N;
    int info = -1;
    double *a = x + 1, *b = a + SQUARE, *vectors = b + SQUARE, *values = vectors + SQUARE;
    dggev_("N", "V", &n, a, &n, b, &n, values, values + N, values + N + N, x, &n, vectors, &n, values + N + N + N,
           &(int){WORK}, &info, 1, 1);
    return info;
}

static double ask_for_workspace(double *x) {
    const int n = N;
    double size = 0;
    dggev_("N", "V", &n, x, &n, x, &n, x, x, x, x, &n, x, &n, &size, &(int){-1}, &(int){0}, 1, 1);
    return size;
}

static double take_norm(double *x) { return dlanhs_("F", &(int){N}, x + N, &(int){N}, NULL, 1); }

/* It takes integers and reals by value, and LAPACKE itself reads the arrays. */
static double update_by_rows(double *x) {
    return LAPACKE_dsfrk(CblasRowMajor, 'N', 'L', 'N', N, 5, 1.5, x + SQUARE, N, -0.25, x);
}

static void check_routine(const char *name, double (*call)(double *)) {
    testing("%s", name);
    _Alignas(256) static double expected[COUNT], found[COUNT];
    CHECK(xblas_device_random(expected, COUNT, XBLAS_DOUBLE, XBLAS_NORMAL, 1) == XBLAS_OK);
    memcpy(found, expected, sizeof found);
    double result = call(expected); /* which also binds the name, since there is no resident data yet */
    double *x = on_device(COUNT);
    copy(x, found, COUNT);
    CHECK(call(x) == result);
    copy(found, x, COUNT);
    int differences = 0;
    for (int i = 0; i < COUNT; i++)
        differences += found[i] != expected[i];
    check(differences == 0, "%d elements differ", differences);
    long copied = fake_device_copied_bytes();
    call(found);
    check(fake_device_copied_bytes() == copied, "a call on host memory used the device");
    xblas_device_free(x);
}

static void check_stale_registers(void) {
    testing("resident addresses that are no arguments");
    double *x = on_device(8), values[] = {3, 1, 2};
    void (*volatile with_more)(const char *, const int *, double *, int *, size_t, double *, double *, double *) =
        (void *)dlasrt_;
    long copied = fake_device_copied_bytes();
    with_more("I", &(int){3}, values, &(int){0}, 1, x, x, x);
    CHECK(values[0] == 1 && values[2] == 3 && fake_device_copied_bytes() == copied);
    xblas_device_free(x);
}

static atomic_bool is_sorting;

static void *sort_back_and_forth(void *x) {
    for (int i = 0; i < 400; i++)
        dlasrt_(i % 2 ? "I" : "D", &(int){3}, x, &(int){0}, 1);
    is_sorting = false;
    return NULL;
}

static void check_neighbour(void) {
    testing("another thread's array in the same block");
    double *x = on_device(4), values[] = {3, 1, 2, 0}, additions = 0;
    copy(x, values, 4);
    pthread_t sorter;
    is_sorting = true;
    CHECK(pthread_create(&sorter, NULL, sort_back_and_forth, x) == 0);
    while (is_sorting)
        cblas_daxpy(1, 1, &(double){1}, 1, x + 3, 1), additions++;
    pthread_join(sorter, NULL);
    copy(values, x, 4);
    check(values[0] == 1 && values[2] == 3 && values[3] == additions, "%g of %g additions", values[3], additions);
    xblas_device_free(x);
}

static void sort_without_memory(void) {
    double *x = on_device(4 << 20);
    dlasrt_("I", &(int){0}, &(double){0}, &(int){0}, 1);
    setrlimit(RLIMIT_AS, &(struct rlimit){0, 0});
    dlasrt_("I", &(int){3}, x, &(int){0}, 1);
}

static void sort_without_device(void) {
    double *x = on_device(4);
    fake_device_fail_now();
    dlasrt_("I", &(int){3}, x, &(int){0}, 1);
}

/* A child that is forked after the device has started could not use it. */
static void check_stop(void (*call)(void), const char *cause, const char *remedy) {
    testing("%s", cause);
    FILE *errors = tmpfile();
    pid_t child = errors ? fork() : -1;
    if (child == 0) {
        dup2(fileno(errors), STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        use_backend("cuda");
        call();
        _exit(0);
    }
    int status = 0;
    char text[1024] = "";
    if (!CHECK(child > 0 && waitpid(child, &status, 0) == child && pread(fileno(errors), text, sizeof text - 1, 0) > 0))
        return;
    check(WTERMSIG(status) == SIGABRT && strstr(text, cause) && strstr(text, remedy), "it said: %s", text);
    fclose(errors);
}

int main(void) {
    check_stop(sort_without_memory, "dlasrt_ runs in the host library", "xblas_device_copy");
    check_stop(sort_without_device, "its GPU is gone", "XBLAS_BACKEND=cpu");
    use_backend("cuda");
    for (int is_profiled = 0; is_profiled < 2; is_profiled++) {
        xblas_set_profile(is_profiled ? "" : NULL);
        check_routine("dggev", solve_pencil);
        check_routine("a workspace query", ask_for_workspace);
        check_routine("dlanhs", take_norm);
        check_routine("LAPACKE_dsfrk", update_by_rows);
        check_stale_registers();
        check_neighbour();
    }
    CHECK(xblas_call_count("dggev", "openblas") == 6);
    return summary();
}
