/* sytrf on a device. Interchanges would move rows and columns all over the matrix, so the working copy stays in its
 * first order, and each panel updates all of it. That takes three times the arithmetic, and no wait for the pivots. */
#include "lapack/ldl/ldl.h"

outcome factor_indefinite_on_device(const executor *on, const system_call *call) {
    index_t n = call->n, ld = padded_ld(n), columns = DEVICE_LDL_WIDTH + 1;
    if (!islessequal(matrix_magnitude(on, n, n, call->a), LARGEST_ADMITTED))
        return DECLINED;
    scalar *memory = take_workspace(on, ld * (n + 2 * columns + TRIAL_COLUMNS) * SCALAR_BYTES);
    if (!memory)
        return DECLINED;
    matrix all = general(memory, ld), work = shaped(call->a.kind, LOWER, all);
    matrix w = block_at(all, 0, n), l = block_at(w, 0, columns), trials = block_at(l, 0, columns);
    lacpy(on, n, n, call->a, shaped(GENERAL, LOWER, all));
    for (range steps = {0, 0}; steps.end < n;) {
        steps = (range){steps.end, min(n, steps.end + DEVICE_LDL_WIDTH)};
        run_step(on, OP(lasyf), &(indefinite_panel_call){n, steps, call->a, work, w, l, trials});
        /* A -= W L^H */
        if (steps.end < n)
            gemm(on, n, n, columns, -1, w, applying(mirror_of(call->a.kind), l), 1, shaped(GENERAL, LOWER, all));
    }
    run_step(on, OP(collect), &(system_call){n, n, .pivots = call->pivots, call->info});
    release_workspace(on, memory);
    return DONE;
}
