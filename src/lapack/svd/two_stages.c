/* Reduces a matrix to an upper band, and that to a bidiagonal matrix with the same singular values. Panels of columns
 * and of rows take turns, and a panel of rows is one of columns in the adjoint. */
#include "device/typed/screening.h"
#include "lapack/spectrum/stages.h"
#include "lapack/svd/svd.h"

enum { STAGED_ORDER = 300 };

/* The trailing matrix is A - P^H Q. Index LEFT is for its rows and P, and RIGHT for its columns and Q. */
typedef struct {
    matrix a, updates[2];
    index_t sizes[2], depth;
    band_panel block;
    scalar *product, *pass_room;
} trailing_matrix;

/* Makes the first columns, or from the RIGHT the first rows, triangular and drops them. R goes to `to`. */
static void reduce_panel(trailing_matrix *t, side own, matrix to) {
    const executor *on = &cpu_executor;
    side other = own == LEFT ? RIGHT : LEFT;
    index_t band = bulge_kernels()->band, m = t->sizes[own], n = min(band, t->sizes[other]);
    scalar tau[MAX_BAND];
    copy_matrix(on, m, n, own == LEFT ? t->a : adjoint(t->a), t->block.panel);
    gemm(on, m, n, t->depth, -1, adjoint(t->updates[own]), t->updates[other], 1, t->block.panel);
    factor_band_panel(m, n, &t->block, tau);
    for (index_t j = 0; j < n; j++)
        for (index_t i = 0; i < min(m, j + 1); i++)
            *at(to, i, j) = conjugate_if(is_conjugated(to), *at(t->block.panel, i, j));
    if ((t->sizes[other] -= n) == 0)
        return;
    t->a = own == LEFT ? block_at(t->a, 0, n) : block_at(t->a, n, 0);
    matrix updates[2] = {t->updates[LEFT], t->updates[RIGHT]}, product = general(t->product, band);
    updates[other] = block_at(updates[other], 0, n);
    update_and_multiply(&(fused_pass){t->sizes[LEFT], t->sizes[RIGHT], t->depth, t->a, updates[LEFT], updates[RIGHT],
                                      t->block.vt, product, own, t->pass_room});
    SWAP(t->updates[own].data, t->block.v.data);
    SWAP(t->updates[other].data, t->product);
    t->depth = band;
}

bool bidiagonalize_in_two_stages(index_t m, matrix a, band_matrix to) {
    index_t n = to.n, width = bulge_kernels()->band;
    side first = is_transposed(a) ? RIGHT : LEFT, second = first == LEFT ? RIGHT : LEFT;
    trailing_matrix t = {.a = general(a.data, a.ld)};
    t.sizes[first] = m, t.sizes[second] = n;
    chased_band band;
    layout_cursor memory = {0};
    do {
        band = carve_band(&memory, n, true), t.block = carve_band_panel(&memory, m);
        for (int i = 0; i < 2; i++)
            t.updates[i] = general(CARVE(&memory, scalar, width * m), width);
        t.product = CARVE(&memory, scalar, width * m), t.pass_room = CARVE(&memory, scalar, pass_room(m, false));
    } while (needs_placing(&memory));
    if (!memory.base)
        return false;
    clear_band(&band);
    for (index_t j = 0; j < n; j += width) {
        reduce_panel(&t, first, block_at(band.a, j, j));
        if (j + width < n)
            reduce_panel(&t, second, adjoint(block_at(band.a, j, j + width)));
    }
    chase_bulges(&band, (sweep_log){.sweeps = {n - 1, n - 1}});
    read_diagonals(&band, to);
    scratch_release(memory.base);
    return true;
}

bool suits_two_stages(index_t m, index_t n, matrix a, real magnitude) {
    return n >= STAGED_ORDER && !has_small_line_anywhere(m, n, a, MIXED_RATIO * magnitude);
}

bool find_values_by_device(const executor *on, band_reduction problem, band_matrix room, index_t *info) {
    index_t n = problem.n, width = bulge_kernels()->band;
    chased_band band;
    layout_cursor memory = {0};
    do
        band = carve_band(&memory, n, true), problem.tau = CARVE(&memory, scalar, n);
    while (needs_placing(&memory));
    if (!memory.base)
        return false;
    clear_band(&band);
    problem.width = width, problem.band = general(band.a.data - width, band.a.ld + 1);
    bool is_reduced = offer_to_device(on, OP(gebrb), &problem) == DONE;
    if (is_reduced) {
        real scale = working_scale(matrix_magnitude(&cpu_executor, width + 1, n, problem.band));
        run_copy(&cpu_executor, OP(omatcopy), (matcopy_call){width + 1, n, problem.band, problem.band, scale});
        chase_bulges(&band, (sweep_log){.sweeps = {n - 1, n - 1}});
        read_diagonals(&band, room);
        *info = find_spectrum(room, true, (spectrum_vectors){0});
        for (index_t i = 0; i < n; i++)
            room.d[i] /= scale;
    }
    scratch_release(memory.base);
    return is_reduced;
}
