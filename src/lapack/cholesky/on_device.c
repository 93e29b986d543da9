/* potrf on a device: wide panels with look-ahead, each made of the kernel's narrow ones. An upper triangle is seen as
 * the lower one of the conjugate matrix. The steps after a failure still run, on a part whose contents are undefined.
 */
#include "lapack/cholesky/cholesky.h"
#include "lapack/panels.h"

/* A wider panel makes better products, and more work on the critical path. */
static const size_step panel_widths[] = {{8000, 512}, {3000, 256}, {0, 128}};

typedef struct {
    const executor *on;
    system_call call; /* whose order is the end of the rows that are there */
    matrix l;
    index_t first;
} cholesky_job;

/* A22 -= L21 L21^H, in these columns from their diagonal down. */
static void update(const cholesky_job *job, range panel, range columns) {
    matrix l21 = block_at(job->l, columns.first, panel.first);
    gemm(job->on, job->call.n - columns.first, length(columns), length(panel), -1, l21, adjoint(l21), 1,
         shaped(GENERAL, job->call.a.stored, block_at(job->l, columns.first, columns.first)));
}

static range in_whole(const cholesky_job *job, range own) {
    return (range){job->first + own.first, job->first + own.end};
}

static void factor_task(void *context, const task *self) {
    const cholesky_job *job = context;
    range panel = in_whole(job, self->columns);
    for (range own = {0, panel.first}; own.end < panel.end;) {
        own = (range){own.end, min(panel.end, own.end + DEVICE_CHOLESKY_WIDTH)};
        run_step(job->on, OP(potf2), &(panel_call){&job->call, own});
        update(job, own, (range){own.end, panel.end});
    }
}

static void update_task(void *context, const task *self) {
    update(context, in_whole(context, self->rows), in_whole(context, self->columns));
}

void factor_definite_columns_on_device(const executor *on, const system_call *call, range columns) {
    bool is_upper = call->a.stored == UPPER;
    cholesky_job job = {on, *call, applying(is_upper ? TRANSPOSED : AS_STORED, general(call->a.data, call->a.ld)),
                        columns.first};
    if (is_upper) { /* these columns end at their diagonal, and begin with U12 = inv(U11^H) A12 */
        job.call.n = columns.end;
        trsm(on, LEFT, columns.first, length(columns), 1, lower_factor(call->a),
             block_at(transposed(job.l), 0, columns.first));
    }
    update(&job, (range){0, columns.first}, columns);
    index_t n = length(columns), width = size_for(panel_widths, n);
    factor_by_panels(on, &(panel_schedule){n, n, width, round_up(n, width), 1, &job, factor_task, update_task});
    run_step(on, OP(collect), call);
}

const column_steps cholesky_steps = {factor_definite_columns_on_device, OP(potrs), .are_final = true};
