/* trmm and trsm. The triangle goes up once, and panels of independent right-hand sides flow past it. */
#include "backends/cpu/cpu.h"
#include "backends/offload/offload.h"

enum { MAX_PANELS = 4, NARROWEST_PANEL = 1024, SMALLEST_SPLIT = 32 };

static triangular_call place_call(device_layout *layout, triangular_call call) {
    call.a = place(layout, triangle_order(&call), triangle_order(&call), call.a);
    call.b = place(layout, call.m, call.n, call.b);
    return call;
}

/* On the right side the columns of a panel depend on each other, so they come back in the order of solving. */
static void plan_panels(pipeline *plan, operation op, const triangular_call *host, const triangular_call *device,
                        index_t panel) {
    add_upload(plan, transfer_of(triangle_order(host), triangle_order(host), host->a, device->a));
    for (index_t p = 0; p * panel < side_count(host); p++) {
        range sides = piece_of(side_count(host), panel, p);
        triangular_call from = only_sides(host, sides), to = only_sides(device, sides);
        transfer block = transfer_of(from.m, from.n, from.b, to.b);
        add_upload(plan, block);
        add_step(plan, op, (any_call){.triangular = to});
        block.from_last_column = host->side == RIGHT && starts_from_end(op, host);
        add_download(plan, block);
    }
}

static void finish_on_cpu(const pipeline *plan, operation op, const triangular_call *call, index_t panel) {
    index_t next = plan->downloads_done * panel;
    if (call->side == LEFT) {
        next += plan->columns_done;
    } else if (plan->columns_done > 0) {
        triangular_call begun = only_sides(call, piece_of(call->m, panel, plan->downloads_done));
        continue_triangular(&cpu_backend, op, &begun, plan->columns_done);
        next += panel;
    }
    if (next < side_count(call)) {
        triangular_call rest = only_sides(call, (range){next, side_count(call)});
        run_step(&cpu_backend, op, &rest);
    }
}

static NOINLINE outcome apply_at_once(offloader *owner, operation op, const triangular_call *call, bool *is_too_large) {
    *is_too_large = call->m > TALLEST_COLUMN;
    if (*is_too_large || !take_turn(owner, PRECISION))
        return DECLINED;
    index_t panel = divide_up(side_count(call), clamp(side_count(call) / NARROWEST_PANEL, 1, MAX_PANELS));
    panel = round_up(panel, 32); /* keeps panels of rows aligned */
    pipeline plan;
    begin_pipeline(&plan, owner, FINITE_VALUES);
    device_layout layout = {0};
    place_call(&layout, *call);
    device_status status = reserve_layout(owner, &layout);
    *is_too_large = status == DEVICE_REFUSED;
    if (status == DEVICE_OK) {
        triangular_call placed = place_call(&layout, *call);
        plan_panels(&plan, op, call, &placed, panel);
        status = run_pipeline(&plan);
    }
    end_turn(owner, status);
    if (wrote_nothing(&plan))
        return DECLINED;
    finish_on_cpu(&plan, op, call, panel);
    return DONE;
}

static outcome apply(const backend *self, operation op, const triangular_call *call) {
    index_t order = triangle_order(call), sides = side_count(call);
    if (!device_has(self, op) ||
        (op == OP_TRSM && call->a.kind == TRIANGULAR && !are_safe_divisors(order, diagonal_of(call->a))))
        return DECLINED;
    bool is_too_large;
    outcome result = apply_at_once(self->offloader, op, call, &is_too_large);
    if (!is_too_large || max(order, sides) <= SMALLEST_SPLIT)
        return result;
    if (order >= sides) {
        split_triangular(self, op, call);
        return DONE;
    }
    for (index_t half = 0; half < 2; half++) {
        triangular_call part = only_sides(call, piece_of(sides, divide_up(sides, 2), half));
        run_step(self, op, &part);
    }
    return DONE;
}

outcome offload_trmm(const backend *self, const void *record) { return apply(self, OP_TRMM, record); }
outcome offload_trsm(const backend *self, const void *record) { return apply(self, OP_TRSM, record); }
