/* A = L Q is the QR of A's transpose, whose reflectors are LAPACK's but for the conjugate of tau. */
#include "lapack/qr/kin.h"
#include "lapack/qr/on_device.h"

enum { REFLECTORS_AT_ONCE = 384 }; /* a multiple of every block width */

static scalar *conjugates(index_t n, const scalar *from, scalar *to) {
    for (index_t i = 0; i < n; i++)
        to[i] = conjugate(from[i]);
    return to;
}

static outcome gelqf(const executor *on, const void *record) {
    const qr_call *call = record;
    if (!can_reflect(on, call->n, call->m, call->k, transposed(call->a)))
        return DECLINED;
    factor_qr(on, call->n, call->m, transposed(call->a), call->tau);
    conjugates(call->k, call->tau, call->tau);
    return DONE;
}

static outcome orglq(const executor *on, const void *record) {
    const qr_call *call = record;
    if (on->on_device && !(can_apply(on, call->k, call->tau) && reserve_for_reflectors(on, call->n, call->m, call->k)))
        return DECLINED;
    form_q(on, call->n, call->m, call->k, transposed(call->a), conjugates(call->k, call->tau, call->work.scalars));
    return DONE;
}

/* Q is the transpose of that QR's factor, which is the adjoint of its conjugate. */
static outcome ormlq(const executor *on, const void *record) {
    const reflect_call *call = record;
    bool is_left = call->side == LEFT, by_adjoint = is_left != is_transposed(call->a);
    matrix v = applying(is_left ? ADJOINT : TRANSPOSED, general(call->a.data, call->a.ld));
    matrix c = is_left ? call->c : transposed(call->c);
    index_t m = is_left ? call->m : call->n, n = is_left ? call->n : call->m;
    if (!can_apply(on, call->k, call->tau) || !can_reflect(on, m, n, call->k, c))
        return DECLINED;
    scalar tau[REFLECTORS_AT_ONCE];
    for (index_t step = 0, steps = divide_up(call->k, REFLECTORS_AT_ONCE); step < steps; step++) {
        range own = piece_of(call->k, REFLECTORS_AT_ONCE, by_adjoint ? step : steps - 1 - step);
        apply_q(on, m - own.first, n, length(own), block_at(v, own.first, own.first),
                conjugates(length(own), call->tau + own.first, tau), by_adjoint, block_at(c, own.first, 0));
    }
    return DONE;
}

static void list_gelqf(array_list *list, void *record) { list_reflectors(list, record, OUTPUT, UPPER); }
static void list_orglq(array_list *list, void *record) { list_reflectors(list, record, INPUT, UPPER); }
static void list_ormlq(array_list *list, void *record) { list_reflection(list, record, UPPER); }

static demand count_lq(const void *record) { return OP(geqrf)->count(record); }
static demand count_ormlq(const void *record) { return OP(ormqr)->count(record); }

OPERATION(gelqf, qr_call, list_gelqf, count_lq, gelqf, .cost = &qr_cost, .admits = MODERATE_VALUES);
OPERATION(orglq, qr_call, list_orglq, count_lq, orglq, .cost = &reflection_cost, .admits = FINITE_VALUES);
OPERATION(ormlq, reflect_call, list_ormlq, count_ormlq, ormlq, .cost = &reflection_cost, .admits = FINITE_VALUES);
