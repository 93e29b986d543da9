/* Sends a product the way that suits its shape: to one kernel, to levels 1 and 2, or to the gemm engine. */
#include "backends/cpu/product_plan.h"
#include "runtime/scratch.h"

enum {
    TINY_WORK = 500 * KIB / (sizeof(scalar) * PARTS), /* multiply-adds too few for threads or packing */
    LONG_ROW = 16,                                    /* of C, from which a tile has too few of its lanes at work */
    OUTER_COLUMNS = 16,                               /* in a task of an outer product */
    SHORTEST_OUTER_BYTES = 512,
    LONGEST_OUTER_BYTES = 128 * KIB, /* of its column, which must stay in the cache */
};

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

static void add_outer_columns(void *context, index_t task, int worker) {
    (void)worker;
    const product_call *call = context;
    update_kernel *update = call->beta == 0 ? kernels()->scal : kernels()->axpy;
    range columns = piece_of(call->n, OUTER_COLUMNS, task);
    for (index_t j = columns.first; j < columns.end; j++)
        update(&(update_call){call->m, adjacent(call->a.data), adjacent(at(call->c, 0, j)),
                              .alpha = times(call->alpha, conjugate_if(is_conjugated(call->b), *at(call->b, 0, j)))});
}

/* A tile of a single term spends its time on starting and ending. */
static bool multiply_as_outer(const product_call *call) {
    index_t bytes = call->m * SCALAR_BYTES;
    if (call->k > 1 || bytes < SHORTEST_OUTER_BYTES || bytes > LONGEST_OUTER_BYTES ||
        call->n < 2 * (index_t)OUTER_COLUMNS || !is_plain(call->a) || call->c.stored != WHOLE ||
        (call->beta != 0 && call->beta != 1))
        return false;
    parallel_for(width_for(streaming_nanoseconds(2 * call->m * call->n)), divide_up(call->n, OUTER_COLUMNS),
                 add_outer_columns, (void *)call);
    return true;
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
    else if (!((call->m == 1 || call->n == 1) && multiply_as_vector(call)) && !multiply_as_outer(call) &&
             !multiply_split(call))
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
