/* gesvd and gesdd: QR first if the matrix is tall, then a bidiagonal matrix, its SVD, and the reflectors in reverse.
 * The two differ only in that gesdd with vectors, as in LAPACK, does not promise small values their own accuracy. */
#include "backends/cpu/lapack/condense.h"
#include "runtime/scratch.h"

enum { STRIP_ROWS = 512 };

/* A = left S right^T with m >= n. A wide matrix is seen transposed, so that its two factors change places. */
typedef struct {
    index_t m, n;
    matrix a, left, right;
    svd_job left_job, right_job;
    bool keeps_small_values;
    condensed bidiagonal;
    scalar *left_tau, *right_tau;
} tall_problem;

static tall_problem seen_tall(const svd_call *call) {
    tall_problem tall = {call->m,     call->n,      call->a,         call->u, transposed(call->vt),
                         call->job_u, call->job_vt, .left_tau = NULL};
    if (call->m < call->n) {
        SWAP(tall.m, tall.n);
        SWAP(tall.left, tall.right);
        SWAP(tall.left_job, tall.right_job);
        tall.a = transposed(tall.a);
    }
    tall.bidiagonal = (condensed){tall.n, call->values, NULL, true};
    return tall;
}

/* In the least workspace that LAPACK allows: forms both products of reflectors, and rotates them by QR iteration. */
static index_t decompose_in_place(tall_problem *p, workspace work) {
    index_t m = p->m, n = p->n;
    bool has_left = p->left_job != NO_VECTORS, has_right = p->right_job != NO_VECTORS;
    p->left_tau = work.scalars + 1, p->right_tau = p->left_tau + n;
    p->bidiagonal.e = REAL_OR_COMPLEX(p->right_tau + n, work.reals);
    bidiagonalize(m, p->a, p->bidiagonal, p->left_tau, p->right_tau);
    if (has_left && p->left_job != VECTORS_OVER_A)
        copy_matrix(m, n, p->a, p->left);
    if (has_right)
        form_shifted_q(n, transposed(p->a), p->right_tau, p->right);
    if (has_left)
        form_q(m, vector_count(p->left_job, m, n), n, p->left, p->left_tau);
    return iterate(p->bidiagonal, has_left ? as_rotated(m, p->left) : (rotated){0},
                   has_right ? as_rotated(n, p->right) : (rotated){0});
}

typedef struct {
    bool starts_with_qr;
    index_t rows;
    matrix reduced; /* what is bidiagonalized: A or its R, copied unless no vectors are wanted */
    scalar *qr_tau;
    spectrum_vectors vectors;
    matrix square, strip; /* for R's left vectors, if they are to replace the reflectors that they need */
} svd_plan;

static void lay_out(tall_problem *p, svd_plan *plan, layout_cursor *memory) {
    index_t n = p->n, ld = padded_real_ld(n);
    bool has_vectors = p->left_job != NO_VECTORS || p->right_job != NO_VECTORS;
    plan->starts_with_qr = has_vectors ? 2 * p->m > 3 * n : 4 * p->m > 5 * n || is_transposed(p->a);
    plan->rows = plan->starts_with_qr ? n : p->m;
    plan->reduced = has_vectors ? general(CARVE(memory, scalar, padded_ld(plan->rows) * n), padded_ld(plan->rows))
                                : general(p->a.data, p->a.ld);
    p->left_tau = CARVE(memory, scalar, n), p->right_tau = CARVE(memory, scalar, n),
    plan->qr_tau = CARVE(memory, scalar, n);
    p->bidiagonal.e = CARVE(memory, real, n);
    plan->vectors = (spectrum_vectors){p->left_job != NO_VECTORS ? CARVE(memory, real, ld * n) : NULL,
                                       p->right_job != NO_VECTORS ? CARVE(memory, real, ld * n) : NULL, ld,
                                       CARVE(memory, index_t, n)};
    if (plan->starts_with_qr && p->left_job == VECTORS_OVER_A) {
        plan->square = general(CARVE(memory, scalar, n * n), n);
        plan->strip = laid_out_as(p->a, STRIP_ROWS, n, CARVE(memory, scalar, STRIP_ROWS * n));
    }
}

