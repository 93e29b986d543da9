/* trmm and trsm, by recursion onto gemm. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum { SPLIT_MULTIPLE = 24, COPY_FROM_SIDES = 48, SIDES_PER_TASK = 96, VECTOR_ORDER = 256, FEW_SIDES = 8 };
enum { LEAST_TASK_WORK = 32 * 32 * 32 };  /* sides times the order squared */
enum { SHARED_BY_SIDES_BYTES = 2 * MIB }; /* of a square whose triangle every thread can keep in its cache */

static outcome apply_any(triangular_op op, const triangular_call *call);

static triangle_steps halve(triangular_op op, const triangular_call *call) {
    index_t order = triangle_order(call);
    return steps_after(op, call,
                       order > 2 * (index_t)SPLIT_MULTIPLE
                           ? (order / 2 + SPLIT_MULTIPLE / 2) / SPLIT_MULTIPLE * SPLIT_MULTIPLE
                           : order / 2);
}

typedef struct {
    triangular_call call;
    triangular_op op;
    index_t task_sides;
} leaf_job;

static void leaf_task(void *context, index_t task, int worker) {
    (void)worker;
    const leaf_job *job = context;
    triangular_call part = only_sides(&job->call, piece_of(side_count(&job->call), job->task_sides, task));
    kernels()->apply_triangle(&part, job->op);
}

/* The whole recursion for a few sides, with the bits that they would get among all. */
static void apply_to_part(triangular_op op, const triangular_call *call) {
    if (triangle_order(call) <= MAX_TRIANGLE) {
        kernels()->apply_triangle(call, op);
        return;
    }
    triangle_steps steps = halve(op, call);
    apply_to_part(op, &steps.early), multiply_part(&steps.between), apply_to_part(op, &steps.late);
}

static void part_task(void *context, index_t task, int worker) {
    (void)worker;
    const leaf_job *job = context;
    triangular_call part = only_sides(&job->call, piece_of(side_count(&job->call), job->task_sides, task));
    apply_to_part(job->op, &part);
}

/* Threads that keep their own sides neither meet between the steps, nor pass B from cache to cache. */
static NOINLINE bool share_by_sides(triangular_op op, const triangular_call *call) {
    index_t order = triangle_order(call), sides = side_count(call), strip = kernels()->tile_rows;
    if (order * order * SCALAR_BYTES > SHARED_BY_SIDES_BYTES || sides <= streamed_columns(kernels()))
        return false;
    int width = width_for(arithmetic_nanoseconds(sides * order * order / 2));
    if (width == 1 || 3 * sides < width * strip)
        return false;
    index_t narrow = round_up(divide_up(sides, width), kernels()->vector_bytes / SCALAR_BYTES);
    leaf_job job = {*call, op, min(narrow, round_up(divide_up(sides, 2 * (index_t)width), strip))};
    parallel_for(width, divide_up(sides, job.task_sides), part_task, &job);
    return true;
}

static void split(triangular_op op, const triangular_call *call) {
    if (share_by_sides(op, call))
        return;
    triangle_steps steps = halve(op, call);
    apply_any(op, &steps.early);
    cpu_product(&cpu_executor, &steps.between);
    apply_any(op, &steps.late);
}

/* A triangle that is read many times is worth gathering from its far-apart columns. NULL if it stays where it is. */
static scalar *gather_triangle(matrix *a, index_t order) {
    index_t ld = order | 8;
    scalar *copy = a->ld > 4 * order ? scratch_take(ld * order * SCALAR_BYTES) : NULL;
    if (!copy)
        return NULL;
    for (index_t j = 0; j < order; j++) {
        range rows = rows_in(a->stored, order, j);
        gather(length(rows), (vector){a->data + rows.first + j * a->ld, 1}, copy + rows.first + j * ld);
    }
    a->data = copy, a->ld = ld;
    return copy;
}

static NOINLINE void apply_leaf(triangular_op op, const triangular_call *call, index_t order, index_t sides) {
    leaf_job job = {.call = *call, .op = op};
    scalar *copy = sides >= COPY_FROM_SIDES ? gather_triangle(&job.call.a, order) : NULL;
    int width = width_for(arithmetic_nanoseconds(sides * order * (order / 2 + 16)));
    index_t most_sides = max(SIDES_PER_TASK, LEAST_TASK_WORK / (order * order));
    job.task_sides = round_up(divide_up(sides, round_up(divide_up(sides, most_sides), width)), kernels()->tile_rows);
    parallel_for(width, divide_up(sides, job.task_sides), leaf_task, &job);
    scratch_release(copy);
}

/* Level 2 is the better way for a single right-hand side. Its untransposed forms pass over zeros, as netlib's
 * level 3 does too. */
static void apply_to_vector(triangular_op op, const triangular_call *call) {
    matrix a = call->side == LEFT ? call->a : transposed(call->a);
    index_t n = triangle_order(call);
    vector x = column_of(call->side == LEFT ? call->b : transposed(call->b), 0);
    if (call->alpha != 1)
        cpu_axpby(&cpu_executor, &(update_call){n, x, x, 0, call->alpha});
    level2_call step = {n, n, a.stored == LOWER ? n - 1 : 0, a.stored == UPPER ? n - 1 : 0, a, x, .storage = FULL};
    (op == TRSM ? cpu_trsv : cpu_trmv)(&cpu_executor, &step);
}

/* Vectors pay from a few right-hand sides on, unless those must be transposed for less arithmetic than that costs. */
INLINE bool is_tiny(const triangular_call *call, index_t order, index_t sides) {
    return order <= MAX_TINY_TRIANGLE &&
           (sides <= FEW_SIDES || (call->side == LEFT && order * PARTS <= MAX_TINY_TRIANGLE));
}

/* Two passes of dot products cost less than one that transposes the triangle for the gemm kernel. */
INLINE bool is_pair_of_vectors(const triangular_call *call, index_t order, index_t sides) {
    return sides == 2 && call->side == LEFT && is_transposed(call->a) && order > MAX_TINY_TRIANGLE;
}

static NOINLINE void apply_to_each_side(triangular_op op, const triangular_call *call) {
    for (index_t j = 0; j < side_count(call); j++) {
        triangular_call part = only_sides(call, (range){j, j + 1});
        apply_any(op, &part);
    }
}

INLINE outcome apply(triangular_op op, const triangular_call *call) {
    index_t order = triangle_order(call), sides = side_count(call);
    if (is_pair_of_vectors(call, order, sides))
        apply_to_each_side(op, call);
    else if (order > (sides == 1 ? VECTOR_ORDER : MAX_TRIANGLE))
        split(op, call);
    else if (sides == 1)
        apply_to_vector(op, call);
    else if (is_tiny(call, order, sides))
        kernels()->apply_tiny_triangle(call, op);
    else if (order * order * sides > LEAST_TASK_WORK)
        apply_leaf(op, call, order, sides);
    else
        kernels()->apply_triangle(call, op);
    return DONE;
}

static outcome apply_any(triangular_op op, const triangular_call *call) { return apply(op, call); }

outcome cpu_trmm(const executor *on, const void *record) { return (void)on, apply(TRMM, record); }
outcome cpu_trsm(const executor *on, const void *record) { return (void)on, apply(TRSM, record); }
