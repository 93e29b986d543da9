/* Routines made of several products: syr2k, and batches. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum { JOINED_DEPTH = 32, JOINED_BYTES = MIB, SQUARE_TILES = 5, SQUARE_ORDER_PER_TERM = 4 };

typedef struct {
    const product_call *terms[2];
    int width;
    scalar *copies; /* of both operands, for each thread */
} joined_job;

INLINE index_t ld_for(index_t rows) { return rows * SCALAR_BYTES < KIB ? rows : padded_ld(rows); }

INLINE index_t joined_scalars(const product_call *call) {
    return round_up(2 * call->k * (round_up(call->n, kernels()->tile_rows) + ld_for(call->n)), CACHE_LINE);
}

/* Each thread copies what it reads, which is quicker than fetching a copy that another has made. */
static void multiply_joined_part(void *context, index_t task, int worker) {
    const joined_job *job = context;
    const product_call *call = job->terms[0];
    index_t n = call->n, k = call->k;
    column_run own = job->width > 1 ? trapezoid_of(call->c.stored, n, job->width, task) : (column_run){{0, n}, {0, n}};
    index_t m = length(own.rows), columns = length(own.columns);
    if (columns == 0)
        return;
    const kernel_set *set = kernels();
    index_t height = set->tile_rows, ldb = ld_for(columns);
    scalar *a = job->copies + worker * joined_scalars(call), *b = a + 2 * round_up(m, height) * k;
    for (index_t term = 0; term < 2; term++) {
        const product_call *from = job->terms[term];
        for (index_t i = 0; i < m; i += height) {
            matrix panel = block_at(from->a, own.rows.first + i, 0);
            set->copy_block(min(height, m - i), k, &panel, a + (2 * i + term * height) * k, height);
        }
        matrix right = transposed(block_at(from->b, 0, own.columns.first));
        set->copy_block(columns, k, &right, b + term * k * ldb, ldb);
        for (index_t l = 0, rows = ldb == columns ? k : 1; l < k && from->alpha != 1; l += rows) {
            vector scaled = adjacent(b + (term * k + l) * ldb);
            set->axpby(&(update_call){rows * columns, scaled, scaled, 0, from->alpha});
        }
    }
    block_product block = unpacked_block(
        &(product_call){m, columns, 2 * k, general(a, height), transposed(general(b, ldb)), call->c, 1, call->beta},
        height);
    block.c = at(call->c, own.rows.first, own.columns.first), block.diagonal = own.rows.first - own.columns.first;
    block.a_panel_step = 2 * k * height, block.prefetches = m * columns * SCALAR_BYTES > tuning.level2_bytes;
    set->multiply_block(&block);
}

/* With few terms the time goes into passing over C, so the two products become one of twice the depth. */
static bool multiply_joined(const product_call *first, const product_call *second) {
    index_t n = first->n, k = first->k, bytes = joined_scalars(first) * SCALAR_BYTES;
    if (k > JOINED_DEPTH || bytes > JOINED_BYTES)
        return false;
    index_t serial = arithmetic_nanoseconds(n * n * k) + streaming_nanoseconds(n * n / 2);
    joined_job job = {{first, second}, .width = width_for_product(serial)};
    stack_room room;
    if (!(job.copies = room_or_scratch(&room, job.width * bytes)))
        return false;
    parallel_for(job.width, job.width, multiply_joined_part, &job);
    release_unless_room(&room, job.copies);
    return true;
}

/* The diagonal crosses most tiles of a small triangle, so one whole square and its mirror image cost less than two. */
static bool multiply_as_square(const product_call *call) {
    index_t n = call->n;
    stack_room room;
    bool pays = n <= SQUARE_TILES * (index_t)kernels()->tile_rows && n <= SQUARE_ORDER_PER_TERM * call->k;
    scalar *square = pays ? room_or_scratch(&room, 2 * n * n * SCALAR_BYTES) : NULL;
    if (!square)
        return false;
    scalar *mirror = square + n * n;
    const kernel_set *set = kernels();
    cpu_product(&cpu_executor, &(product_call){n, n, call->k, call->a, call->b, general(square, n), call->alpha, 0});
    matrix image = applying(mirror_of(call->c.kind), general(square, n));
    set->copy_block(n, n, &image, mirror, n);
    set->axpy(&(update_call){n * n, adjacent(mirror), adjacent(square), 1, 1});
    for (index_t j = 0; j < n; j++) {
        range rows = rows_in(call->c.stored, n, j);
        scalar *diagonal = at(call->c, j, j);
        if (call->c.kind == HERMITIAN && call->beta != 0)
            *diagonal = re(*diagonal);
        set->axpby(&(update_call){length(rows), adjacent(square + rows.first + j * n),
                                  adjacent(at(call->c, rows.first, j)), 1, call->beta});
        if (call->c.kind == HERMITIAN)
            *diagonal = re(*diagonal);
    }
    release_unless_room(&room, square);
    return true;
}

outcome cpu_syr2k(const executor *on, const void *record) {
    product_call second = mirrored_product(record);
    if (second.k > 0 && (multiply_as_square(record) || multiply_joined(record, &second)))
        return DONE;
    cpu_product(on, record);
    return second.k > 0 ? cpu_product(on, &second) : DONE;
}

static void multiply_member(void *batch, index_t i, int worker) {
    (void)worker;
    product_call call = batch_member(batch, i);
    cpu_product(&cpu_executor, &call);
}

/* Threads take whole products, unless those are so few and large that sharing each one balances better. */
outcome cpu_gemm_batch(const executor *on, const void *record) {
    (void)on;
    const batch_call *batch = record;
    index_t each = 20 + arithmetic_nanoseconds(batch->first.m * batch->first.n * (batch->first.k + 4));
    int width = width_for(each * batch->count);
    bool shares_each =
        batch->count % width != 0 && batch->count < 4 * (index_t)width && each > 100 * (index_t)SHARE_NANOSECONDS;
    parallel_for(shares_each ? 1 : width, batch->count, multiply_member, (void *)batch);
    return DONE;
}
