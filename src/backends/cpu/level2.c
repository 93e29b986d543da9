/* Level 2. Strided vectors are copied to adjacent storage, and large matrices are cut at points that depend on
 * their shape alone. */
#include "backends/cpu/band.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

#include <string.h>

enum {
    PIECE = 96 * KIB / sizeof(scalar), /* of the matrix */
    MAX_PIECES = 64,
    MAX_PRIVATE_SUMS = 16,
    LONG_RUN = 2 * KIB / sizeof(scalar), /* of a column: shorter runs defeat the hardware's prefetching */
    MANY_TERMS = 512,                    /* in a sum, beside which passing it to another core costs little */
    CUT_MULTIPLE = 8,
    LONGEST_COPY = MIB / sizeof(scalar),
};

/* Up to these sizes, the kernels for small matrices are the faster. */
enum {
    SHORT_COLUMNS = 16,
    SMALL_MIRRORED = sizeof(scalar) == 4 ? 72 : 44,
    SMALL_MULTIPLIED = PRECISION == DOUBLE ? 80 : 160,
    SMALL_SOLVED = sizeof(scalar) == 4 ? MAX_SMALL_X : 160,
};

INLINE index_t stored_count(const level2_call *call) {
    index_t count = call->n * min(call->m, call->below + call->above + 1);
    return call->a.stored != WHOLE && call->storage != BAND ? count / 2 : count;
}

/* Each element of a mirrored matrix is used twice. */
INLINE index_t term_count(const level2_call *call) { return stored_count(call) * (is_mirrored(call->a) ? 2 : 1); }

/* A power of two, which most thread counts divide. */
static index_t piece_count(const level2_call *call, index_t most) {
    index_t pieces = 1;
    while (2 * pieces <= most && 2 * pieces * PIECE <= term_count(call))
        pieces *= 2;
    return pieces;
}

/* Cuts [0, total) so that the pieces hold equal shares of the matrix. In a triangle they widen towards its tip. */
static index_t cut(const level2_call *call, bool cuts_rows, index_t pieces, index_t number) {
    index_t total = cuts_rows ? call->m : call->n;
    double share = (double)number / (double)pieces;
    if (call->a.stored != WHOLE && call->storage != BAND)
        share = (call->a.stored == UPPER) != cuts_rows ? sqrt(share) : 1 - sqrt(1 - share);
    bool has_few_columns = !cuts_rows && total < 4 * pieces * CUT_MULTIPLE; /* which rounding would share unevenly */
    return min(total, round_up((index_t)(share * (double)total), has_few_columns ? 1 : CUT_MULTIPLE));
}

typedef struct {
    level2_call call;
    rank_update op;
    index_t pieces;
    bool cuts_rows;
    scalar *private_sums; /* a y for each piece, where pieces would otherwise add to the same elements */
    index_t run;          /* pieces that one task multiplies and folds */
} level2_job;

typedef struct {
    range rows, columns;
} block;

static block block_of(const level2_job *job, index_t number) {
    const level2_call *call = &job->call;
    range own = {cut(call, job->cuts_rows, job->pieces, number), cut(call, job->cuts_rows, job->pieces, number + 1)};
    if (job->cuts_rows)
        return (block){own, {max(0, own.first - call->below), min(call->n, own.end + call->above)}};
    return (block){{min(call->m, max(0, own.first - call->above)), min(call->m, own.end + call->below)}, own};
}

/* The elements of y that a piece adds to. */
static range outputs_of(const level2_job *job, block own) {
    return is_transposed(job->call.a) ? own.columns : own.rows;
}

static vector sums_of(const level2_job *job, index_t number) {
    return (vector){job->private_sums + number * round_up(y_length(&job->call), CACHE_LINE), 1};
}

static void add_sums(vector from, vector to, range outputs) {
    if (length(outputs) > 0)
        kernels()->axpby(
            &(update_call){length(outputs), tail_of(from, outputs.first), tail_of(to, outputs.first), 1, 1});
}

static void multiply_piece(void *context, index_t number, int worker) {
    (void)worker;
    const level2_job *job = context;
    level2_call call = job->call;
    block own = block_of(job, number);
    if (job->private_sums) {
        range outputs = outputs_of(job, own);
        call.y = sums_of(job, number);
        memset(call.y.data + outputs.first, 0, (size_t)max(0, length(outputs)) * sizeof(scalar));
    }
    kernels()->multiply_vector(&call, own.rows, own.columns);
}

