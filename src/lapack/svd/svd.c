/* gesvd and gesdd: QR first if the matrix is tall, then a bidiagonal matrix, its SVD, and the reflectors in reverse.
 * The two differ only in that gesdd with vectors, as in LAPACK, does not promise small values their own accuracy.
 * The signs of the vectors depend on the path, so a small matrix takes LAPACK's. */
#include "lapack/svd/svd.h"
#include "lapack/spectrum/stages.h"

#include <string.h>

enum { STRIP_ROWS = 512, FEW_ROWS = 8 };

/* A = left S right^T with m >= n. A wide matrix is seen transposed, so that its two factors change places. */
typedef struct {
    const executor *on;
    index_t m, n;
    matrix a, left, right;
    svd_job left_job, right_job;
    bool is_gesdd, has_two_stages;
    band_matrix bidiagonal;
    scalar *left_tau, *right_tau;
} tall_problem;

static tall_problem seen_tall(const executor *on, const svd_call *call) {
    tall_problem tall = {on,          call->m,      call->n,         call->a, call->u, transposed(call->vt),
                         call->job_u, call->job_vt, .left_tau = NULL};
    if (call->m < call->n) {
        SWAP(tall.m, tall.n);
        SWAP(tall.left, tall.right);
        SWAP(tall.left_job, tall.right_job);
        tall.a = transposed(tall.a);
    }
    tall.bidiagonal = (band_matrix){tall.n, call->values, NULL, UPPER_BIDIAGONAL};
    return tall;
}

INLINE bool is_wide(const tall_problem *p) { return is_transposed(p->a); }
INLINE bool has_vectors(const tall_problem *p) { return p->left_job != NO_VECTORS || p->right_job != NO_VECTORS; }

/* In the least workspace that LAPACK allows: forms both products of reflectors, and rotates them by QR iteration. */
static index_t decompose_in_place(tall_problem *p, workspace work) {
    index_t m = p->m, n = p->n;
    bool has_left = p->left_job != NO_VECTORS, has_right = p->right_job != NO_VECTORS;
    p->left_tau = work.scalars + 1, p->right_tau = p->left_tau + n;
    p->bidiagonal.e = REAL_OR_COMPLEX(p->right_tau + n, work.reals);
    bidiagonalize(p->on, m, p->a, p->bidiagonal, p->left_tau, p->right_tau);
    if (has_left && p->left_job != VECTORS_OVER_A)
        copy_matrix(p->on, m, n, p->a, p->left);
    if (has_right)
        form_shifted_q(p->on, n, transposed(p->a), p->right_tau, p->right);
    if (has_left)
        form_q(p->on, m, vector_count(p->left_job, m, n), n, p->left, p->left_tau);
    rotated left = has_left ? as_rotated(m, p->left) : (rotated){0},
            right = has_right ? as_rotated(n, p->right) : (rotated){0};
    p->bidiagonal.shape = is_wide(p) ? LOWER_BIDIAGONAL : UPPER_BIDIAGONAL;
    return is_wide(p) ? iterate(p->bidiagonal, right, left) : iterate(p->bidiagonal, left, right);
}

typedef struct {
    bool starts_with_qr;
    index_t rows;
    matrix reduced;  /* what is bidiagonalized: A, its R, or a wide matrix's L = R^T; copied if vectors are wanted */
    matrix factored; /* A, or an upright copy if it has a few long rows, whose columns are too short for vector units */
    scalar *qr_tau;
    spectrum_vectors vectors;
    matrix square, strip; /* for R's left vectors, if Q is formed and then multiplied by them */
} svd_plan;

static bool wants_two_stages(const void *record) {
    const svd_call *call = record;
    tall_problem p = seen_tall(NULL, call);
    return !has_vectors(&p) && suits_two_stages(p.m, p.n, p.a, call->magnitude);
}

static bool prefers_qr(const tall_problem *p) {
    if (p->has_two_stages)
        return 2 * p->m > 3 * p->n;
    if (!has_vectors(p))
        return 4 * p->m > 5 * p->n || is_wide(p);
    return p->n <= LARGEST_ITERATED_ORDER ? p->m >= qr_crossover(p->is_gesdd, p->n) : 2 * p->m > 3 * p->n;
}

static void lay_out(tall_problem *p, svd_plan *plan, layout_cursor *memory) {
    index_t n = p->n, ld = padded_real_ld(n);
    plan->starts_with_qr = prefers_qr(p);
    plan->rows = plan->starts_with_qr ? n : p->m;
    plan->reduced = has_vectors(p) ? general(CARVE(memory, scalar, padded_ld(plan->rows) * n), padded_ld(plan->rows))
                    : plan->starts_with_qr ? general(p->a.data, p->a.ld)
                                           : p->a;
    p->left_tau = CARVE(memory, scalar, n), p->right_tau = CARVE(memory, scalar, n),
    plan->qr_tau = CARVE(memory, scalar, n);
    p->bidiagonal.e = CARVE(memory, real, n);
    plan->vectors = (spectrum_vectors){p->left_job != NO_VECTORS ? CARVE(memory, real, ld * n) : NULL,
                                       p->right_job != NO_VECTORS ? CARVE(memory, real, ld * n) : NULL, ld,
                                       has_vectors(p) ? CARVE(memory, index_t, n) : NULL};
    bool stands_up = is_wide(p) && n <= FEW_ROWS && p->m > STRIP_ROWS && p->left_job != ALL_VECTORS;
    plan->factored = stands_up ? general(CARVE(memory, scalar, padded_ld(p->m) * n), padded_ld(p->m)) : p->a;
    if (stands_up || (plan->starts_with_qr && p->left_job == VECTORS_OVER_A))
        plan->square = general(CARVE(memory, scalar, n * n), n);
    if (!stands_up && plan->square.ld > 0)
        plan->strip = laid_out_as(p->a, STRIP_ROWS, n, CARVE(memory, scalar, STRIP_ROWS * n));
}

