/* Brings the real vectors of a condensed matrix into the caller's array, in order. */
#include "backends/cpu/lapack/condense.h"
#include "runtime/pool.h"

typedef struct {
    index_t n, ld;
    const real *from;
    const index_t *columns;
    matrix to;
} placing_job;

static void place_column(void *context, index_t j, int worker) {
    (void)worker;
    const placing_job *job = context;
    const real *restrict from = job->from + job->columns[j] * job->ld;
    scalar *restrict to = job->to.data + j * job->to.ld;
    for (index_t i = 0, n = job->n; i < n; i++)
        to[i] = from[i];
}

void place_vectors(index_t n, index_t count, const real *from, index_t ld, const index_t *columns, matrix to) {
    parallel_for(width_for(streaming_nanoseconds(2 * n * count)), count, place_column,
                 &(placing_job){n, ld, from, columns, to});
    if (is_transposed(to))
        cpu_imatcopy(&cpu_backend, &(matcopy_call){n, n, to, transposed(to), 1});
}
