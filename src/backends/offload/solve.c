/* LU and Cholesky. The pivots are checked first, then the factor comes back in columns from the left, and then the
 * solutions. A matrix that does not fit is factored by the CPU's recursion, with its large steps on the device. */
#include "backends/cpu/cpu.h"
#include "backends/offload/offload.h"
#include "runtime/scratch.h"

enum { SMALLEST_SPLIT_CHOLESKY = 256 };

typedef struct {
    operation factor, solve;
    bool factors, solves;
} method;

static system_call place_call(device_layout *layout, system_call call) {
    call.a = place(layout, call.m, call.n, call.a);
    if (call.nrhs > 0)
        call.b = place(layout, call.n, call.nrhs, call.b);
    return call;
}

static void add_solve(pipeline *plan, method how, const system_call *host, const system_call *device) {
    transfer sides = transfer_of(host->n, host->nrhs, host->b, device->b);
    add_upload(plan, sides);
    if (how.solve == OP_GETRS) {
        add_step(plan, OP_GETRS, (any_call){.system = *device});
        return;
    }
    matrix lower = lower_factor(device->a);
    add_step(plan, OP_TRSM, (any_call){.triangular = {device->n, device->nrhs, lower, device->b, 1, LEFT}});
    add_step(plan, OP_TRSM, (any_call){.triangular = {device->n, device->nrhs, adjoint(lower), device->b, 1, LEFT}});
}

/* Nothing of the caller's is written yet. A singular or indefinite matrix is refused, so that the CPU reports it. */
static device_status compute(pipeline *plan, method how, const system_call *host, const system_call *device,
                             scalar *diagonal) {
    index_t rank = min(host->m, host->n);
    add_upload(plan, transfer_of(host->m, host->n, host->a, device->a));
    if (how.factors) {
        add_step(plan, how.factor, (any_call){.system = *device});
        add_download(plan, diagonal_transfer(rank, diagonal, device->a));
    } else if (!are_safe_divisors(rank, diagonal_of(host->a))) {
        return DEVICE_REFUSED;
    }
    if (how.solves)
        add_solve(plan, how, host, device);
    device_status status = run_pipeline(plan);
    if (status != DEVICE_OK || !how.factors)
        return status;
    return *device->info == 0 && are_safe_divisors(rank, (vector){diagonal, 1}) ? DEVICE_OK : DEVICE_REFUSED;
}

static void finish_on_cpu(const pipeline *plan, method how, const system_call *call) {
    index_t done = plan->columns_done;
    if (how.factors && plan->downloads_done == 0) {
        if (how.factor == OP_GETRF) /* the finished columns already have the exchanges that are now made again */
            exchange_rows(done, call->a, call->pivots, (range){done, min(call->m, call->n)}, true);
        (how.factor == OP_GETRF ? continue_getrf : continue_potrf)(&cpu_backend, call, done);
        done = 0;
    }
    if (how.solves && plan->downloads_done < plan->download_count && *call->info == 0) {
        system_call rest = *call;
        rest.nrhs -= done, rest.b = block_at(call->b, 0, done);
        run_step(&cpu_backend, how.solve, &rest);
    }
}

static NOINLINE outcome run_at_once(offloader *owner, method how, const system_call *call, bool *is_too_large) {
    index_t rank = min(call->m, call->n), pivot_count = how.factor == OP_GETRF ? rank : 0;
    scalar *diagonal;
    int64_t *pivots;
    layout_cursor memory = {0};
    do
        diagonal = CARVE(&memory, scalar, rank), pivots = CARVE(&memory, int64_t, rank);
    while (needs_placing(&memory));
    *is_too_large = call->m > TALLEST_COLUMN;
    if (!memory.base || *is_too_large || !take_turn(owner, PRECISION)) {
        scratch_release(memory.base);
        return DECLINED;
    }
    for (index_t i = 0; i < pivot_count && !how.factors; i++)
        pivots[i] = get_index(call->pivots, i);

    pipeline plan;
    begin_pipeline(&plan, owner, FINITE_VALUES);
    device_layout layout = {0};
    place_call(&layout, *call);
    device_status status = reserve_layout(owner, &layout);
    *is_too_large = status == DEVICE_REFUSED;
    system_call placed = place_call(&layout, *call);
    placed.pivots = (indices){pivots, true}, placed.info = &(index_t){0};
    if (status == DEVICE_OK)
        status = compute(&plan, how, call, &placed, diagonal);

    begin_pipeline(&plan, owner, ANY_VALUES);
    if (status == DEVICE_OK) {
        if (how.factors)
            add_download(&plan, transfer_of(call->m, call->n, call->a, placed.a));
        if (how.solves)
            add_download(&plan, transfer_of(call->n, call->nrhs, call->b, placed.b));
        status = run_pipeline(&plan);
    }
    end_turn(owner, status);
    if (!wrote_nothing(&plan)) {
        for (index_t i = 0; i < pivot_count && how.factors; i++)
            set_index(call->pivots, i, pivots[i]);
        finish_on_cpu(&plan, how, call);
    }
    scratch_release(memory.base);
    return wrote_nothing(&plan) ? DECLINED : DONE;
}

static outcome run(const backend *self, method how, const system_call *call, slot *in_blocks) {
    how.solves &= call->nrhs > 0;
    if (!device_has(self, OP_GEMM) || !device_has(self, OP_TRSM))
        return DECLINED;
    bool needs_blocks = !device_has(self, how.factor);
    outcome result = needs_blocks ? DECLINED : run_at_once(self->offloader, how, call, &needs_blocks);
    if (!needs_blocks || (how.factors && call->n < (how.factor == OP_GETRF ? 2 : SMALLEST_SPLIT_CHOLESKY)))
        return result;
    return in_blocks(self, call);
}

static method lu(bool factors, bool solves) { return (method){OP_GETRF, OP_GETRS, factors, solves}; }
static method cholesky(bool factors, bool solves) { return (method){OP_POTRF, OP_POTRS, factors, solves}; }

outcome offload_getrf(const backend *self, const void *record) {
    return run(self, lu(true, false), record, blocked_getrf);
}
outcome offload_getrs(const backend *self, const void *record) {
    return run(self, lu(false, true), record, blocked_getrs);
}
outcome offload_gesv(const backend *self, const void *record) {
    return run(self, lu(true, true), record, blocked_gesv);
}
outcome offload_potrf(const backend *self, const void *record) {
    return run(self, cholesky(true, false), record, blocked_potrf);
}
outcome offload_potrs(const backend *self, const void *record) {
    return run(self, cholesky(false, true), record, blocked_potrs);
}
outcome offload_posv(const backend *self, const void *record) {
    return run(self, cholesky(true, true), record, blocked_posv);
}
