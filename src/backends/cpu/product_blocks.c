/* The gemm engine (Goto and van de Geijn, 2008). symm is a way of packing, and syrk and gemmt leave out tiles.
 *
 * For each panel of k, a thread packs a block of A into its level-2 cache, and runs it past a few columns of B at a
 * time, which stay in level 1. B is read where it lies unless its layout would thrash the caches. */
#include "backends/cpu/product_plan.h"
#include "runtime/scratch.h"

enum { COPY_COLUMNS = 32 };

/* Which block of A a thread's buffer holds. */
typedef struct {
    _Alignas(CACHE_LINE) range rows;
    index_t depth;
} packed_block;

static void pack_a(const kernel_set *set, matrix a, range rows, range depths, scalar *to) {
    if (is_mirrored(a) && length(intersect(rows, depths)) > 0) {
        for (index_t i = rows.first; i < rows.end; i += set->tile_rows, to += set->tile_rows * length(depths))
            expand_block(set, a, (range){i, min(rows.end, i + set->tile_rows)}, depths, to, set->tile_rows);
    } else {
        matrix source = block_at(a, rows.first, depths.first);
        set->pack_panels(length(rows), length(depths), &source, to);
    }
}

/* The columns of the present step that these rows of C have, counted from the step's first. */
static range columns_beside(const product_plan *plan, range rows) {
    part stored = plan->call.c.stored;
    range own =
        intersect(plan->columns, (range){stored == UPPER ? rows.first : 0, stored == LOWER ? rows.end : plan->call.n});
    return (range){own.first - plan->columns.first, max(own.first, own.end) - plan->columns.first};
}

static index_t tasks_in_row(const product_plan *plan, index_t row) {
    return divide_up(length(columns_beside(plan, piece_of(plan->call.m, plan->task_rows, row))), plan->task_columns);
}

static index_t task_count(const product_plan *plan) {
    if (plan->call.c.stored == WHOLE)
        return plan->row_tasks * plan->column_tasks;
    index_t count = 0;
    for (index_t row = 0; row < plan->row_tasks; row++)
        count += tasks_in_row(plan, row);
    return count;
}

static grid_place place_of(const product_plan *plan, index_t task) {
    if (plan->call.c.stored == WHOLE)
        return place_in_strips(task, plan->row_tasks, plan->column_tasks, plan->strips);
    index_t row = 0;
    while (task >= tasks_in_row(plan, row))
        task -= tasks_in_row(plan, row++);
    return (grid_place){row, task};
}

/* Where a single task reads each column of B, it makes its own copy. */
static bool shares_b_copy(const product_plan *plan) {
    return plan->copies_b && plan->row_tasks > 1 && !plan->by_trapezoids;
}

static scalar *b_copy_at(const product_plan *plan, index_t column) {
    return plan->b_copy + (column - plan->columns.first) * plan->b_copy_ld;
}

static void multiply_region(const product_plan *plan, range rows, range columns, int worker) {
    const product_call *call = &plan->call;
    block_product block = unpacked_block(call, plan->set->tile_rows);
    block.m = length(rows), block.n = length(columns);
    block.c = at(call->c, rows.first, columns.first);
    block.diagonal = rows.first - columns.first;
    block.prefetches = plan->prefetches, block.streams_a = plan->streams_a;
    for (index_t l = plan->depths.first; l < plan->depths.end; l += plan->depth) {
        range depths = {l, min(plan->depths.end, l + plan->depth)};
        block.k = length(depths);
        block.beta = l == 0 ? call->beta : 1;
        block.a = at(call->a, rows.first, l);
        block.b = at(call->b, l, columns.first);
        if (plan->packs_a) {
            packed_block *held = (packed_block *)(plan->a_buffers + worker * plan->a_buffer_bytes);
            if (held->rows.first != rows.first || held->rows.end < rows.end || held->depth != l) {
                pack_a(plan->set, call->a, rows, depths, (scalar *)(held + 1));
                *held = (packed_block){rows, l};
            }
            block.a = (scalar *)(held + 1), block.a_step = plan->set->tile_rows,
            block.a_panel_step = block.a_step * block.k;
        }
        if (plan->copies_b) {
            if (!shares_b_copy(plan))
                expand_block(plan->set, call->b, depths, columns, b_copy_at(plan, columns.first), plan->b_copy_ld);
            block.b = b_copy_at(plan, columns.first);
            block.b_step = 1, block.ldb = plan->b_copy_ld, block.conjugate_b = false;
        }
        plan->set->multiply_block(&block);
    }
}

