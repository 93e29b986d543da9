/* Cholesky's factorization, by recursion onto level 3. */
#include "backends/cpu/cpu.h"

enum { LEAF_ORDER = 12, SPLIT_MULTIPLE = 8 };

static void solve_panel(const backend *level3, const system_call *call, index_t done) {
    index_t rest = call->n - done;
    matrix factor = lower_factor(call->a), stored = shaped(GENERAL, WHOLE, call->a);
    if (call->a.stored == LOWER)
        run_step(level3, OP_TRSM, &(triangular_call){rest, done, adjoint(factor), block_at(stored, done, 0), 1, RIGHT});
    else
        run_step(level3, OP_TRSM, &(triangular_call){done, rest, factor, block_at(stored, 0, done), 1, LEFT});
}

/* Finished columns of a lower factor include their panel, and those of an upper one do not. */
void continue_potrf(const backend *level3, const system_call *call, index_t done) {
    if (call->a.stored == UPPER)
        solve_panel(level3, call, done);
    index_t rest = call->n - done;
    matrix panel = block_at(lower_factor(call->a), done, 0);
    system_call trailing = {rest, rest, .a = block_at(call->a, done, done), .info = call->info};
    run_step(level3, OP_SYRK, &(product_call){rest, rest, done, panel, adjoint(panel), trailing.a, -1, 1});
    run_step(level3, OP_POTRF, &trailing);
    if (*call->info > 0)
        *call->info += done;
}

outcome blocked_potrf(const backend *self, const void *record) {
    const system_call *call = record;
    if (call->n <= LEAF_ORDER)
        return run_plainly(OP_POTRF, call);
    system_call leading = *call;
    leading.m = leading.n = round_up(call->n / 2, SPLIT_MULTIPLE);
    run_step(self, OP_POTRF, &leading);
    if (*call->info > 0)
        return DONE;
    if (call->a.stored == LOWER)
        solve_panel(self, call, leading.n);
    continue_potrf(self, call, leading.n);
    return DONE;
}

outcome blocked_potrs(const backend *self, const void *record) {
    const system_call *call = record;
    run_step(self, OP_TRSM, &(triangular_call){call->n, call->nrhs, lower_factor(call->a), call->b, 1, LEFT});
    run_step(self, OP_TRSM, &(triangular_call){call->n, call->nrhs, adjoint(lower_factor(call->a)), call->b, 1, LEFT});
    return DONE;
}

outcome blocked_posv(const backend *self, const void *record) {
    const system_call *call = record;
    blocked_potrf(self, call);
    return *call->info == 0 && call->nrhs > 0 ? blocked_potrs(self, call) : DONE;
}
