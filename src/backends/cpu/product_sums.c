/* Routines made of several products: syr2k, and batches. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum { JOINED_DEPTH = 32, JOINED_BYTES = MIB, SQUARE_TILES = 5, SQUARE_ORDER_PER_TERM = 4 };

/* With few terms the time goes into passing over C, so the two products become one of twice the depth. */
static bool multiply_joined(const product_call *first, const product_call *second) {
    index_t n = first->n, k = first->k, bytes = 4 * n * k * SCALAR_BYTES;
    stack_room room;
    scalar *a = k <= JOINED_DEPTH && bytes <= JOINED_BYTES ? room_or_scratch(&room, bytes) : NULL;
    if (!a)
        return false;
    scalar *b = a + 2 * n * k;
    const kernel_set *set = kernels();
    for (index_t term = 0; term < 2; term++) {
        const product_call *own = term ? second : first;
        matrix b_transposed = transposed(own->b);
        vector scaled = {a + term * n * k, 1};
        set->copy_block(n, k, &own->a, scaled.data, n);
        set->copy_block(n, k, &b_transposed, b + term * n * k, n);
        if (own->alpha != 1)
            set->axpby(&(update_call){n * k, scaled, scaled, 0, own->alpha});
    }
    cpu_product(&cpu_executor,
                &(product_call){n, n, 2 * k, general(a, n), transposed(general(b, n)), first->c, 1, first->beta});
    release_unless_room(&room, a);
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
