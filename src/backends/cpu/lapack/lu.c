/* LU with partial pivoting, by recursion onto level 3. On the CPU a large matrix goes panel by panel. */
#include "backends/cpu/lapack/look_ahead.h"
#include "backends/cpu/packed.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum {
    EXCHANGE_COLUMNS = 16,
    NEAR_LD = 400, /* a matrix with shorter columns is in the cache */
    LOOK_AHEAD_FROM = 160,
    ALONE_NANOSECONDS = 70000,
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
INLINE void exchange_in(const exchange_job *job, int width, bool prefetches, scalar *columns) {
    index_t ld = job->a.ld;
    for (index_t done = 0; done < length(job->steps); done++) {
        index_t i = job->undoing ? job->steps.end - 1 - done : job->steps.first + done;
        index_t other = get_index(job->pivots, i) - 1;
        for (int c = 0; c < width; c++) {
            if (prefetches)
                __builtin_prefetch(columns + other + (c + width) * ld, 1);
            SWAP(columns[i + c * ld], columns[other + c * ld]);
        }
    }
}

static void exchange_task(void *context, index_t task, int worker) {
    (void)worker;
    const exchange_job job = *(const exchange_job *)context;
    range columns = piece_of(job.n, EXCHANGE_COLUMNS, task);
    index_t j = columns.first;
    for (; j + 4 <= columns.end; j += 4)
        job.a.ld > NEAR_LD ? exchange_in(&job, 4, true, at(job.a, 0, j)) : exchange_in(&job, 4, false, at(job.a, 0, j));
    for (; j < columns.end; j++)
        exchange_in(&job, 1, false, at(job.a, 0, j));
}

void exchange_rows(index_t n, matrix a, indices pivots, range steps, bool undoing) {
    exchange_job job = {n, a, pivots, steps, undoing};
    parallel_for(width_for(n * length(steps)), divide_up(n, EXCHANGE_COLUMNS), exchange_task, &job);
}

static const backend *for_panel(const backend *level3, index_t n) { return n < NARROW_PANEL ? &cpu_backend : level3; }

/* Factors these columns from their diagonal down, and counts the pivots and info from the top of the whole. */
static void factor_block(const backend *level3, const system_call *call, range columns) {
    index_t first = columns.first, info = 0;
    run_step(for_panel(level3, length(columns)), OP_GETRF,
             &(system_call){call->m - first, length(columns), .a = block_at(call->a, first, first),
                            .pivots = indices_from(call->pivots, first), .info = &info});
    if (*call->info == 0 && info > 0)
        *call->info = first + info;
    for (index_t i = first; i < min(call->m, columns.end); i++)
        set_index(call->pivots, i, get_index(call->pivots, i) + first);
}

void continue_getrf(const backend *level3, const system_call *call, index_t done) {
    index_t m = call->m, rest = call->n - done, rank = min(done, m);
    matrix right = block_at(call->a, 0, done);
    exchange_rows(rest, right, call->pivots, (range){0, rank}, false);
    run_step(level3, OP_TRSM, &(triangular_call){rank, rest, shaped(UNIT_TRIANGULAR, LOWER, call->a), right, 1, LEFT});
    if (done >= m)
        return;
    run_step(level3, OP_GEMM,
             &(product_call){m - done, rest, done, block_at(call->a, done, 0), right, block_at(right, done, 0), -1, 1});
    factor_block(level3, call, (range){done, call->n});
    exchange_rows(done, call->a, call->pivots, (range){done, min(m, call->n)}, false);
}

static void factor_recursively(const backend *level3, const system_call *call) {
    system_call left = *call;
    left.n = min(call->m, call->n > MAX_LU_PANEL ? round_up(call->n / 2, MAX_LU_PANEL / 2) : call->n / 2);
    if (call->m < min(call->n, MAX_LU_PANEL))
        left.n = call->m;
    run_step(for_panel(level3, left.n), OP_GETRF, &left);
    continue_getrf(level3, call, left.n);
}

