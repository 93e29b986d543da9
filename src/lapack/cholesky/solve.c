/* potrs and posv. */
#include "lapack/cholesky/cholesky.h"
#include "lapack/triangular/triangular.h"

/* X = inv(L^H) inv(L) B */
static outcome potrs(const executor *on, const void *record) {
    const system_call *call = record;
    solve_with_triangle(on, call->n, call->nrhs, lower_factor(call->a), call->b);
    trsm(on, LEFT, call->n, call->nrhs, 1, adjoint(lower_factor(call->a)), call->b);
    return DONE;
}

static outcome posv(const executor *on, const void *record) {
    const system_call *call = record;
    run_step(on, OP(potrf), call);
    if (*call->info == 0 && call->nrhs > 0)
        run_step(on, OP(potrs), call);
    return DONE;
}

static void resume_potrs(const executor *on, const void *record, int arrays_done, index_t done) {
    system_call rest = *(const system_call *)record;
    rest.nrhs -= done, rest.b = block_at(rest.b, 0, done);
    (void)arrays_done, potrs(on, &rest);
}

static void resume_posv(const executor *on, const void *record, int arrays_done, index_t done) {
    resume_potrf(on, record, arrays_done, done);
    if (*((const system_call *)record)->info == 0)
        resume_potrs(on, record, 0, arrays_done > 0 ? done : 0);
}

static void list_potrs(array_list *list, void *record) { list_definite(list, record, INPUT); }
static void list_posv(array_list *list, void *record) { list_definite(list, record, IN_PLACE); }

static demand count_potrs(const void *record) {
    const system_call *call = record;
    double n = (double)call->n, nrhs = (double)call->nrhs;
    return (demand){2 * n * n * nrhs, n * n / 2 + 2 * n * nrhs, n / 8};
}

static demand count_posv(const void *record) {
    const system_call *call = record;
    double n = (double)call->n, nrhs = (double)call->nrhs;
    return (demand){n * n * (n / 3 + 2 * nrhs), n * (n + 2 * nrhs), n};
}

static const cost_figures potrs_cost = {"trsm",           .cpu_share = 0.9F, .device_share = 0.6F,
                                        .scaling = 0.62F, .passes = 1,       .step_microseconds = {5, 5}},
                          posv_cost = {"potrf",
                                       .cpu_share = 0.9F,
                                       .device_share = 0.4F,
                                       .scaling = 0.6F,
                                       .passes = 1,
                                       .serial_nanoseconds = 1.7F,
                                       .step_microseconds = {0.9F, 1.2F}};

OPERATION(potrs, system_call, list_potrs, count_potrs, potrs, .cost = &potrs_cost, .admits = FINITE_VALUES,
          .divisors = INPUT, .resume = resume_potrs);
OPERATION(posv, system_call, list_posv, count_posv, posv, .cost = &posv_cost, .admits = FINITE_VALUES,
          .divisors = OUTPUT, .resume = resume_posv, .by_columns = &cholesky_steps);
