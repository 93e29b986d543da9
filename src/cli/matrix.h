/* A dense matrix in double precision, as the command reads it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Stored by columns without padding. A complex element takes two adjacent values. */
typedef struct {
    int64_t rows, columns;
    bool is_complex;
    double *values;
} dense_matrix;

/* Filled with zeros. `values` is NULL if there is not enough memory. */
dense_matrix new_matrix(int64_t rows, int64_t columns, bool is_complex);

/* A copy, which may be complex where the original is real. */
dense_matrix copy_matrix(dense_matrix from, bool is_complex);

static inline double *element_of(dense_matrix a, int64_t i, int64_t j) {
    return a.values + (i + j * a.rows) * (1 + a.is_complex);
}

double frobenius_norm(dense_matrix a);

/* c = a b + beta c */
void multiply(dense_matrix a, dense_matrix b, double beta, dense_matrix c);