/* Multiplies a side's vectors by its reflectors from the bidiagonalization. Those of L are the other way round. */
static void apply_reflectors(const tall_problem *p, const svd_plan *plan, side which, index_t columns, matrix c) {
    index_t n = p->n;
    if ((which == LEFT) != (is_wide(p) && plan->starts_with_qr))
        apply_q(p->on, plan->rows, columns, n, plan->reduced, p->left_tau, false, c);
    else
        apply_q(p->on, n - 1, n, n - 1, transposed(block_at(plan->reduced, 0, 1)), p->right_tau, false,
                block_at(c, 1, 0));
}

static void find_right_vectors(const tall_problem *p, const svd_plan *plan) {
    index_t n = p->n;
    place_vectors(p->on, n, real_columns(n, plan->vectors.right, plan->vectors.ld), plan->vectors.columns,
                  (range){0, n}, p->right);
    apply_reflectors(p, plan, RIGHT, n, p->right);
}

static void find_left_vectors(const tall_problem *p, const svd_plan *plan) {
    index_t m = p->m, n = p->n, columns = vector_count(p->left_job, m, n);
    matrix left = plan->square.data ? plan->square : p->left;
    place_vectors(p->on, n, real_columns(n, plan->vectors.left, plan->vectors.ld), plan->vectors.columns, (range){0, n},
                  left);
    if (!plan->square.data) {
        fill_zeros(p->on, m - n, n, block_at(left, n, 0)), fill_zeros(p->on, n, columns - n, block_at(left, 0, n));
        fill_identity(p->on, m - n, columns - n, block_at(left, n, n));
    }
    apply_reflectors(p, plan, LEFT, plan->starts_with_qr ? n : columns, left);
    if (plan->square.data)
        form_q(p->on, m, n, n, plan->factored, plan->qr_tau);
    if (plan->factored.data != p->a.data) {
        gemm(p->on, m, n, n, 1, plan->factored, left, 0, p->left);
    } else if (plan->square.data) {
        for (index_t i = 0; i < m; i += STRIP_ROWS) {
            copy_matrix(p->on, min(STRIP_ROWS, m - i), n, block_at(p->a, i, 0), plan->strip);
            gemm(p->on, min(STRIP_ROWS, m - i), n, n, 1, plan->strip, left, 0, block_at(p->a, i, 0));
        }
    } else if (plan->starts_with_qr) {
        apply_q(p->on, m, columns, n, p->a, plan->qr_tau, false, left);
    }
}

static void scale_matrix(const executor *on, index_t m, index_t n, matrix a, real scale) {
    if (scale != 1)
        run_copy(on, OP(omatcopy), (matcopy_call){m, n, a, a, scale});
}

static index_t decompose(const tall_problem *p, const svd_plan *plan, real scale) {
    index_t n = p->n;
    matrix r = is_wide(p) && plan->starts_with_qr ? transposed(plan->reduced) : plan->reduced;
    if (plan->factored.data != p->a.data)
        copy_matrix(p->on, p->m, n, p->a, plan->factored);
    if (plan->starts_with_qr)
        factor_qr(p->on, p->m, n, plan->factored, plan->qr_tau);
    if (plan->factored.data != r.data)
        copy_matrix(p->on, plan->rows, n, plan->factored, r);
    for (index_t j = 0; plan->starts_with_qr && j < n; j++)
        for (index_t i = j + 1; i < n; i++)
            *at(r, i, j) = 0;
    scale_matrix(p->on, plan->rows, n, plan->reduced, scale);
    if (!p->has_two_stages || !bidiagonalize_in_two_stages(plan->rows, plan->reduced, p->bidiagonal))
        bidiagonalize(p->on, plan->rows, plan->reduced, p->bidiagonal, p->left_tau, p->right_tau);
    band_matrix bidiagonal = p->bidiagonal;
    spectrum_vectors vectors = plan->vectors; /* the bidiagonal matrix is solved as the caller sees it */
    if (is_wide(p))
        SWAP(vectors.left, vectors.right);
    if (is_wide(p) && !plan->starts_with_qr)
        bidiagonal.shape = LOWER_BIDIAGONAL;
    index_t unconverged = find_spectrum(bidiagonal, !p->is_gesdd || !has_vectors(p), vectors);
    if (p->left_job != NO_VECTORS)
        find_left_vectors(p, plan);
    if (p->right_job != NO_VECTORS)
        find_right_vectors(p, plan);
    return unconverged;
}

