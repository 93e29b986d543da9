/* getrf, by Toledo's recursion (1997) down to the executor's panel kernel. With threads, a large matrix goes panel by
 * panel instead, with look-ahead. */
#include "backends/cpu/cpu.h"
#include "lapack/lu/lu.h"
#include "lapack/panels.h"
#include "runtime/pool.h"
#include "runtime/processor.h"

enum {
    CPU_MULTIPLE = 8, /* of columns in the left half, for the gemm kernel's tiles */
    PANELS_FROM = 160,
    TALL_RATIO = 4,            /* a taller matrix has too few columns to share out, and its recursion shares the rows */
    ALONE_NANOSECONDS = 70000, /* shorter work would pass from cache to cache more often than its sharing repays */
    NARROW_TASK = 48,
    WIDEST_TASK = 96,
};

/* A wider panel makes better products, and a longer critical path. */
static index_t panel_width(index_t rank) {
    static const size_step on_few_cores[] = {{2000, 192}, {1000, 96}, {280, 48}, {0, 24}},
                           on_many_cores[] = {{8000, 192}, {5000, 72}, {280, 48}, {0, 24}};
    return size_for(has_many_cores() ? on_many_cores : on_few_cores, rank);
}

/* Many cores need narrow tasks, or too few of them would update the next panel. */
static index_t task_width(index_t panel) {
    return panel <= NARROW_TASK && has_many_cores() ? NARROW_TASK / 2 : clamp(panel, NARROW_TASK, WIDEST_TASK);
}

static range pivots_of(const system_call *call, range columns) {
    return (range){columns.first, min(call->m, columns.end)};
}

static void interchange(const executor *on, const system_call *call, range panel, range columns) {
    laswp(on, call->m, length(columns), block_at(call->a, 0, columns.first), call->pivots, pivots_of(call, panel),
          false);
}

/* U12 = inv(L11) P A12. Returns it. */
static matrix solve_for_top(const executor *on, const system_call *call, range panel, range columns) {
    matrix l11 = shaped(UNIT_TRIANGULAR, LOWER, block_at(call->a, panel.first, panel.first));
    matrix u12 = block_at(call->a, panel.first, columns.first);
    interchange(on, call, panel, columns);
    trsm(on, LEFT, length(panel), length(columns), 1, l11, u12);
    return u12;
}

static void factor(const executor *on, const system_call *call, range columns);

/* The columns `left` are factored, and those in `right` have not had their update yet. */
static void factor_rest(const executor *on, const system_call *call, range left, range right) {
    matrix u12 = solve_for_top(on, call, left, right);
    if (left.end >= call->m)
        return;
    /* A22 -= L21 U12 */
    gemm(on, call->m - left.end, length(right), length(left), -1, block_at(call->a, left.end, left.first), u12, 1,
         block_at(call->a, left.end, right.first));
    factor(on, call, right);
    interchange(on, call, right, left);
}

static void factor(const executor *on, const system_call *call, range columns) {
    index_t n = length(columns), rows = call->m - columns.first, multiple = CPU_MULTIPLE;
    if (n < on->least_order && n < call->n)
        on = on->fallback;
    if (n == 1)
        run_step(on, OP(getf2), &(panel_call){call, columns});
    if (n == 1 || (n <= rows && try_on(on, OP(getf2), &(panel_call){call, columns}) == DONE))
        return;
    index_t half = rows < min(n, 2 * multiple) ? rows : min(rows, n > multiple ? round_up(n / 2, multiple) : n / 2);
    range left = {columns.first, columns.first + half};
    factor(on, call, left);
    factor_rest(on, call, left, (range){left.end, columns.end});
}

typedef struct {
    const executor *on;
    const system_call *call;
    index_t width;
    scalar *copies;
    packed_operand l21[PANEL_BUFFERS];
} lu_job;

static void factor_task(void *context, const task *self) {
    lu_job *job = context;
    const system_call *call = job->call;
    range panel = self->columns;
    index_t buffer = self->step % PANEL_BUFFERS;
    factor(job->on, call, panel);
    pack(job->on, &job->l21[buffer], call->m - panel.end, length(panel), block_at(call->a, panel.end, panel.first),
         job->copies + buffer * packed_room(call->m, job->width));
}

/* A22 -= L21 U12 */
static void update_task(void *context, const task *self) {
    const lu_job *job = context;
    subtract_product(job->on, &job->l21[self->step % PANEL_BUFFERS], length(self->columns),
                     solve_for_top(job->on, job->call, self->rows, self->columns),
                     block_at(job->call->a, self->rows.end, self->columns.first));
}

/* A finished panel is not read again, so takes all later interchanges at the end, in one pass. */
static void interchange_in_panel(void *context, index_t number, int worker) {
    (void)worker;
    const lu_job *job = context;
    index_t rank = min(job->call->m, job->call->n);
    range panel = piece_of(rank, job->width, number);
    interchange(job->on, job->call, (range){panel.end, rank}, panel);
}

static bool factor_in_panels(const executor *on, const system_call *call) {
    index_t m = call->m, n = call->n, rank = min(m, n), width = panel_width(rank);
    lu_job job = {on, call, width, .copies = scratch_take(PANEL_BUFFERS * packed_room(m, width) * SCALAR_BYTES)};
    if (!job.copies)
        return false;
    int threads = width_for(arithmetic_nanoseconds(m * n * width) / 2);
    factor_by_panels(on, &(panel_schedule){n, rank, width, task_width(width), threads, &job, factor_task, update_task});
    parallel_for(threads, divide_up(rank, width), interchange_in_panel, &job);
    scratch_release(job.copies);
    return true;
}

static outcome getrf(const executor *on, const void *record) {
    const system_call *call = record;
    index_t m = call->m, n = call->n, rank = min(m, n);
    if (on->on_device) {
        factor_columns_on_device(on, call, (range){0, n});
    } else if (is_cpu(on) && rank < PANELS_FROM && arithmetic_nanoseconds(m * n * rank / 3) < ALONE_NANOSECONDS) {
        bool before = work_alone(true);
        factor(on, call, (range){0, n});
        work_alone(before);
    } else if (!is_cpu(on) || rank < PANELS_FROM || m > TALL_RATIO * n || !factor_in_panels(on, call)) {
        factor(on, call, (range){0, n});
    }
    return DONE;
}

void resume_getrf(const executor *on, const void *record, int arrays_done, index_t done) {
    const system_call *call = record;
    if (arrays_done > 0)
        return;
    /* The finished columns already have the interchanges that are now made again. */
    laswp(on, call->m, done, call->a, call->pivots, pivots_of(call, (range){done, call->n}), true);
    factor_rest(on, call, (range){0, min(done, call->m)}, (range){done, call->n});
}

static void list_getrf(array_list *list, void *record) { list_factors(list, record, IN_PLACE, OUTPUT); }

static demand count_getrf(const void *record) {
    const system_call *call = record;
    double m = (double)call->m, n = (double)call->n, rank = fmin(m, n);
    return (demand){rank * rank * (fmax(m, n) - rank / 3), 2 * m * n, rank};
}

static const cost_figures cost = {"gesv",
                                  .cpu_share = 0.9F,
                                  .device_share = 0.4F,
                                  .scaling = 0.7F,
                                  .passes = 1,
                                  .serial_nanoseconds = 3.3F,
                                  .step_microseconds = {2.5F, 2.5F}};

OPERATION(getrf, system_call, list_getrf, count_getrf, getrf, .cost = &cost, .admits = FINITE_VALUES,
          .divisors = OUTPUT, .resume = resume_getrf, .by_columns = &lu_steps, .holds_whole_columns = true);
