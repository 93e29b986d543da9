/* The first stage's two jobs: a panel's reflectors, and a pass over the trailing matrix. The products with the
 * reflectors take that matrix as the kernel's B, which needs no packing. */
#include "lapack/spectrum/stages.h"
#include "runtime/pool.h"

#include <string.h>

enum { TILE_HEIGHT = 192, TILE_BREADTH = 48 / PARTS, MOST_OUTPUTS = 384, GRID_STEP = 256, SHARED_COLUMNS = 96 };

/* Turns the upper triangle of V^H V into T. */
static void form_t(index_t k, const scalar *tau, matrix t) {
    for (index_t j = 0; j < k; j++) {
        scalar *column = at(t, 0, j);
        for (index_t l = 0; l < j; l++) {
            scalar weight = -tau[j] * column[l], *earlier = at(t, 0, l);
            for (index_t i = 0; i < l; i++)
                column[i] += earlier[i] * weight;
            column[l] = earlier[l] * weight;
        }
        column[j] = tau[j];
        for (index_t i = j + 1; i < k; i++)
            column[i] = 0;
    }
}

void factor_band_panel(index_t m, index_t n, const band_panel *block, scalar *tau) {
    const executor *on = &cpu_executor;
    index_t band = bulge_kernels()->band, k = min(m, n);
    scalar room[MAX_BAND * MAX_BAND];
    matrix t = general(room, band);
    factor_qr(on, m, n, block->panel, tau);
    copy_matrix(on, k, m, adjoint(block->panel), block->v);
    for (index_t j = 0; j < k; j++)
        for (index_t i = j; i < k; i++)
            *at(block->v, i, j) = i == j;
    gemm(on, k, k, m, 1, block->v, adjoint(block->v), 0, t);
    form_t(k, tau, t);
    gemm(on, k, m, k, 1, adjoint(t), block->v, 0, block->vt);
    fill_zeros(on, band - k, m, block_at(block->v, k, 0)), fill_zeros(on, band - k, m, block_at(block->vt, k, 0));
}

typedef struct {
    fused_pass pass;
    const kernel_set *set;
    index_t band, piece, grid; /* a task's rows or columns, and how many partial sums each output has */
    scalar *packed, *partials;
} pass_job;

static void pack_task(void *context, index_t task, int worker) {
    (void)worker;
    const pass_job *job = context;
    range rows = piece_of(job->pass.m, TILE_HEIGHT, task);
    matrix source = adjoint(block_at(job->pass.p, 0, rows.first));
    job->set->pack_panels(length(rows), job->pass.depth, &source, job->packed + rows.first * job->pass.depth);
}

static void update_tile(const pass_job *job, range rows, range columns, part stored) {
    const fused_pass *pass = &job->pass;
    if (pass->depth > 0)
        job->set->multiply_block(&(block_product){
            length(rows), length(columns), pass->depth, job->packed + rows.first * pass->depth,
            at(pass->q, 0, columns.first), at(pass->a, rows.first, columns.first), .a_step = job->set->tile_rows,
            .a_panel_step = job->set->tile_rows * pass->depth, .b_step = 1, .ldb = pass->q.ld, .ldc = pass->a.ld,
            .alpha = -1, .beta = 1, .stored = stored, .real_diagonal = stored != WHOLE, .prefetches = true});
}

/* Y[outer] += W[inner] B. Y's columns follow each other directly. */
static void add_product(const pass_job *job, range inner, range outer, matrix b, scalar *y) {
    job->set->multiply_block(&(block_product){
        job->band, length(outer), length(inner), at(job->pass.w, 0, inner.first), b.data, y + outer.first * job->band,
        .a_step = job->pass.w.ld, .a_panel_step = job->set->tile_rows, .b_step = row_step(b), .ldb = column_step(b),
        .ldc = job->band, .alpha = 1, .beta = 1, .conjugate_b = is_conjugated(b)});
}

/* Either sum may be NULL. */
static void pass_rectangle(const pass_job *job, range rows, range columns, scalar *from_left, scalar *from_right) {
    for (index_t j = columns.first; j < columns.end; j += TILE_BREADTH) {
        for (index_t i = rows.first; i < rows.end; i += TILE_HEIGHT) {
            range down = {i, min(rows.end, i + TILE_HEIGHT)}, across = {j, min(columns.end, j + TILE_BREADTH)};
            matrix tile = general(at(job->pass.a, i, j), job->pass.a.ld);
            update_tile(job, down, across, WHOLE);
            if (from_left)
                add_product(job, down, across, tile, from_left);
            if (from_right)
                add_product(job, across, down, adjoint(tile), from_right);
        }
    }
}

static NOINLINE void pass_diagonal_tile(const pass_job *job, range own, scalar *sums) {
    scalar square[MAX_BAND * MAX_BAND];
    update_tile(job, own, own, job->pass.a.stored);
    expand_block(job->set, job->pass.a, own, own, square, job->band);
    add_product(job, own, own, general(square, job->band), sums);
}

