/* getrf on a device: wide panels with look-ahead, each made of the kernel's narrow ones. The device keeps the pivots,
 * so the host never waits between two steps. */
#include "lapack/lu/lu.h"
#include "lapack/panels.h"

/* A wider panel makes better products, and more work on the critical path. */
static const size_step panel_widths[] = {{9000, 512}, {3000, 256}, {0, 128}};

typedef struct {
    const executor *on;
    const system_call *call;
    range columns;
    index_t moved; /* the interchanges before this one have been made in the columns to their left */
} lu_job;

/* In these columns, other than the pivots' own. */
static void move_rows(const lu_job *job, range pivots, range columns) {
    if (length(pivots) > 0 && length(columns) > 0 && (columns.first < pivots.first || columns.end > pivots.end))
        run_step(job->on, OP(move_rows), &(row_moves_call){job->call, pivots, columns});
}

/* U12 = inv(L11) A12, and A22 -= L21 U12 */
static void eliminate(const lu_job *job, range panel, range columns) {
    matrix a = job->call->a, u12 = block_at(a, panel.first, columns.first);
    trsm(job->on, LEFT, length(panel), length(columns), 1,
         shaped(UNIT_TRIANGULAR, LOWER, block_at(a, panel.first, panel.first)), u12);
    gemm(job->on, job->call->m - panel.end, length(columns), length(panel), -1, block_at(a, panel.end, panel.first),
         u12, 1, block_at(a, panel.end, columns.first));
}

static range in_whole(const lu_job *job, range own) {
    return (range){job->columns.first + own.first, job->columns.first + own.end};
}

static void factor_task(void *context, const task *self) {
    const lu_job *job = context;
    range panel = in_whole(job, self->columns);
    for (range own = {0, panel.first}; own.end < panel.end;) {
        own = (range){own.end, min(panel.end, own.end + DEVICE_PANEL_WIDTH)};
        run_step(job->on, OP(getf2), &(panel_call){job->call, own});
        move_rows(job, own, panel);
        eliminate(job, own, (range){own.end, panel.end});
    }
}

/* The columns to the left are not needed again, so they wait for a task that is not urgent. */
static void update_task(void *context, const task *self) {
    lu_job *job = context;
    range panel = in_whole(job, self->rows), columns = in_whole(job, self->columns);
    move_rows(job, panel, columns);
    eliminate(job, panel, columns);
    if (!self->is_urgent)
        move_rows(job, panel, (range){0, panel.first}), job->moved = panel.end;
}

void factor_columns_on_device(const executor *on, const system_call *call, range columns) {
    lu_job job = {on, call, columns, .moved = columns.first};
    range earlier = {0, min(call->m, columns.first)};
    move_rows(&job, earlier, columns);
    eliminate(&job, earlier, columns);
    index_t end = min(call->m, columns.end), width = size_for(panel_widths, min(call->m, call->n));
    if (end > columns.first)
        factor_by_panels(on, &(panel_schedule){length(columns), end - columns.first, width,
                                               round_up(length(columns), width), 1, &job, factor_task, update_task});
    for (index_t first = job.moved; first < end; first += width)
        move_rows(&job, (range){first, min(end, first + width)}, (range){0, first});
    run_step(on, OP(collect), &(system_call){call->m, columns.end, .pivots = call->pivots, call->info});
}

const column_steps lu_steps = {factor_columns_on_device, OP(getrs), .are_final = false};
