/* The first of two stages, for a device. Only the band comes back, and the CPU chases its bulges. */
#include "lapack/qr/on_device.h"
#include "lapack/svd/svd.h"

typedef struct {
    const executor *on;
    written_block block;
    scalar *tau, *work;
} band_job;

/* Makes the first `width` of n columns triangular. */
static void reduce_panel(band_job *job, index_t m, index_t n, index_t width, matrix a) {
    width = min(width, n);
    factor_into_block(job->on, m, width, a, &job->block, job->tau, job->work);
    reflect_by_written_block(job->on, &job->block, true, n - width, block_at(a, 0, width), job->work);
}

/* Diagonals run along the rows of a matrix whose leading dimension is one more. */
static void copy_band(const executor *on, index_t n, index_t width, matrix a, matrix band) {
    fill_zeros(on, width, width, band);
    lacpy(on, width, width, a, shaped(GENERAL, UPPER, general(at(band, width, 0), band.ld - 1)));
    copy_matrix(on, width + 1, n - width, general(at(a, 0, width), a.ld + 1), block_at(band, 0, width));
}

static outcome reduce(const executor *on, const void *record) {
    const band_reduction *call = record;
    index_t m = call->m, n = call->n, width = call->width;
    bool starts_with_qr = m > n || is_transposed(call->a) || call->triangle.data;
    band_job job = {.on = on};
    matrix square = call->a;
    layout_cursor memory = {0};
    do {
        job.block = carve_written_block(&memory, n, width);
        job.tau = CARVE(&memory, scalar, width), job.work = CARVE(&memory, scalar, width * n);
        if (starts_with_qr)
            square = general(CARVE(&memory, scalar, padded_ld(n) * n), padded_ld(n));
    } while (needs_placing_on(on, &memory));
    if (!memory.base)
        return DECLINED;
    if (starts_with_qr) {
        factor_qr(on, m, n, call->a, call->tau);
        apply_q(on, m, call->nrhs, n, call->a, call->tau, true, call->b);
        lacpy(on, n, n, shaped(TRIANGULAR, is_transposed(call->a) ? LOWER : UPPER, call->a), square);
    }
    if (call->triangle.data)
        copy_matrix(on, n, n, square, general(call->triangle.data, call->triangle.ld));
    fill_zeros(on, width, width, job.block.v);
    for (index_t j = 0; j < n; j += width) {
        reduce_panel(&job, n - j, n - j, width, block_at(square, j, j));
        if (j + width < n)
            reduce_panel(&job, n - j - width, n - j, width, transposed(block_at(square, j, j + width)));
    }
    copy_band(on, n, width, square, call->band);
    release_workspace(on, memory.base);
    return DONE;
}

static void list_reduction(array_list *list, void *record) {
    band_reduction *call = record;
    add_matrix(list, &call->a, call->m, call->n, INPUT);
    add_matrix(list, &call->band, call->width + 1, call->n, OUTPUT);
    add_matrix(list, &call->triangle, call->n, call->n, OUTPUT);
    add_matrix(list, &call->b, call->m, call->nrhs, IN_PLACE);
    add_host_array(list, &call->tau, call->n, sizeof(scalar), OUTPUT);
}

static demand count_reduction(const void *record) {
    const band_reduction *call = record;
    double m = (double)call->m, n = (double)call->n, nrhs = (double)call->nrhs;
    return (demand){8 * n * n * n / 3 + (m > n ? n * (2 * m - 2 * n / 3) * (n + 2 * nrhs) : 0), m * (n + 2 * nrhs),
                    m > n ? 3 * n : 2 * n};
}

static const cost_figures cost = {"geqrf",          ALL_STEPS,   .cpu_share = 0.7F,       .device_share = 0.15F,
                                  .scaling = 0.65F, .passes = 4, .serial_nanoseconds = 2, .step_microseconds = {3, 3}};

OPERATION(gebrb, band_reduction, list_reduction, count_reduction, reduce, .cost = &cost, .admits = MODERATE_VALUES);
