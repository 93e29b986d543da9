/* A leaf is a run of rows that stays in a core's cache while it is factored. The leaves' triangles are then stacked and
 * factored in their turn. */
#include "lapack/qr/tall.h"

#include "runtime/pool.h"

enum {
    LEAF_BYTES = 256 * KIB,
    LEAF_RATIO = 24, /* the least of rows to columns, which keeps the stack small */
    MOST_COLUMNS = 64,
    LEAST_PANEL_BYTES = 64 * MIB, /* rebuilding doubles the work, so pays only if the narrowest panel fits no cache */
};

typedef struct {
    const executor *on;
    index_t m, n, leaves;
    matrix a, stack;
    scalar *taus; /* n for each leaf */
    int threads;
    index_t ld, room_size;
    scalar *rooms; /* for each thread, a leaf and three squares */
    matrix r, lu;
} tall_job;

static range rows_of(const tall_job *job, index_t leaf) {
    return (range){job->m * leaf / job->leaves, job->m * (leaf + 1) / job->leaves};
}

static matrix fetch_leaf(const tall_job *job, range rows, int worker) {
    if (!is_transposed(job->a))
        return block_at(job->a, rows.first, 0);
    matrix copy = general(job->rooms + worker * job->room_size, job->ld);
    copy_matrix(job->on, length(rows), job->n, block_at(job->a, rows.first, 0), copy);
    return copy;
}

static void store_leaf(const tall_job *job, range rows, matrix v) {
    if (is_transposed(job->a))
        copy_matrix(job->on, length(rows), job->n, v, block_at(job->a, rows.first, 0));
}

static void factor_leaf(void *context, index_t leaf, int worker) {
    const tall_job *job = context;
    range rows = rows_of(job, leaf);
    index_t n = job->n;
    matrix v = fetch_leaf(job, rows, worker);
    factor_by_columns(job->on, length(rows), n, v, job->taus + leaf * n);
    lacpy(job->on, n, n, shaped(TRIANGULAR, UPPER, v), block_at(job->stack, leaf * n, 0));
    store_leaf(job, rows, v);
}

/* Returns the memory to release, or NULL if it has done nothing. */
static void *factor_leaves(tall_job *job) {
    index_t m = job->m, n = job->n;
    job->leaves = m / max(LEAF_RATIO * n, LEAF_BYTES / SCALAR_BYTES / n);
    job->threads = (int)min(job->leaves, width_for(arithmetic_nanoseconds(m * n * (n + 8))));
    job->ld = padded_ld(divide_up(m, job->leaves)), job->room_size = round_up((job->ld + 3 * n) * n, CACHE_LINE);
    index_t ld = padded_ld(job->leaves * n);
    layout_cursor memory = {0};
    do {
        job->stack = general(CARVE(&memory, scalar, ld * n), ld);
        job->taus = CARVE(&memory, scalar, job->leaves * n);
        job->rooms = CARVE(&memory, scalar, job->threads * job->room_size);
        job->r = general(CARVE(&memory, scalar, n * n), n), job->lu = general(CARVE(&memory, scalar, n * n), n);
    } while (needs_placing(&memory));
    if (memory.base)
        parallel_for(job->threads, job->leaves, factor_leaf, job);
    return memory.base;
}

/* The leaf's reflectors times (Z, 0) are (Z, 0) - V M with M = inv(S) top^H Z. The stack's Q is made of upper
 * triangles Z, so M is one too. Makes so many rows of that, the first n in `top` and the others in V. */
static void expand_leaf(const tall_job *job, index_t leaf, int worker, matrix v, index_t rows, matrix top) {
    const executor *on = job->on;
    index_t n = job->n;
    matrix z = block_at(job->stack, leaf * n, 0),
           weights = general(job->rooms + worker * job->room_size + job->ld * n, n);
    block_reflector block = {length(rows_of(job, leaf)), n, v, block_at(weights, 0, n),
                             .s = block_at(weights, 0, 2 * n)};
    complete_block(on, &block, job->taus + leaf * n);
    gemm(on, n, n, n, 1, adjoint(block.top), z, 0, weights);
    trsm(on, LEFT, n, n, 1, shaped(TRIANGULAR, UPPER, block.s), weights);
    trmm(on, RIGHT, rows - n, n, -1, shaped(TRIANGULAR, UPPER, weights), block_at(v, n, 0));
    copy_matrix(on, n, n, z, top);
    gemm(on, n, n, n, -1, block.top, weights, 1, top);
}

static void rebuild_leaf(void *context, index_t leaf, int worker) {
    const tall_job *job = context;
    range rows = rows_of(job, leaf);
    matrix v = fetch_leaf(job, rows, worker);
    trsm(job->on, RIGHT, job->n, job->n, 1, shaped(TRIANGULAR, UPPER, job->lu), block_at(job->stack, leaf * job->n, 0));
    expand_leaf(job, leaf, worker, v, length(rows), v);
    store_leaf(job, rows, v);
}

/* Q - (D, 0) = V U, where the signs D keep each pivot at least 1 in size (Ballard et al., 2015). They are the signs
 * that Householder's method chooses, which takes a zero for positive. R becomes D R. */
static void eliminate_top(const tall_job *job, scalar *tau) {
    index_t n = job->n;
    matrix lu = job->lu;
    for (index_t j = 0; j < n; j++) {
        real lead = re(*at(lu, j, j)), noise = 4 * REAL_EPSILON * abs1(*at(job->stack, j, j));
        real sign = -copysign((real)1, islessequal(fabs(lead), noise) ? re(*at(job->r, j, j)) : lead);
        scalar pivot = *at(lu, j, j) -= sign;
        tau[j] = -sign * pivot;
        for (index_t c = j; c < n; c++)
            *at(job->r, j, c) *= sign;
        scal(job->on, n - j - 1, 1 / pivot, adjacent(at(lu, j + 1, j)));
        gemm(job->on, n - j - 1, n - j - 1, 1, -1, block_at(lu, j + 1, j), block_at(lu, j, j + 1), 1,
             block_at(lu, j + 1, j + 1));
    }
}

/* A column that is already reduced has the identity for its reflector, which rebuilding never gives. */
static bool has_empty_tail(index_t m, index_t n, matrix a) {
    for (index_t j = 0; j < n; j++) {
        index_t i = n;
        while (i < m && *at(a, i, j) == 0)
            i++;
        if (i >= m)
            return true;
    }
    return false;
}

bool factor_tall(const executor *on, index_t m, index_t n, matrix a, scalar *tau) {
    if (m * MAX_QR_PANEL * SCALAR_BYTES < LEAST_PANEL_BYTES || n <= MAX_QR_PANEL || n > MOST_COLUMNS ||
        has_empty_tail(m, n, a))
        return false;
    tall_job job = {on, m, n, .a = a};
    void *memory = factor_leaves(&job);
    if (!memory)
        return false;
    factor_by_columns(on, job.leaves * n, n, job.stack, tau);
    copy_matrix(on, n, n, job.stack, job.r);
    form_q(on, job.leaves * n, n, n, job.stack, tau);
    expand_leaf(&job, 0, 0, fetch_leaf(&job, rows_of(&job, 0), 0), n, job.lu);
    eliminate_top(&job, tau);
    parallel_for(job.threads, job.leaves, rebuild_leaf, &job);
    lacpy(on, n, n, job.r, shaped(GENERAL, UPPER, job.lu));
    copy_matrix(on, n, n, job.lu, a);
    scratch_release(memory);
    return true;
}
