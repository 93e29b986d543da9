/* An ordinary CBLAS and LAPACKE program. It solves the Fredholm equation
 *
 *     u(x) + integral from 0 to 1 of exp(x t) u(t) dt = exp(x) + (exp(x + 1) - 1) / (x + 1),
 *
 * whose solution is u(x) = exp(x), by Nystrom's method: a quadrature rule turns it into a dense linear system.
 *
 * usage: integral_equation [UNKNOWNS] */
#define _POSIX_C_SOURCE 200809L
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The two-point Gauss rule on each of n / 2 intervals. Every weight is 1 / n. */
static double node(int i, int n) {
    int midpoint = i | 1;
    return (midpoint + (i % 2 ? 1 : -1) / sqrt(3)) / n;
}

static int solve(int n, double *a, double *u, double *exact, lapack_int *pivots) {
    for (int j = 0; j < n; j++) {
        double x = node(j, n);
        for (int i = 0; i < n; i++)
            a[i + (size_t)j * n] = (i == j) + exp(node(i, n) * x) / n;
        exact[j] = exp(x);
        u[j] = exp(x) + expm1(x + 1) / (x + 1);
    }

    double began = seconds();
    lapack_int info = LAPACKE_dgesv(LAPACK_COL_MAJOR, n, 1, a, n, pivots, u, n);
    double elapsed = seconds() - began;

    cblas_daxpy(n, -1, exact, 1, u, 1);
    double error = cblas_dnrm2(n, u, 1) / cblas_dnrm2(n, exact, 1);
    printf("%d unknowns solved in %.3f s, relative error %.1e\n", n, elapsed, error);
    return info == 0 && error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    long unknowns = argc > 1 ? strtol(argv[1], NULL, 10) : 4000;
    if (unknowns < 50 || unknowns > 1000000 || unknowns % 2) {
        fputs("the number of unknowns must be even, and between 50 and 1000000\n", stderr);
        return EXIT_FAILURE;
    }
    size_t n = (size_t)unknowns;
    double *memory = malloc((n * n + 2 * n) * sizeof *memory);
    lapack_int *pivots = malloc(n * sizeof *pivots);
    int status = EXIT_FAILURE;
    if (memory && pivots)
        status = solve((int)n, memory + 2 * n, memory, memory + n, pivots);
    else
        fputs("out of memory\n", stderr);
    free(memory);
    free(pivots);
    return status;
}