typedef struct {
    const system_call *call;
    index_t panel_width;
    packed_matrix below[2]; /* a panel's rows under its triangle */
} lu_job;

static void factor_step(void *context, range panel, int place) {
    lu_job *job = context;
    factor_block(&cpu_backend, job->call, panel);
    job->below[place].m = job->call->m - panel.end, job->below[place].k = length(panel);
    pack_matrix(&job->below[place], block_at(job->call->a, panel.end, panel.first));
}

static void update_step(void *context, range panel, int place, range columns) {
    const lu_job *job = context;
    matrix a = job->call->a, top = block_at(a, panel.first, columns.first);
    matrix lower = shaped(UNIT_TRIANGULAR, LOWER, block_at(a, panel.first, panel.first));
    exchange_rows(length(columns), block_at(a, 0, columns.first), job->call->pivots, panel, false);
    cpu_trsm(&cpu_backend, &(triangular_call){length(panel), length(columns), lower, top, 1, LEFT});
    multiply_packed(&job->below[place], (range){0, length(panel)}, length(columns), -1, top, 1,
                    block_at(a, panel.end, columns.first));
}

/* A finished panel is not read again, so takes all later exchanges at the end, in one pass. */
static void exchange_in_panel(void *context, index_t task, int worker) {
    (void)worker;
    const lu_job *job = context;
    index_t rank = min(job->call->m, job->call->n);
    range panel = piece_of(rank, job->panel_width, task);
    exchange_rows(length(panel), block_at(job->call->a, 0, panel.first), job->call->pivots, (range){panel.end, rank},
                  false);
}

static bool factor_with_look_ahead(const system_call *call) {
    index_t m = call->m, n = call->n, rank = min(m, n);
    index_t width = rank < 280 ? 24 : rank < 1000 ? 48 : rank < 2000 ? 96 : 192;
    const kernel_set *set = kernels();
    scalar *memory = scratch_take(2 * packed_size(set, m, width) * SCALAR_BYTES);
    if (!memory)
        return false;
    lu_job job = {call, width, {{set, .data = memory}, {set, .data = memory + packed_size(set, m, width)}}};
    int threads = width_for(arithmetic_nanoseconds(m * n * width) / 2);
    run_with_look_ahead(
        &(panel_schedule){n, rank, width, clamp(width, 48, 96), threads, &job, factor_step, update_step});
    parallel_for(threads, divide_up(rank, width), exchange_in_panel, &job);
    scratch_release(memory);
    return true;
}

/* The steps of a short factorization would pass the matrix from cache to cache more often than their sharing repays.
 * A tall matrix has too few columns to share out, and its recursion shares the rows of each product. */
static void factor_on_cpu(const system_call *call) {
    index_t m = call->m, n = call->n, rank = min(m, n);
    if (arithmetic_nanoseconds(m * n * rank / 3) < ALONE_NANOSECONDS && rank < LOOK_AHEAD_FROM) {
        bool before = work_alone(true);
        factor_recursively(&cpu_backend, call);
        work_alone(before);
    } else if (rank < LOOK_AHEAD_FROM || m > 4 * n || !factor_with_look_ahead(call)) {
        factor_recursively(&cpu_backend, call);
    }
}

outcome blocked_getrf(const backend *self, const void *record) {
    const system_call *call = record;
    bool is_cpu = self == &cpu_backend;
    if (is_cpu && call->m == call->n && call->n <= MAX_SMALL_LU)
        kernels()->solve_small(call, NULL);
    else if (call->n <= (is_cpu ? min(call->m, MAX_LU_PANEL) : 1))
        kernels()->factor_lu_panel(call);
    else if (is_cpu)
        factor_on_cpu(call);
    else
        factor_recursively(self, call);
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
    if (self == &cpu_backend && call->n <= MAX_SMALL_LU && call->nrhs == 1) {
        kernels()->solve_small(call, call->b.data);
        return DONE;
    }
    blocked_getrf(self, call);
    return *call->info == 0 && call->nrhs > 0 ? blocked_getrs(self, call) : DONE;
}
