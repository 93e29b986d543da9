/* LU by recursion onto gemm, down to panels that one kernel factors; and solving and inverting with the factors. */
#include "backends/cuda/shared.h"

#include "backends/cuda/routines.h"

#include <stdlib.h>

enum { EXCHANGE_BYTES = 32 * MIB, ALIGNMENT = 256 };

typedef struct {
    index_t m;
    matrix a;
    other_gemm *gemm;
    gpu_lu_panel panel;
} factoring;

/* Brings the columns `later` up to date with the factored columns `done`, which come just before them. */
static void update(const factoring *job, range done, range later) {
    matrix a = job->a, u = block_at(a, done.first, later.first);
    solve_from_left(length(done), length(later), shaped(UNIT_TRIANGULAR, LOWER, block_at(a, done.first, done.first)),
                    u);
    product_call rest = {job->m - done.end,
                         length(later),
                         length(done),
                         block_at(a, done.end, done.first),
                         u,
                         block_at(a, done.end, later.first),
                         -1,
                         1};
    if (rest.m > 0 && !(job->gemm && job->gemm(&rest)))
        multiply(&rest);
}

static void factor(factoring *job, range columns) {
    index_t width = gpu_lu_panel_width(TYPE);
    if (length(columns) <= width) {
        job->panel.first = columns.first, job->panel.width = length(columns);
        launch_lu_panel(TYPE, &job->panel);
        return;
    }
    index_t middle = columns.first + round_up(length(columns) / 2, width);
    range left = {columns.first, middle}, right = {middle, columns.end};
    factor(job, left);
    update(job, left, right);
    factor(job, right);
}

/* `room` is host memory for the pivots and one more. */
static device_status factor_with(int64_t *room, const system_call *call, device_scratch *scratch, other_gemm *gemm) {
    index_t rank = min(call->m, call->n), result_bytes = (1 + rank) * 8;
    char *memory = call->m <= gpu_lu_panel_height(TYPE) ? scratch(GPU_LU_WORKSPACE_BYTES + result_bytes) : NULL;
    if (!memory)
        return DEVICE_REFUSED;
    int64_t *info = (int64_t *)(memory + GPU_LU_WORKSPACE_BYTES);
    if (cuda_clear(memory, GPU_LU_WORKSPACE_BYTES + 8) != DEVICE_OK)
        return DEVICE_LOST;
    factoring job = {
        call->m,
        call->a,
        gemm,
        {call->m, call->n, call->a.ld, .a = call->a.data, .pivots = info + 1, .info = info, .workspace = memory}};
    factor(&job, (range){0, rank});
    if (rank < call->n)
        update(&job, (range){0, rank}, (range){rank, call->n});
    if (cuda_launched() != DEVICE_OK || cuda_get(room, info, result_bytes) != DEVICE_OK)
        return DEVICE_LOST;
    *call->info = room[0];
    for (index_t i = 0; i < rank; i++)
        set_index(call->pivots, i, room[1 + i]);
    return DEVICE_OK;
}

device_status factor_lu(const system_call *call, device_scratch *scratch, other_gemm *gemm) {
    int64_t *room = malloc((size_t)(1 + min(call->m, call->n)) * sizeof *room);
    device_status status = room ? factor_with(room, call, scratch, gemm) : DEVICE_REFUSED;
    free(room);
    return status;
}

device_status cuda_getrf(const void *record, device_scratch *scratch) { return factor_lu(record, scratch, NULL); }

/* Device memory in which rows change places: the place that each comes from, and a copy of some columns. */
typedef struct {
    int64_t *sources;
    matrix held;
} exchange_room;

static exchange_room take_exchange_room(index_t n, index_t columns, device_scratch *scratch) {
    index_t held_at = round_up(n * 8, ALIGNMENT);
    char *memory = scratch(held_at + n * columns * SCALAR_BYTES);
    return (exchange_room){(int64_t *)memory, general(memory ? (scalar *)(memory + held_at) : NULL, n)};
}

/* All of the pivots' exchanges as one permutation, or its inverse. */
static device_status upload_sources(int64_t *to, int64_t *room, const system_call *call, bool is_inverse) {
    for (index_t i = 0; i < call->n; i++)
        room[i] = i;
    for (index_t step = 0; step < call->n; step++) {
        index_t i = is_inverse ? call->n - 1 - step : step;
        SWAP(room[i], room[get_index(call->pivots, i) - 1]);
    }
    return cuda_put(to, room, call->n * 8);
}