/* The stored block that couples two ranges of a self-adjoint matrix. Each range has its own sums. */
static void pass_coupling(const pass_job *job, range early, range late, scalar *for_early, scalar *for_late) {
    job->pass.a.stored == LOWER ? pass_rectangle(job, late, early, for_early, for_late)
                                : pass_rectangle(job, early, late, for_late, for_early);
}

static void pass_triangle(const pass_job *job, range own, scalar *sums) {
    if (length(own) <= job->band) {
        pass_diagonal_tile(job, own, sums);
        return;
    }
    range early = {own.first, own.first + round_up(length(own) / 2, job->band)}, late = {early.end, own.end};
    pass_triangle(job, early, sums), pass_coupling(job, early, late, sums, sums), pass_triangle(job, late, sums);
}

static scalar *cleared(const pass_job *job, scalar *sums, range own) {
    memset(sums + own.first * job->band, 0, (size_t)(length(own) * job->band) * sizeof *sums);
    return sums;
}

static scalar *partial_sums(const pass_job *job, index_t piece) {
    return job->partials + piece * job->pass.m * job->band;
}

/* Block (i, j) of the grid has piece i of the partial sums j to itself, and piece j of the sums i. */
static void self_adjoint_task(void *context, index_t task, int worker) {
    (void)worker;
    const pass_job *job = context;
    index_t j = 0;
    for (; task >= job->grid - j; j++)
        task -= job->grid - j;
    index_t i = j + task;
    range early = piece_of(job->pass.n, job->piece, j), late = piece_of(job->pass.n, job->piece, i);
    scalar *for_early = cleared(job, partial_sums(job, i), early);
    i == j ? pass_triangle(job, early, for_early)
           : pass_coupling(job, early, late, for_early, cleared(job, partial_sums(job, j), late));
}

static void sum_task(void *context, index_t task, int worker) {
    (void)worker;
    const pass_job *job = context;
    range own = piece_of(job->pass.m, SHARED_COLUMNS, task);
    index_t count = length(own) * job->band, offset = own.first * job->band;
    scalar *y = memcpy(job->pass.y.data + offset, job->partials + offset, (size_t)count * sizeof *y);
    for (index_t piece = 1; piece < job->grid; piece++)
        job->set->axpy(&(update_call){count, adjacent(partial_sums(job, piece) + offset), adjacent(y), .alpha = 1});
}

/* A task has whole sums, so the width may choose its size. */
static void left_task(void *context, index_t task, int worker) {
    (void)worker;
    const pass_job *job = context;
    range columns = piece_of(job->pass.n, job->piece, task);
    pass_rectangle(job, (range){0, job->pass.m}, columns, cleared(job, job->pass.y.data, columns), NULL);
}

/* Each half of the columns has sums of its own. So it stays with the threads that have it in a pass from the left,
 * which matters where cores do not share a cache. */
static void right_task(void *context, index_t task, int worker) {
    (void)worker;
    const pass_job *job = context;
    index_t m = job->pass.m, n = job->pass.n, count = divide_up(m, job->piece), half = task / count;
    range rows = piece_of(m, job->piece, task % count);
    pass_rectangle(job, rows, piece_of(n, round_up(divide_up(n, 2), job->set->tile_columns), half), NULL,
                   cleared(job, partial_sums(job, half), rows));
}

/* The rows or columns of a task, so that each of `width` threads gets as many tasks. */
static index_t piece_for(index_t outputs, index_t width, index_t multiple) {
    return round_up(divide_up(outputs, width * divide_up(outputs, MOST_OUTPUTS * width)), multiple);
}

void update_and_multiply(const fused_pass *pass) {
    index_t m = pass->m, n = pass->n, band = bulge_kernels()->band;
    pass_job job = {*pass, kernels(), band, .packed = pass->room};
    int width = width_for(arithmetic_nanoseconds(2 * m * n * band));
    if (pass->depth > 0)
        parallel_for(width, divide_up(m, TILE_HEIGHT), pack_task, &job);
    job.partials = job.packed + round_up(m, band) * band * (pass->a.stored == WHOLE ? 1 : 2);
    if (pass->a.stored != WHOLE) {
        job.piece = round_up(divide_up(n, min(2 + n / GRID_STEP, MAX_PASS_GRID)), band);
        job.grid = divide_up(n, job.piece);
        parallel_for(width, job.grid * (job.grid + 1) / 2, self_adjoint_task, &job);
    } else if (pass->side == RIGHT) {
        job.piece = piece_for(m, divide_up(width, 2), job.set->tile_rows), job.grid = 2;
        parallel_for(width, 2 * divide_up(m, job.piece), right_task, &job);
    } else {
        job.piece = piece_for(n, width, job.set->tile_columns);
        parallel_for(width, divide_up(n, job.piece), left_task, &job);
        return;
    }
    parallel_for(width, divide_up(m, SHARED_COLUMNS), sum_task, &job);
}
