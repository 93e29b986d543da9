#include "lapack/qr/on_device.h"

#include "lapack/panels.h"

enum { WIDEST_BLOCK = 256 };

/* A wider block makes better products, and more work within the block. */
static const size_step block_widths[] = {{6000, WIDEST_BLOCK}, {0, 128}};

void reflect_by_written_block(const executor *on, const written_block *block, bool by_adjoint, index_t n, matrix c,
                              scalar *work) {
    matrix w = general(work, block->k), s = shaped(TRIANGULAR, UPPER, block->s);
    /* C -= V inv(S) V^H C */
    gemm(on, block->k, n, block->m, 1, adjoint(block->v), c, 0, w);
    trsm(on, LEFT, block->k, n, 1, by_adjoint ? adjoint(s) : s, w);
    gemm(on, block->m, n, block->k, -1, block->v, w, 1, c);
}

static void find_overlaps(const executor *on, const written_block *block) {
    gemm(on, block->k - 1, block->k - 1, block->m, 1, adjoint(block->v), block_at(block->v, 0, 1), 0,
         shaped(GENERAL, UPPER, block_at(block->s, 0, 1)));
}

void factor_into_block(const executor *on, index_t m, index_t n, matrix a, written_block *block, scalar *tau,
                       scalar *work) {
    block->m = m, block->k = min(m, n);
    for (index_t j = 0; j < block->k; j += DEVICE_PANEL_WIDTH) {
        index_t width = min(DEVICE_PANEL_WIDTH, n - j);
        written_block panel = {m - j, min(m - j, width), block_at(block->v, j, j), block_at(block->s, j, j)};
        run_step(on, OP(geqr2), &(qr_panel_call){panel.m, width, block_at(a, j, j), panel.v, panel.s, tau + j});
        reflect_by_written_block(on, &panel, true, n - j - width, block_at(a, j, j + width), work);
    }
    if (block->k > DEVICE_PANEL_WIDTH)
        find_overlaps(on, block);
}

typedef struct {
    const executor *on;
    index_t m, width;
    matrix a;
    written_block blocks[PANEL_BUFFERS];
    scalar *diagonal; /* tau, or the diagonals of S */
    scalar *work;     /* `width` scalars for each column */
} reflector_job;

/* For at most k reflectors of length m, and n columns. Returns the workspace, or NULL. */
static void *begin_job(reflector_job *job, const executor *on, index_t m, index_t n, index_t k) {
    *job = (reflector_job){on, m, .width = min(k, size_for(block_widths, k))};
    layout_cursor memory = {0};
    do {
        for (int buffer = 0; buffer < PANEL_BUFFERS; buffer++)
            job->blocks[buffer] = carve_written_block(&memory, m, job->width);
        job->diagonal = CARVE(&memory, scalar, k), job->work = CARVE(&memory, scalar, job->width * n);
    } while (needs_placing_on(on, &memory));
    return memory.base;
}

static void end_job(const executor *on, const void *memory) {
    memory ? release_workspace(on, memory) : on->on_device->refuse(on);
}

bool reserve_for_reflectors(const executor *on, index_t m, index_t n, index_t k) {
    reflector_job job;
    void *memory = k > 0 ? begin_job(&job, on, m, n, k) : NULL;
    release_workspace(on, memory);
    return memory || k == 0;
}

static void factor_task(void *context, const task *self) {
    reflector_job *job = context;
    index_t j = self->columns.first;
    factor_into_block(job->on, job->m - j, length(self->columns), block_at(job->a, j, j),
                      &job->blocks[self->step % PANEL_BUFFERS], job->diagonal + j, job->work + j * job->width);
}

static void update_task(void *context, const task *self) {
    const reflector_job *job = context;
    reflect_by_written_block(job->on, &job->blocks[self->step % PANEL_BUFFERS], true, length(self->columns),
                             block_at(job->a, self->rows.first, self->columns.first),
                             job->work + self->columns.first * job->width);
}

void factor_qr_on_device(const executor *on, index_t m, index_t n, matrix a, scalar *tau) {
    index_t rank = min(m, n);
    reflector_job job;
    void *memory = begin_job(&job, on, m, n, rank);
    if (memory) {
        job.a = a;
        for (int buffer = 0; buffer < PANEL_BUFFERS && job.width > DEVICE_PANEL_WIDTH; buffer++)
            fill_zeros(on, job.width, job.width, job.blocks[buffer].v);
        factor_by_panels(
            on, &(panel_schedule){n, rank, job.width, round_up(n, job.width), 1, &job, factor_task, update_task});
        on->on_device->transfer(on, tau, job.diagonal, rank * SCALAR_BYTES);
    }
    end_job(on, memory);
}

static void send_diagonals(const reflector_job *job, index_t k, const scalar *tau, bool conjugates) {
    enum { AT_ONCE = 4096 };
    scalar inverses[AT_ONCE]; /* the device's thread has a large stack */
    for (index_t first = 0; first < k; first += AT_ONCE) {
        index_t count = min(AT_ONCE, k - first);
        for (index_t j = 0; j < count; j++)
            inverses[j] = tau[first + j] == 0 ? 1 : 1 / conjugate_if(conjugates, tau[first + j]);
        job->on->on_device->transfer(job->on, job->diagonal + first, inverses, count * SCALAR_BYTES);
    }
}

static written_block write_out(const reflector_job *job, range own, matrix v, const scalar *tau) {
    const executor *on = job->on;
    written_block block = job->blocks[0];
    block.m = job->m - own.first, block.k = length(own);
    lacpy(on, block.m, block.k,
          shaped(UNIT_TRIANGULAR, is_transposed(v) ? UPPER : LOWER, block_at(v, own.first, own.first)), block.v);
    for (index_t j = 0; j < block.k; j++)
        if (tau[own.first + j] == 0)
            fill_zeros(on, block.m, 1, block_at(block.v, 0, j));
    find_overlaps(on, &block);
    copy_matrix(on, 1, block.k, general(job->diagonal + own.first, 1), general(block.s.data, block.s.ld + 1));
    return block;
}

void apply_q_on_device(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau,
                       bool by_adjoint, matrix c) {
    if (n == 0 || k == 0)
        return;
    reflector_job job;
    void *memory = begin_job(&job, on, m, n, k);
    if (memory)
        send_diagonals(&job, k, tau, is_conjugated(v));
    for (index_t step = 0, steps = divide_up(k, job.width); memory && step < steps; step++) {
        range own = piece_of(k, job.width, by_adjoint ? step : steps - 1 - step);
        written_block block = write_out(&job, own, v, tau);
        reflect_by_written_block(on, &block, by_adjoint, n, block_at(c, own.first, 0), job.work);
    }
    end_job(on, memory);
}

static void start_columns(const executor *on, index_t m, range columns, matrix q) {
    fill_zeros(on, columns.first, length(columns), block_at(q, 0, columns.first));
    fill_identity(on, m - columns.first, length(columns), block_at(q, columns.first, columns.first));
}

void form_q_on_device(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau, matrix q) {
    start_columns(on, m, (range){k, n}, q);
    if (k == 0)
        return;
    reflector_job job;
    void *memory = begin_job(&job, on, m, n, k);
    if (memory)
        send_diagonals(&job, k, tau, false);
    for (index_t step = divide_up(k, job.width) - 1; memory && step >= 0; step--) {
        range own = piece_of(k, job.width, step);
        written_block block = write_out(&job, own, v, tau);
        start_columns(on, m, own, q);
        reflect_by_written_block(on, &block, false, n - own.first, block_at(q, own.first, own.first), job.work);
    }
    end_job(on, memory);
}
