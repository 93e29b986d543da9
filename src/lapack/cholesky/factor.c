/* potrf, by recursion (Gustavson, 1997) down to the executor's panel kernel. A large matrix goes tile by tile instead,
 * as a task graph (Buttari, Langou, Kurzak and Dongarra, 2009), and on many cores a middling one by strips. An upper
 * triangle is read as the adjoint of a lower one. */
#include "backends/cpu/cpu.h"
#include "lapack/cholesky/cholesky.h"
#include "runtime/pool.h"
#include "runtime/processor.h"

enum {
    CPU_MULTIPLE = 8, /* of the leading block's order, for the gemm kernel's tiles */
    TILES_FROM = 384,
    LEAST_IN_STRIPS = 192,
    MOST_IN_STRIPS = 560,
    BUFFERS = 3, /* so many panels may be in use at once */
};

/* A larger tile makes better products, and a longer critical path. */
static index_t tile_order(index_t n) {
    static const size_step on_few_cores[] = {{4000, 192}, {2000, 144}, {640, 96}, {0, 72}},
                           on_many_cores[] = {{3600, 192}, {2600, 144}, {1600, 120}, {900, 96}, {0, 72}};
    return size_for(has_many_cores() ? on_many_cores : on_few_cores, n);
}

static matrix block_of_l(const system_call *call, range rows, range columns) {
    return block_at(lower_factor(call->a), rows.first, columns.first);
}

/* L21 = A21 inv(L11^H), which an upper triangle holds as its adjoint. */
static void solve(const executor *on, const system_call *call, range panel, range rows) {
    matrix l11 = block_of_l(call, panel, panel), l21 = block_of_l(call, rows, panel);
    if (call->a.stored == LOWER)
        trsm(on, RIGHT, length(rows), length(panel), 1, adjoint(l11), l21);
    else
        trsm(on, LEFT, length(panel), length(rows), 1, l11, adjoint(l21));
}

static void factor(const executor *on, const system_call *call, range own);

/* A22 -= L21 L21^H, and then its factor. */
static void factor_rest(const executor *on, const system_call *call, range done, range rest) {
    herk(on, length(rest), length(done), -1, block_of_l(call, rest, done), 1,
         block_at(call->a, rest.first, rest.first));
    factor(on, call, rest);
}

static void factor(const executor *on, const system_call *call, range own) {
    on = length(own) < on->least_order ? on->fallback : on;
    index_t multiple = CPU_MULTIPLE;
    if (length(own) <= multiple)
        run_step(on, OP(potf2), &(panel_call){call, own});
    if (length(own) <= multiple || try_on(on, OP(potf2), &(panel_call){call, own}) == DONE)
        return;
    range early = {own.first, own.first + round_up(length(own) / 2, multiple)}, late = {early.end, own.end};
    factor(on, call, early);
    if (*call->info > 0)
        return;
    solve(on, call, early, late);
    factor_rest(on, call, early, late);
}

/* Tasks count in tiles. */
typedef struct {
    const executor *on;
    const system_call *call;
    index_t order, tiles, steps;
    _Atomic index_t failed_step; /* its tasks and those of later steps do nothing */
    packed_operand *packed;      /* for each tile of a panel, as gemm's A */
    scalar *copies;              /* of each tile: packed, and then its adjoint as gemm's B */
} tile_job;

static range span_of(const tile_job *job, range tiles) {
    return (range){tiles.first * job->order, min(job->call->n, tiles.end * job->order)};
}

static range panel_of(const tile_job *job, index_t step) { return span_of(job, (range){step, step + 1}); }
static index_t copy_scalars(index_t order) { return packed_room(order, order) + padded_ld(order) * order; }
static index_t buffer_for(const tile_job *job, index_t step, range tiles) {
    return step % BUFFERS * job->tiles + tiles.first;
}

static matrix adjoint_copy(const tile_job *job, index_t buffer) {
    return general(job->copies + buffer * copy_scalars(job->order) + packed_room(job->order, job->order),
                   padded_ld(job->order));
}

/* Every solve reads the tile on the diagonal many times, so its columns should be close. */
static matrix diagonal_copy(const tile_job *job, index_t step) {
    return shaped(TRIANGULAR, job->call->a.stored, adjoint_copy(job, buffer_for(job, step, (range){step, step + 1})));
}

static void factor_task(void *context, const task *self) {
    tile_job *job = context;
    if (self->step >= job->failed_step)
        return;
    range panel = panel_of(job, self->step);
    factor(job->on, job->call, panel);
    if (*job->call->info > 0) {
        job->failed_step = self->step;
    } else if (panel.end < job->call->n) {
        matrix copy = diagonal_copy(job, self->step);
        kernels()->claim_block(job->order, job->order, &copy);
        lacpy(job->on, job->order, job->order,
              shaped(TRIANGULAR, copy.stored, block_at(job->call->a, panel.first, panel.first)), copy);
    }
}

/* L21 = A21 inv(L11^H), in its place and in both forms that the updates read. */
static void solve_task(void *context, const task *self) {
    const tile_job *job = context;
    range panel = panel_of(job, self->step), rows = span_of(job, self->rows);
    if (self->step >= job->failed_step)
        return;
    index_t buffer = buffer_for(job, self->step, self->rows);
    const kernel_set *set = kernels();
    packing_solve step = {length(rows),
                          length(panel),
                          adjoint(lower_factor(diagonal_copy(job, self->step))),
                          block_of_l(job->call, rows, panel),
                          adjoint(adjoint_copy(job, buffer)),
                          job->copies + buffer * copy_scalars(job->order)};
    set->solve_and_pack(&step);
    job->packed[buffer] = (packed_operand){step.m, step.n, step.x, step.panels, set};
}

