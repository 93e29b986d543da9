/* syev, syevd and syevr: a tridiagonal matrix, its spectrum, and the reflectors in reverse for the chosen vectors. */
#include "backends/cpu/lapack/condense.h"
#include "backends/selection.h"
#include "runtime/scratch.h"

#include <string.h>

enum { PLAIN_ORDER = 6, STRIP_ROWS = 16 };

static void unscale(condensed solved, real scale) {
    for (index_t i = 0; i < solved.n; i++)
        solved.d[i] /= scale;
}

/* With a copy of A, and room for divide and conquer. False, with the outputs untouched, if there is no memory. */
static bool solve_in_scratch(const eigen_call *call, real scale) {
    index_t n = call->n;
    matrix a = general(NULL, padded_ld(n));
    condensed tridiagonal = {.n = n};
    spectrum_vectors vectors = {.ld = padded_real_ld(n)};
    scalar *tau = NULL;
    layout_cursor memory = {0};
    do {
        a.data = CARVE(&memory, scalar, a.ld * n), tau = CARVE(&memory, scalar, n);
        tridiagonal.d = CARVE(&memory, real, n), tridiagonal.e = CARVE(&memory, real, n);
        vectors.right = call->wants_vectors ? CARVE(&memory, real, vectors.ld * n) : NULL;
        vectors.columns = CARVE(&memory, index_t, n);
    } while (needs_placing(&memory));
    if (!memory.base)
        return false;
    for (index_t first = 0; first < n; first += 32) {
        range columns = {first, min(n, first + 32)};
        expand_block(kernels(), call->a, (range){first, n}, columns, at(a, first, first), a.ld);
        matrix strip = block_at(a, first, first);
        cpu_omatcopy(&cpu_backend, &(matcopy_call){n - first, length(columns), strip, strip, scale});
    }
    bool has_memory = tridiagonalize(a, tridiagonal, tau);
    if (has_memory) {
        *call->info = find_spectrum(tridiagonal, false, vectors);
        unscale(tridiagonal, scale);
        range chosen = deliver_values(call, tridiagonal.d);
        if (call->wants_vectors && length(chosen) > 0) {
            place_vectors(n, length(chosen), vectors.right, vectors.ld, vectors.columns + chosen.first, call->z);
            apply_q(n - 1, length(chosen), n - 1, block_at(a, 1, 0), tau, false, block_at(call->z, 1, 0));
        }
    }
    scratch_release(memory.base);
    return has_memory;
}

/* syevr has room neither for all vectors nor in A's other triangle. But rotations treat rows apart, so the same
 * iteration is repeated for a few rows at a time. `work` holds STRIP_ROWS + 2 reals for each column. */
static void find_chosen_vectors(condensed original, range chosen, matrix z, real *work) {
    index_t n = original.n;
    real *strip = work + 2 * n;
    for (index_t first = 0; first < n; first += STRIP_ROWS) {
        index_t rows = min(STRIP_ROWS, n - first);
        condensed copy = {n, memcpy(work, original.d, (size_t)n * sizeof(real)),
                          memcpy(work + n, original.e, (size_t)(n - 1) * sizeof(real)), false};
        for (index_t i = 0; i < rows * n; i++)
            strip[i] = first + i % rows == i / rows;
        iterate(copy, (rotated){0}, (rotated){strip, rows, rows, 1, 0});
        for (index_t j = chosen.first; j < chosen.end; j++)
            for (index_t i = 0; i < rows; i++)
                *at(z, first + i, j - chosen.first) = strip[i + j * rows];
    }
}

/* In the least workspace that LAPACK allows. An upper triangle is the lower one of the transpose, which is conj(A). */
static void solve_in_place(const eigen_call *call, real scale) {
    index_t n = call->n;
    bool is_upper = call->a.stored == UPPER, selects = call->selection != ALL_VALUES || call->z.data != call->a.data;
    matrix a = applying(is_upper ? TRANSPOSED : AS_STORED, general(call->a.data, call->a.ld));
    for (index_t j = 0; j < n; j++)
        for (index_t i = j; i < n; i++)
            *at(a, i, j) = scale * (is_upper ? element(call->a, j, i) : element(call->a, i, j));
    scalar *tau = call->wants_vectors ? call->work.scalars + n - 1 : NULL;
    real *reals = REAL_OR_COMPLEX(call->work.scalars + (tau ? 2 * n - 1 : n - 1), call->work.reals);
    condensed tridiagonal = {n, selects ? reals + n : call->values, reals, false};
    tridiagonalize_plainly(a, tridiagonal, tau, call->work.scalars);
    if (selects) {
        real *spare = reals + 2 * n;
        condensed copy = {n, memcpy(spare, tridiagonal.d, (size_t)n * sizeof(real)),
                          memcpy(spare + n, reals, (size_t)(n - 1) * sizeof(real)), false};
        *call->info = iterate(copy, (rotated){0}, (rotated){0});
        unscale(copy, scale);
        range chosen = deliver_values(call, copy.d);
        if (!tau || length(chosen) == 0)
            return;
        find_chosen_vectors(tridiagonal, chosen, call->z, spare);
        apply_q(n - 1, length(chosen), n - 1, block_at(applying(is_upper ? CONJUGATED : AS_STORED, a), 1, 0), tau,
                false, block_at(call->z, 1, 0));
        return;
    }
    if (tau)
        form_shifted_q(n, a, tau, a);
    if (tau && is_upper)
        cpu_imatcopy(&cpu_backend, &(matcopy_call){n, n, adjoint(call->z), call->z, 1});
    *call->info = iterate(tridiagonal, (rotated){0}, tau ? as_rotated(n, call->z) : (rotated){0});
    unscale(tridiagonal, scale);
}

outcome cpu_eigen(const backend *self, const void *record) {
    const eigen_call *call = record;
    real scale = call->n > 1 ? working_scale(call->magnitude) : 1;
    if (call->n <= PLAIN_ORDER || !solve_in_scratch(call, scale))
        solve_in_place(call, scale);
    return (void)self, DONE;
}
