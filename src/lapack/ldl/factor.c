/* sytrf and hetrf, with the partial pivoting of Bunch and Kaufman (1977).
 *
 * A pivot may come from any column, so nothing can look ahead. Instead the threads share the rows of each panel. A
 * panel leaves the rest of A as it is, and brings only the one or two columns that a step looks at up to date. It keeps
 * those as W = L D, and L is formed when the panel is complete. */
#include "lapack/ldl/factors.h"
#include "runtime/pool.h"

#include <string.h>

enum {
    PANELS_FROM = IS_COMPLEX ? 22 : 28,
    MOST_COLUMNS = 96, /* of a panel, bar the second of a pair at its end */
    MOST_SHARES = 16,
    SHARE_MULTIPLE = CACHE_LINE / sizeof(scalar),
    SHORT_SEARCH = 12,
};

/* A wider panel makes better products, and more work at the speed of level 2. */
static const size_step panel_widths[] = {{5000, MOST_COLUMNS}, {2500, 64}, {1000, 48}, {200, 32}, {0, 16}};

/* (1 + sqrt(17)) / 8 makes the bound on growth the same for a pair as for two single pivots. */
#define ALPHA ((real)0.6403882032022076)

typedef struct {
    real size; /* by abs1 */
    index_t row;
} largest_entry;

/* Passes over NaN, and keeps the first of equals. */
INLINE largest_entry larger_in(const scalar *column, range rows, largest_entry best) {
    if (length(rows) > SHORT_SEARCH) {
        rows.first += kernels()->find_largest(length(rows), column + rows.first);
        rows.end = rows.first + 1;
    }
    for (index_t i = rows.first; i < rows.end; i++)
        if (abs1(column[i]) > best.size)
            best = (largest_entry){abs1(column[i]), i};
    return best;
}

/* `beside` is the largest other entry in the diagonal entry's column. */
INLINE bool needs_rival(real diagonal, real beside) {
    return beside > 0 && (diagonal < ALPHA * beside || diagonal == 0);
}

/* The rival is the column that the entry `beside` points to. */
INLINE pivot choose_pivot(const system_call *call, index_t step, real diagonal, largest_entry beside,
                          real rival_diagonal, real beside_rival) {
    index_t k = index_of(call, step);
    if (diagonal > 0 && diagonal >= ALPHA * beside.size * (beside.size / beside_rival))
        return (pivot){k, k, k};
    return (pivot){k, rival_diagonal >= ALPHA * beside_rival ? k : index_of(call, step + 1), beside.row};
}

/* Records a block that is in its place. Returns whether it can be divided by. */
INLINE bool accept_pivot(const system_call *call, pivot block) {
    record_pivot(call, block);
    stored_column(call, block.first)[block.first] = diagonal_entry(call, block.first);
    stored_column(call, block.last)[block.last] = diagonal_entry(call, block.last);
    bool is_regular = is_pair(block) || abs1(diagonal_entry(call, block.first)) > 0;
    if (!is_regular && *call->info == 0)
        *call->info = block.first + 1;
    return is_regular;
}

/* ---- Step by step, in place ---- */

INLINE pivot find_pivot_in_place(const system_call *call, index_t step) {
    index_t k = index_of(call, step);
    range others = indices_after(call, k);
    real diagonal = abs1(diagonal_entry(call, k));
    largest_entry beside = larger_in(stored_column(call, k), others, (largest_entry){0});
    if (!needs_rival(diagonal, beside.size))
        return (pivot){k, k, k};
    index_t r = beside.row;
    real beside_rival = larger_in(stored_column(call, r), indices_after(call, r), beside).size;
    for (index_t j = min(k, r) + 1; j < max(k, r); j++)
        beside_rival = larger(abs1(stored_column(call, j)[r]), beside_rival);
    return choose_pivot(call, step, diagonal, beside, abs1(diagonal_entry(call, r)), beside_rival);
}

/* A22 -= W L^H. Each row of W turns into L's as soon as its column of A22 is done. */
INLINE void eliminate(const system_call *call, pivot block, bool by_pair, index_t next_step) {
    const divisor by = divisor_of(call, block, true);
    scalar *first = stored_column(call, block.first), *last = stored_column(call, block.last);
    for (index_t step = next_step; step < call->n; step++) {
        index_t j = index_of(call, step);
        range rows = indices_from_step(call, step);
        block_values l = divide_by_block(&by, by_pair, first[j], last[j]);
        scalar *restrict column = stored_column(call, j), u = mirrored(call, l.first), v = mirrored(call, l.last);
        for (index_t i = rows.first; i < rows.end; i++)
            column[i] = by_pair ? column[i] - first[i] * u - last[i] * v : column[i] - first[i] * u;
        first[j] = l.first, last[j] = l.last;
    }
}

