/* QR by Householder reflectors. A panel halves itself (Elmroth and Gustavson, 2000) down to a few columns, which
 * take one pass for each. */
#include "lapack/panels.h"
#include "lapack/qr/on_device.h"
#include "lapack/qr/tall.h"
#include "runtime/pool.h"

enum { PIECE_ROWS = 1024, MAX_PIECES = 32, TASK_COLUMNS = 96, LEAST_TASK_ELEMENTS = 8192, FEW_ROWS = 2 };
enum { SHORT_LQ_ROW = 6, SMALL_LQ_WORK = 64 * KIB, OBLONG_LQ_RATIO = IS_COMPLEX ? 1 : 3 };
enum { PACKED_FROM_COLUMNS = 160, LEAST_PACKED_WIDTH = 48 };
/* Where a vector is a cache line, each misaligned one crosses two. A copy of the panel then pays, unless the matrix is
 * small or its columns come from memory. */
enum { LEAST_ALIGNED_ROWS = 512, LEAST_ALIGNED_COLUMNS = 48, MOST_ALIGNED_BYTES = MIB };
enum { LONG_RATIO = 8 }; /* of the longer side to the shorter, from which a matrix counts as tall or wide */

/* Between these sizes a product of two entries neither overflows nor loses digits, nor does a sum of such. */
#define LEAST_MODERATE ((real)(IS_SINGLE ? 0x1p-45 : 0x1p-450))
#define MOST_MODERATE LARGEST_SQUARED

static void factor_plainly(const executor *on, index_t m, index_t n, index_t first, matrix a, scalar *tau) {
    for (index_t j = first; j < min(m, n); j++) {
        tau[j] = make_reflector(on, m - j, tail_of(column_of(a, j), j));
        reflect_once(on, m - j, n - j - 1, block_at(a, j, j), conjugate(tau[j]), block_at(a, j, j + 1));
    }
}

typedef struct {
    qr_pass pass;
    index_t m, piece_rows;
    struct {
        _Alignas(CACHE_LINE) scalar sums[MAX_QR_PANEL]; /* or at first, the columns' magnitudes */
    } pieces[MAX_PIECES];
} pass_job;

static index_t piece_count(index_t m) {
    index_t pieces = 1;
    while (pieces < MAX_PIECES && 2 * pieces * PIECE_ROWS <= m)
        pieces *= 2;
    return pieces;
}

static void pass_over_piece(void *context, index_t piece, int worker) {
    (void)worker;
    pass_job *job = context;
    range rows = intersect(piece_of(job->m, job->piece_rows, piece), (range){job->pass.column + 1, job->m});
    kernels()->reflect_and_measure(&job->pass, rows, job->pieces[piece].sums);
}

/* The last column, which no pass comes after. */
static void scale_piece(void *context, index_t piece, int worker) {
    (void)worker;
    const pass_job *job = context;
    index_t n = job->pass.width;
    range rows = intersect(piece_of(job->m, job->piece_rows, piece), (range){n, job->m});
    scal(&cpu_executor, length(rows), job->pass.scale, adjacent(job->pass.a + rows.first + (n - 1) * job->pass.ld));
}

static void measure_piece(void *context, index_t piece, int worker) {
    (void)worker;
    pass_job *job = context;
    range rows = piece_of(job->m, job->piece_rows, piece);
    for (index_t j = 0; j < job->pass.width; j++)
        job->pieces[piece].sums[j] =
            length(rows) > 0 ? kernels()->magnitude(length(rows), job->pass.a + rows.first + j * job->pass.ld) : 0;
}

static bool is_moderate(pass_job *job, int width, index_t pieces) {
    parallel_for(width, pieces, measure_piece, job);
    for (index_t j = 0; j < job->pass.width; j++) {
        real size = 0;
        for (index_t piece = 0; piece < pieces; piece++) {
            if (!islessequal(re(job->pieces[piece].sums[j]), MOST_MODERATE))
                return false;
            size = larger(size, re(job->pieces[piece].sums[j]));
        }
        if (size < LEAST_MODERATE)
            return false;
    }
    return true;
}

