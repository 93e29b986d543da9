/* getrs and gesv. */
#include "lapack/lu/lu.h"
#include "lapack/triangular/triangular.h"

/* X = inv(U) inv(L) P B, or P^T inv(L^T) inv(U^T) B. */
static outcome getrs(const executor *on, const void *record) {
    const system_call *call = record;
    index_t n = call->n, nrhs = call->nrhs;
    bool is_backward = is_transposed(call->a);
    matrix l = shaped(UNIT_TRIANGULAR, LOWER, call->a), u = shaped(TRIANGULAR, UPPER, call->a);
    if (!is_backward && UNLIKELY(nrhs == n) && is_large_identity(on, n, nrhs, call->b)) {
        /* P commutes with this B, and applied last it leaves the zeros in a triangle. */
        solve_for_identity(on, n, l, call->b);
        trsm(on, LEFT, n, n, 1, u, call->b);
        laswp(on, n, n, transposed(call->b), call->pivots, (range){0, n}, true);
        return DONE;
    }
    if (!is_backward)
        laswp(on, n, nrhs, call->b, call->pivots, (range){0, n}, false);
    solve_with_triangle(on, n, nrhs, is_backward ? u : l, call->b);
    trsm(on, LEFT, n, nrhs, 1, is_backward ? l : u, call->b);
    if (is_backward)
        laswp(on, n, nrhs, call->b, call->pivots, (range){0, n}, true);
    return DONE;
}

static outcome gesv(const executor *on, const void *record) {
    const system_call *call = record;
    run_step(on, OP(getrf), call);
    if (*call->info == 0 && call->nrhs > 0)
        run_step(on, OP(getrs), call);
    return DONE;
}

static void resume_getrs(const executor *on, const void *record, int arrays_done, index_t done) {
    system_call rest = *(const system_call *)record;
    rest.nrhs -= done, rest.b = block_at(rest.b, 0, done);
    (void)arrays_done, getrs(on, &rest);
}

static void resume_gesv(const executor *on, const void *record, int arrays_done, index_t done) {
    resume_getrf(on, record, arrays_done, done);
    if (*((const system_call *)record)->info == 0)
        resume_getrs(on, record, 0, arrays_done > 0 ? done : 0);
}

static void list_getrs(array_list *list, void *record) { list_factors(list, record, INPUT, INPUT); }
static void list_gesv(array_list *list, void *record) { list_factors(list, record, IN_PLACE, OUTPUT); }

static demand count_getrs(const void *record) {
    const system_call *call = record;
    double n = (double)call->n, nrhs = (double)call->nrhs;
    return (demand){2 * n * n * nrhs, n * n + 2 * n * nrhs, n / 8};
}

static demand count_gesv(const void *record) {
    const system_call *call = record;
    double n = (double)call->n, nrhs = (double)call->nrhs;
    return (demand){2 * n * n * (n / 3 + nrhs), 2 * n * (n + nrhs), n};
}

static demand count_square_gesv(index_t n) { return count_gesv(&(system_call){.n = n, .nrhs = 1}); }

static const cost_figures getrs_cost = {"trsm",           .cpu_share = 0.9F, .device_share = 0.6F,
                                        .scaling = 0.62F, .passes = 1,       .step_microseconds = {5, 5}},
                          gesv_cost = {"gesv",
                                       .cpu_share = 0.9F,
                                       .device_share = 0.4F,
                                       .scaling = 0.7F,
                                       .passes = 1,
                                       .serial_nanoseconds = 3.3F,
                                       .step_microseconds = {2.9F, 2.9F}};

OPERATION(getrs, system_call, list_getrs, count_getrs, getrs, .cost = &getrs_cost, .admits = FINITE_VALUES,
          .divisors = INPUT, .resume = resume_getrs);
OPERATION(gesv, system_call, list_gesv, count_gesv, gesv, .cost = &gesv_cost, .count_square = count_square_gesv,
          .admits = FINITE_VALUES, .divisors = OUTPUT, .resume = resume_gesv, .by_columns = &lu_steps,
          .holds_whole_columns = true);
