/* The gemm engine (Goto and van de Geijn, 2008). symm is a way of packing, and syrk and gemmt leave out tiles.
 *
 * For each panel of k, a thread packs a block of A into its level-2 cache, and runs it past a few columns of B at a
 * time, which stay in level 1. B is read where it lies unless its layout would thrash the caches. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum {
    TINY_WORK = 500 * KIB / (sizeof(scalar) * PARTS), /* multiply-adds too few for threads or packing */
    PANEL_COLUMNS = 4096,                             /* of B, shared in the level-3 cache */
    LEAST_PANEL_COLUMNS = 1024,
    TASK_NANOSECONDS = 100000, /* cores are seldom equally fast, and the others wait half a task for the last */
    LEAST_TASK_COLUMNS = 36,
    MAX_TASK_ROWS = 2048,
    COPY_COLUMNS = 32,
    LEAST_SHARED_NANOSECONDS = 5000, /* more than for a vector, since every thread must fetch A or B whole */
    STREAMED_DEPTH = 16,             /* columns of an unpacked A that the hardware can prefetch at once */
    MAX_K_PIECES = 64,
    K_PIECE = 1024,
    FEWEST_K_PIECES = 9,      /* unless k is too short for them: fewer would leave many cores idle */
    LONG_K_RATIO = 8,         /* of k to the longer side of C, from which k is cut */
    PARTIALS_BYTES = 8 * MIB, /* for the pieces' products together */
    LONG_RUN_BYTES = 4 * KIB, /* of a column of a streamed A */
    SPLIT_TASKS = 32,
    LONG_ROW = 16,             /* of C, from which a tile has too few of its lanes at work */
    DEPTH_PER_COLUMN = 16,     /* of C, in a piece of k, so that its partial product is small beside its part of A */
    COLLIDING_BYTES = 2 * KIB, /* columns a multiple of this apart compete for a few sets of the level-1 cache */
};

/* In tiles of C: how often an operand must be used for a copy of it to pay. */
enum {
    NEAR_ACROSS = 12,  /* up to this, an A that fits the level-1 cache is read where it lies */
    STREAMED_DOWN = 4, /* a taller unpacked A is taken in short runs of columns */
    FAR_B_DOWN = 2,    /* a transposed B whose rows are far apart is copied beyond this */
    COLLIDING_B_DOWN = 64,
    PACKING_ACROSS = 4, /* packing A takes as long as multiplying it for so many */
    LEAST_TRIANGLE_DOWN = 4,
};

/* Which block of A a thread's buffer holds. */
typedef struct {
    _Alignas(CACHE_LINE) index_t row, depth;
} packed_block;

typedef struct {
    product_call call;
    const kernel_set *set;
    bool packs_a, streams_a, copies_b, prefetches;
    bool shares_blocks; /* several tasks in a row take the same block of A */
    int width, strips;
    index_t depth, panel_columns, task_rows, task_columns;
    range columns, depths; /* of the present step */
    index_t row_tasks, column_tasks;
    scalar *b_copy;
    index_t b_copy_ld;
    char *a_buffers;
    index_t a_buffer_bytes;
} product_plan;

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

static void multiply_task(void *context, index_t task, int worker) {
    const product_plan *plan = context;
    const product_call *call = &plan->call;
    grid_place place = place_of(plan, task);
    range rows = piece_of(call->m, plan->task_rows, place.row), all = columns_beside(plan, rows);
    range within = piece_of(length(all), plan->task_columns, place.column);
    range columns = {plan->columns.first + all.first + within.first, plan->columns.first + all.first + within.end};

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
            if (held->row != rows.first || held->depth != l)
                pack_a(plan->set, call->a, rows, depths, (scalar *)(held + 1));
            held->row = rows.first, held->depth = l;
            block.a = (scalar *)(held + 1), block.a_step = plan->set->tile_rows,
            block.a_panel_step = block.a_step * block.k;
        }
        if (plan->copies_b) {
            block.b = plan->b_copy + (columns.first - plan->columns.first) * plan->b_copy_ld;
            block.b_step = 1, block.ldb = plan->b_copy_ld, block.conjugate_b = false;
        }
        plan->set->multiply_block(&block);
    }
}

