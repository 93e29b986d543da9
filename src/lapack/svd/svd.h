/* The singular value decomposition. */
#pragma once

#include "lapack/spectrum/reductions.h"

DECLARE_OPERATION(gesvd);
DECLARE_OPERATION(gesdd);
DECLARE_OPERATION(gebrb);

/* A = Q B P^T for m >= n. Q's reflectors are then in A's columns, and P's in its rows, right of the diagonal.
 * A must have been brought to working scale. */
void bidiagonalize(const executor *on, index_t m, matrix a, band_matrix to, scalar *left_tau, scalar *right_tau)
    PER_PRECISION(bidiagonalize);

/* The same by way of a band matrix, without the reflectors. A may be transposed. False without memory. */
bool bidiagonalize_in_two_stages(index_t m, matrix a, band_matrix to) PER_PRECISION(bidiagonalize_in_two_stages);

/* Whether those pay for an m by n A with m >= n, and keep what one stage would of its small singular values. */
bool suits_two_stages(index_t m, index_t n, matrix a, real magnitude) PER_PRECISION(svd_suits_two_stages);

/* gebrb: an upper band, in LAPACK's band storage, with the singular values of an m by n A, where m >= n. A device takes
 * a tall matrix through QR first. For least squares it also gives R, and replaces B by Q^H B. */
typedef struct {
    index_t m, n, nrhs, width;
    matrix a, b, triangle, band;
    scalar *tau; /* room for n */
} band_reduction;

/* Puts the singular values on the diagonal of `room`, if a device takes the first stage. Fills in the band itself. */
bool find_values_by_device(const executor *on, band_reduction problem, band_matrix room, index_t *info)
    PER_PRECISION(find_values_by_device);
