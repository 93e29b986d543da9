/* The descriptors of geqrf, orgqr and ormqr. */
#include "lapack/qr/kin.h"
#include "lapack/qr/on_device.h"

static outcome geqrf(const executor *on, const void *record) {
    const qr_call *call = record;
    if (!can_reflect(on, call->m, call->n, call->k, call->a))
        return DECLINED;
    factor_qr(on, call->m, call->n, call->a, call->tau);
    return DONE;
}

static outcome orgqr(const executor *on, const void *record) {
    const qr_call *call = record;
    if (on->on_device && !(can_apply(on, call->k, call->tau) && reserve_for_reflectors(on, call->m, call->n, call->k)))
        return DECLINED;
    form_q(on, call->m, call->n, call->k, call->a, call->tau);
    return DONE;
}

/* The transpose of C Q is conj(Q)^H times the transpose of C. */
static outcome ormqr(const executor *on, const void *record) {
    const reflect_call *call = record;
    matrix v = general(call->a.data, call->a.ld);
    bool is_left = call->side == LEFT;
    index_t m = is_left ? call->m : call->n, n = is_left ? call->n : call->m;
    matrix c = is_left ? call->c : transposed(call->c);
    if (!can_apply(on, call->k, call->tau) || !can_reflect(on, m, n, call->k, c))
        return DECLINED;
    apply_q(on, m, n, call->k, is_left ? v : applying(CONJUGATED, v), call->tau, is_left == is_transposed(call->a), c);
    return DONE;
}

void list_reflectors(array_list *list, qr_call *call, direction tau, part reflectors) {
    add_matrix(list, &call->a, call->m, call->n, IN_PLACE);
    if (tau == INPUT)
        limit_input(list, &call->a,
                    (input_part){reflectors == LOWER ? call->m : call->k, reflectors == LOWER ? call->k : call->n,
                                 reflectors, UNIT_TRIANGULAR});
    add_host_array(list, &call->tau, call->k, sizeof(scalar), tau);
    add_workspace(list, &call->work, 0, 0, 0);
}

void list_reflection(array_list *list, reflect_call *call, part reflectors) {
    index_t order = call->side == LEFT ? call->m : call->n;
    index_t rows = reflectors == LOWER ? order : call->k, columns = reflectors == LOWER ? call->k : order;
    add_matrix(list, &call->c, call->m, call->n, IN_PLACE);
    add_stored(list, &call->a, rows, columns, INPUT);
    limit_input(list, &call->a, (input_part){rows, columns, reflectors, UNIT_TRIANGULAR});
    add_host_array(list, &call->tau, call->k, sizeof(scalar), INPUT);
    add_workspace(list, &call->work, 0, 0, 0);
}

static void list_geqrf(array_list *list, void *record) { list_reflectors(list, record, OUTPUT, LOWER); }
static void list_orgqr(array_list *list, void *record) { list_reflectors(list, record, INPUT, LOWER); }
static void list_ormqr(array_list *list, void *record) { list_reflection(list, record, LOWER); }

static demand count_qr(const void *record) {
    const qr_call *call = record;
    return reflector_work(call->m, call->n, call->k);
}

static demand count_square_qr(index_t n) { return count_qr(&(qr_call){.m = n, .n = n, .k = n}); }

static demand count_ormqr(const void *record) {
    const reflect_call *call = record;
    return reflection_work(call->side, call->m, call->n, call->k);
}

const cost_figures qr_cost = {"geqrf",         ALL_STEPS,   .cpu_share = 0.9F,       .device_share = 0.5F,
                              .scaling = 0.7F, .passes = 4, .serial_nanoseconds = 3, .step_microseconds = {3.5F, 5}},
                   reflection_cost = {"geqrf",
                                      ALL_STEPS,
                                      .cpu_share = 0.9F,
                                      .device_share = 0.5F,
                                      .scaling = 0.7F,
                                      .passes = 2,
                                      .step_microseconds = {0.6F, 2}};

OPERATION(geqrf, qr_call, list_geqrf, count_qr, geqrf, .cost = &qr_cost, .count_square = count_square_qr,
          .admits = MODERATE_VALUES, .divisors = OUTPUT);
OPERATION(orgqr, qr_call, list_orgqr, count_qr, orgqr, .cost = &reflection_cost, .admits = FINITE_VALUES);
OPERATION(ormqr, reflect_call, list_ormqr, count_ormqr, ormqr, .cost = &reflection_cost, .admits = FINITE_VALUES);
