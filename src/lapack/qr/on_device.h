/* Reflectors on a device. The host cannot read an element there, and each step costs a launch, so V is written out in
 * full and a block takes three steps. factor_qr, apply_q and form_q of qr.h come here by themselves. */
#pragma once

#include "lapack/qr/qr.h"

/* I - V inv(S) V^H, as for a block_reflector. A reflector that is the identity has a zero column in V, and 1 in S. */
typedef struct {
    index_t m, k;
    matrix v, s;
} written_block;

/* For up to `width` reflectors of length m. V lies by rows, as the panel kernel holds it. */
INLINE written_block carve_written_block(layout_cursor *memory, index_t m, index_t width) {
    scalar *v = CARVE(memory, scalar, m * width);
    return (written_block){.v = transposed(general(v, width)), general(CARVE(memory, scalar, width * width), width)};
}

/* Factors an m by n A that is no wider than the block's room. Whole panels above V's diagonal must be zero, and stay
 * so. tau and `work`, for n n scalars, are on the device. */
void factor_into_block(const executor *on, index_t m, index_t n, matrix a, written_block *block, scalar *tau,
                       scalar *work) PER_PRECISION(factor_into_block);

/* C = H C or H^H C for n columns. `work` holds k n scalars. */
void reflect_by_written_block(const executor *on, const written_block *block, bool by_adjoint, index_t n, matrix c,
                              scalar *work) PER_PRECISION(reflect_by_written_block);

/* The panel kernels square columns whose entries are up to this size. */
#define LARGEST_REFLECTED ((real)(IS_SINGLE ? 0x1p40 : 0x1p440))

/* Whether the device has workspace for up to k reflectors of length m, and n columns. It then keeps that for the
 * functions below, which would otherwise give the call up halfway. */
bool reserve_for_reflectors(const executor *on, index_t m, index_t n, index_t k) PER_PRECISION(reserve_for_reflectors);

/* Whether the executor can reflect the columns of an m by n A, as it always can on the host. */
INLINE bool can_reflect(const executor *on, index_t m, index_t n, index_t k, matrix a) {
    return !on->on_device ||
           (islessequal(matrix_magnitude(on, m, n, a), LARGEST_REFLECTED) && reserve_for_reflectors(on, m, n, k));
}

/* Whether it can apply these reflectors, whose 1 / tau it would take. */
INLINE bool can_apply(const executor *on, index_t k, const scalar *tau) {
    for (index_t j = 0; on->on_device && j < k; j++)
        if (tau[j] != 0 && !(isgreaterequal(abs1(tau[j]), REAL_EPSILON) && abs1(tau[j]) <= 1 / REAL_EPSILON))
            return false;
    return true;
}

void factor_qr_on_device(const executor *on, index_t m, index_t n, matrix a, scalar *tau)
    PER_PRECISION(factor_qr_on_device);

void apply_q_on_device(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau,
                       bool by_adjoint, matrix c) PER_PRECISION(apply_q_on_device);

/* Q may replace V, in the same columns or in those to their right. */
void form_q_on_device(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau, matrix q)
    PER_PRECISION(form_q_on_device);
