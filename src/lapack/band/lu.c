/* LU of a band. A wide one goes panel by panel, with look-ahead. The update of a panel stays within the band's storage,
 * so is an ordinary product (Du Croz, Mayes and Radicati, 1990), and ends where the pivot rows do. */
#include "lapack/lu/lu.h"
#include "lapack/band/band.h"

/* Panels pay from so many diagonals below the main one, and from fewer if a step changes enough of the band. */
enum { PANELS_FROM = 60, LONG_PANELS_FROM = 24, LEAST_STEP_ELEMENTS = 24 * KIB / sizeof(real) };

/* By the diagonals below the main one. */
static const size_step panel_widths[] = {{1200, 96}, {400, 48}, {200, 32}, {80, 24}, {0, 12}};

typedef struct {
    matrix l11;
    matrix tip; /* the last columns of U12, whose upper triangle is outside the band */
    packed_operand l21;
    scalar *packed;
    index_t end; /* of the columns that the pivot rows have reached */
    bool has_interchanges;
} factored_panel;

typedef struct {
    const executor *on;
    const band *b;
    matrix dense; /* the panel that is being factored */
    index_t end, info;
    index_t buffers;
    factored_panel *panels;
} lu_job;

static void factor_task(void *context, const task *self) {
    lu_job *job = context;
    const band *b = job->b;
    factored_panel *result = &job->panels[self->step % job->buffers];
    range panel = self->columns;
    index_t width = length(panel), info = 0;
    band stored = band_block(b, (range){panel.first, min(b->m, panel.end + b->below)}, panel);
    stored.above += b->below;
    expand_band(&stored, job->dense);
    run_step(job->on, OP(getrf),
             &(system_call){stored.m, width, .a = job->dense, .pivots = indices_from(b->pivots, panel.first),
                            .info = &info});
    if (info > 0 && job->info == 0)
        job->info = panel.first + info;
    result->has_interchanges = false;
    for (index_t j = panel.first; j < panel.end; j++) {
        index_t row = panel.first + get_index(b->pivots, j) - 1;
        set_index(b->pivots, j, row + 1);
        job->end = clamp(row + b->above + 1, job->end, b->n);
        result->has_interchanges |= row != j;
    }
    result->end = job->end;
    copy_matrix(job->on, width, width, job->dense, general(result->l11.data, result->l11.ld));
    pack(job->on, &result->l21, stored.m - width, width, block_at(job->dense, width, 0), result->packed);
    interchange_earlier(job->dense, b->pivots, panel, true);
    write_band(job->dense, &stored);
}

/* U12 = inv(L11) A12, and A22 -= L21 U12 */
static void eliminate(const lu_job *job, const factored_panel *factors, range panel, range columns, matrix u12) {
    trsm(job->on, LEFT, length(panel), length(columns), 1, factors->l11, u12);
    subtract_product(job->on, &factors->l21, length(columns), u12, block_at(job->b->a, panel.end, columns.first));
}

/* An interchange of a row that does not reach the column would exchange two zeros. */
static void update_tip(const lu_job *job, const factored_panel *factors, range panel, range columns) {
    const band *b = job->b;
    index_t reach = b->below + b->above;
    for (index_t j = columns.first; j < columns.end; j++) {
        scalar *column = at(b->a, 0, j);
        for (index_t i = j - reach; i < panel.end; i++) {
            index_t other = get_index(b->pivots, i) - 1;
            SWAP(column[i], column[other]);
        }
    }
    band stored = band_block(b, panel, columns);
    stored.above += b->below;
    matrix u12 = block_at(factors->tip, 0, columns.first - panel.first - reach);
    expand_band(&stored, u12);
    eliminate(job, factors, panel, columns, u12);
    write_band(u12, &stored);
}

static void update_task(void *context, const task *self) {
    const lu_job *job = context;
    const band *b = job->b;
    const factored_panel *factors = &job->panels[self->step % job->buffers];
    range panel = self->rows;
    index_t edge = panel.first + b->below + b->above; /* the last column that holds all of the panel's rows */
    clear_fill(b, intersect(self->columns, (range){edge, b->n}));
    range whole = intersect(self->columns, (range){0, min(factors->end, edge + 1)}),
          tip = intersect(self->columns, (range){edge + 1, factors->end});
    if (length(whole) > 0) {
        if (factors->has_interchanges)
            laswp(job->on, b->m, length(whole), block_at(b->a, 0, whole.first), b->pivots, panel, false);
        eliminate(job, factors, panel, whole, block_at(b->a, panel.first, whole.first));
    }
    if (length(tip) > 0)
        update_tip(job, factors, panel, tip);
}

static void *take_panels(lu_job *job, index_t height, index_t width) {
    index_t square = width * width, room = 2 * square + round_up(packed_room(height, width), CACHE_LINE / SCALAR_BYTES);
    scalar *copies;
    layout_cursor memory = {0};
    do {
        job->dense = general(CARVE(&memory, scalar, padded_ld(height + width) * width), padded_ld(height + width));
        job->panels = CARVE(&memory, factored_panel, job->buffers);
        copies = CARVE(&memory, scalar, job->buffers * room);
    } while (needs_placing(&memory));
    for (index_t i = 0; memory.base && i < job->buffers; i++, copies += room)
        job->panels[i] = (factored_panel){shaped(UNIT_TRIANGULAR, LOWER, general(copies, width)),
                                          general(copies + square, width), .packed = copies + 2 * square};
    return memory.base;
}

index_t band_lu(const executor *on, const band *b) {
    index_t height = min(b->below, b->m - 1), reach = b->below + b->above;
    if (height < (height * min(b->n, reach) >= LEAST_STEP_ELEMENTS ? LONG_PANELS_FROM : PANELS_FROM))
        return band_kernels()->factor_lu(b);
    band_panels panels = {size_for(panel_widths, height), height, reach};
    lu_job job = {on, b, .buffers = buffers_for(panels)};
    void *memory = take_panels(&job, height, panels.width);
    if (!memory)
        return band_kernels()->factor_lu(b);
    clear_fill(b, (range){b->above + 1, reach});
    run_band_panels(on, panels, (panel_schedule){b->n, min(b->m, b->n), .context = &job, factor_task, update_task});
    scratch_release(memory);
    return job.info;
}
