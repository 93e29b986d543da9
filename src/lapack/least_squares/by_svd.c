/* gelsd and gelss. QR leaves a triangle with A's singular values. At full rank the triangle itself gives X, and no
 * singular vector is needed. Otherwise X = V inv(S) U^H B, where only the bidiagonal matrix has its vectors formed. */
#include "lapack/least_squares/least_squares.h"
#include "lapack/svd/svd.h"

typedef struct {
    const executor *on;
    const fit_call *call;
    index_t k;
    matrix triangle;      /* R, or the L of a wide matrix */
    matrix core, vectors; /* the triangle's copy; and one side's singular vectors */
    matrix weights;       /* of the right vectors in X */
    scalar *tau, *left_tau, *right_tau;
    band_matrix bidiagonal;
    spectrum_vectors spectrum;
    bool has_values;
} svd_fit;

static void find_rank(const fit_call *call) {
    real cut_off = call->rcond * call->values[0];
    *call->rank = 0;
    while (*call->rank < min(call->m, call->n) && call->values[*call->rank] > cut_off)
        ++*call->rank;
}

/* Brings the values back from working scale, and divides the rows of U^H B by those that count. */
static void divide_by_values(const fit_call *call, real scale, matrix weights) {
    for (index_t i = 0; i < min(call->m, call->n); i++)
        call->values[i] /= scale;
    find_rank(call);
    for (index_t j = 0; j < call->nrhs; j++)
        for (index_t i = 0; i < *call->rank; i++)
            *at(weights, i, j) /= call->values[i];
}

static void clear_solution(const executor *on, const fit_call *call) { fill_zeros(on, call->n, call->nrhs, call->b); }

/* In the least workspace that LAPACK allows. QR iteration rotates the rows of B, and those of A into V^H. */
static void fit_in_place(const executor *on, const fit_call *call) {
    index_t rows = max(call->m, call->n), k = min(call->m, call->n), nrhs = call->nrhs;
    matrix tall = seen_tall(call), b = call->b;
    scalar *left_tau = call->work.scalars, *right_tau = left_tau + k;
    band_matrix bidiagonal = {k, call->values, REAL_OR_COMPLEX(right_tau + k, call->work.reals), UPPER_BIDIAGONAL};
    real scale = working_scale(matrix_magnitude(on, rows, k, tall));
    scale_by(on, rows, k, scale, tall);
    bidiagonalize(on, rows, tall, bidiagonal, left_tau, right_tau);
    rotated of_a = as_rotated(call->n, transposed(call->a)),
            of_b = nrhs > 0 ? as_rotated(nrhs, transposed(b)) : (rotated){0};
    if (is_transposed(tall)) {
        apply_q(on, k - 1, nrhs, k - 1, transposed(block_at(tall, 0, 1)), right_tau, true, block_at(b, 1, 0));
        form_q(on, rows, k, k, tall, left_tau);
        *call->info = iterate(bidiagonal, of_a, of_b);
    } else {
        apply_q(on, rows, nrhs, k, tall, left_tau, true, b);
        form_shifted_q(on, k, transposed(tall), right_tau, transposed(tall));
        *call->info = iterate(bidiagonal, of_b, of_a);
    }
    divide_by_values(call, scale, b);
    for (index_t j = 0; j < nrhs; j++)
        gemv(on, call->n, *call->rank, 1, adjoint(call->a), adjacent(gather(*call->rank, column_of(b, j), left_tau)), 0,
             column_of(b, j));
    if (*call->rank == 0)
        clear_solution(on, call);
}

/* Returns the copy's magnitude. */
static real copy_triangle(const svd_fit *fit) {
    lacpy(fit->on, fit->k, fit->k, fit->triangle, fit->core);
    return matrix_magnitude(fit->on, fit->k, fit->k, fit->core);
}

/* The diagonal lies between the least and the largest singular value. */
static bool looks_deficient(const svd_fit *fit) {
    real least = REAL_MAX, most = 0;
    for (index_t i = 0; i < fit->k; i++) {
        real size = abs1(*at(fit->triangle, i, i));
        least = size < least ? size : least, most = larger(most, size);
    }
    return least <= most * suspect_share(fit->call);
}

static bool solve_at_full_rank(const svd_fit *fit) {
    const fit_call *call = fit->call;
    if (looks_deficient(fit))
        return false;
    if (!fit->has_values) {
        real magnitude = copy_triangle(fit);
        run_step(fit->on, OP(gesdd),
                 &(svd_call){fit->k, fit->k, fit->core, general(NULL, 1), general(NULL, 1), call->values, NO_VECTORS,
                             NO_VECTORS, call->info, call->work, magnitude});
    }
    find_rank(call);
    if (*call->rank == fit->k)
        trsm(fit->on, LEFT, fit->k, call->nrhs, 1, fit->triangle, call->b);
    return *call->rank == fit->k;
}

/* QR, Q^H B and the first stage of the singular values, all from one upload. */
static bool reduce_on_device(svd_fit *fit) {
    const fit_call *call = fit->call;
    index_t n = call->n;
    band_reduction problem = {call->m, n, call->nrhs, .a = call->a, call->b, shaped(TRIANGULAR, UPPER, fit->core)};
    if (!fit->on->offer || !suits_two_stages(call->m, n, call->a, matrix_magnitude(fit->on, call->m, n, call->a)) ||
        !find_values_by_device(fit->on, problem, fit->bidiagonal, call->info))
        return false;
    lacpy(fit->on, n, n, problem.triangle, shaped(GENERAL, UPPER, call->a));
    return fit->has_values = true;
}

