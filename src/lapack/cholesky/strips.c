/* potrf for a matrix that fits the caches. It looks up: a thread takes a strip of rows, solves it against each strip
 * above as that is finished, and factors its corner. So an element is written by one core only, and then never changes,
 * where the steps of a recursion would pass it from cache to cache. */
#include "backends/cpu/cpu.h"
#include "lapack/cholesky/cholesky.h"
#include "lapack/progress.h"
#include "runtime/scratch.h"

#include <string.h>

enum { HEIGHT = sizeof(scalar) == 4 ? 48 : 24 }; /* a multiple of both sides of every instruction set's tile */

typedef struct {
    stage_progress finished; /* counts strips */
    _Alignas(CACHE_LINE) _Atomic index_t next, failed;
    _Alignas(CACHE_LINE) const system_call *call;
    const kernel_set *set;
    index_t count;
    scalar *strips; /* each has its columns adjacent, up to its diagonal */
} strip_job;

INLINE index_t scalars_before(index_t strip) { return strip * (strip + 1) / 2 * HEIGHT * HEIGHT; }

static matrix copy_of(const strip_job *job, index_t strip) {
    return general(job->strips + scalars_before(strip), HEIGHT);
}

/* A strip's rectangle, and the triangle on its diagonal. */
static void copy_strip(range rows, matrix from, matrix to) {
    if (is_conjugated(to))
        from = applying(CONJUGATED, from), to = applying(CONJUGATED, to);
    copy_matrix(&cpu_executor, length(rows), rows.first, from, to);
    for (index_t j = 0; j < length(rows); j++)
        for (index_t i = j; i < length(rows); i++)
            *at(to, i, rows.first + j) = conjugate_if(is_conjugated(from), *at(from, i, rows.first + j));
}

/* The corner loses the product of these columns of the strip with their adjoint. */
static void update_corner(const strip_job *job, matrix own, range rows, range columns) {
    matrix part = general(at(own, 0, columns.first), HEIGHT);
    if (length(columns) > 0)
        job->set->multiply_unpacked(
            &(product_call){length(rows), length(rows), length(columns), part, adjoint(part),
                            shaped(SELF_ADJOINT, LOWER, general(at(own, 0, rows.first), HEIGHT)), -1, 1});
}

static void finish_strip(strip_job *job, index_t strip) {
    range rows = piece_of(job->call->n, HEIGHT, strip);
    matrix own = copy_of(job, strip), l = shaped(GENERAL, WHOLE, lower_factor(job->call->a));
    l.data = at(l, rows.first, 0);
    if (length(rows) < HEIGHT) /* idle lanes hold NaN, which raises no exception */
        memset(own.data, 0xff, (size_t)rows.first * HEIGHT * sizeof(scalar));
    copy_strip(rows, l, own);
    index_t above = 0;
    for (; above < strip; above++) {
        range columns = piece_of(rows.first, HEIGHT, above);
        if (above == strip - 1) /* before the wait, on which all later strips depend */
            update_corner(job, own, rows, (range){0, columns.first});
        wait_until_past(&job->finished, above);
        if (above >= job->failed)
            break;
        job->set->solve_strip(length(rows), columns, own.data, copy_of(job, above).data, HEIGHT);
    }
    if (above == strip) {
        update_corner(job, own, rows, (range){max(0, rows.first - HEIGHT), rows.first});
        index_t info = job->set->factor_cholesky(length(rows), at(own, 0, rows.first), HEIGHT);
        if (info > 0)
            *job->call->info = rows.first + info, job->failed = strip;
        advance_to(&job->finished, strip + 1);
    }
    copy_strip(rows, own, l);
}

static void finish_strips(void *context, index_t chunk, int worker) {
    (void)chunk, (void)worker;
    strip_job *job = context;
    for (index_t strip; (strip = job->next++) < job->count;)
        finish_strip(job, strip);
}

bool factor_in_strips(const system_call *call, range own) {
    index_t n = length(own), count = divide_up(n, HEIGHT), info = 0;
    system_call block = {n, n, .a = block_at(call->a, own.first, own.first), .info = &info};
    strip_job job = {
        .failed = count, .call = &block, kernels(), count, scratch_take(scalars_before(count) * SCALAR_BYTES)};
    if (!job.strips)
        return false;
    int width = (int)min(count, width_for(arithmetic_nanoseconds(n * n * n / 6)));
    parallel_for(width, width, finish_strips, &job);
    scratch_release(job.strips);
    *call->info = info > 0 ? own.first + info : 0;
    return true;
}
