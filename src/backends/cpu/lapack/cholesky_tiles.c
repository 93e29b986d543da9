/* Without pivots only the diagonal tile is serial work, so a step is two parallel loops. The first solves and packs the
 * tiles of the panel. The second updates the trailing tiles, and its first task looks ahead to factor the next diagonal
 * one. */
#include "backends/cpu/lapack/cholesky_tiles.h"

#include "backends/cpu/lapack/steps.h"
#include "backends/cpu/packed.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

/* Tiles count from the start of the trailing matrix. */
typedef struct {
    const system_call *call;
    const kernel_set *set;
    index_t tile_order;
    range panel;
    scalar *copies; /* of each tile of the panel: packed as gemm's A, and then its adjoint as gemm's B */
    index_t packed_scalars, adjoint_ld, tile_scalars;
} tile_job;

static range span_of(const tile_job *job, index_t tile) {
    index_t first = job->panel.end + tile * job->tile_order;
    return (range){first, min(job->call->n, first + job->tile_order)};
}

static scalar *packed_copy(const tile_job *job, index_t tile) { return job->copies + tile * job->tile_scalars; }
static scalar *adjoint_copy(const tile_job *job, index_t tile) { return packed_copy(job, tile) + job->packed_scalars; }

static void factor_diagonal(const system_call *call, range own) {
    blocked_potrf(&cpu_backend, &(system_call){length(own), length(own), .a = block_at(call->a, own.first, own.first),
                                               .info = call->info});
    if (*call->info > 0)
        *call->info += own.first;
}

static void solve_task(void *context, index_t tile, int worker) {
    (void)worker;
    const tile_job *job = context;
    range rows = span_of(job, tile);
    triangular_call solve = cholesky_panel_solve(job->call->a, job->panel, rows);
    cpu_trsm(&cpu_backend, &solve);
    index_t depth = length(job->panel);
    matrix own = block_at(lower_factor(job->call->a), rows.first, job->panel.first), mirror = adjoint(own);
    job->set->pack_panels(length(rows), depth, &own, packed_copy(job, tile));
    job->set->copy_block(depth, length(rows), &mirror, adjoint_copy(job, tile), job->adjoint_ld);
}

/* Tasks go through a triangle of tiles, from its apex. */
static void update_task(void *context, index_t task, int worker) {
    (void)worker;
    const tile_job *job = context;
    matrix a = job->call->a;
    index_t i = 0, j = task;
    while (j > i)
        j -= ++i;
    if (a.stored == UPPER)
        SWAP(i, j);
    range rows = span_of(job, i), columns = span_of(job, j);
    job->set->multiply_block(&(block_product){.m = length(rows),
                                              .n = length(columns),
                                              .k = length(job->panel),
                                              .a = packed_copy(job, i),
                                              .b = adjoint_copy(job, j),
                                              .c = at(a, rows.first, columns.first),
                                              .a_step = job->set->tile_rows,
                                              .a_panel_step = job->set->tile_rows * length(job->panel),
                                              .b_step = 1,
                                              .ldb = job->adjoint_ld,
                                              .ldc = a.ld,
                                              .alpha = -1,
                                              .beta = 1,
                                              .stored = i == j ? a.stored : WHOLE,
                                              .real_diagonal = IS_COMPLEX && i == j,
                                              .prefetches = true});
    if (task == 0)
        factor_diagonal(job->call, rows);
}

bool factor_cholesky_in_tiles(const system_call *call) {
    index_t n = call->n, order = n < 2000 ? 96 : n < 4000 ? 144 : 192;
    tile_job job = {call, kernels(), order, {0, order}, .adjoint_ld = padded_ld(order)};
    job.packed_scalars = packed_size(job.set, order, order);
    job.tile_scalars = job.packed_scalars + job.adjoint_ld * order;
    job.copies = scratch_take(divide_up(n - order, order) * job.tile_scalars * SCALAR_BYTES);
    if (!job.copies)
        return false;
    factor_diagonal(call, job.panel);
    for (; job.panel.end < n && *call->info == 0; job.panel = span_of(&job, 0)) {
        index_t rest = n - job.panel.end, tiles = divide_up(rest, order);
        int width = width_for(arithmetic_nanoseconds(rest * rest * order / 2));
        parallel_for(width, tiles, solve_task, &job);
        parallel_for(width, tiles * (tiles + 1) / 2, update_task, &job);
    }
    scratch_release(job.copies);
    return true;
}