static void factor_in_place(const system_call *shared_call, index_t step) {
    const system_call call = *shared_call; /* a copy cannot alias A, so it stays in registers */
    while (step < call.n) {
        pivot block = find_pivot_in_place(&call, step);
        if (block.partner != block.last)
            interchange_both_ways(shared_call, indices_from_step(&call, step), block.last, block.partner);
        step += order_of(block);
        if (accept_pivot(&call, block) && step < call.n)
            is_pair(block) ? eliminate(&call, block, true, step) : eliminate(&call, block, false, step);
    }
}

/* ---- By panels ---- */

typedef struct {
    system_call call;
    matrix w;
    index_t origin; /* the column of A that W's first stands for */
    range steps;    /* that the panel has taken */
    index_t count;
    range shares; /* the rows go to the threads in these pieces, which keeps W in their caches */
    index_t share_rows;
    index_t source, target; /* a pass brings this column of A up to date, in that column of W */
    bool owes_interchange;  /* the last block's, which the next pass finishes */
    scalar weights[MOST_COLUMNS];
    pivot blocks[MOST_COLUMNS];
    divisor divisors[MOST_COLUMNS];
    struct {
        _Alignas(CACHE_LINE) largest_entry entry;
    } largest[MOST_SHARES];
} panel_job;

INLINE scalar *w_column(const panel_job *job, index_t j) { return job->w.data + (j - job->origin) * job->w.ld; }

INLINE range share_of(const panel_job *job, index_t share, range rows) {
    index_t first = job->shares.first + share * job->share_rows;
    return intersect(rows, (range){first, first + job->share_rows});
}

INLINE void run_shares(panel_job *job, pool_task *pass) {
    index_t count = divide_up(length(job->shares), job->share_rows);
    count == 1 ? pass(job, 0, 0) : parallel_for((int)count, count, pass, job);
}

INLINE void copy_rows(range rows, const scalar *from, scalar *to) {
    if (length(rows) > 0)
        memcpy(to + rows.first, from + rows.first, (size_t)length(rows) * sizeof(scalar));
}

/* The rows of the whole matrix's column j that are kept in row j. */
INLINE range mirrored_rows(const system_call *call, index_t j) {
    return call->a.stored == LOWER ? (range){0, j} : (range){j + 1, call->n};
}

static void read_column(const system_call *call, index_t j, range rows, scalar *restrict to) {
    copy_rows(intersect(rows, rows_in(call->a.stored, call->n, j)), stored_column(call, j), to);
    rows = intersect(rows, mirrored_rows(call, j));
    for (index_t i = rows.first; i < rows.end; i++)
        to[i] = mirrored(call, stored_column(call, i)[j]);
}

static void write_column(const system_call *call, index_t j, range rows, const scalar *restrict from) {
    copy_rows(intersect(rows, rows_in(call->a.stored, call->n, j)), from, stored_column(call, j));
    rows = intersect(rows, mirrored_rows(call, j));
    for (index_t i = rows.first; i < rows.end; i++)
        stored_column(call, i)[j] = mirrored(call, from[i]);
}

/* The column that gave way takes its partner's place in A. A rival that won alone moves up in W. */
static void finish_interchange(const panel_job *job, range rows) {
    pivot block = job->blocks[job->count - 1];
    write_column(&job->call, block.partner, rows, stored_column(&job->call, block.last));
    if (!is_pair(block))
        copy_rows(rows, w_column(job, index_of(&job->call, job->steps.end)), w_column(job, block.first));
}