/* Adds the sums of every `gap`th piece into the first. Pairwise, so that the bits do not depend on who folds which. */
static void fold_sums(const level2_job *job, range pieces, index_t gap) {
    for (; gap < length(pieces); gap *= 2)
        for (index_t number = pieces.first; number < pieces.end; number += 2 * gap)
            add_sums(sums_of(job, number + gap), sums_of(job, number), (range){0, y_length(&job->call)});
}

static void multiply_run(void *context, index_t task, int worker) {
    const level2_job *job = context;
    range pieces = piece_of(job->pieces, job->run, task);
    for (index_t number = pieces.first; number < pieces.end; number++)
        multiply_piece(context, number, worker);
    fold_sums(job, pieces, 1);
}

/* Where every piece adds to all of y, a thread folds its own sums before the caller has to fetch them. */
static void multiply_and_fold(level2_job *job, int width) {
    index_t terms = x_length(&job->call) / job->pieces;
    for (job->run = 1; job->pieces % (2 * job->run * width) == 0 && job->run * terms < MANY_TERMS;)
        job->run *= 2;
    parallel_for(width, job->pieces / job->run, multiply_run, job);
    fold_sums(job, (range){0, job->pieces}, job->run);
    add_sums(sums_of(job, 0), job->call.y, (range){0, y_length(&job->call)});
}

static NOINLINE void multiply_large(const level2_call *call) {
    level2_job job = {.call = *call};
    bool by_dots = is_transposed(call->a);
    index_t height = y_length(call), private_pieces = piece_count(call, min(MAX_PRIVATE_SUMS, x_length(call) / 32));
    index_t y_pieces =
        by_dots ? height / CUT_MULTIPLE : max(height / LONG_RUN / 4, min(MAX_PRIVATE_SUMS, height / LONG_RUN / 2));
    bool cuts_y = !is_mirrored(call->a) && y_pieces >= private_pieces;
    job.cuts_rows = cuts_y != by_dots;
    job.pieces = cuts_y ? piece_count(call, min(y_pieces, MAX_PIECES)) : private_pieces;
    index_t stride = round_up(height, CACHE_LINE);
    if (!cuts_y && job.pieces > 1 && !(job.private_sums = scratch_take(job.pieces * stride * SCALAR_BYTES)))
        job.pieces = 1;
    int width = width_for(streaming_nanoseconds(term_count(call)));
    if (job.private_sums && call->storage == FULL && call->a.kind == GENERAL) {
        multiply_and_fold(&job, width);
    } else {
        parallel_for(width, job.pieces, multiply_piece, &job);
        for (index_t number = 0; job.private_sums && number < job.pieces; number++)
            add_sums(sums_of(&job, number), call->y, outputs_of(&job, block_of(&job, number)));
    }
    scratch_release(job.private_sums);
}

enum { LEAST_GROUPED = 4 };        /* rows and columns, for the kernel that takes groups of columns */
enum { NARROW_PIECE = PIECE / 8 }; /* of y */

static void multiply_narrow_piece(void *context, index_t number, int worker) {
    (void)worker;
    band_kernels()->multiply_narrow(context, piece_of(y_length(context), NARROW_PIECE, number));
}

static bool multiply_if_narrow(const level2_call *call);

/* The band ends before y does, whose other elements are only scaled. */
static NOINLINE void multiply_oblong(const level2_call *call, index_t reached) {
    level2_call part = *call;
    *(is_transposed(call->a) ? &part.n : &part.m) = reached;
    multiply_if_narrow(&part);
    vector rest = tail_of(call->y, reached);
    if (call->beta != 1)
        kernels()->axpby(&(update_call){y_length(call) - reached, rest, rest, 0, call->beta});
}

/* A narrow band is read by diagonals, so that even a mirrored one needs no private sums. */
static NOINLINE bool multiply_if_narrow(const level2_call *call) {
    if (call->below + call->above >= band_kernels()->narrow_height || call->alpha == 0)
        return false;
    index_t reached = x_length(call) + (is_transposed(call->a) ? call->above : call->below);
    if (UNLIKELY(y_length(call) > reached))
        multiply_oblong(call, reached);
    else if (y_length(call) <= NARROW_PIECE)
        band_kernels()->multiply_narrow(call, (range){0, y_length(call)});
    else
        parallel_for(width_for(streaming_nanoseconds(2 * stored_count(call))), divide_up(y_length(call), NARROW_PIECE),
                     multiply_narrow_piece, (void *)call);
    return true;
}