/* X = V inv(S) U^H B, with both factors from a device. U replaces the triangle's copy. */
static bool solve_by_device(const svd_fit *fit) {
    const executor *on = fit->on;
    const fit_call *call = fit->call;
    index_t k = fit->k;
    if (!on->offer)
        return false;
    svd_call whole = {
        k,          k,          fit->core,         fit->core, fit->vectors, call->values, VECTORS_OVER_A, THIN_VECTORS,
        call->info, call->work, copy_triangle(fit)};
    if (offer_to_device(on, OP(gesdd), &whole) == DECLINED)
        return false;
    gemm(on, k, call->nrhs, k, 1, adjoint(fit->core), call->b, 0, fit->weights);
    divide_by_values(call, 1, fit->weights);
    gemm(on, k, call->nrhs, *call->rank, 1, adjoint(fit->vectors), fit->weights, 0, call->b);
    return true;
}

static void place_side(const svd_fit *fit, real *vectors) {
    place_vectors(fit->on, fit->k, real_columns(fit->k, vectors, fit->spectrum.ld), fit->spectrum.columns,
                  (range){0, fit->k}, fit->vectors);
}

/* The triangle is Q U S V^T P^T, with real U and V. So X = conj(P) V inv(S) U^T Q^H B. Leaves V in `vectors`. */
static void solve_with_vectors(const svd_fit *fit, bool keeps_small_values) {
    const executor *on = fit->on;
    const fit_call *call = fit->call;
    index_t k = fit->k, nrhs = call->nrhs;
    real scale = working_scale(copy_triangle(fit));
    scale_by(on, k, k, scale, fit->core);
    bidiagonalize(on, k, fit->core, fit->bidiagonal, fit->left_tau, fit->right_tau);
    ormqr_step(on, k, nrhs, k, fit->core, fit->left_tau, true, call->b);
    *call->info = find_spectrum(fit->bidiagonal, keeps_small_values, fit->spectrum);
    place_side(fit, fit->spectrum.left);
    gemm(on, k, nrhs, k, 1, transposed(fit->vectors), call->b, 0, fit->weights);
    divide_by_values(call, scale, fit->weights);
    place_side(fit, fit->spectrum.right);
    gemm(on, k, nrhs, *call->rank, 1, fit->vectors, fit->weights, 0, call->b);
    ormqr_step(on, k - 1, nrhs, k - 1, adjoint(block_at(fit->core, 0, 1)), fit->right_tau, false,
               block_at(call->b, 1, 0));
}

/* A's rows become (P V)^T, times the Q of a wide matrix. */
static void leave_right_vectors(const svd_fit *fit) {
    const executor *on = fit->on;
    index_t k = fit->k, n = fit->call->n;
    matrix a = fit->call->a;
    apply_q(on, k - 1, k, k - 1, transposed(block_at(fit->core, 0, 1)), fit->right_tau, false,
            block_at(fit->vectors, 1, 0));
    if (n == k) {
        copy_matrix(on, k, k, transposed(fit->vectors), a);
        return;
    }
    form_q(on, n, k, k, transposed(a), fit->tau);
    for (index_t j = 0; j < n; j += k) {
        copy_matrix(on, k, min(k, n - j), block_at(a, 0, j), fit->core);
        gemm(on, k, min(k, n - j), k, 1, transposed(fit->vectors), fit->core, 0, block_at(a, 0, j));
    }
}

/* Pages that only the vectors need are not touched at full rank, so cost nothing. */
static void lay_out(svd_fit *fit, layout_cursor *memory) {
    index_t k = fit->k, ld = padded_ld(k), real_ld = padded_real_ld(k);
    fit->tau = CARVE(memory, scalar, k), fit->left_tau = CARVE(memory, scalar, k);
    fit->right_tau = CARVE(memory, scalar, k);
    fit->bidiagonal = (band_matrix){k, fit->call->values, CARVE(memory, real, k), UPPER_BIDIAGONAL};
    fit->core = general(CARVE(memory, scalar, ld * k), ld);
    fit->vectors = general(CARVE(memory, scalar, ld * k), ld);
    fit->weights = general(CARVE(memory, scalar, k * fit->call->nrhs), k);
    fit->spectrum.left = CARVE(memory, real, real_ld * k), fit->spectrum.right = CARVE(memory, real, real_ld * k);
    fit->spectrum.ld = real_ld, fit->spectrum.columns = CARVE(memory, index_t, k);
}

void fit_by_svd(const executor *on, const fit_call *call, bool leaves_vectors) {
    index_t m = call->m, n = call->n, k = min(m, n), nrhs = call->nrhs;
    svd_fit fit = {on, call, k, .triangle = shaped(TRIANGULAR, m < n ? LOWER : UPPER, call->a)};
    layout_cursor memory = {0};
    do
        lay_out(&fit, &memory);
    while (needs_placing(&memory));
    if (!memory.base) {
        fit_in_place(on, call);
        return;
    }
    if (m < n) {
        geqrf_step(on, n, m, transposed(call->a), fit.tau);
    } else if (!call->is_triangular && (leaves_vectors || !reduce_on_device(&fit))) {
        geqrf_step(on, m, n, call->a, fit.tau);
        ormqr_step(on, m, nrhs, n, call->a, fit.tau, true, call->b);
    }
    if (leaves_vectors || !(solve_at_full_rank(&fit) || solve_by_device(&fit)))
        solve_with_vectors(&fit, leaves_vectors); /* in LAPACK, only gelss keeps small values accurate */
    if (m < n) {
        fill_zeros(on, n - m, nrhs, block_at(call->b, m, 0));
        ormqr_step(on, n, nrhs, m, adjoint(call->a), fit.tau, false, call->b);
    }
    if (leaves_vectors)
        leave_right_vectors(&fit);
    scratch_release(memory.base);
}
