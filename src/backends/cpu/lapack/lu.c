/* LU with partial pivoting, by recursion onto level 3. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"

enum {
    EXCHANGE_COLUMNS = 16,
    NARROW_PANEL = 256, /* the steps inside a narrower one are too small for a device */
};

typedef struct {
    index_t n;
    matrix a;
    indices pivots;
    range steps;
    bool undoing;
} exchange_job;

/* A few columns at a time, so that a pivot is read once for all and their cache misses overlap. */
INLINE void exchange_in(const exchange_job *job, int width, scalar *columns) {
    index_t ld = job->a.ld;
    for (index_t done = 0; done < length(job->steps); done++) {
        index_t i = job->undoing ? job->steps.end - 1 - done : job->steps.first + done;
        index_t other = get_index(job->pivots, i) - 1;
        for (int c = 0; c < width; c++)
            SWAP(columns[i + c * ld], columns[other + c * ld]);
    }
}

static void exchange_task(void *context, index_t task, int worker) {
    (void)worker;
    const exchange_job job = *(const exchange_job *)context;
    range columns = piece_of(job.n, EXCHANGE_COLUMNS, task);
    index_t j = columns.first;
    for (; j + 4 <= columns.end; j += 4)
        exchange_in(&job, 4, at(job.a, 0, j));
    for (; j < columns.end; j++)
        exchange_in(&job, 1, at(job.a, 0, j));
}

void exchange_rows(index_t n, matrix a, indices pivots, range steps, bool undoing) {
    exchange_job job = {n, a, pivots, steps, undoing};
    parallel_for(width_for(n * length(steps)), divide_up(n, EXCHANGE_COLUMNS), exchange_task, &job);
}

static const backend *for_panel(const backend *level3, index_t n) { return n < NARROW_PANEL ? &cpu_backend : level3; }

void continue_getrf(const backend *level3, const system_call *call, index_t done) {
    index_t m = call->m, rest = call->n - done, rank = min(done, m);
    matrix right = block_at(call->a, 0, done);
    exchange_rows(rest, right, call->pivots, (range){0, rank}, false);
    run_step(level3, OP_TRSM, &(triangular_call){rank, rest, shaped(UNIT_TRIANGULAR, LOWER, call->a), right, 1, LEFT});
    if (done >= m)
        return;

    index_t info = 0;
    system_call trailing = {m - done, rest, .a = block_at(call->a, done, done),
                            .pivots = indices_from(call->pivots, done), .info = &info};
    run_step(level3, OP_GEMM,
             &(product_call){m - done, rest, done, block_at(call->a, done, 0), right, trailing.a, -1, 1});
    run_step(for_panel(level3, rest), OP_GETRF, &trailing);
    if (*call->info == 0 && info > 0)
        *call->info = done + info;
    range steps = {done, min(m, call->n)};
    for (index_t i = steps.first; i < steps.end; i++)
        set_index(call->pivots, i, get_index(call->pivots, i) + done);
    exchange_rows(done, call->a, call->pivots, steps, false);
}

outcome blocked_getrf(const backend *self, const void *record) {
    const system_call *call = record;
    if (call->n <= (self == &cpu_backend ? MAX_LU_PANEL : 1)) {
        kernels()->factor_lu_panel(call);
        return DONE;
    }
    system_call left = *call;
    left.n = min(call->m, call->n > MAX_LU_PANEL ? round_up(call->n / 2, MAX_LU_PANEL / 2) : call->n / 2);
    run_step(for_panel(self, left.n), OP_GETRF, &left);
    continue_getrf(self, call, left.n);
    return DONE;
}

outcome blocked_getrs(const backend *self, const void *record) {
    const system_call *call = record;
    bool backwards = is_transposed(call->a);
    matrix lower = shaped(UNIT_TRIANGULAR, LOWER, call->a), upper = shaped(TRIANGULAR, UPPER, call->a);
    if (!backwards)
        exchange_rows(call->nrhs, call->b, call->pivots, (range){0, call->n}, false);
    run_step(self, OP_TRSM, &(triangular_call){call->n, call->nrhs, backwards ? upper : lower, call->b, 1, LEFT});
    run_step(self, OP_TRSM, &(triangular_call){call->n, call->nrhs, backwards ? lower : upper, call->b, 1, LEFT});
    if (backwards)
        exchange_rows(call->nrhs, call->b, call->pivots, (range){0, call->n}, true);
    return DONE;
}

outcome blocked_gesv(const backend *self, const void *record) {
    const system_call *call = record;
    blocked_getrf(self, call);
    return *call->info == 0 && call->nrhs > 0 ? blocked_getrs(self, call) : DONE;
}
