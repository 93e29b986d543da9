/* The first of two stages, for a device. It works on both triangles of a copy, so that each step is a plain product. */
#include "lapack/eigh/eigh.h"
#include "lapack/qr/on_device.h"

/* A = H^H A H = A - V Z^H - Z V^H, where Y = A V inv(S) and Z = Y - V inv(S)^H V^H Y / 2. The block's V has room for
 * (V, Z, V) beside it, so that both terms are one product. */
static void reflect_both_sides(const executor *on, const written_block *block, matrix a, scalar *work) {
    index_t m = block->m, k = block->k;
    matrix v = block->v, z = block_at(v, 0, block->s.ld), s = shaped(TRIANGULAR, UPPER, block->s),
           square = general(work, k);
    gemm(on, m, k, m, 1, a, v, 0, z);
    trsm(on, RIGHT, m, k, 1, s, z);
    gemm(on, k, k, m, 1, adjoint(v), z, 0, square);
    trsm(on, LEFT, k, k, 1, adjoint(s), square);
    gemm(on, m, k, k, (real)-0.5, v, square, 1, z);
    if (k == block->s.ld) {
        copy_matrix(on, m, k, v, block_at(z, 0, k));
        gemm(on, m, m, 2 * k, -1, v, adjoint(z), 1, a);
    } else { /* the last panel is short */
        gemm(on, m, m, k, -1, v, adjoint(z), 1, a), gemm(on, m, m, k, -1, z, adjoint(v), 1, a);
    }
}

static outcome reduce(const executor *on, const void *record) {
    const self_adjoint_reduction *call = record;
    index_t n = call->n, width = call->width;
    written_block block;
    matrix whole;
    scalar *tau, *work;
    layout_cursor memory = {0};
    do {
        block = carve_written_block(&memory, n, 3 * width), block.s.ld = width;
        whole = general(CARVE(&memory, scalar, padded_ld(n) * n), padded_ld(n));
        tau = CARVE(&memory, scalar, n), work = CARVE(&memory, scalar, width * width);
    } while (needs_placing_on(on, &memory));
    if (!memory.base)
        return DECLINED;
    lacpy(on, n, n, call->a, whole);
    fill_zeros(on, width, width, block.v);
    for (index_t j = 0, next = width; next < n; j = next, next += width) {
        factor_into_block(on, n - next, width, block_at(whole, next, j), &block, tau + j, work);
        reflect_both_sides(on, &block, block_at(whole, next, next), work);
    }
    lacpy(on, n, n, shaped(SELF_ADJOINT, LOWER, whole), shaped(GENERAL, call->a.stored, call->a));
    if (call->tau)
        on->on_device->transfer(on, call->tau, tau, (n - width) * SCALAR_BYTES);
    release_workspace(on, memory.base);
    return DONE;
}

static void list_reduction(array_list *list, void *record) {
    self_adjoint_reduction *call = record;
    add_matrix(list, &call->a, call->n, call->n, IN_PLACE);
    add_host_array(list, &call->tau, call->n - call->width, sizeof(scalar), OUTPUT);
}

static demand count_reduction(const void *record) {
    double n = (double)((const self_adjoint_reduction *)record)->n;
    return (demand){4 * n * n * n / 3, 2 * n * n, n};
}

static const cost_figures cost = {"geqrf",          ALL_STEPS,   .cpu_share = 0.7F,       .device_share = 0.15F,
                                  .scaling = 0.65F, .passes = 4, .serial_nanoseconds = 4, .step_microseconds = {4, 4}};

OPERATION(sytrb, self_adjoint_reduction, list_reduction, count_reduction, reduce, .cost = &cost,
          .admits = FINITE_VALUES);
