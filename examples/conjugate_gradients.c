/* Solves a dense positive definite system by conjugate gradients. The matrix and the vectors stay on the GPU, so an
 * iteration moves only two numbers. XBLAS_BACKEND=cpu runs the same calls on the CPU.
 *
 *     cc conjugate_gradients.c -lxblas && ./a.out 16384 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

enum { MOST_ITERATIONS = 1000, RANK = 256 };

static double *random_array(size_t count, uint64_t seed) {
    void *x;
    xblas_status status = xblas_device_malloc(&x, count * sizeof(double));
    if (status == XBLAS_OK)
        status = xblas_device_random(x, count, XBLAS_DOUBLE, XBLAS_NORMAL, seed);
    if (status != XBLAS_OK) {
        fprintf(stderr, "%s\n", xblas_status_message(status));
        exit(1);
    }
    return x;
}

/* G G^T / n, with a diagonal between 0.01 and 1 added. */
static double *definite_matrix(int n) {
    double *a = random_array((size_t)n * (size_t)n, 1), *g = random_array((size_t)n * RANK, 2),
           *diagonal = malloc((size_t)n * sizeof *a);
    if (!diagonal)
        exit(1);
    for (int i = 0; i < n; i++)
        diagonal[i] = 0.01 + 0.99 * i / n;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, RANK, 1.0 / n, g, n, g, n, 0, a, n);
    cblas_daxpy(n, 1, diagonal, 1, a, n + 1); /* host and resident operands mix */
    free(diagonal), xblas_device_free(g);
    return a;
}

/* r is b on entry, and p and q are workspace. Returns the number of iterations. */
static int solve(int n, const double *a, double *x, double *r, double *p, double *q) {
    cblas_dscal(n, 0, x, 1);
    cblas_dcopy(n, r, 1, p, 1);
    double square = cblas_ddot(n, r, 1, r, 1), enough = 1e-22 * square;
    int iterations = 0;
    for (; square > enough && iterations < MOST_ITERATIONS; iterations++) {
        cblas_dgemv(CblasColMajor, CblasNoTrans, n, n, 1, a, n, p, 1, 0, q, 1);
        double step = square / cblas_ddot(n, p, 1, q, 1), earlier = square;
        cblas_daxpy(n, step, p, 1, x, 1);
        cblas_daxpy(n, -step, q, 1, r, 1);
        square = cblas_ddot(n, r, 1, r, 1);
        cblas_daxpby(n, 1, r, 1, square / earlier, p, 1);
    }
    return iterations;
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    long order = argc > 1 ? strtol(argv[1], NULL, 10) : 2000;
    if (order < 1 || order > 1000000)
        return 2;
    int n = (int)order;
    double *a = definite_matrix(n), *b = random_array(5 * (size_t)n, 3), *x = b + n, *r = x + n, *p = r + n, *q = p + n;
    cblas_dcopy(n, b, 1, r, 1);

    xblas_set_asynchronous(1); /* only the dot products need be waited for */
    double began = seconds();
    int iterations = solve(n, a, x, r, p, q);
    xblas_set_asynchronous(0);
    double took = seconds() - began, size = cblas_dnrm2(n, b, 1);

    cblas_dgemv(CblasColMajor, CblasNoTrans, n, n, -1, a, n, x, 1, 1, b, 1);
    double residual = cblas_dnrm2(n, b, 1) / size;
    printf("%d iterations on %s in %.3f s, relative residual %.1e\n", iterations, xblas_last_backend(), took, residual);
    xblas_device_free(a), xblas_device_free(b);
    return !(residual < 1e-10);
}
