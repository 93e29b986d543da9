/* What the two-stage reductions share. The first stage makes a band matrix by level 3 alone, and the second chases
 * bulges within the caches (Bischof, Lang and Sun, 2000). They run on the CPU's kernels, whatever the executor. */
#pragma once

#include "cpu/bulges.h"
#include "lapack/progress.h"
#include "lapack/spectrum/reductions.h"

INLINE const bulge_kernel_set *bulge_kernels(void) {
    static const bulge_kernel_set *const sets[ISA_COUNT] = BY_ISA(bulge_kernels);
    return sets[tuning.isa];
}

/* Two stages mix a band of neighbouring rows. Within this spread of sizes, that loses less than the roundings of a
 * large reduction do. */
#define MIXED_RATIO ((real)0x1p-8)

/* ---- The first stage. Its tall matrices are kept as their adjoints, whose few rows fill the kernel's tiles. ---- */

/* The product I - V T V^H of the reflectors that make an m by n panel triangular, for n up to the band's width. */
typedef struct {
    matrix panel; /* then holds R and the reflectors */
    matrix v, vt; /* V^H and (V T)^H, with zero rows for missing reflectors */
} band_panel;

INLINE band_panel carve_band_panel(layout_cursor *memory, index_t m) {
    index_t band = bulge_kernels()->band, ld = padded_ld(m);
    scalar *panel = CARVE(memory, scalar, ld * band), *v = CARVE(memory, scalar, band * m);
    return (band_panel){general(panel, ld), general(v, band), general(CARVE(memory, scalar, band * m), band)};
}

void factor_band_panel(index_t m, index_t n, const band_panel *block, scalar *tau) PER_PRECISION(factor_band_panel);

/* One pass over an m by n A takes off the last panel's update, A -= P^H Q, and multiplies by the next panel's
 * reflectors while each tile is in the cache: Y = W A from the LEFT, or W A^H from the RIGHT. */
typedef struct {
    index_t m, n, depth;
    matrix a; /* as stored, and general or self-adjoint */
    matrix p, q, w, y;
    side side;
    scalar *room; /* pass_room() scalars */
} fused_pass;

enum { MAX_PASS_GRID = 8 };

/* For the packed P, and for partial sums. */
INLINE index_t pass_room(index_t m, bool is_self_adjoint) {
    index_t band = bulge_kernels()->band;
    return round_up(m, band) * band * (is_self_adjoint ? 2 + MAX_PASS_GRID : 1 + 2);
}

void update_and_multiply(const fused_pass *pass) PER_PRECISION(update_and_multiply);

/* ---- The second stage ---- */

/* A band matrix with room for its bulges: a self-adjoint one's lower triangle, or an upper triangular one. */
typedef struct {
    index_t n;
    bool is_upper;
    matrix a;
    stage_progress *progress; /* of each group of sweeps */
} chased_band;

chased_band carve_band(layout_cursor *memory, index_t n, bool is_upper) PER_PRECISION(carve_band);
void clear_band(const chased_band *band) PER_PRECISION(clear_band);

/* The reflectors of these sweeps, one sweep after the other. */
typedef struct {
    range sweeps;
    scalar *reflectors;
} sweep_log;

/* The scalars that sweeps take in a log, from this one to the last. Each is padded to whole reflectors. */
INLINE index_t logged_from(index_t n, index_t sweep) {
    index_t band = bulge_kernels()->band, rows = n - 1 - sweep, whole = rows / band;
    return band * (whole + 1) * (band * whole + 2 * (rows % band)) / 2;
}

INLINE scalar *logged_sweep(sweep_log log, index_t n, index_t sweep) {
    return log.reflectors + (logged_from(n, log.sweeps.first) - logged_from(n, sweep));
}

/* Runs the sweeps up to the end of the log's. After n - 1 of them the matrix is real, and tridiagonal or bidiagonal. */
void chase_bulges(const chased_band *band, sweep_log log) PER_PRECISION(chase_bulges);

INLINE void read_diagonals(const chased_band *band, band_matrix to) {
    for (index_t i = 0; i < to.n; i++)
        to.d[i] = re(*at(band->a, i, i));
    for (index_t i = 0; i + 1 < to.n; i++)
        to.e[i] = re(*at(band->is_upper ? transposed(band->a) : band->a, i + 1, i));
}