static void multiply_task(void *context, index_t task, int worker) {
    const product_plan *plan = context;
    grid_place place = place_of(plan, task);
    range rows = piece_of(plan->call.m, plan->task_rows, place.row), all = columns_beside(plan, rows);
    range within = piece_of(length(all), plan->task_columns, place.column);
    index_t first = plan->columns.first + all.first;
    multiply_region(plan, rows, (range){first + within.first, first + within.end}, worker);
}

static void multiply_trapezoid(void *context, index_t task, int worker) {
    const product_plan *plan = context;
    column_run own = trapezoid_of(plan->call.c.stored, plan->call.n, plan->width, task);
    for (index_t i = own.rows.first; i < own.rows.end && length(own.columns) > 0; i += plan->task_rows)
        multiply_region(plan, (range){i, min(own.rows.end, i + plan->task_rows)}, own.columns, worker);
}

static void copy_b_task(void *context, index_t task, int worker) {
    (void)worker;
    const product_plan *plan = context;
    range within = piece_of(length(plan->columns), COPY_COLUMNS, task);
    range columns = {plan->columns.first + within.first, plan->columns.first + within.end};
    expand_block(plan->set, plan->call.b, plan->depths, columns, b_copy_at(plan, columns.first), plan->b_copy_ld);
}

static void run_plan(product_plan *plan) {
    const product_call *call = &plan->call;
    /* Threads meet after each panel if they share a copy of B, or if tasks in a row should share a block of A. */
    plan->row_tasks = divide_up(call->m, plan->task_rows);
    bool meets = shares_b_copy(plan) || (plan->packs_a && plan->shares_blocks);
    index_t step_depth = meets ? plan->depth : call->k,
            step_columns = even_size(call->n, plan->panel_columns, plan->set->tile_columns);
    for (index_t j = 0; j < call->n; j += step_columns) {
        plan->columns = (range){j, min(call->n, j + step_columns)};
        plan->column_tasks = divide_up(length(plan->columns), plan->task_columns);
        for (index_t l = 0; l < call->k; l += step_depth) {
            plan->depths = (range){l, min(call->k, l + step_depth)};
            if (shares_b_copy(plan))
                parallel_for(plan->width, divide_up(length(plan->columns), COPY_COLUMNS), copy_b_task, plan);
            if (plan->by_trapezoids)
                parallel_for(plan->width, plan->width, multiply_trapezoid, plan);
            else
                parallel_for(plan->width, task_count(plan), multiply_task, plan);
        }
    }
}

void multiply_blocked(const product_call *call, bool may_stream) {
    product_plan plan = plan_product(call, may_stream);
    if (plan.packs_a)
        plan.a_buffer_bytes = round_up((index_t)sizeof(packed_block) + plan.task_rows * plan.depth * SCALAR_BYTES,
                                       2 * (index_t)CACHE_LINE);
    plan.b_copy_ld = plan.copies_b ? padded_ld(plan.depth) : 0;
    index_t b_copy_bytes = plan.b_copy_ld * min(call->n, plan.panel_columns + plan.set->tile_columns) * SCALAR_BYTES;
    stack_room room;
    plan.a_buffers = room_or_scratch(&room, plan.width * plan.a_buffer_bytes + b_copy_bytes);
    if (!plan.a_buffers) {
        reference_product(&reference_executor, call);
        return;
    }
    plan.b_copy = (scalar *)(plan.a_buffers + plan.width * plan.a_buffer_bytes);
    for (int worker = 0; plan.packs_a && worker < plan.width; worker++)
        ((packed_block *)(plan.a_buffers + worker * plan.a_buffer_bytes))->rows.first = -1;
    run_plan(&plan);
    release_unless_room(&room, plan.a_buffers);
}

void multiply_part(const product_call *call) { multiply_blocked(call, false); }
