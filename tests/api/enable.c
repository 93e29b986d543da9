/* xblas_enable and xblas_disable, in a program that opens xblas late. Under `xblas run`, only what holds there.
 * usage: enable LIBXBLAS [preloaded], in the folder with the builds of other_blas.c */
#include "support/check.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <xblas/xblas.h>

enum { OURS = 25, OUR_COMPLEX = 24, THEIRS = -1 };

static void *xblas;

#define CALL(name, ...) ((__typeof__(name) *)dlsym(xblas, #name))(__VA_ARGS__)

static double answer(void *client, const char *name) { return ((double (*)(void))dlsym(client, name))(); }

static bool dots_are(void *client, double expected) {
    return answer(client, "dot") == expected && answer(client, "dot_by_pointer") == expected;
}

static void check_before_and_after(void) {
    testing("libraries that are loaded before and after");
    void *early = dlopen("./libclient_lazy.so", RTLD_LAZY);
    CHECK(CALL(xblas_disable) == XBLAS_OK && !CALL(xblas_serves, "./libclient_lazy.so"));
    CHECK(CALL(xblas_enable) == XBLAS_OK && CALL(xblas_enable) == XBLAS_OK);
    void *late = dlopen("./libclient_now.so", RTLD_NOW);
    CHECK(dots_are(early, OURS) && dots_are(late, OURS));
    CHECK(answer(early, "forwarded") == THEIRS && answer(late, "forwarded") == THEIRS);
    CHECK(CALL(xblas_serves, "./libclient_lazy.so") && !CALL(xblas_serves, "libm.so.6") && !CALL(xblas_serves, NULL));
    CHECK(CALL(xblas_disable) == XBLAS_OK && dots_are(early, THEIRS) && dots_are(late, THEIRS));
    CHECK(!CALL(xblas_serves, "./libclient_now.so") && !dlsym(RTLD_DEFAULT, "xblas_version"));
}

static void check_built_in_mkl(void) {
    testing("a library with MKL built in");
    void *client = dlopen("./libclient_mkl.so", RTLD_NOW);
    CHECK(dots_are(client, OURS) && answer(client, "complex_dot") == OUR_COMPLEX);
    CHECK(answer(client, "forwarded") == THEIRS);

    CHECK(!CALL(xblas_get_profile) && CALL(xblas_set_profile, "") == XBLAS_OK && CALL(xblas_get_profile));
    CHECK(answer(client, "forwarded") == THEIRS && answer(client, "dot") == OURS);
    xblas_profile_row rows[2] = {{0}};
    CHECK(CALL(xblas_read_profile, rows, 1) == 2 && rows[1].calls == 0 && CALL(xblas_read_profile, rows, 2) == 2);
    CHECK(strcmp(rows[0].routine, "dlamch") == 0 && strcmp(rows[0].reason, "forwarded") == 0 && rows[0].calls == 1);
    CHECK(strcmp(rows[1].routine, "ddot") == 0 && strcmp(rows[1].backend, "cpu") == 0 && rows[1].flops == 4);
    CALL(xblas_set_profile, NULL);
}

static void check_wide_integers(void) {
    testing("a library with 64-bit integers under the plain names");
    CHECK(dots_are(dlopen("./libclient_wide.so", RTLD_NOW), THEIRS));
}

/* Ours is a jump to ddot_, which the loader would bind to the other. */
static void check_global_blas(void) {
    testing("another BLAS in the global scope");
    CHECK(dlopen("./libtheir_blas.so", RTLD_NOW | RTLD_GLOBAL) != NULL);
    double (*dot)(const int *, const double *, const int *, const double *, const int *) = dlsym(xblas, "scipy_ddot_");
    CHECK(dot(&(int){1}, &(double){5}, &(int){1}, &(double){5}, &(int){1}) == OURS);
}

static atomic_bool is_finished;

static void *keep_switching(void *unused) {
    while (!is_finished)
        CALL(xblas_disable), CALL(xblas_enable);
    return unused;
}

static void check_switching_during_calls(void) {
    testing("two threads that switch while a third makes calls");
    void *client = dlopen("./libclient_now.so", RTLD_NOW);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, keep_switching, NULL);
    bool is_right = true;
    for (int i = 0; i < 100000; i++) {
        double dot = answer(client, "dot");
        is_right &= dot == OURS || dot == THEIRS;
    }
    is_finished = true;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    CHECK(is_right && dots_are(client, OURS));
    CHECK(CALL(xblas_disable) == XBLAS_OK && dots_are(client, THEIRS));
}

int main(int count, char **arguments) {
    if (!CHECK(count > 1 && (xblas = dlopen(arguments[1], RTLD_LAZY | RTLD_LOCAL))))
        return summary();
    if (count > 2) {
        CHECK(CALL(xblas_disable) == XBLAS_TOO_LATE);
        check_built_in_mkl();
        return summary();
    }
    check_before_and_after();
    CHECK(CALL(xblas_enable) == XBLAS_OK);
    check_built_in_mkl();
    check_wide_integers();
    check_global_blas();
    check_switching_during_calls();
    return summary();
}