/* W(:, target) = A(:, source) - W L(source, :)^H. No row's result depends on how the rows are shared. */
static void update_share(void *context, index_t share, int worker) {
    (void)worker;
    panel_job *job = context;
    const system_call *call = &job->call;
    range rows = share_of(job, share, indices_from_step(call, job->steps.end)), done = indices_of(call, job->steps);
    range others = share_of(job, share, indices_from_step(call, job->steps.end + 1));
    scalar *column = w_column(job, job->target);
    if (job->owes_interchange)
        finish_interchange(job, others);
    read_column(call, job->source, rows, column);
    if (length(rows) > 0 && length(done) > 0)
        kernels()->multiply_vector(&(level2_call){call->n, length(done), call->n, length(done),
                                                  general(w_column(job, done.first), job->w.ld), adjacent(job->weights),
                                                  adjacent(column), -1, 1, .storage = FULL},
                                   rows, (range){0, length(done)});
    largest_entry best = larger_in(column, intersect(others, (range){0, job->source}), (largest_entry){0});
    job->largest[share].entry = larger_in(column, intersect(others, (range){job->source + 1, call->n}), best);
}

/* Returns the largest entry that is neither on the diagonal nor in the present step's row. */
static largest_entry update_column(panel_job *job, index_t source, index_t target) {
    const system_call *call = &job->call;
    index_t first = indices_of(call, job->steps).first;
    for (index_t b = 0; b < job->count; b++) {
        pivot block = job->blocks[b];
        block_values l = divide_by_block(&job->divisors[b], is_pair(block), w_column(job, block.first)[source],
                                         w_column(job, block.last)[source]);
        job->weights[block.first - first] = mirrored(call, l.first);
        job->weights[block.last - first] = mirrored(call, l.last);
    }
    job->source = source, job->target = target;
    run_shares(job, update_share);
    job->owes_interchange = false;
    largest_entry best = {0};
    for (index_t share = 0; share * job->share_rows < length(job->shares); share++)
        best = job->largest[share].entry.size > best.size ? job->largest[share].entry : best;
    return best;
}

static pivot find_pivot(panel_job *job) {
    const system_call *call = &job->call;
    index_t step = job->steps.end, k = index_of(call, step);
    largest_entry beside = update_column(job, k, k);
    real diagonal = abs1(as_diagonal(call, w_column(job, k)[k]));
    if (!needs_rival(diagonal, beside.size))
        return (pivot){k, k, k};
    index_t r = beside.row, next = index_of(call, step + 1);
    real beside_rival = larger(update_column(job, r, next).size, beside.size);
    /* The entry that the two columns share was rounded in two ways, and the choice is safe only with one value. */
    w_column(job, next)[k] = mirrored(call, w_column(job, k)[r]);
    return choose_pivot(call, step, diagonal, beside, abs1(as_diagonal(call, w_column(job, next)[r])), beside_rival);
}

/* Of the interchange, it makes only what the next pass reads across the threads' shares. */
static void take_pivot(panel_job *job, pivot block) {
    const system_call *call = &job->call;
    index_t step = job->steps.end;
    scalar *first = stored_column(call, block.first), *last = stored_column(call, block.last);
    job->blocks[job->count++] = block;
    job->steps.end += order_of(block);
    job->owes_interchange = block.partner != block.last;
    if (job->owes_interchange) {
        range held = indices_of(call, (range){job->steps.first, step + 2});
        for (index_t j = held.first; j < held.end; j++)
            SWAP(w_column(job, j)[block.last], w_column(job, j)[block.partner]);
        last[block.partner] = last[block.last];
        finish_interchange(job, indices_of(call, (range){job->steps.end, job->steps.end + 1}));
    }
    bool rival_won = job->owes_interchange || is_pair(block);
    last[block.last] = w_column(job, rival_won ? index_of(call, step + 1) : block.last)[block.last];
    if (is_pair(block)) {
        first[block.first] = w_column(job, block.first)[block.first];
        first[block.last] = w_column(job, block.first)[block.last];
    }
    job->divisors[job->count - 1] = accept_pivot(call, block) ? divisor_of(call, block, true)
                                                              : (divisor){.has_reciprocals = true}; /* L gets zeros */
}

INLINE void divide_rows(const panel_job *job, pivot block, bool by_pair, const divisor by, range rows) {
    const scalar *w_first = w_column(job, block.first), *w_last = w_column(job, block.last);
    scalar *first = stored_column(&job->call, block.first), *last = stored_column(&job->call, block.last);
    for (index_t i = rows.first; i < rows.end; i++) {
        block_values l = divide_by_block(&by, by_pair, w_first[i], w_last[i]);
        first[i] = l.first;
        if (by_pair)
            last[i] = l.last;
    }
}

