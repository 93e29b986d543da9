/* Copying, transposing and scanning whole matrices. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

#include <string.h>

enum { SQUARE = 32, MIRROR_ROWS = 48, FEW_ROWS = 4 };

INLINE void copy_plain_block(const kernel_set *set, matrix from, range rows, range columns, scalar *to, index_t ld) {
    if (length(rows) <= 0 || length(columns) <= 0)
        return;
    matrix source = block_at(from, rows.first, columns.first);
    set->copy_block(length(rows), length(columns), &source, to, ld);
}

void expand_block(const kernel_set *set, matrix from, range rows, range columns, scalar *to, index_t ld) {
    range crossed = intersect(rows, columns);
    if (!is_mirrored(from) || length(crossed) <= 0) {
        copy_plain_block(set, from, rows, columns, to, ld);
        return;
    }
    copy_plain_block(set, from, (range){rows.first, crossed.first}, columns, to, ld);
    copy_plain_block(set, from, (range){crossed.end, rows.end}, columns, to + (crossed.end - rows.first), ld);
    for (index_t first = crossed.first; first < crossed.end; first += MIRROR_ROWS) {
        range own = {first, min(crossed.end, first + MIRROR_ROWS)};
        scalar *row = to + (first - rows.first);
        matrix square = block_at(from, first, first);
        copy_plain_block(set, from, own, (range){columns.first, first}, row, ld);
        set->mirror_square(length(own), &square, row + (first - columns.first) * ld, ld);
        copy_plain_block(set, from, own, (range){own.end, columns.end}, row + (own.end - columns.first) * ld, ld);
    }
}

static void copy_scaled(const matcopy_call *call, matrix from, range rows, range columns) {
    const kernel_set *set = kernels();
    if (call->alpha != 0)
        set->copy_block(length(rows), length(columns), &from, at(call->b, rows.first, columns.first), call->b.ld);
    for (index_t j = columns.first; j < columns.end && call->alpha != 1; j++) {
        vector column = {at(call->b, rows.first, j), 1};
        set->axpby(&(update_call){length(rows), column, column, 0, call->alpha});
    }
}

static void copy_strip(void *context, index_t strip, int worker) {
    (void)worker;
    const matcopy_call *call = context;
    range columns = piece_of(call->n, SQUARE, strip);
    index_t height = is_transposed(call->a) ? 4 * SQUARE : 32 * SQUARE;
    for (index_t i = 0; i < call->m; i += height)
        copy_scaled(call, block_at(call->a, i, columns.first), (range){i, min(call->m, i + height)}, columns);
}

outcome cpu_omatcopy(const executor *on, const void *record) {
    const matcopy_call *call = record;
    parallel_for(width_for(streaming_nanoseconds(2 * call->m * call->n)), divide_up(call->n, SQUARE), copy_strip,
                 (void *)call);
    return (void)on, DONE;
}

/* Swaps the squares of one strip with their mirror images. */
static void transpose_strip(void *context, index_t strip, int worker) {
    (void)worker;
    const matcopy_call *call = context;
    range columns = piece_of(call->n, SQUARE, strip);
    scalar held[SQUARE * SQUARE];
    for (index_t other = 0; other <= strip; other++) {
        range rows = piece_of(call->n, SQUARE, other);
        matrix incoming = block_at(call->a, rows.first, columns.first);
        kernels()->copy_block(length(rows), length(columns), &incoming, held, SQUARE);
        if (other != strip)
            copy_scaled(call, block_at(call->a, columns.first, rows.first), columns, rows);
        copy_scaled(call, general(held, SQUARE), rows, columns);
    }
}