/* For unit increments. */
INLINE void multiply(const level2_call *call) {
    if (call->storage == BAND && multiply_if_narrow(call))
        return;
    const kernel_set *set = kernels();
    if (call->beta != 1)
        set->axpby(&(update_call){y_length(call), call->y, call->y, 0, call->beta});
    if (UNLIKELY(call->alpha == 0))
        return;
    if (LIKELY(call->m * call->n < 2 * (index_t)PIECE))
        set->multiply_vector(call, (range){0, call->m}, (range){0, call->n});
    else
        multiply_large(call);
}

static void scatter(index_t n, const scalar *from, vector to) {
    for (index_t i = 0; i < n; i++)
        *item(to, i) = from[i];
}

/* The vectors of a skinny matrix may be as large as it is, and are then copied a part at a time. */
INLINE bool is_too_long_to_copy(const level2_call *call) {
    return max(call->m, call->n) > LONGEST_COPY && call->storage == FULL && call->a.stored == WHOLE;
}

static outcome run_in_parts(operation *op, const level2_call *call) {
    bool cuts_rows = call->m >= call->n, cuts_x = cuts_rows == (op == OP(ger) || is_transposed(call->a));
    index_t total = max(call->m, call->n);
    for (index_t first = 0; first < total; first += LONGEST_COPY) {
        level2_call part = *call;
        *(cuts_rows ? &part.m : &part.n) = min(LONGEST_COPY, total - first);
        part.below = part.m - 1, part.above = part.n - 1;
        part.a.data += cuts_rows ? first : first * call->a.ld;
        *(cuts_x ? &part.x : &part.y) = tail_of(cuts_x ? call->x : call->y, first);
        part.beta = cuts_x && first > 0 ? 1 : call->beta;
        run_on_cpu(&cpu_executor, op, &part);
    }
    return DONE;
}

static NOINLINE outcome multiply_strided(const level2_call *call) {
    if (is_too_long_to_copy(call))
        return run_in_parts(OP(gemv), call);
    index_t x_room = call->x.inc == 1 || call->alpha == 0 ? 0 : x_length(call),
            y_room = call->y.inc == 1 ? 0 : y_length(call);
    stack_room room;
    scalar *copies = room_or_scratch(&room, (x_room + y_room) * SCALAR_BYTES);
    if (!copies)
        return reference_gemv(&reference_executor, call);
    level2_call adjacent = *call;
    if (x_room)
        adjacent.x = (vector){gather(x_room, call->x, copies + y_room), 1};
    if (y_room)
        adjacent.y = (vector){call->beta == 0 ? copies : gather(y_room, call->y, copies), 1};
    multiply(&adjacent);
    scatter(y_room, copies, call->y);
    release_unless_room(&room, copies);
    return DONE;
}

INLINE bool has_every_diagonal(const level2_call *call) {
    return call->storage != BAND || ((call->a.stored == UPPER || call->below >= call->m - 1) &&
                                     (call->a.stored == LOWER || call->above >= call->n - 1));
}

INLINE bool is_small(const level2_call *call, index_t most) { return call->n <= most && has_every_diagonal(call); }

/* A y that fits stays in registers from the first column to the last. */
INLINE bool fits_registers(const level2_call *call) {
    return call->m * SCALAR_BYTES <= Y_VECTORS * (index_t)kernels()->vector_bytes &&
           call->m * call->n < 4 * (index_t)PIECE && is_plain(call->a) && call->storage == FULL && call->y.inc == 1;
}

/* Then one pass over y also applies beta. */
INLINE bool is_one_run_of_dots(const level2_call *call) {
    return is_transposed(call->a) && call->a.kind == GENERAL && call->storage == FULL &&
           (call->m > SHORT_COLUMNS || min(call->m, call->n) >= LEAST_GROUPED) && call->m * call->n <= PIECE &&
           call->x.inc == 1 && call->y.inc == 1;
}

INLINE bool suits_small_kernel(const level2_call *call) {
    if (call->a.kind != GENERAL)
        return is_small(call, SMALL_MIRRORED);
    return call->m <= SHORT_COLUMNS && is_small(call, is_transposed(call->a) ? PIECE / SHORT_COLUMNS : MAX_SMALL_X);
}

static NOINLINE outcome multiply_by_columns(const level2_call *call) {
    if (UNLIKELY(call->x.inc != 1 || call->y.inc != 1))
        return multiply_strided(call);
    multiply(call);
    return DONE;
}