/* L = W inv(D) */
static void divide_share(void *context, index_t share, int worker) {
    (void)worker;
    const panel_job *job = context;
    if (job->owes_interchange)
        finish_interchange(job, share_of(job, share, indices_from_step(&job->call, job->steps.end + 1)));
    for (index_t b = 0; b < job->count; b++) {
        pivot block = job->blocks[b];
        range rows = share_of(job, share, indices_after(&job->call, block.last));
        is_pair(block) ? divide_rows(job, block, true, job->divisors[b], rows)
                       : divide_rows(job, block, false, job->divisors[b], rows);
    }
}

/* LAPACK's form keeps each column of L as it was before the later interchanges. */
static void undo_later_interchanges(const panel_job *job) {
    index_t step = job->steps.end;
    for (index_t b = job->count - 1; b > 0; b--) {
        pivot block = job->blocks[b];
        step -= order_of(block);
        range earlier = indices_of(&job->call, (range){job->steps.first, step});
        for (index_t j = earlier.first; j < earlier.end && block.partner != block.last; j++)
            SWAP(stored_column(&job->call, j)[block.last], stored_column(&job->call, j)[block.partner]);
    }
}

/* Returns the step after the panel. W has `width` + 1 columns. */
static index_t factor_panel(const executor *on, panel_job *job, index_t step, index_t width) {
    const system_call *call = &job->call;
    range rows = indices_from_step(call, step);
    index_t threads = min(MOST_SHARES, width_for(streaming_nanoseconds(length(rows) * width / 2)));
    job->origin = indices_of(call, (range){step, step + width + 1}).first;
    job->steps = (range){step, step}, job->count = 0, job->owes_interchange = false;
    job->shares = (range){rows.first / SHARE_MULTIPLE * SHARE_MULTIPLE, rows.end};
    job->share_rows = round_up(divide_up(length(job->shares), threads), SHARE_MULTIPLE);
    while (job->steps.end < min(call->n, step + width))
        take_pivot(job, find_pivot(job));
    run_shares(job, divide_share);
    /* A22 -= W L^H */
    range own = indices_of(call, job->steps), rest = indices_from_step(call, job->steps.end);
    gemm(on, length(rest), length(rest), length(own), -1, general(w_column(job, own.first) + rest.first, job->w.ld),
         applying(mirror_of(call->a.kind), stored_block(call, rest, own)), 1,
         shaped(GENERAL, call->a.stored, stored_block(call, rest, rest)));
    undo_later_interchanges(job);
    return job->steps.end;
}

/* Returns the steps that it has taken, which are none if it has no room for W. */
static NOINLINE index_t factor_in_panels(const executor *on, const system_call *call) {
    index_t n = call->n, widest = size_for(panel_widths, n), step = 0;
    scalar *scratch = scratch_take(padded_ld(n) * (widest + 1) * SCALAR_BYTES);
    panel_job job;
    job.call = *call, job.w = scratch ? general(scratch, padded_ld(n)) : general(call->work.scalars, n);
    widest = scratch ? widest : min(widest, call->work.scalar_count / n - 1);
    while (widest > 1 && n - step >= PANELS_FROM)
        step = factor_panel(on, &job, step, min(widest, size_for(panel_widths, n - step)));
    scratch_release(scratch);
    return step;
}

static outcome sytrf(const executor *on, const void *record) {
    const system_call *call = record;
    if (on->on_device)
        return factor_indefinite_on_device(on, call);
    for (index_t k = 0; k < call->n && is_hermitian(call); k++)
        stored_column(call, k)[k] = diagonal_entry(call, k);
    factor_in_place(call, call->n >= PANELS_FROM ? factor_in_panels(on, call) : 0);
    return DONE;
}

static void list_sytrf(array_list *list, void *record) { list_indefinite(list, record, IN_PLACE, OUTPUT); }

static demand count_sytrf(const void *record) {
    double n = (double)((const system_call *)record)->n;
    return (demand){n * n * n / 3, n * n, n};
}

static const cost_figures cost = {
    "potrf",         ALL_STEPS,   .cpu_share = 0.75F,         .device_share = 0.13F,
    .scaling = 0.7F, .passes = 1, .serial_nanoseconds = 2.3F, .step_microseconds = {9, 9}};

OPERATION(sytrf, system_call, list_sytrf, count_sytrf, sytrf, .cost = &cost, .admits = MODERATE_VALUES,
          .holds_whole_columns = true);
