/* LU and Cholesky of band matrices, and their solves. */
#pragma once

#include "backends/cpu/band.h"
#include "core/arrays.h"
#include "lapack/panels.h"

DECLARE_OPERATION(gbtrf);
DECLARE_OPERATION(gbtrs);
DECLARE_OPERATION(gbsv);
DECLARE_OPERATION(pbtrf);
DECLARE_OPERATION(pbtrs);
DECLARE_OPERATION(pbsv);
DECLARE_OPERATION(gtsv);
DECLARE_OPERATION(ptsv);

/* Factors the m by n A, solves for the n by nrhs B, or both. `ab` is in LAPACK's band storage. For LU that has room
 * for `below` further diagonals above A's, and for Cholesky it has a stored triangle. Only gbtrs transposes it. */
typedef struct {
    index_t m, n, below, above, nrhs;
    matrix ab, b;
    indices pivots;
    index_t *info;
} band_call;

/* Solves for the n by nrhs B. gtsv has the first three diagonals, and ptsv has `below` and the real one. */
typedef struct {
    index_t n, nrhs;
    scalar *below, *diagonal, *above;
    real *real_diagonal;
    matrix b;
    index_t *info;
} tridiagonal_call;

/* The diagonals above the main one that the storage holds. */
INLINE index_t stored_above(const band_call *call) {
    return call->above + (call->ab.stored == WHOLE ? call->below : 0);
}

/* Each returns info. Cholesky's band is a lower one, which may be transposed. */
index_t band_lu(const executor *on, const band *b) PER_PRECISION(band_lu);
index_t band_cholesky(const executor *on, const band *b) PER_PRECISION(band_cholesky);

/* A panel has `width` columns. It changes the next `reach`, in `height` rows below its own. */
typedef struct {
    index_t width, height, reach;
} band_panels;

/* Each panel keeps what its updates need in buffer number `step` modulo this. */
index_t buffers_for(band_panels panels) PER_PRECISION(buffers_for);

/* Chooses the schedule's widths and threads, and runs it. */
void run_band_panels(const executor *on, band_panels panels, panel_schedule schedule) PER_PRECISION(run_band_panels);

/* B = inv(T) B for a triangular factor. */
void band_solve(const executor *on, const band *t, index_t nrhs, matrix b) PER_PRECISION(band_solve);

/* A block of a band, whose diagonals count from its own corner. */
INLINE band band_block(const band *b, range rows, range columns) {
    index_t shift = rows.first - columns.first;
    matrix a = shaped(GENERAL, WHOLE, block_at(b->a, rows.first, columns.first));
    return (band){length(rows), length(columns), b->below - shift, b->above + shift, .a = a};
}

/* Copy between a band and a dense matrix that is not transposed. `expand_band` also writes the zeros around it. */
void read_band(const band *from, matrix to) PER_PRECISION(read_band);
void expand_band(const band *from, matrix to) PER_PRECISION(expand_band);
void write_band(matrix from, const band *to) PER_PRECISION(write_band);

/* A dense LU makes each interchange in the earlier columns of L too, and a band's does not. Turns a panel that starts
 * on the diagonal from the band's form into the dense one, or back. */
void interchange_earlier(matrix panel, indices pivots, range steps, bool is_backward)
    PER_PRECISION(interchange_earlier);