/* v is the column's tail times a number. So the tail's products with the other columns, which are gathered while the
 * previous reflector is applied, give both this reflector and its effect. Returns how many columns it has factored:
 * it stops at a tail too small to be squared, and does not start unless all columns are moderate. */
static index_t factor_in_single_passes(index_t m, index_t n, matrix a, scalar *tau, matrix s) {
    pass_job job;
    job.pass = (qr_pass){a.data, a.ld, n, .column = 0};
    index_t pieces = piece_count(m);
    job.m = m, job.piece_rows = even_rows(m, pieces);
    int width = pieces > 1 ? width_for(streaming_nanoseconds(m * n)) : 1;
    if (!is_moderate(&job, width, pieces))
        return 0;
    scalar *sums = job.pieces[0].sums;
    for (index_t j = 0; j < n; job.pass.column = ++j) {
        if (j > 0) {
            scalar v = *at(a, j, j - 1) *= job.pass.scale;
            for (index_t c = j; c < n; c++)
                *at(a, j, c) += job.pass.weights[c] * v;
        }
        parallel_for(width, pieces, pass_over_piece, &job);
        for (index_t piece = 1; piece < pieces; piece++)
            for (index_t c = 0; c < n; c++)
                sums[c] += job.pieces[piece].sums[c];
        if (re(sums[j]) < LEAST_MODERATE * LEAST_MODERATE)
            return j;
        scalar alpha = *at(a, j, j);
        double square = (double)re(alpha) * re(alpha) + (double)im(alpha) * im(alpha);
        reflector_numbers h = reflector_for(alpha, sqrt(square + re(sums[j])));
        job.pass.scale = h.scale, tau[j] = h.tau;
        *at(a, j, j) = h.beta, *at(s, j, j) = h.inverse_tau;
        for (index_t c = 0; c < n; c++) {
            scalar product = *at(a, j, c) + conjugate(job.pass.scale) * sums[c]; /* v^H times column c */
            if (c < j)
                *at(s, c, j) = conjugate(product);
            else if (c > j)
                *at(a, j, c) += job.pass.weights[c] = -conjugate(tau[j]) * product;
        }
    }
    parallel_for(width, pieces, scale_piece, &job);
    return n;
}

static block_reflector part_of(const block_reflector *block, range own) {
    index_t j = own.first;
    return (block_reflector){block->m - j,
                             length(own),
                             block_at(block->v, j, j),
                             block_at(block->top, j, j),
                             block_at(block->s, j, j),
                             length(own) == block->k ? block->packed : NULL};
}

/* The column, among the first few, at which R's diagonal falls to rounding noise; or 0. */
static index_t low_rank(const block_reflector *block) {
    real noise = 1024 * REAL_EPSILON * fabs(re(*block->v.data));
    for (index_t j = 1; j < min(block->k, MAX_QR_PANEL); j++)
        if (isless(fabs(re(*at(block->v, j, j))), noise))
            return j;
    return 0;
}

/* C = H^H C. Reflectors that are made of noise can be nearly parallel, as for a matrix of ones, and then their
 * rounding errors add up. So those before them go first, and leave only noise in C too. */
static void apply_panel(const executor *on, const block_reflector *block, const scalar *tau, index_t n, matrix c,
                        scalar *work) {
    index_t rank = low_rank(block);
    for (index_t j = 0; j < rank; j++)
        reflect_once(on, block->m - j, n, block_at(block->v, j, j), conjugate(tau[j]), block_at(c, j, 0));
    block_reflector rest = part_of(block, (range){rank, block->k});
    reflect_by_block(on, &rest, true, n, block_at(c, rank, 0), work);
}

