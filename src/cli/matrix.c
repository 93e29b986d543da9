#include "cli/matrix.h"

#include <stdlib.h>
#include <unistd.h>
#include <xblas/cblas.h>

/* Linux grants more than it has, and kills the process later, so the size is held against the machine's memory. */
dense_matrix new_matrix(int64_t rows, int64_t columns, bool is_complex) {
    double bytes = (double)rows * (double)columns * (1 + is_complex) * sizeof(double);
    bool fits = bytes < (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (dense_matrix){rows, columns, is_complex, fits ? calloc((size_t)bytes + sizeof(double), 1) : NULL};
}

dense_matrix copy_matrix(dense_matrix from, bool is_complex) {
    dense_matrix to = new_matrix(from.rows, from.columns, is_complex);
    if (to.values)
        cblas_dcopy_64(from.rows * from.columns * (1 + from.is_complex), from.values, 1, to.values,
                       is_complex == from.is_complex ? 1 : 2);
    return to;
}

double frobenius_norm(dense_matrix a) { return cblas_dnrm2_64(a.rows * a.columns * (1 + a.is_complex), a.values, 1); }

void multiply(dense_matrix a, dense_matrix b, double beta, dense_matrix c) {
    if (a.is_complex)
        cblas_zgemm_64(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.columns, a.columns, (double[]){1, 0},
                       a.values, a.rows, b.values, b.rows, (double[]){beta, 0}, c.values, c.rows);
    else
        cblas_dgemm_64(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.columns, a.columns, 1, a.values, a.rows,
                       b.values, b.rows, beta, c.values, c.rows);
}
