/* Adds sin^2 to cos^2 over 100,000 elements, whose mean must be 1, on every back end that this machine has.
 *
 *     cc vector_addition.c -lxblas -lm && ./a.out */
#include <math.h>
#include <stdio.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

enum { N = 100000 };

int main(void) {
    static const char *const backends[] = {"reference", "cpu", "openblas", "cuda", "cublas", "clblast"};
    static double x[N], y[N];
    int wrong = 0;
    for (size_t b = 0; b < sizeof backends / sizeof *backends; b++) {
        if (xblas_set_backend(backends[b]) != XBLAS_OK) {
            printf("%-10s skipped: %s\n", backends[b], xblas_backend_problem(backends[b]));
            continue;
        }
        for (int i = 0; i < N; i++)
            x[i] = sin(i) * sin(i), y[i] = cos(i) * cos(i);
        cblas_daxpy(N, 1, x, 1, y, 1);
        double mean = cblas_dasum(N, y, 1) / N;
        printf("%-10s mean %.15f, on %s\n", backends[b], mean, xblas_last_backend());
        wrong |= !(fabs(mean - 1) < 1e-12);
    }
    return wrong;
}
