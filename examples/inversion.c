/* Makes a random matrix on the GPU, inverts it there and checks the result there. Only pivots and three norms travel.
 * Without a GPU the same program runs on the CPU.
 *
 *     cc inversion.c -lxblas && ./a.out 4096 */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

/* As lapacke.h declares them. */
int LAPACKE_dgetrf(int layout, int m, int n, double *a, int lda, int *pivots);
int LAPACKE_dgetri(int layout, int n, double *a, int lda, const int *pivots);

static void require(xblas_status status) {
    if (status != XBLAS_OK) {
        fprintf(stderr, "%s\n", xblas_status_message(status));
        exit(1);
    }
}

int main(int argc, char **argv) {
    long order = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
    require(order > 0 && order <= 46340 ? XBLAS_OK : XBLAS_BAD_VALUE); /* so that n * n is an int */
    int n = (int)order;
    size_t count = (size_t)n * (size_t)n;
    void *memory;
    require(xblas_device_malloc(&memory, 3 * count * sizeof(double)));
    double *a = memory, *inverse = a + count, *residual = inverse + count;
    require(xblas_device_random(a, count, XBLAS_DOUBLE, XBLAS_NORMAL, 2026));

    int *pivots = malloc((size_t)n * sizeof *pivots);
    require(pivots ? XBLAS_OK : XBLAS_OUT_OF_MEMORY);
    cblas_dcopy(n * n, a, 1, inverse, 1);
    int info = LAPACKE_dgetrf(CblasColMajor, n, n, inverse, n, pivots);
    if (info == 0)
        info = LAPACKE_dgetri(CblasColMajor, n, inverse, n, pivots);
    const char *where = xblas_last_backend();

    const double one = 1;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, inverse, n, a, n, 0, residual, n);
    cblas_daxpy(n, -1, &one, 0, residual, n + 1);
    double error = cblas_dnrm2(n * n, residual, 1) / cblas_dnrm2(n * n, a, 1) / cblas_dnrm2(n * n, inverse, 1);
    printf("inverted on %s: |X A - I| / (|X| |A|) = %.1e\n", where, error);

    free(pivots);
    require(xblas_device_free(memory));
    return info != 0 || !(error < n * DBL_EPSILON);
}