/* Factors the block's V. If it is to be applied, also completes it. `work` holds k k scalars. */
static void factor_panel(const executor *on, const block_reflector *block, scalar *tau, bool is_applied, scalar *work) {
    index_t m = block->m, k = block->k;
    if (k <= MAX_QR_PANEL) {
        index_t done = factor_in_single_passes(m, k, block->v, tau, block->s);
        factor_plainly(on, m, k, done, block->v, tau);
        if (is_applied)
            done == k ? write_out_top(block) : complete_block(on, block, tau);
        return;
    }
    index_t half = round_up(k / 2, MAX_QR_PANEL), rest = k - half;
    block_reflector left = part_of(block, (range){0, half}), right = part_of(block, (range){half, k});
    factor_panel(on, &left, tau, true, work);
    apply_panel(on, &left, tau, rest, block_at(block->v, 0, half), work);
    factor_panel(on, &right, tau + half, is_applied, work);
    if (!is_applied)
        return;
    matrix corner = block_at(block->s, 0, half);
    fill_zeros(on, half, rest, block_at(block->top, 0, half));
    copy_matrix(on, rest, half, block_at(block->v, half, 0), block_at(block->top, half, 0));
    gemm(on, half, rest, rest, 1, adjoint(block_at(block->v, half, 0)), right.top, 0, corner);
    gemm(on, half, rest, m - k, 1, adjoint(block_at(block->v, k, 0)), block_at(block->v, k, half), 1, corner);
}

typedef struct {
    const executor *on;
    index_t m, n, width;
    matrix a;
    scalar *tau;
    block_reflector blocks[PANEL_BUFFERS];
    scalar *work;   /* `width` scalars for each column of A */
    matrix upright; /* for a panel of a transposed A, or of one that it `aligns` */
    bool aligns;
    scalar *copies; /* for the packed forms of V, if many tasks use each */
    packed_operand packed[PANEL_BUFFERS][2];
} qr_job;

static index_t packed_scalars(const qr_job *job) {
    return packed_room(job->m, job->width) + packed_room(job->width, job->m);
}

static void pack_block(qr_job *job, index_t buffer) {
    block_reflector *block = &job->blocks[buffer];
    index_t below = block->m - block->k;
    matrix rest = block_at(block->v, block->k, 0);
    scalar *copy = job->copies + buffer * packed_scalars(job);
    pack(job->on, &job->packed[buffer][0], below, block->k, rest, copy);
    pack(job->on, &job->packed[buffer][1], block->k, below, adjoint(rest), copy + packed_room(job->m, job->width));
    block->packed = job->packed[buffer];
}

typedef struct {
    index_t m, n, piece_rows;
    matrix from, to;
} copy_job;

static void copy_piece(void *context, index_t piece, int worker) {
    (void)worker;
    const copy_job *job = context;
    range rows = piece_of(job->m, job->piece_rows, piece);
    copy_matrix(&cpu_executor, length(rows), job->n, block_at(job->from, rows.first, 0),
                block_at(job->to, rows.first, 0));
}

/* By rows, as the passes go. */
static void copy_panel(index_t m, index_t n, matrix from, matrix to) {
    index_t pieces = piece_count(m);
    parallel_for(width_for(streaming_nanoseconds(2 * m * n)), pieces, copy_piece,
                 &(copy_job){m, n, even_rows(m, pieces), from, to});
}

static void factor_task(void *context, const task *self) {
    qr_job *job = context;
    range panel = self->columns;
    block_reflector *block = &job->blocks[self->step % PANEL_BUFFERS];
    matrix own = block_at(job->a, panel.first, panel.first);
    block->packed = NULL;
    bool is_copied = is_transposed(own) || (job->aligns && job->m - panel.first >= LEAST_ALIGNED_ROWS);
    block->m = job->m - panel.first, block->k = length(panel), block->v = is_copied ? job->upright : own;
    if (is_copied)
        copy_panel(block->m, block->k, own, job->upright);
    factor_panel(job->on, block, job->tau + panel.first, panel.end < job->n, job->work + panel.first * job->width);
    if (is_copied)
        copy_panel(block->m, block->k, job->upright, own);
    block->v = own;
    if (job->copies && job->n - panel.end >= PACKED_FROM_COLUMNS && block->m > block->k)
        pack_block(job, self->step % PANEL_BUFFERS);
}

