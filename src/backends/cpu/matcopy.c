/* Copying, transposing and scanning whole matrices. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum { SQUARE = 32, MIRROR_ROWS = 24 };

static void copy_plain_block(const kernel_set *set, matrix from, range rows, range columns, scalar *to, index_t ld) {
    matrix source = block_at(from, rows.first, columns.first);
    if (length(columns) > 0)
        set->copy_block(length(rows), length(columns), &source, to, ld);
}

/* Down to the diagonal from one triangle, and on from the other. `to` is where row 0 would go. */
INLINE void expand_column(matrix from, range rows, index_t j, scalar *to) {
    matrix mirrored = applying(mirror_of(from.kind), from);
    matrix above = visible_part(from) == UPPER ? from : mirrored, below = visible_part(from) == UPPER ? mirrored : from;
    for (index_t i = rows.first; i < j; i++)
        to[i] = conjugate_if(is_conjugated(above), *at(above, i, j));
    to[j] = element(from, j, j);
    for (index_t i = j + 1; i < rows.end; i++)
        to[i] = conjugate_if(is_conjugated(below), *at(below, i, j));
}

void expand_block(const kernel_set *set, matrix from, range rows, range columns, scalar *to, index_t ld) {
    if (!is_mirrored(from) || length(intersect(rows, columns)) <= 0) {
        copy_plain_block(set, from, rows, columns, to, ld);
        return;
    }
    for (index_t first = rows.first; first < rows.end; first += MIRROR_ROWS, to += MIRROR_ROWS) {
        range own = {first, min(rows.end, first + MIRROR_ROWS)};
        range crossed = {clamp(own.first, columns.first, columns.end), clamp(own.end, columns.first, columns.end)};
        copy_plain_block(set, from, own, (range){columns.first, crossed.first}, to, ld);
        for (index_t j = crossed.first; j < crossed.end; j++)
            expand_column(from, own, j, to + (j - columns.first) * ld - first);
        copy_plain_block(set, from, own, (range){crossed.end, columns.end}, to + (crossed.end - columns.first) * ld,
                         ld);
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

outcome cpu_omatcopy(const backend *self, const void *record) {
    const matcopy_call *call = record;
    parallel_for(width_for(streaming_nanoseconds(2 * call->m * call->n)), divide_up(call->n, SQUARE), copy_strip,
                 (void *)call);
    return (void)self, DONE;
}

/* Exchanges the squares of one strip with their mirror images. */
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

outcome cpu_imatcopy(const backend *self, const void *record) {
    const matcopy_call *call = record;
    bool keeps_ld = call->a.ld == call->b.ld;
    if (call->alpha == 0 || (keeps_ld && !is_transposed(call->a)))
        return cpu_omatcopy(self, call);
    if (keeps_ld && call->m == call->n) {
        parallel_for(width_for(streaming_nanoseconds(2 * call->m * call->n)), divide_up(call->n, SQUARE),
                     transpose_strip, (void *)call);
        return DONE;
    }
    scalar *copy = is_transposed(call->a) ? scratch_take(call->m * call->n * SCALAR_BYTES) : NULL;
    if (!copy)
        return run_plainly(OP_IMATCOPY, call);
    cpu_omatcopy(self, &(matcopy_call){call->m, call->n, call->a, general(copy, call->m), call->alpha});
    cpu_omatcopy(self, &(matcopy_call){call->m, call->n, general(copy, call->m), call->b, 1});
    scratch_release(copy);
    return DONE;
}

void fill_zeros(index_t m, index_t n, matrix a) {
    matrix stored = general(a.data, a.ld);
    if (m > 0 && n > 0)
        cpu_omatcopy(&cpu_backend,
                     &(matcopy_call){is_transposed(a) ? n : m, is_transposed(a) ? m : n, stored, stored, 0});
}

void fill_identity(index_t m, index_t n, matrix a) {
    fill_zeros(m, n, a);
    for (index_t i = 0; i < min(m, n); i++)
        *at(a, i, i) = 1;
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

real matrix_magnitude(index_t m, index_t n, matrix a) {
    prepare_cpu();
    scan_job job = {.m = m, .n = n, .a = a};
    int width = width_for(streaming_nanoseconds(m * n));
    parallel_for(width, divide_up(n, SQUARE), scan_strip, &job);
    for (int worker = 1; worker < width; worker++)
        job.largest[0] = larger_or_nan(job.largest[0], job.largest[worker]);
    return job.largest[0];
}