/* Where gesvd reports it. */
static real *superdiagonal_of(const svd_call *call) {
    return REAL_OR_COMPLEX(call->work.scalars + 1, call->work.reals);
}

static bool finds_values_by_device(const executor *on, const svd_call *call) {
    tall_problem p = seen_tall(on, call);
    band_matrix room = {p.n, call->values, superdiagonal_of(call), UPPER_BIDIAGONAL};
    if (!find_values_by_device(on, (band_reduction){p.m, p.n, .a = p.a}, room, call->info))
        return false;
    memset(room.e, 0, (size_t)(p.n - 1) * sizeof *room.e);
    return true;
}

static outcome resident_values(const executor *on, const void *record) {
    return wants_two_stages(record) && finds_values_by_device(on, record) ? DONE : DECLINED;
}

static outcome svd(const executor *on, const svd_call *call, bool is_gesdd) {
    tall_problem p = seen_tall(on, call);
    p.is_gesdd = is_gesdd, p.has_two_stages = is_cpu(on) && wants_two_stages(call);
    if (p.m <= 2 && !has_vectors(&p)) /* one of Jacobi's rotations does it */
        return reference_svd(on, call);
    if (p.has_two_stages && on->offer && finds_values_by_device(on, call))
        return DONE;
    real *superdiagonal = superdiagonal_of(call);
    svd_plan plan = {0};
    layout_cursor memory = {0};
    do
        lay_out(&p, &plan, &memory);
    while (needs_placing(&memory));
    /* QR copes with an ordinary matrix as it is, and then only R needs a pass for scaling. */
    bool scales_late = memory.base && call->magnitude > 0x1p-10 && call->magnitude < 0x1p24;
    real scale = working_scale(call->magnitude);
    scale_matrix(on, call->m, call->n, call->a, scales_late ? 1 : scale);
    *call->info = memory.base ? decompose(&p, &plan, scales_late ? scale : 1) : decompose_in_place(&p, call->work);
    for (index_t i = 0; i < p.n; i++)
        call->values[i] /= scale;
    for (index_t i = 0; i + 1 < p.n; i++)
        superdiagonal[i] = *call->info ? p.bidiagonal.e[i] / scale : 0;
    scratch_release(memory.base);
    return DONE;
}

static outcome gesvd(const executor *on, const void *record) { return svd(on, record, false); }
static outcome gesdd(const executor *on, const void *record) { return svd(on, record, true); }

static void list_svd(array_list *list, svd_call *call, bool divides_for_vectors) {
    index_t m = call->m, n = call->n, rank = min(m, n);
    add_matrix(list, &call->a, m, n, INPUT); /* LAPACK may destroy it, but need not */
    add_matrix(list, &call->u, m, vector_count(call->job_u, m, rank), OUTPUT);
    add_matrix(list, &call->vt, vector_count(call->job_vt, n, rank), n, OUTPUT);
    add_host_array(list, &call->values, rank, sizeof(real), OUTPUT);
    add_workspace(list, &call->work, 0, rank * (divides_for_vectors ? max(5 * rank + 7, 2 * (m + n) + 1) : 7),
                  8 * rank);
    list->info = &call->info;
}

static void list_gesvd(array_list *list, void *record) { list_svd(list, record, false); }
static void list_gesdd(array_list *list, void *record) {
    list_svd(list, record, ((svd_call *)record)->job_u != NO_VECTORS);
}

static demand count_svd(const void *record) {
    const svd_call *call = record;
    index_t rank = min(call->m, call->n);
    double r = (double)rank, large = (double)max(call->m, call->n);
    double outputs = (double)(call->m * vector_count(call->job_u, call->m, rank) +
                              call->n * vector_count(call->job_vt, call->n, rank));
    return (demand){2 * large * r * r + r * r * r + 3 * outputs * r, large * r + outputs, r};
}

static demand count_square_svd(index_t n) {
    return count_svd(&(svd_call){.m = n, .n = n, .job_u = THIN_VECTORS, .job_vt = THIN_VECTORS});
}

/* In single precision a device's polar method often gives way to QR iteration. */
static const cost_figures cost = {"gesdd",
                                  SOLVER_LIBRARY,
                                  .cpu_share = 0.85F,
                                  .device_share = 0.07F,
                                  .scaling = 0.6F,
                                  .passes = 16,
                                  .serial_nanoseconds = 39,
                                  .step_microseconds = {0, 24},
                                  .start_microseconds = 1300,
                                  .extra_single_steps = 3};

OPERATION(gesvd, svd_call, list_gesvd, count_svd, gesvd, .needs_host_memory = true, .prefers_steps = wants_two_stages,
          .on_resident_data = resident_values, .cost = &cost, .admits = MODERATE_VALUES);
OPERATION(gesdd, svd_call, list_gesdd, count_svd, gesdd, .needs_host_memory = true, .prefers_steps = wants_two_stages,
          .on_resident_data = resident_values, .cost = &cost, .count_square = count_square_svd,
          .admits = MODERATE_VALUES);