outcome cpu_gemv(const executor *on, const void *record) {
    (void)on;
    const level2_call *call = record;
    if (LIKELY(call->alpha != 0 && fits_registers(call)))
        return kernels()->multiply_into_registers(call);
    if (call->alpha != 0 && is_one_run_of_dots(call))
        return kernels()->multiply_transposed(call);
    return call->alpha != 0 && suits_small_kernel(call) ? kernels()->multiply_small(call) : multiply_by_columns(call);
}

static NOINLINE outcome multiply_copy(const void *record) {
    level2_call call = *(const level2_call *)record;
    stack_room room;
    scalar *copies = room_or_scratch(&room, 2 * call.n * SCALAR_BYTES);
    if (!copies)
        return reference_trmv(&reference_executor, record);
    vector x = call.x;
    call.x = (vector){gather(call.n, x, copies), 1};
    call.y = x.inc == 1 ? x : (vector){copies + call.n, 1};
    call.alpha = 1, call.beta = 0;
    multiply(&call);
    if (x.inc != 1)
        scatter(call.n, call.y.data, x);
    release_unless_room(&room, copies);
    return DONE;
}

outcome cpu_trmv(const executor *on, const void *record) {
    bool is_done = is_small(record, SMALL_MULTIPLIED) && kernels()->multiply_small_triangle(record) == DONE;
    return (void)on, is_done ? DONE : multiply_copy(record);
}

static NOINLINE outcome solve_strided(const level2_call *call) {
    stack_room room;
    scalar *copy = room_or_scratch(&room, call->n * SCALAR_BYTES);
    if (!copy)
        return reference_trsv(&reference_executor, call);
    level2_call adjacent = *call;
    adjacent.x = (vector){gather(call->n, call->x, copy), 1};
    kernels()->solve_vector(&adjacent);
    scatter(call->n, copy, call->x);
    release_unless_room(&room, copy);
    return DONE;
}

outcome cpu_trsv(const executor *on, const void *record) {
    (void)on;
    const level2_call *call = record;
    if (is_small(call, SMALL_SOLVED) && kernels()->solve_small_triangle(call) == DONE)
        return DONE;
    if (call->x.inc != 1)
        return solve_strided(call);
    kernels()->solve_vector(call);
    return DONE;
}

static void update_piece(void *context, index_t number, int worker) {
    (void)worker;
    const level2_job *job = context;
    block own = block_of(job, number);
    if (length(own.rows) > 0)
        kernels()->update_rank(&job->call, job->op, own.rows, own.columns);
}

static NOINLINE outcome update_in_general(rank_update op, const level2_call *call) {
    if (UNLIKELY(is_too_long_to_copy(call)) && (call->x.inc != 1 || call->y.inc != 1))
        return run_in_parts(OP(ger), call);
    index_t x_room = call->x.inc == 1 ? 0 : call->m, y_room = call->y.inc == 1 ? 0 : call->n;
    stack_room room;
    scalar *copies = room_or_scratch(&room, (x_room + y_room) * SCALAR_BYTES);
    if (!copies)
        return (op == GER ? reference_ger : op == SYR ? reference_syr : reference_syr2)(&reference_executor, call);
    int width = width_for(streaming_nanoseconds(2 * stored_count(call)));
    level2_job job = {*call, op, max(width, piece_count(call, MAX_PIECES)),
                      .cuts_rows = op == GER && call->m > call->n * LONG_RUN};
    if (x_room)
        job.call.x = (vector){gather(x_room, call->x, copies), 1};
    if (y_room)
        job.call.y = (vector){gather(y_room, call->y, copies + x_room), 1};
    if (job.pieces == 1)
        kernels()->update_rank(&job.call, op, (range){0, call->m}, (range){0, call->n});
    else
        parallel_for(width, job.pieces, update_piece, &job);
    release_unless_room(&room, copies);
    return DONE;
}

INLINE outcome update(rank_update op, const level2_call *call) {
    if (call->m * call->n > PIECE / 2 || call->x.inc != 1 || call->y.inc != 1)
        return update_in_general(op, call);
    kernels()->update_rank(call, op, (range){0, call->m}, (range){0, call->n});
    return DONE;
}

outcome cpu_ger(const executor *on, const void *record) { return (void)on, update(GER, record); }
outcome cpu_syr(const executor *on, const void *record) { return (void)on, update(SYR, record); }
outcome cpu_syr2(const executor *on, const void *record) { return (void)on, update(SYR2, record); }
