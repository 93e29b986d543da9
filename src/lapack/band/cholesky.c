/* Cholesky's factorization of a band. The transpose of an upper band is the lower band of conj(A), whose factor is the
 * transpose of U, so all is written for a lower one. A band that fits the cache passes through a window, in which it
 * has zeros below it. A wider one goes panel by panel, with look-ahead. */
#include "lapack/cholesky/cholesky.h"
#include "lapack/band/band.h"

#include <string.h>

enum {
    WINDOW_FROM = 8, /* diagonals below the main one */
    PANELS_FROM = IS_COMPLEX ? 128 : 176,
    LEAST_ADVANCE = 48, /* columns that the window takes in at a time */
};

/* By the diagonals below the main one. */
static const size_step panel_widths[] = {{1200, 96}, {400, 48}, {0, 24}};

/* The window keeps the finished columns that later ones need in front of those. */
static bool factor_in_window(const band *b, index_t *info) {
    const band_kernel_set *set = band_kernels();
    index_t n = b->n, reach = min(b->below, n - 1), height = reach + 1 + set->padding;
    index_t advance = round_up(max(LEAST_ADVANCE, reach), CHOLESKY_MULTIPLE);
    index_t bytes = min(n, reach + advance) * height * SCALAR_BYTES;
    stack_room room;
    scalar *window = room_or_scratch(&room, bytes);
    if (!window)
        return false;
    memset(window, 0, (size_t)bytes);
    for (index_t first = 0, kept = 0; first < n && *info == 0; first += advance) {
        range own = {first, min(n, first + advance)};
        band stored = band_block(b, (range){first, n}, own);
        band held = {kept + stored.m, kept + stored.n, reach, .a = general(window, height - 1)};
        read_band(&stored, block_at(held.a, kept, kept));
        index_t failed = set->factor_padded(&held, (range){kept, held.n});
        *info = failed ? first - kept + failed : 0;
        write_band(block_at(held.a, kept, kept), &stored);
        if (own.end < n)
            memmove(window, window + (held.n - reach) * height, (size_t)(reach * height) * sizeof *window);
        kept = reach;
    }
    release_unless_room(&room, window);
    return true;
}

typedef struct {
    const executor *on;
    const band *b;
    const kernel_set *set;
    _Atomic index_t failed_step; /* its tasks and those of later steps do nothing */
    index_t info;
    band_panels panels;
    index_t buffers, ld;
    scalar *copies; /* of each panel: dense, and then packed */
} cholesky_job;

static index_t copy_scalars(const cholesky_job *job) {
    return job->ld * job->panels.width +
           round_up(packed_room(job->panels.height, job->panels.width), CACHE_LINE / SCALAR_BYTES);
}

static matrix dense_copy(const cholesky_job *job, index_t step) {
    return general(job->copies + step % job->buffers * copy_scalars(job), job->ld);
}

static scalar *packed_copy(const cholesky_job *job, index_t step) {
    return at(dense_copy(job, step), 0, job->panels.width);
}

static void factor_task(void *context, const task *self) {
    cholesky_job *job = context;
    if (self->step >= job->failed_step)
        return;
    const band *b = job->b;
    range panel = self->columns;
    index_t width = length(panel), info = 0;
    band stored = band_block(b, (range){panel.first, min(b->n, panel.end + b->below)}, panel);
    matrix dense = dense_copy(job, self->step), l21 = block_at(dense, width, 0);
    expand_band(&stored, dense);
    run_step(job->on, OP(potrf), &(system_call){width, width, .a = shaped(GENERAL, LOWER, dense), .info = &info});
    if (info > 0) {
        job->info = panel.first + info, job->failed_step = self->step;
    } else {
        /* L21 = A21 inv(L11^H) */
        trsm(job->on, RIGHT, stored.m - width, width, 1, adjoint(shaped(TRIANGULAR, LOWER, dense)), l21);
        l21 = is_transposed(b->a) ? applying(CONJUGATED, l21) : l21;
        job->set->pack_panels(stored.m - width, width, &l21, packed_copy(job, self->step));
    }
    write_band(dense, &stored);
}

/* A22 -= L21 L21^H in the task's columns, which an upper triangle stores as rows. */
static void update_task(void *context, const task *self) {
    const cholesky_job *job = context;
    if (self->step >= job->failed_step)
        return;
    const band *b = job->b;
    bool is_upper = is_transposed(b->a);
    index_t depth = length(self->rows), corner = self->rows.end, tile = job->set->tile_rows;
    range own = {self->columns.first - corner, self->columns.end - corner},
          rest = {own.first, min(b->n - corner, b->below)};
    range rows = is_upper ? own : rest, columns = is_upper ? rest : own;
    matrix dense = dense_copy(job, self->step);
    index_t most_rows = round_up(tuning.level2_bytes / SCALAR_BYTES / 3 / depth, tile);
    for (index_t i = rows.first, end; i < rows.end; i = end) {
        index_t skipped = i % tile; /* a product starts at the top of a tile, or else stays within it */
        end = min(rows.end, i - skipped + (skipped ? tile : most_rows));
        job->set->multiply_block(&(block_product){.m = end - i,
                                                  .n = length(columns),
                                                  .k = depth,
                                                  .a = packed_copy(job, self->step) + (i - skipped) * depth + skipped,
                                                  .b = at(dense, depth + columns.first, 0),
                                                  .c = b->a.data + corner + i + (corner + columns.first) * b->a.ld,
                                                  .a_step = tile,
                                                  .a_panel_step = tile * depth,
                                                  .b_step = dense.ld,
                                                  .ldb = 1,
                                                  .ldc = b->a.ld,
                                                  .diagonal = i - columns.first,
                                                  .alpha = -1,
                                                  .beta = 1,
                                                  .stored = is_upper ? UPPER : LOWER,
                                                  .conjugate_b = IS_COMPLEX && !is_upper,
                                                  .real_diagonal = IS_COMPLEX,
                                                  .prefetches = true});
    }
}

static bool factor_in_panels(const executor *on, const band *b, index_t *info) {
    index_t n = b->n, reach = min(b->below, n - 1);
    band_panels panels = {size_for(panel_widths, reach), reach, reach};
    cholesky_job job = {
        on, b, kernels(), .failed_step = n, .panels = panels, buffers_for(panels), padded_ld(reach + panels.width)};
    if (!(job.copies = scratch_take(job.buffers * copy_scalars(&job) * SCALAR_BYTES)))
        return false;
    run_band_panels(on, panels, (panel_schedule){n, n, .context = &job, factor_task, update_task});
    scratch_release(job.copies);
    *info = job.info;
    return true;
}

index_t band_cholesky(const executor *on, const band *b) {
    index_t reach = min(b->below, b->n - 1), info = 0;
    bool is_done =
        reach >= PANELS_FROM ? factor_in_panels(on, b, &info) : reach >= WINDOW_FROM && factor_in_window(b, &info);
    return is_done ? info : band_kernels()->factor_cholesky(b);
}
