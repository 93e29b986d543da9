/* Calls a routine of BLAS, one of LAPACK that xblas owns, and one that it forwards. */
double ddot_(const int *n, const double *x, const int *incx, const double *y, const int *incy);
void dgesv_(const int *n, const int *nrhs, double *a, const int *lda, int *pivots, double *b, const int *ldb,
            int *info);
double dlapy3_(const double *x, const double *y, const double *z);

int main(void) {
    const int one = 1, two = 2;
    int pivots[2], info;
    double a[] = {2, 0, 0, 4}, x[] = {6, 16};
    dgesv_(&two, &one, a, &two, pivots, x, &two, &info);
    return !(info == 0 && ddot_(&two, x, &one, x, &one) == 25 && dlapy3_(x, x + 1, a + 1) == 5);
}
