/* Double complex matrices for judging results. They live until forget_dense(). */
#pragma once

#include "array.h"

typedef struct {
    long rows, columns;
    cplx *values;
} dense;

#define AT(a, i, j) ((a).values[(i) + (j) * (a).rows])

dense zeros(long rows, long columns);
dense identity(long rows, long columns);
void forget_dense(void);

/* The leading block, with zeros where nothing is stored. */
dense read_block(const array *a, long rows, long columns);
static inline dense read_all(const array *a) { return read_block(a, a->rows, a->columns); }
void write_all(array *to, dense from);

dense adjoint(dense a);
dense transposed(dense a);
dense product(dense a, dense b);

/* 'L', 'U', or 'l' for lower with a unit diagonal. */
dense triangle(dense a, char which);

/* The Hermitian matrix that one stored triangle stands for. */
dense completed(dense a);

/* a times a diagonal matrix. */
dense scaled_columns(dense a, dense diagonal);

double norm(dense a);
double distance(dense a, dense b);

/* How far the columns are from being orthonormal. */
double departure_from_orthonormal(dense q);

dense random_dense(generator *source, char precision, long rows, long columns);