static void copy_b_task(void *context, index_t task, int worker) {
    (void)worker;
    const product_plan *plan = context;
    range within = piece_of(length(plan->columns), COPY_COLUMNS, task);
    range columns = {plan->columns.first + within.first, plan->columns.first + within.end};
    expand_block(plan->set, plan->call.b, plan->depths, columns, plan->b_copy + within.first * plan->b_copy_ld,
                 plan->b_copy_ld);
}

INLINE bool collides(index_t ld) { return ld * SCALAR_BYTES % COLLIDING_BYTES == 0; }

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
        index_t rows = round_up(divide_up(m, down), tile_rows), columns = round_up(divide_up(n, across), tile_columns);
        index_t rounds = divide_up(divide_up(m, rows) * divide_up(n, columns), plan->width);
        index_t cost = rounds * (rows * columns + PACKING_ACROSS * tile_columns * rows + tile_rows / 2 * columns);
        if (cost < least)
            least = cost, best = across, plan->task_rows = rows, plan->task_columns = columns;
    }
    if (best > 1)
        plan->strips = strip_count(own_topology(), plan->width, best, m, n);
}

/* A thread that is done early takes tasks from the others, so long blocks are cut short. */
static void cut_into_tasks(product_plan *plan) {
    index_t nanoseconds = max(1, arithmetic_nanoseconds(plan->task_rows * plan->depth * LEAST_TASK_COLUMNS));
    index_t columns = LEAST_TASK_COLUMNS * max(nanoseconds, TASK_NANOSECONDS) / nanoseconds;
    plan->shares_blocks = plan->task_columns > 2 * columns;
    if (plan->shares_blocks)
        plan->task_columns = even_size(plan->task_columns, columns, plan->set->tile_columns);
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

/* Only `depth` bears on the result, so only it must not depend on the width. */
static product_plan plan_product(const product_call *call, bool may_stream) {
    product_plan plan = {.call = *call, .set = kernels(), .strips = 1, .panel_columns = PANEL_COLUMNS};
    index_t m = call->m, n = call->n, k = call->k, tile_rows = plan.set->tile_rows,
            tile_columns = plan.set->tile_columns;
    index_t level1 = tuning.level1_bytes / SCALAR_BYTES, level2 = tuning.level2_bytes / SCALAR_BYTES;
    bool a_is_plain = is_plain(call->a);
    bool a_is_near = m * k <= level1 && !collides(call->a.ld);
    bool a_is_streamed = may_stream && a_is_plain && !a_is_near && n <= streamed_columns(plan.set);
    plan.packs_a = !a_is_plain || !(a_is_streamed || (a_is_near && n <= NEAR_ACROSS * tile_columns));
    plan.depth =
        even_size(k, a_is_streamed && m > STREAMED_DOWN * tile_rows ? STREAMED_DEPTH : panel_depth(plan.set), 2);
    bool b_is_far = is_transposed(call->b) ? plan.depth * call->b.ld > 4 * level1 || collides(call->b.ld)
                                           : collides(call->b.ld) && m > COLLIDING_B_DOWN * tile_rows;
    plan.copies_b = is_mirrored(call->b) || (b_is_far && m > FAR_B_DOWN * tile_rows && !a_is_streamed);
    plan.streams_a = a_is_streamed && m > STREAMED_DOWN * tile_rows && m * k > level2;
    plan.prefetches = !a_is_streamed && (m * n > level2 / 2 || k * n > level2 / 2);
    index_t serial =
        arithmetic_nanoseconds(m * n * k / (call->c.stored == WHOLE ? 1 : 2)) + streaming_nanoseconds(m * k + k * n);
    plan.width = serial < LEAST_SHARED_NANOSECONDS ? 1 : width_for(serial);
    if (plan.width > 1) {
        const topology *machine = own_topology();
        level2 /= level2_divisor(machine, plan.width);
        plan.panel_columns =
            clamp(level3_room(machine, plan.width) / (plan.depth * SCALAR_BYTES), LEAST_PANEL_COLUMNS, PANEL_COLUMNS);
    }
    index_t most_rows = level2 / 2 / (plan.depth + (a_is_streamed ? n + plan.depth : 0));
    most_rows = max(tile_rows, min(most_rows, MAX_TASK_ROWS) / tile_rows * tile_rows);
    if (call->c.stored != WHOLE && plan.width > 1)
        return cut_triangle(&plan, most_rows), plan;
    choose_grid(&plan, most_rows);
    if (plan.width > 1)
        cut_into_tasks(&plan);
    return plan;
}

static void run_plan(product_plan *plan) {
    const product_call *call = &plan->call;
    /* Threads meet after each panel if they share a copy of B, or if tasks in a row should share a block of A. */
    bool meets = plan->copies_b || (plan->packs_a && plan->shares_blocks);
    index_t step_depth = meets ? plan->depth : call->k,
            step_columns = even_size(call->n, plan->panel_columns, plan->set->tile_columns);
    plan->row_tasks = divide_up(call->m, plan->task_rows);
    for (index_t j = 0; j < call->n; j += step_columns) {
        plan->columns = (range){j, min(call->n, j + step_columns)};
        plan->column_tasks = divide_up(length(plan->columns), plan->task_columns);
        for (index_t l = 0; l < call->k; l += step_depth) {
            plan->depths = (range){l, min(call->k, l + step_depth)};
            if (plan->copies_b)
                parallel_for(plan->width, divide_up(length(plan->columns), COPY_COLUMNS), copy_b_task, plan);
            parallel_for(plan->width, task_count(plan), multiply_task, plan);
        }
    }
}

static NOINLINE void multiply_blocked(const product_call *call, bool may_stream) {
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
        ((packed_block *)(plan.a_buffers + worker * plan.a_buffer_bytes))->row = -1;
    run_plan(&plan);
    release_unless_room(&room, plan.a_buffers);
}

void multiply_part(const product_call *call) { multiply_blocked(call, false); }

/* Each piece of k has a partial product of its own, which may be cut into slabs of rows. */
typedef struct {
    const product_call *call;
    index_t pieces, slabs;
    scalar *partials;
} split_job;

static range slab_of(const split_job *job, index_t slab) {
    return piece_of(job->call->m, round_up(divide_up(job->call->m, job->slabs), kernels()->tile_rows), slab);
}

static void multiply_k_piece(void *context, index_t task, int worker) {
    (void)worker;
    const split_job *job = context;
    product_call part = *job->call;
    index_t piece = task / job->slabs;
    range depths = piece_of(part.k, divide_up(part.k, job->pieces), piece), rows = slab_of(job, task % job->slabs);
    part.c.data = job->partials + piece * part.m * part.n + rows.first, part.c.ld = part.m;
    part.m = length(rows), part.k = length(depths), part.beta = 0;
    part.a = block_at(part.a, rows.first, depths.first), part.b = block_at(part.b, depths.first, 0);
    multiply_blocked(&part, true);
}

static void add_partials(void *context, index_t task, int worker) {
    (void)worker;
    const split_job *job = context;
    const product_call *call = job->call;
    index_t j = task / job->slabs;
    range rows = intersect(rows_in(call->c.stored, call->m, j), slab_of(job, task % job->slabs));
    if (call->c.kind == HERMITIAN)
        *at(call->c, j, j) = re(*at(call->c, j, j));
    for (index_t piece = 0; piece < job->pieces; piece++) {
        vector partial = {job->partials + (piece * call->n + j) * call->m + rows.first, 1};
        kernels()->axpby(
            &(update_call){length(rows), partial, {at(call->c, rows.first, j), 1}, 1, piece == 0 ? call->beta : 1});
    }
}

/* A small C gives the threads too little to share, so a long k is cut instead. */
static split_job split_for_small_c(const product_call *call) {
    index_t pieces = 1;
    while (2 * pieces <= min(MAX_K_PIECES, call->k / K_PIECE) &&
           2 * pieces * call->m * call->n * SCALAR_BYTES <= PARTIALS_BYTES)
        pieces *= 2;
    bool pays = pieces >= clamp(call->k / K_PIECE / 2 + 1, 2, FEWEST_K_PIECES) &&
                call->k >= LONG_K_RATIO * max(call->m, call->n);
    return (split_job){call, pays ? pieces : 1, .slabs = 1};
}

/* A few columns are bound by reading A. Its rows alone, shared among many threads, would make runs too short for the
 * hardware to prefetch. */
static split_job split_for_long_runs(const product_call *call) {
    split_job job = {call, 1, .slabs = 1};
    if (call->n > streamed_columns(kernels()) || !is_plain(call->a) || call->b.kind != GENERAL ||
        call->m * call->k * SCALAR_BYTES < 4 * (index_t)PARTIALS_BYTES)
        return job;
    while (2 * job.slabs * LONG_RUN_BYTES <= call->m * SCALAR_BYTES && job.slabs < SPLIT_TASKS)
        job.slabs *= 2;
    while (2 * job.pieces * job.slabs <= SPLIT_TASKS && 2 * job.pieces * DEPTH_PER_COLUMN * call->n <= call->k)
        job.pieces *= 2;
    return job;
}

static bool multiply_split(const product_call *call) {
    split_job job = split_for_small_c(call);
    job = job.pieces > 1 ? job : split_for_long_runs(call);
    if (job.pieces == 1 || !(job.partials = scratch_take(job.pieces * call->m * call->n * SCALAR_BYTES)))
        return false;
    parallel_for(width_for(arithmetic_nanoseconds((call->m + 4) * (call->n + 4) * call->k)), job.pieces * job.slabs,
                 multiply_k_piece, &job);
    parallel_for(width_for(streaming_nanoseconds(job.pieces * call->m * call->n)), call->n * job.slabs, add_partials,
                 &job);
    scratch_release(job.partials);
    return true;
}

/* A product with one column or one row is bound by memory, which level 2 reads in the better order. */
static bool multiply_as_vector(const product_call *call) {
    bool is_column = call->n == 1;
    matrix a = is_column ? call->a : transposed(call->b), x = is_column ? call->b : transposed(call->a);
    if (call->c.kind == HERMITIAN || a.kind != GENERAL || x.kind != GENERAL || is_conjugated(x))
        return false;
    index_t outputs = is_column ? call->m : call->n, rows = is_transposed(a) ? call->k : outputs,
            columns = is_transposed(a) ? outputs : call->k;
    vector y = column_of(is_column ? call->c : transposed(call->c), 0);
    return cpu_gemv(&cpu_executor, &(level2_call){rows, columns, rows - 1, columns - 1, a, column_of(x, 0), y,
                                                  call->alpha, call->beta, .storage = FULL});
}

static void scale_column(void *context, index_t j, int worker) {
    (void)worker;
    const product_call *call = context;
    range rows = rows_in(call->c.stored, call->m, j);
    if (call->c.kind == HERMITIAN)
        *at(call->c, j, j) = re(*at(call->c, j, j));
    vector column = {at(call->c, rows.first, j), 1};
    kernels()->axpby(&(update_call){length(rows), column, column, 0, call->beta});
}

/* An A that is not plain, or else a mirrored B, is laid out on the stack. */
static NOINLINE void multiply_tiny_copied(const product_call *call) {
    stack_room room;
    scalar *copy = (scalar *)room.bytes;
    const kernel_set *set = kernels();
    block_product block = unpacked_block(call, set->tile_rows);
    if (is_mirrored(call->b)) {
        expand_block(set, call->b, (range){0, call->k}, (range){0, call->n}, copy, call->k);
        block.b = copy, block.ldb = call->k, block.b_step = 1, block.conjugate_b = false;
    } else {
        if (is_mirrored(call->a))
            expand_block(set, call->a, (range){0, call->m}, (range){0, call->k}, copy, call->m);
        else
            set->copy_block(call->m, call->k, &call->a, copy, call->m);
        block.a = copy, block.a_step = call->m;
    }
    set->multiply_block(&block);
}

static NOINLINE outcome multiply_in_general(const product_call *call, bool is_tiny) {
    if (call->k == 0)
        parallel_for(width_for(streaming_nanoseconds(call->m * call->n)), call->n, scale_column, (void *)call);
    else if (is_tiny && call->m * call->n > 1 &&
             (is_mirrored(call->b) ? call->n : call->m) * call->k * SCALAR_BYTES <= (index_t)sizeof(stack_room))
        multiply_tiny_copied(call);
    else if (!((call->m == 1 || call->n == 1) && multiply_as_vector(call)) && !multiply_split(call))
        multiply_blocked(call, true);
    return DONE;
}

outcome cpu_product(const executor *on, const void *record) {
    (void)on;
    const product_call *call = record;
    bool is_tiny = (call->m + 2) * (call->n + 2) * call->k <= TINY_WORK && (LIKELY(call->m > 1) || call->n < LONG_ROW);
    if (LIKELY(is_tiny && is_plain(call->a) && call->b.kind == GENERAL && call->k > 0))
        return kernels()->multiply_unpacked(call);
    return multiply_in_general(call, is_tiny);
}
