/* The panel kernels, and the other steps that LAPACK's algorithms take on a device. */
#include "backends/cuda/routines.h"

_Static_assert((int)DEVICE_PANEL_WIDTH <= (int)GPU_PANEL_WIDTH && (int)DEVICE_LDL_WIDTH == (int)GPU_LDL_WIDTH,
               "the kernels must take whole panels");

/* Before a panel with pivots, which starts at this step. */
static device_status prepare_to_pivot(const launch *on, index_t rows, index_t step) {
    if (rows > device_of(on)->common.facts.panel_rows[PRECISION])
        return DEVICE_REFUSED;
    return step > 0 ? DEVICE_OK : cuda_clear(on, &device_of(on)->panels->info, sizeof(int64_t));
}

device_status cuda_getf2(const launch *on, const void *record) {
    const system_call *call = ((const panel_call *)record)->whole;
    range columns = ((const panel_call *)record)->columns;
    device_status status = prepare_to_pivot(on, call->m, columns.first);
    if (status != DEVICE_OK)
        return status;
    launch_lu_panel(
        GPU, &(gpu_lu_panel){call->m, call->a.ld, columns.first, length(columns), call->a.data, device_of(on)->panels});
    return cuda_launched(on);
}

device_status cuda_lasyf(const launch *on, const void *record) {
    const indefinite_panel_call *call = record;
    device_status status = prepare_to_pivot(on, call->n, call->steps.first);
    if (status != DEVICE_OK)
        return status;
    launch_ldl_panel(GPU, &(gpu_ldl_panel){call->n, call->steps.first, call->steps.end, as_matrix(call->a),
                                           as_matrix(call->work), as_matrix(call->w), as_matrix(call->l),
                                           as_matrix(call->trials), device_of(on)->panels});
    return cuda_launched(on);
}

device_status cuda_move_rows(const launch *on, const void *record) {
    const row_moves_call *call = record;
    launch_row_moves(GPU, &(gpu_row_moves){call->whole->a.ld, call->pivots.first, call->pivots.end, call->columns.first,
                                           call->columns.end, call->whole->a.data, device_of(on)->panels});
    return cuda_launched(on);
}

/* An upper triangle, transposed, is the lower one of the conjugate matrix, whose factor is U transposed. */
device_status cuda_potf2(const launch *on, const void *record) {
    const panel_call *call = record;
    index_t first = call->columns.first;
    matrix corner = block_at(call->whole->a, first, first);
    int64_t *info = &device_of(on)->panels->info;
    if (length(call->columns) > gpu_cholesky_width(TYPE))
        return DEVICE_REFUSED;
    if (first == 0 && cuda_clear(on, info, sizeof *info) != DEVICE_OK)
        return DEVICE_LOST;
    launch_cholesky(GPU, &(gpu_cholesky_panel){call->whole->n - first, length(call->columns), first, info,
                                               as_matrix(corner.stored == LOWER ? corner : transposed(corner))});
    return cuda_launched(on);
}

device_status cuda_collect(const launch *on, const void *record) {
    const system_call *call = record;
    int64_t *results = device_of(on)->host_indices, count = call->pivots.data ? min(call->m, call->n) : 0;
    if (cuda_copy_now(on, results, &device_of(on)->panels->info, (1 + count) * (index_t)sizeof *results) != DEVICE_OK)
        return DEVICE_LOST;
    *call->info = results[0];
    for (index_t i = 0; i < count; i++)
        set_index(call->pivots, i, results[1 + i]);
    return DEVICE_OK;
}

/* All the interchanges make one permutation. Columns are gathered by it into the queue's workspace, and copied back. */
device_status cuda_laswp(const launch *on, const void *record) {
    const interchange_call *call = record;
    int64_t m = call->m, *sources = device_of(on)->host_indices, *device_sources = queue_of(on)->workspace;
    if (m > HOST_INDICES)
        return DEVICE_REFUSED;
    for (index_t i = 0; i < m; i++)
        sources[i] = i;
    for (index_t step = 0; step < length(call->steps); step++) {
        index_t i = call->is_backward ? call->steps.end - 1 - step : call->steps.first + step;
        SWAP(sources[i], sources[get_index(call->pivots, i) - 1]);
    }
    if (cuda_copy_now(on, device_sources, sources, m * (index_t)sizeof *sources) != DEVICE_OK)
        return DEVICE_LOST;
    index_t index_bytes = round_up(m * (index_t)sizeof *sources, CACHE_LINE),
            width = (GPU_WORKSPACE_BYTES - index_bytes) / (m * SCALAR_BYTES);
    for (index_t first = 0; first < call->n; first += width) {
        index_t n = min(width, call->n - first);
        matrix columns = block_at(call->a, 0, first),
               gathered = laid_out_as(columns, m, n, (scalar *)((char *)device_sources + index_bytes));
        queue_copy(on, m, n, columns, device_sources, gathered);
        queue_copy(on, m, n, gathered, NULL, columns);
    }
    return cuda_launched(on);
}

device_status cuda_find_zero(const launch *on, const void *record) {
    const diagonal_call *call = record;
    const scalar *diagonal = (const scalar *)device_of(on)->host_indices;
    if (call->n * SCALAR_BYTES > (index_t)sizeof device_of(on)->host_indices)
        return DEVICE_REFUSED;
    queue_copy(on, call->n, 1, as_column(diagonal_of(call->a)), NULL, general(queue_of(on)->workspace, call->n));
    if (cuda_launched(on) ||
        cuda_copy_now(on, device_of(on)->host_indices, queue_of(on)->workspace, call->n * SCALAR_BYTES))
        return DEVICE_LOST;
    for (index_t i = call->n; i > 0; i--)
        *call->info = diagonal[i - 1] == 0 ? i : *call->info;
    return DEVICE_OK;
}

device_status cuda_geqr2(const launch *on, const void *record) {
    const qr_panel_call *call = record;
    launch_qr_panel(
        GPU, &(gpu_qr_panel){call->m, call->n, as_matrix(call->a), as_matrix(call->v), as_matrix(call->s), call->tau});
    return cuda_launched(on);
}

device_status cuda_lahr2(const launch *on, const void *record) {
    const hessenberg_panel_call *call = record;
    launch_hessenberg_panel(GPU, &(gpu_hessenberg_panel){call->m, call->k, as_matrix(call->a), as_matrix(call->y),
                                                         as_matrix(call->v), as_matrix(call->t), call->tau});
    return cuda_launched(on);
}

device_status cuda_substitute(const launch *on, const void *record) {
    const substitution_call *call = record;
    launch_substitution(GPU, &(gpu_substitution){call->n, call->rows.first, call->rows.end, call->columns.first,
                                                 call->columns.end, as_matrix(call->t), as_matrix(call->x),
                                                 as_vector(call->subdiagonal, false), REAL_EPSILON, call->least_pivot});
    return cuda_launched(on);
}