static void substitute(index_t n, index_t nrhs, matrix factors, matrix b) {
    matrix l = shaped(UNIT_TRIANGULAR, LOWER, factors), u = shaped(TRIANGULAR, UPPER, factors);
    solve_from_left(n, nrhs, is_transposed(factors) ? u : l, b);
    solve_from_left(n, nrhs, is_transposed(factors) ? l : u, b);
}

static index_t columns_at_once(const system_call *call) {
    return clamp(EXCHANGE_BYTES / SCALAR_BYTES / call->n, 1, call->nrhs);
}

static device_status solve_with(int64_t *room, const system_call *call, device_scratch *scratch) {
    index_t n = call->n, at_once = columns_at_once(call);
    exchange_room exchange = take_exchange_room(n, at_once, scratch);
    if (!exchange.sources)
        return DEVICE_REFUSED;
    if (upload_sources(exchange.sources, room, call, is_transposed(call->a)) != DEVICE_OK)
        return DEVICE_LOST;
    if (is_transposed(call->a))
        substitute(n, call->nrhs, call->a, call->b);
    for (index_t first = 0; first < call->nrhs; first += at_once) {
        copy_matrix(n, min(at_once, call->nrhs - first), block_at(call->b, 0, first), exchange.sources, exchange.held);
        copy_matrix(n, min(at_once, call->nrhs - first), exchange.held, NULL, block_at(call->b, 0, first));
    }
    if (!is_transposed(call->a))
        substitute(n, call->nrhs, call->a, call->b);
    return cuda_launched();
}

device_status cuda_getrs(const void *record, device_scratch *scratch) {
    int64_t *room = malloc((size_t)((const system_call *)record)->n * sizeof *room);
    device_status status = room ? solve_with(room, record, scratch) : DEVICE_REFUSED;
    free(room);
    return status;
}

/* The solve's memory is asked for first, since it is too late to refuse once A has changed. */
device_status cuda_gesv(const void *record, device_scratch *scratch) {
    const system_call *call = record;
    int64_t *room = malloc((size_t)(1 + call->n) * sizeof *room);
    bool has_memory =
        room && scratch(max(GPU_LU_WORKSPACE_BYTES + (1 + call->n) * 8,
                            round_up(call->n * 8, ALIGNMENT) + call->n * columns_at_once(call) * SCALAR_BYTES));
    device_status status = has_memory ? factor_with(room, call, scratch, NULL) : DEVICE_REFUSED;
    if (status == DEVICE_OK && *call->info == 0 && call->nrhs > 0)
        status = solve_with(room, call, scratch);
    free(room);
    return status;
}

/* Solving with the transpose makes X A - I small, which is the residual that LAPACK keeps small. */
static device_status invert_with(void *room, const system_call *call, device_scratch *scratch) {
    index_t n = call->n;
    exchange_room exchange = take_exchange_room(n, n, scratch);
    if (!exchange.sources)
        return DEVICE_REFUSED;
    copy_matrix(n, 1, as_column((vector){call->a.data, call->a.ld + 1}), NULL, exchange.held);
    if (cuda_get(room, exchange.held.data, n * SCALAR_BYTES) != DEVICE_OK)
        return DEVICE_LOST;
    for (index_t i = 0; i < n; i++)
        if (((const scalar *)room)[i] == 0)
            return *call->info = i + 1, DEVICE_OK;
    if (upload_sources(exchange.sources, room, call, true) != DEVICE_OK)
        return DEVICE_LOST;
    copy_matrix(n, n, general(NULL, n), NULL, exchange.held);
    substitute(n, n, transposed(call->a), exchange.held);
    copy_matrix(n, n, exchange.held, exchange.sources, transposed(call->a));
    return cuda_launched();
}

device_status cuda_getri(const void *record, device_scratch *scratch) {
    void *room = malloc((size_t)(((const system_call *)record)->n * max(8, SCALAR_BYTES)));
    device_status status = room ? invert_with(room, record, scratch) : DEVICE_REFUSED;
    free(room);
    return status;
}
