/* Eigenvalues of symmetric tridiagonal matrices and singular values of upper bidiagonal ones, with their vectors.
 * These matrices are real in every precision, so the folder is compiled for s and d alone. */
#pragma once

#include "runtime/scalar.h"

typedef struct {
    index_t n;
    real *d, *e; /* d becomes the values: eigenvalues ascend, and singular values descend. e is destroyed. */
    bool is_bidiagonal;
} condensed;

/* A matrix whose columns are to be rotated. A column is made of runs of adjacent reals, which covers complex and
 * transposed matrices. One without runs stands for none. */
typedef struct {
    real *data;
    index_t column_step, run_length, runs, run_step;
} rotated;

/* By QR iteration, which needs no memory and keeps small singular values accurate. Multiplies `left` and `right` by
 * the vectors; a tridiagonal matrix has right ones only. Returns how many of e have not converged. */
index_t iterate(condensed matrix, rotated left, rotated right) PER_REAL_PRECISION(iterate);

typedef struct {
    real *left, *right; /* n by n, or NULL */
    index_t ld;
    index_t *columns; /* where the vectors of each value are */
} spectrum_vectors;

/* By divide and conquer where there is memory for it. Returns as `iterate` does. */
index_t find_spectrum(condensed matrix, bool keeps_small_values, spectrum_vectors vectors)
    PER_REAL_PRECISION(find_spectrum);