/* A(i, j) -= L(i, k) L(j, k)^H */
static void update_task(void *context, const task *self) {
    const tile_job *job = context;
    const system_call *call = job->call;
    range i = call->a.stored == LOWER ? self->rows : self->columns,
          j = call->a.stored == LOWER ? self->columns : self->rows;
    range rows = span_of(job, i), columns = span_of(job, j);
    if (self->step >= job->failed_step)
        return;
    matrix c = block_at(call->a, rows.first, columns.first);
    subtract_product(job->on, &job->packed[buffer_for(job, self->step, i)], length(columns),
                     adjoint_copy(job, buffer_for(job, self->step, j)), c);
}

/* The graph's grid has the tiles, and beside them a column for each buffer. */
static region buffer_cells(const tile_job *job, index_t step, range tiles) {
    return (region){tiles, {job->tiles + step % BUFFERS, job->tiles + step % BUFFERS + 1}};
}

#define EACH_TILE(tile, from) for (range tile = {from, (from) + 1}; tile.first < job->tiles; tile.first++, tile.end++)

static void submit_tiles(task_graph *graph, const tile_job *job) {
    for (index_t k = 0; k < job->steps; k++) {
        range own = {k, k + 1};
        submit(graph, (task){factor_task, k, .is_urgent = true},
               (footprint){.writes = {{own, own}, buffer_cells(job, k, own)}});
        EACH_TILE (i, k + 1) {
            submit(graph, (task){solve_task, k, i, own, .is_urgent = true},
                   (footprint){{buffer_cells(job, k, own)}, {{i, own}, buffer_cells(job, k, i)}});
        }
        EACH_TILE (j, k + 1) {
            EACH_TILE (i, j.first) {
                submit(graph, (task){update_task, k, i, j, .is_urgent = j.first == k + 1},
                       (footprint){{buffer_cells(job, k, i), buffer_cells(job, k, j)}, {{i, j}}});
            }
        }
    }
}

/* Factors at least so many columns, and updates the rest. Returns how many: 0 if there is no memory. */
static index_t factor_in_tiles(const executor *on, const system_call *call, index_t columns) {
    index_t n = call->n, order = tile_order(n), tiles = divide_up(n, order);
    tile_job job = {on, call, order, tiles, divide_up(columns, order), .failed_step = tiles};
    layout_cursor memory = {0};
    do {
        job.packed = CARVE(&memory, packed_operand, BUFFERS * tiles);
        job.copies = CARVE(&memory, scalar, BUFFERS * tiles * copy_scalars(order));
    } while (needs_placing(&memory));
    if (!memory.base)
        return 0;
    task_graph graph;
    open_graph_on(on, &graph, width_for(arithmetic_nanoseconds(n * n * order / 2)), tiles, tiles + BUFFERS, &job);
    submit_tiles(&graph, &job);
    close_graph(&graph);
    scratch_release(memory.base);
    return min(n, job.steps * order);
}

/* The last tiles would leave most of many cores idle. */
static void factor_on_cpu(const executor *on, const system_call *call) {
    index_t n = call->n, by_tiles = has_many_cores() ? n - MOST_IN_STRIPS : n >= TILES_FROM ? n : 0;
    range rest = {by_tiles > 0 ? factor_in_tiles(on, call, by_tiles) : 0, n};
    bool suits_strips = length(rest) >= LEAST_IN_STRIPS && length(rest) <= MOST_IN_STRIPS && has_many_cores();
    if (*call->info == 0 && length(rest) > 0 && !(suits_strips && factor_in_strips(call, rest)))
        factor(on, call, rest);
}

static outcome potrf(const executor *on, const void *record) {
    const system_call *call = record;
    if (on->on_device)
        factor_definite_columns_on_device(on, call, (range){0, call->n});
    else if (is_cpu(on))
        factor_on_cpu(on, call);
    else
        factor(on, call, (range){0, call->n});
    return DONE;
}

/* Finished columns of a lower factor include their part of L21, and those of an upper one do not. */
void resume_potrf(const executor *on, const void *record, int arrays_done, index_t done) {
    const system_call *call = record;
    if (arrays_done > 0)
        return;
    if (call->a.stored == UPPER)
        solve(on, call, (range){0, done}, (range){done, call->n});
    factor_rest(on, call, (range){0, done}, (range){done, call->n});
}

static void list_potrf(array_list *list, void *record) { list_definite(list, record, IN_PLACE); }

static demand count_square_potrf(index_t order) {
    double n = (double)order;
    return (demand){n * n * n / 3, n * n, n};
}

static demand count_potrf(const void *record) { return count_square_potrf(((const system_call *)record)->n); }

static const cost_figures cost = {"potrf",
                                  .cpu_share = 0.9F,
                                  .device_share = 0.4F,
                                  .scaling = 0.6F,
                                  .passes = 1,
                                  .serial_nanoseconds = 1.7F,
                                  .step_microseconds = {0.45F, 0.6F}};

OPERATION(potrf, system_call, list_potrf, count_potrf, potrf, .cost = &cost, .count_square = count_square_potrf,
          .admits = FINITE_VALUES, .divisors = OUTPUT, .resume = resume_potrf, .by_columns = &cholesky_steps);