static void find_right_vectors(const tall_problem *p, const svd_plan *plan) {
    index_t n = p->n;
    place_vectors(n, n, plan->vectors.right, plan->vectors.ld, plan->vectors.columns, p->right);
    apply_q(n - 1, n, n - 1, transposed(block_at(plan->reduced, 0, 1)), p->right_tau, false, block_at(p->right, 1, 0));
}

static void find_left_vectors(const tall_problem *p, const svd_plan *plan) {
    index_t m = p->m, n = p->n, columns = vector_count(p->left_job, m, n);
    matrix left = plan->square.data ? plan->square : p->left;
    place_vectors(n, n, plan->vectors.left, plan->vectors.ld, plan->vectors.columns, left);
    if (!plan->square.data) {
        fill_zeros(m - n, n, block_at(left, n, 0)), fill_zeros(n, columns - n, block_at(left, 0, n));
        fill_identity(m - n, columns - n, block_at(left, n, n));
    }
    apply_q(plan->rows, plan->starts_with_qr ? n : columns, n, plan->reduced, p->left_tau, false, left);
    if (plan->square.data) {
        form_q(m, n, n, p->a, plan->qr_tau);
        for (index_t i = 0; i < m; i += STRIP_ROWS) {
            copy_matrix(min(STRIP_ROWS, m - i), n, block_at(p->a, i, 0), plan->strip);
            multiply(min(STRIP_ROWS, m - i), n, n, 1, plan->strip, left, 0, block_at(p->a, i, 0));
        }
    } else if (plan->starts_with_qr) {
        apply_q(m, columns, n, p->a, plan->qr_tau, false, left);
    }
}

static index_t decompose(const tall_problem *p, const svd_plan *plan) {
    index_t n = p->n;
    bool is_copy = plan->reduced.data != p->a.data;
    if (plan->starts_with_qr)
        factor_qr(p->m, n, p->a, plan->qr_tau);
    if (is_copy)
        copy_matrix(plan->rows, n, p->a, plan->reduced);
    for (index_t j = 0; plan->starts_with_qr && j < n; j++) /* in place, a transposed R serves as well */
        fill_zeros(n - j - 1, 1, block_at(is_copy ? plan->reduced : p->a, j + 1, j));
    bidiagonalize(plan->rows, plan->reduced, p->bidiagonal, p->left_tau, p->right_tau);
    index_t unconverged = find_spectrum(p->bidiagonal, p->keeps_small_values, plan->vectors);
    if (p->left_job != NO_VECTORS)
        find_left_vectors(p, plan);
    if (p->right_job != NO_VECTORS)
        find_right_vectors(p, plan);
    return unconverged;
}

static outcome svd(const svd_call *call, bool keeps_small_values) {
    if (max(call->m, call->n) <= 2 &&
        run_plainly(OP_GESVD, call) == DONE) /* one of Jacobi's rotations is all it takes */
        return DONE;
    tall_problem p = seen_tall(call);
    p.keeps_small_values = keeps_small_values;
    real scale = working_scale(call->magnitude);
    cpu_omatcopy(&cpu_backend, &(matcopy_call){call->m, call->n, call->a, call->a, scale});
    svd_plan plan = {0};
    layout_cursor memory = {0};
    do
        lay_out(&p, &plan, &memory);
    while (needs_placing(&memory));
    *call->info = memory.base ? decompose(&p, &plan) : decompose_in_place(&p, call->work);
    for (index_t i = 0; i < p.n; i++)
        call->values[i] /= scale;
    real *superdiagonal = REAL_OR_COMPLEX(call->work.scalars + 1, call->work.reals); /* where gesvd reports it */
    for (index_t i = 0; i + 1 < p.n; i++)
        superdiagonal[i] = *call->info ? p.bidiagonal.e[i] / scale : 0;
    scratch_release(memory.base);
    return DONE;
}

outcome cpu_gesvd(const backend *self, const void *record) { return (void)self, svd(record, true); }

outcome cpu_gesdd(const backend *self, const void *record) {
    return (void)self, svd(record, ((const svd_call *)record)->job_u == NO_VECTORS);
}
