/* Householder reflectors I - tau v v^H, in LAPACK's format: v starts with a 1 that is not stored. A matrix V of them
 * has one in each column, from the diagonal down. V and the matrices that it acts on may be transposed.
 * Nothing here fails for lack of memory: it then takes one reflector at a time. */
#pragma once

#include "backends/cpu/cpu.h"
#include "core/arrays.h"

DECLARE_OPERATION(geqrf);
DECLARE_OPERATION(orgqr);
DECLARE_OPERATION(ormqr);

/* The reflector of a column that starts with alpha and has this norm. v is the column's tail times `scale`. */
typedef struct {
    real beta;
    scalar tau, inverse_tau, scale;
} reflector_numbers;

/* An error in these costs the reflector up to four times as much of its orthogonality, so single precision rounds each
 * only once. */
INLINE reflector_numbers reflector_for(scalar alpha, double norm) {
    double beta = -copysign(norm, (double)re(alpha));
    REAL_OR_COMPLEX(double, double _Complex) gap = alpha - beta, scale = 1 / gap;
    return (reflector_numbers){(real)beta, (scalar)(-gap / beta), (scalar)(-beta * scale), (scalar)scale};
}

/* Replaces x by (beta, v) and returns tau, such that the reflector's adjoint maps x to (beta, 0, ...). beta is real. */
scalar make_reflector(const executor *on, index_t n, vector x) PER_PRECISION(make_reflector);

/* C = (I - tau v v^H) C for an m by n C, where v is the first column of V. */
void reflect_once(const executor *on, index_t m, index_t n, matrix v, scalar tau, matrix c) PER_PRECISION(reflect_once);

/* The product of k reflectors of length m is I - V inv(S) V^H, where the upper triangular S has 1 / tau on its
 * diagonal and V^H V above it (Joffrain et al., 2006). `top` is the first k rows of V, written out. */
typedef struct {
    index_t m, k;
    matrix v, top, s;
    const packed_operand *packed; /* NULL, or the rest of V and its adjoint, for a C that is not transposed */
} block_reflector;

void write_out_top(const block_reflector *block) PER_PRECISION(write_out_top);

/* Fills `top` and S. A conjugated V stands for the conjugate reflectors, here and below. */
void complete_block(const executor *on, const block_reflector *block, const scalar *tau) PER_PRECISION(complete_block);

/* C = H C or H^H C for n columns. `work` holds k n scalars. */
void reflect_by_block(const executor *on, const block_reflector *block, bool by_adjoint, index_t n, matrix c,
                      scalar *work) PER_PRECISION(reflect_by_block);

/* How many reflectors of length m make a block that is to be applied to n columns. */
index_t block_width(index_t m, index_t n) PER_PRECISION(block_width);

/* C = Q C or Q^H C for an m by n C, where Q is the product of k reflectors. */
void apply_q(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau, bool by_adjoint,
             matrix c) PER_PRECISION(apply_q);

/* Replaces k reflectors by the first n columns of their product. */
void form_q(const executor *on, index_t m, index_t n, index_t k, matrix a, const scalar *tau) PER_PRECISION(form_q);

/* The same for an n by n product of n - 1 reflectors that start below the diagonal. `q` may be V. */
void form_shifted_q(const executor *on, index_t n, matrix v, const scalar *tau, matrix q) PER_PRECISION(form_shifted_q);

void factor_qr(const executor *on, index_t m, index_t n, matrix a, scalar *tau) PER_PRECISION(factor_qr);

/* 1 / tau. The identity's tau is 0, and dividing by infinity gives the zero that it needs. */
INLINE scalar inverse_tau(scalar tau) { return tau == 0 ? INFINITY : 1 / tau; }
