/* QR's kin: LQ, QR with the triangular factors of its blocks, and QR with pivoting. */
#pragma once

#include "lapack/qr/qr.h"

/* These take a qr_call or a reflect_call whose reflectors are in the rows of A. */
DECLARE_OPERATION(gelqf);
DECLARE_OPERATION(orglq);
DECLARE_OPERATION(ormlq);

DECLARE_OPERATION(geqrt);
DECLARE_OPERATION(gemqrt);
DECLARE_OPERATION(geqp3);

/* Each `width` of the k reflectors in V make I - V T V^H, and the triangles T stand side by side. geqrt factors the
 * m by n V. gemqrt multiplies the m by n C by Q, which V's transposition applies to. */
typedef struct {
    index_t m, n, k, width;
    matrix v, t, c;
    side side;
    workspace work;
} compact_call;

/* A P = Q R. A column whose entry in `order` is not 0 goes to the front. Then `order` says, from 1, where each column
 * came from. */
typedef struct {
    qr_call qr;
    indices order;
} pivoted_call;

/* `norms` holds 2 n reals, or is NULL at a cost in speed. */
void factor_with_pivoting(const executor *on, const pivoted_call *call, real *norms)
    PER_PRECISION(factor_with_pivoting);

real norm_of(const executor *on, index_t n, vector x) PER_PRECISION(qr_norm_of);

/* What the descriptors of QR and LQ share. Their reflectors lie in the lower and in the upper triangle. */
extern const cost_figures qr_cost PER_PRECISION(qr_cost), reflection_cost PER_PRECISION(reflection_cost);
void list_reflectors(array_list *list, qr_call *call, direction tau, part reflectors) PER_PRECISION(list_reflectors);
void list_reflection(array_list *list, reflect_call *call, part reflectors) PER_PRECISION(list_reflection);

INLINE demand reflector_work(index_t rows, index_t columns, index_t reflectors) {
    double m = (double)rows, n = (double)columns, k = (double)reflectors;
    return (demand){4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3, 3 * m * n, k};
}

INLINE demand reflection_work(side from, index_t rows, index_t columns, index_t reflectors) {
    double m = (double)rows, n = (double)columns, k = (double)reflectors;
    return (demand){4 * m * n * k - 2 * (from == LEFT ? n : m) * k * k, 3 * m * n + (from == LEFT ? m : n) * k, k};
}

/* factor_qr and apply_q as steps, which another executor may take. */
INLINE void geqrf_step(const executor *on, index_t m, index_t n, matrix a, scalar *tau) {
    qr_call call = {m, n, min(m, n), a, .tau = tau};
    if (call.k <= 0)
        return;
    if (a.trans == AS_STORED && !on->on_device)
        run_step(on, OP(geqrf), &call);
    else if (offer_to_device(on, OP(geqrf), &call) == DECLINED)
        factor_qr(on, m, n, a, tau);
}

INLINE void ormqr_step(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau,
                       bool by_adjoint, matrix c) {
    if (n > 0 && (v.trans != AS_STORED || on->on_device))
        apply_q(on, m, n, k, v, tau, by_adjoint, c);
    else if (n > 0 && k > 0)
        run_step(on, OP(ormqr), &(reflect_call){m, n, k, by_adjoint ? adjoint(v) : v, c, tau, .side = LEFT});
}
