/* The eigenproblem of a real symmetric or complex Hermitian matrix. */
#pragma once

#include "lapack/spectrum/stages.h"

DECLARE_OPERATION(syev);
DECLARE_OPERATION(syevd);
DECLARE_OPERATION(syevr);
DECLARE_OPERATION(syevx);
DECLARE_OPERATION(sygst);
DECLARE_OPERATION(sygv);
DECLARE_OPERATION(sygvd);
DECLARE_OPERATION(sytrb);

/* LAPACK's `itype`. */
typedef enum __attribute__((packed)) { A_X_IS_W_B_X = 1, A_B_X_IS_W_X, B_A_X_IS_W_X } pencil_form;

/* sygst: A becomes the standard problem's matrix. B's triangular factor is stored as A is. */
typedef struct {
    index_t n;
    matrix a, factor;
    pencil_form form;
} congruence_call;

/* sygv, sygvd and sygvx. The standard record names the driver, and lacks only A's magnitude. `found` starts as the
 * number chosen by index, or 0. */
typedef struct {
    eigen_call standard;
    matrix b;
    pencil_form form;
} pencil_call;

/* A = Q T Q^H from the lower triangle of A, which may be transposed and must have a real diagonal. Q's reflectors then
 * start below the diagonal. `tau` may be NULL, and `work` holds n - 1 scalars. A copy of our own is the faster to
 * reduce, because its other triangle may be read. */
void tridiagonalize(const executor *on, matrix a, bool is_own_copy, band_matrix to, scalar *tau, scalar *work)
    PER_PRECISION(tridiagonalize);

/* sytrb: a device reduces a self-adjoint A, whose lower triangle is visible, to so many diagonals below the main one.
 * The reflectors go under those. `tau` may be NULL. */
typedef struct {
    index_t n, width;
    matrix a;
    scalar *tau;
} self_adjoint_reduction;

/* The same by way of a band matrix, for values and a few vectors. */
typedef struct {
    void *memory; /* to be released */
    matrix a;
    band_panel block;
    matrix p, q; /* the trailing matrix is A - P^H Q */
    scalar *pass_room;
    chased_band band;
    sweep_log log; /* in the first stage's memory */
    index_t log_room;
    bool is_conjugate; /* what has been reduced is A's conjugate */
} two_stages;

/* False without memory. */
bool prepare_two_stages(const executor *on, two_stages *r, index_t n, bool has_vectors)
    PER_PRECISION(prepare_two_stages);

void tridiagonalize_in_two_stages(const executor *on, two_stages *r, matrix a, band_matrix to, scalar *tau)
    PER_PRECISION(tridiagonalize_in_two_stages);

/* Z = Q Z for a Z that holds real numbers. */
void apply_two_stages(two_stages *r, const scalar *tau, index_t count, matrix z) PER_PRECISION(apply_two_stages);