static void update_task(void *context, const task *self) {
    const qr_job *job = context;
    range panel = self->rows, columns = self->columns;
    apply_panel(job->on, &job->blocks[self->step % PANEL_BUFFERS], job->tau + panel.first, length(columns),
                block_at(job->a, panel.first, columns.first), job->work + columns.first * job->width);
}

/* For an m by n transpose, along whose rows level 2 is quick. */
static bool is_small_lq(index_t m, index_t n) {
    if (m <= SHORT_LQ_ROW || n == 1)
        return m < n || n == 1;
    return n > (m <= MAX_QR_PANEL ? m : OBLONG_LQ_RATIO * m) && m * n <= SMALL_LQ_WORK / m;
}

/* Many cores wait for the panels, so there a narrower one gains more than its products lose. */
static index_t panel_width(index_t m, index_t n) {
    static const size_step on_many_cores[] = {{6000, 96}, {2400, 48}, {1200, 24}, {0, 16}};
    index_t usual = block_width(m, n / 2), narrow = size_for(on_many_cores, min(m, n));
    return narrow < usual && has_many_cores() ? narrow : usual;
}

void factor_by_columns(const executor *on, index_t m, index_t n, matrix a, scalar *tau) {
    if (m <= FEW_ROWS || (is_transposed(a) && is_small_lq(m, n))) { /* a block would not repay its making */
        factor_plainly(on, m, n, 0, a, tau);
        return;
    }
    index_t rank = min(m, n), width = max(MAX_QR_PANEL, panel_width(m, n));
    /* A tall matrix has too few columns to share out, so there the threads share each step's rows. */
    bool is_tall = m > LONG_RATIO * n, packs = width >= LEAST_PACKED_WIDTH && !is_tall && !is_transposed(a) &&
                                               is_direct(on) && n > PACKED_FROM_COLUMNS;
    qr_job job = {on, m, n, width, a, tau, .upright = general(NULL, padded_ld(m))};
    job.aligns = kernels()->vector_bytes == CACHE_LINE && m >= LEAST_ALIGNED_ROWS && n >= LEAST_ALIGNED_COLUMNS &&
                 m * SCALAR_BYTES <= MOST_ALIGNED_BYTES;
    layout_cursor memory = {0};
    do {
        for (int buffer = 0; buffer < PANEL_BUFFERS; buffer++) {
            job.blocks[buffer].top = general(CARVE(&memory, scalar, width * width), width);
            job.blocks[buffer].s = general(CARVE(&memory, scalar, width * width), width);
        }
        job.work = CARVE(&memory, scalar, width * n);
        job.upright.data = CARVE(&memory, scalar, is_transposed(a) || job.aligns ? job.upright.ld * width : 0);
        job.copies = packs ? CARVE(&memory, scalar, PANEL_BUFFERS * packed_scalars(&job)) : NULL;
    } while (needs_placing(&memory));
    if (!memory.base) {
        factor_plainly(on, m, n, 0, a, tau);
        return;
    }
    int threads = is_tall ? 1 : width_for(arithmetic_nanoseconds(m * n * width) / 2);
    index_t task_width = is_tall ? n
                                 : max(min((has_many_cores() ? 1 : 2) * width, TASK_COLUMNS),
                                       n > LONG_RATIO * m ? LEAST_TASK_ELEMENTS / m : 0);
    task_width = round_up(task_width, width);
    int earlier_team = keep_team(is_tall && piece_count(m) > 2 ? (int)min(pool_width(), piece_count(m)) : 0);
    factor_by_panels(on, &(panel_schedule){n, rank, width, task_width, threads, &job, factor_task, update_task});
    keep_team(earlier_team);
    scratch_release(memory.base);
}

void factor_qr(const executor *on, index_t m, index_t n, matrix a, scalar *tau) {
    if (on->on_device)
        factor_qr_on_device(on, m, n, a, tau);
    else if (!factor_tall(on, m, n, a, tau))
        factor_by_columns(on, m, n, a, tau);
}
