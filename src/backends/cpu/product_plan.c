#include "backends/cpu/product_plan.h"

enum {
    PANEL_COLUMNS = 4096, /* of B, shared in the level-3 cache */
    LEAST_PANEL_COLUMNS = 1024,
    TASK_NANOSECONDS = 100000, /* cores are seldom equally fast, and the others wait half a task for the last */
    LEAST_TASK_COLUMNS = 36,
    MAX_TASK_ROWS = 2048,
    MOST_BLOCK_BYTES = 640 * KIB, /* of A, since a virtual core may share its cache with one that we cannot see */
    STREAMED_DEPTH = 16,          /* columns of an unpacked A that the hardware can prefetch at once */
    PREFETCHED_DEPTH = 32,        /* the same with the kernel's help */
    COLLIDING_BYTES = 2 * KIB,    /* columns a multiple of this apart compete for a few sets of the level-1 cache */
    SHARED_LINE_WORK = 32 * KIB / (sizeof(scalar) * PARTS), /* multiply-adds, while a line changes its owner */
};

/* In tiles of C: how often an operand must be used for a copy of it to pay. */
enum {
    NEAR_ACROSS = 12,   /* up to this, an A that fits the level-1 cache is read where it lies */
    SHORT_RUN_DOWN = 4, /* a taller unpacked A is taken in short runs of columns */
    FAR_B_DOWN = 2,     /* a transposed B whose rows are far apart is copied beyond this */
    COLLIDING_B_DOWN = 64,
    PACKING_ACROSS = 4, /* packing A takes as long as multiplying it for so many */
    LEAST_TRIANGLE_DOWN = 4,
};

/* Counted from the triangle's tip. A column costs its length, and a tile more for crossing the diagonal. */
static index_t columns_for_share(index_t n, index_t count, index_t shares) {
    const kernel_set *set = kernels();
    double extra = set->tile_rows, end = (double)n + extra, share = (double)shares / (double)count;
    index_t columns = (index_t)(sqrt(share * end * end + (1 - share) * extra * extra) - extra);
    index_t multiple = n < 2 * count * set->tile_columns ? divide_up(set->tile_columns, 2) : set->tile_columns;
    return shares == count ? n : min(n, (columns + multiple / 2) / multiple * multiple);
}

column_run trapezoid_of(part stored, index_t n, index_t count, index_t number) {
    range own = {columns_for_share(n, count, number), columns_for_share(n, count, number + 1)};
    return stored == UPPER ? (column_run){{0, own.end}, own}
                           : (column_run){{n - own.end, n}, {n - own.end, n - own.first}};
}

INLINE bool collides(index_t ld) { return ld * SCALAR_BYTES % COLLIDING_BYTES == 0; }

/* A thread that is done early takes tasks from the others, so long blocks are cut short. */
static void cut_into_tasks(product_plan *plan) {
    index_t nanoseconds = max(1, arithmetic_nanoseconds(plan->task_rows * plan->depth * LEAST_TASK_COLUMNS));
    index_t columns = LEAST_TASK_COLUMNS * max(nanoseconds, TASK_NANOSECONDS) / nanoseconds;
    plan->shares_blocks = plan->task_columns > 2 * columns;
    if (plan->shares_blocks)
        plan->task_columns = even_size(plan->task_columns, columns, plan->set->tile_columns);
}

static bool packs_for(const product_plan *plan, index_t columns) {
    return plan->packs_a && !(plan->a_is_cached && columns <= streamed_columns(plan->set));
}

/* A task's time, in units of k multiply-adds. Each column that is cut has a cache line with two owners. */
static index_t task_cost(const product_plan *plan, index_t rows, index_t columns) {
    index_t for_a = packs_for(plan, columns) ? PACKING_ACROSS * (index_t)plan->set->tile_columns : columns / 4 + 2;
    index_t for_b_and_c = plan->set->tile_rows / 2 + (rows < plan->call.m ? SHARED_LINE_WORK / plan->depth : 0);
    return rows * columns + for_a * rows + for_b_and_c * columns;
}

/* Of the grids that give every thread the same number of tasks, takes the one that moves the least data. */
static void choose_grid(product_plan *plan, index_t most_rows) {
    index_t m = plan->call.m, n = min(plan->call.n, plan->panel_columns), least = INT64_MAX;
    index_t tile_rows = plan->set->tile_rows, tile_columns = plan->set->tile_columns;
    int best = 1;
    plan->task_rows = most_rows, plan->task_columns = plan->panel_columns;
    for (int across = 1; across <= plan->width; across++) {
        if (plan->width % across != 0)
            continue;
        index_t down = round_up(divide_up(m, most_rows), plan->width / across);
        index_t rows = round_up(divide_up(m, down), tile_rows), columns = divide_up(n, across);
        columns = round_up(columns, columns < 2 * tile_columns ? divide_up(tile_columns, 2) : tile_columns);
        index_t rounds = divide_up(divide_up(m, rows) * divide_up(n, columns), plan->width);
        index_t cost = rounds * task_cost(plan, rows, columns);
        if (cost < least)
            least = cost, best = across, plan->task_rows = rows, plan->task_columns = columns;
    }
    if (best > 1)
        plan->strips = strip_count(own_topology(), plan->width, best, m, n);
    if (plan->width > 1)
        cut_into_tasks(plan);
}

