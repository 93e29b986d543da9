/* Products that are cut along k, at points that depend on their shape alone. */
#include "backends/cpu/product_plan.h"
#include "runtime/scratch.h"

enum {
    MAX_K_PIECES = 64,
    K_PIECE = 1024,
    FEWEST_K_PIECES = 9,      /* unless k is too short for them: fewer would leave many cores idle */
    LONG_K_RATIO = 8,         /* of k to the longer side of C, from which k is cut */
    PARTIALS_BYTES = 8 * MIB, /* for the pieces' products together */
    SPLIT_TASKS = 32,
    DEPTH_PER_COLUMN = 16, /* of C, in a piece of k, so that its partial product is small beside its part of A */
};

/* Each piece of k has a partial product of its own, which may be cut into slabs of rows. */
typedef struct {
    const product_call *call;
    index_t pieces, depth, slabs;
    scalar *partials;
} split_job;

static range slab_of(const split_job *job, index_t slab) {
    return piece_of(job->call->m, even_rows(job->call->m, job->slabs), slab);
}

static void multiply_k_piece(void *context, index_t task, int worker) {
    (void)worker;
    const split_job *job = context;
    product_call part = *job->call;
    index_t piece = task / job->slabs;
    range depths = piece_of(part.k, job->depth, piece), rows = slab_of(job, task % job->slabs);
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
    index_t depth = pays ? even_rows(call->k, pieces) : call->k;
    return (split_job){call, divide_up(call->k, depth), depth, .slabs = 1};
}

/* A few columns are bound by reading A. Its rows alone, shared among many threads, would make runs too short for the
 * hardware to prefetch. */
static split_job split_for_long_runs(const product_call *call) {
    split_job job = {call, 1, .slabs = 1};
    if (call->n > streamed_columns(kernels()) || !is_plain(call->a) || call->b.kind != GENERAL ||
        call->m * call->k * SCALAR_BYTES < 4 * (index_t)PARTIALS_BYTES)
        return job;
    while (2 * job.slabs * long_run(kernels()) <= call->m && job.slabs < SPLIT_TASKS)
        job.slabs *= 2;
    while (2 * job.pieces * job.slabs <= SPLIT_TASKS && 2 * job.pieces * DEPTH_PER_COLUMN * call->n <= call->k)
        job.pieces *= 2;
    job.depth = divide_up(call->k, job.pieces), job.pieces = divide_up(call->k, job.depth);
    return job;
}

bool multiply_split(const product_call *call) {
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