outcome cpu_imatcopy(const executor *on, const void *record) {
    const matcopy_call *call = record;
    bool keeps_ld = call->a.ld == call->b.ld;
    if (call->alpha == 0 || call->a.data != call->b.data || (keeps_ld && !is_transposed(call->a)))
        return cpu_omatcopy(on, call);
    if (keeps_ld && call->m == call->n) {
        parallel_for(width_for(streaming_nanoseconds(2 * call->m * call->n)), divide_up(call->n, SQUARE),
                     transpose_strip, (void *)call);
        return DONE;
    }
    scalar *copy = is_transposed(call->a) ? scratch_take(call->m * call->n * SCALAR_BYTES) : NULL;
    if (!copy)
        return reference_imatcopy(&reference_executor, call);
    cpu_omatcopy(on, &(matcopy_call){call->m, call->n, call->a, general(copy, call->m), call->alpha});
    cpu_omatcopy(on, &(matcopy_call){call->m, call->n, general(copy, call->m), call->b, 1});
    scratch_release(copy);
    return DONE;
}

static void clear_rows(const matcopy_call *call, range rows, index_t j) {
    if (length(rows) > 0)
        memset(at(call->b, rows.first, j), 0, (size_t)length(rows) * sizeof(scalar));
}

static void copy_trapezoid_strip(void *context, index_t strip, int worker) {
    (void)worker;
    const matcopy_call *call = context;
    matrix a = shaped(GENERAL, WHOLE, call->a);
    for (index_t j = strip * SQUARE; j < min(call->n, (strip + 1) * SQUARE); j++) {
        range rows = rows_in(call->b.stored, call->m, j);
        range copied = a.data ? intersect(rows, rows_in(visible_part(call->a), call->m, j)) : (range){0, 0};
        clear_rows(call, (range){rows.first, min(rows.end, copied.first)}, j);
        clear_rows(call, (range){max(rows.first, copied.end), rows.end}, j);
        if (length(copied) > 0)
            copy_plain_block(kernels(), a, copied, (range){j, j + 1}, at(call->b, copied.first, j), call->b.ld);
        if (j < call->m && (!a.data || call->a.kind == UNIT_TRIANGULAR))
            *at(call->b, j, j) = 1;
    }
}

outcome cpu_lacpy(const executor *on, const void *record) {
    const matcopy_call *call = record;
    if (is_mirrored(call->a) || call->m <= FEW_ROWS)
        return reference_lacpy(on, call);
    parallel_for(width_for(streaming_nanoseconds(2 * call->m * call->n)), divide_up(call->n, SQUARE),
                 copy_trapezoid_strip, (void *)call);
    return DONE;
}

typedef struct {
    index_t m, n;
    matrix a;
    real largest[MAX_THREADS];
} scan_job;

static real larger_or_nan(real a, real b) { return isnan(b) || isgreater(b, a) ? b : a; }

static void scan_strip(void *context, index_t strip, int worker) {
    scan_job *job = context;
    range columns = piece_of(job->n, SQUARE, strip);
    real largest = job->largest[worker];
    for (index_t j = columns.first; j < columns.end; j++) {
        range rows = rows_in(job->a.stored, job->m, j);
        if (job->a.kind == HERMITIAN) { /* the imaginary part of its diagonal may hold anything */
            largest = larger_or_nan(largest, fabs(re(element(job->a, j, j))));
            rows = job->a.stored == LOWER ? (range){j + 1, rows.end} : (range){0, j};
        }
        largest = larger_or_nan(largest, kernels()->magnitude(length(rows), at(job->a, rows.first, j)));
    }
    job->largest[worker] = largest;
}

outcome cpu_magnitude(const executor *on, const void *record) {
    const magnitude_call *call = record;
    scan_job job;
    job.m = call->m, job.n = call->n, job.a = call->a;
    int width = width_for(streaming_nanoseconds(job.m * job.n));
    memset(job.largest, 0, (size_t)width * sizeof *job.largest);
    parallel_for(width, divide_up(job.n, SQUARE), scan_strip, &job);
    for (int worker = 1; worker < width; worker++)
        job.largest[0] = larger_or_nan(job.largest[0], job.largest[worker]);
    *call->magnitude = job.largest[0];
    return (void)on, DONE;
}