/* A triangle's rows differ in length, so no grid gives the threads equal blocks. */
static void cut_triangle(product_plan *plan, index_t most_rows) {
    index_t n = plan->call.n, tile_rows = plan->set->tile_rows;
    index_t rows =
        min(most_rows, max(LEAST_TRIANGLE_DOWN * tile_rows, (index_t)((double)n / sqrt(4 * (double)plan->width))));
    plan->task_rows = round_up(even_size(n, rows, tile_rows), tile_rows),
    plan->task_columns = min(n, plan->panel_columns);
    cut_into_tasks(plan);
    if (!plan->shares_blocks || n < 2 * (index_t)plan->width * plan->set->tile_columns)
        plan->task_columns = min(plan->task_columns, plan->task_rows);
}

/* Unless the work is long enough to need balancing, or the runs so narrow that packing A for each costs too much. */
static bool suits_trapezoids(const product_plan *plan, index_t serial) {
    index_t n = plan->call.n, least = plan->a_is_cached ? plan->set->tile_columns / 2 : streamed_columns(plan->set);
    return n == plan->call.m && serial < 2 * (index_t)TASK_NANOSECONDS * plan->width && n >= least * plan->width &&
           n <= plan->panel_columns;
}

static void cut_into_trapezoids(product_plan *plan, index_t most_rows) {
    plan->by_trapezoids = true;
    plan->task_rows = min(most_rows, round_up(plan->call.n, plan->set->tile_rows));
    plan->task_columns = plan->call.n / plan->width;
}

product_plan plan_product(const product_call *call, bool may_stream) {
    product_plan plan = {.call = *call, .set = kernels(), .strips = 1, .panel_columns = PANEL_COLUMNS};
    index_t m = call->m, n = call->n, k = call->k, tile_rows = plan.set->tile_rows,
            tile_columns = plan.set->tile_columns;
    index_t level1 = tuning.level1_bytes / SCALAR_BYTES, level2 = tuning.level2_bytes / SCALAR_BYTES;
    bool a_is_plain = is_plain(call->a);
    bool a_is_near = m * k <= level1 && !collides(call->a.ld);
    bool a_is_streamed = may_stream && a_is_plain && !a_is_near && n <= streamed_columns(plan.set);
    plan.packs_a = !a_is_plain || !(a_is_streamed || (a_is_near && n <= NEAR_ACROSS * tile_columns));
    bool a_is_tall = a_is_streamed && m > SHORT_RUN_DOWN * tile_rows;
    if (a_is_tall && m * k > level2)
        plan.streams_a =
            plan.set->vector_bytes == CACHE_LINE && m >= long_run(plan.set) ? STREAMED_DOWN : STREAMED_ACROSS;
    plan.depth = even_size(k,
                           plan.streams_a == STREAMED_DOWN ? PREFETCHED_DEPTH
                           : a_is_tall                     ? STREAMED_DEPTH
                                                           : panel_depth(plan.set),
                           2);
    bool b_is_far = is_transposed(call->b) ? plan.depth * call->b.ld > 4 * level1 || collides(call->b.ld)
                                           : collides(call->b.ld) && m > COLLIDING_B_DOWN * tile_rows;
    plan.copies_b = is_mirrored(call->b) || (b_is_far && m > FAR_B_DOWN * tile_rows && !a_is_streamed);

    plan.prefetches = !a_is_streamed && (m * n > level2 / 2 || k * n > level2 / 2);
    index_t serial =
        arithmetic_nanoseconds(m * n * k / (call->c.stored == WHOLE ? 1 : 2)) + streaming_nanoseconds(m * k + k * n);
    plan.width = width_for_product(serial);
    if (plan.width > 1) {
        const topology *machine = own_topology();
        level2 /= level2_divisor(machine, plan.width);
        plan.panel_columns =
            clamp(level3_room(machine, plan.width) / (plan.depth * SCALAR_BYTES), LEAST_PANEL_COLUMNS, PANEL_COLUMNS);
    }
    plan.a_is_cached = a_is_plain && plan.width > 1 && m * k <= level2 / 2 && !collides(call->a.ld);
    index_t most_rows =
        min(level2 / 2, MOST_BLOCK_BYTES / SCALAR_BYTES) / (plan.depth + (a_is_streamed ? n + plan.depth : 0));
    most_rows = max(tile_rows, min(most_rows, MAX_TASK_ROWS) / tile_rows * tile_rows);
    if (call->c.stored == WHOLE || plan.width == 1)
        choose_grid(&plan, most_rows);
    else if (suits_trapezoids(&plan, serial))
        cut_into_trapezoids(&plan, most_rows);
    else
        cut_triangle(&plan, most_rows);
    plan.packs_a = plan.shares_blocks ? plan.packs_a : packs_for(&plan, plan.task_columns);
    return plan;
}
