/* What the four drivers share, which is scaling and the answers to zero and to NaN; and gels itself. */
#include "lapack/least_squares/least_squares.h"
#include "lapack/qr/on_device.h"

enum { LONGEST_SHIFT = IS_SINGLE ? 120 : 1000, HEADROOM_BITS = IS_SINGLE ? 28 : 56 };

/* The power of two that takes data away from the ends of the range. Large data moves no further than it must, or its
 * small entries would be lost. */
static int safe_exponent(real magnitude) {
    if (!isfinite(magnitude) || magnitude == 0)
        return 0;
    if (magnitude < REAL_MIN / (REAL_EPSILON * REAL_EPSILON))
        return -ilogb(magnitude);
    return magnitude > REAL_MAX * REAL_EPSILON ? -HEADROOM_BITS : 0;
}

static void shift(const executor *on, index_t m, index_t n, int exponent, matrix a) {
    for (int step; exponent != 0; exponent -= step) {
        step = (int)clamp(exponent, -LONGEST_SHIFT, LONGEST_SHIFT);
        scale_by(on, m, n, scalbn((real)1, step), a);
    }
}

/* op(A) is Q R or its adjoint. So X = inv(R) Q^H B, or X = Q (inv(R^H) B, 0). */
static void fit_by_qr(const executor *on, const fit_call *call) {
    index_t rows = max(call->m, call->n), k = min(call->m, call->n), nrhs = call->nrhs;
    scalar *tau = call->work.scalars;
    matrix q = seen_tall(call);
    geqrf_step(on, rows, k, q, tau);
    bool is_wide = is_transposed(q), is_overdetermined = is_wide == is_transposed(call->a);
    q = applying(is_wide ? CONJUGATED : AS_STORED, q);
    matrix r = shaped(TRIANGULAR, is_wide ? LOWER : UPPER, q);
    if (is_overdetermined)
        ormqr_step(on, rows, nrhs, k, q, tau, true, call->b);
    if ((*call->info = first_zero_pivot(on, k, general(q.data, q.ld))) > 0)
        return;
    trsm(on, LEFT, k, nrhs, 1, is_overdetermined ? r : adjoint(r), call->b);
    if (!is_overdetermined) {
        fill_zeros(on, rows - k, nrhs, block_at(call->b, k, 0));
        ormqr_step(on, rows, nrhs, k, q, tau, false, call->b);
    }
}

typedef enum { GELS, GELSD, GELSS, GELSY } driver;

/* For an A that is zero or not finite. */
static void answer_at_once(const fit_call *call, driver which, real magnitude) {
    real answer = magnitude == 0 ? 0 : NAN;
    for (index_t j = 0; j < call->nrhs; j++)
        for (index_t i = 0; i < max(call->m, call->n); i++)
            *at(call->b, i, j) = answer;
    for (index_t i = 0; call->values && i < min(call->m, call->n); i++)
        call->values[i] = answer;
    for (index_t j = 0; which == GELSY && magnitude != 0 && j < call->n; j++)
        set_index(call->order, j, j + 1);
    *call->info = magnitude != 0 && (which == GELSD || which == GELSS);
}

static outcome fit(const executor *on, const fit_call *call, driver which) {
    index_t m = call->m, n = call->n, k = min(m, n), nrhs = call->nrhs;
    index_t equations = is_transposed(call->a) ? n : m, unknowns = m + n - equations;
    matrix a = general(call->a.data, call->a.ld);
    real magnitude = k > 0 ? matrix_magnitude(on, m, n, a) : 0;
    if (magnitude == 0 || (!isfinite(magnitude) && which != GELS)) {
        answer_at_once(call, which, magnitude);
        return DONE;
    }
    int of_a = safe_exponent(magnitude),
        of_b = nrhs > 0 ? safe_exponent(matrix_magnitude(on, equations, nrhs, call->b)) : 0;
    shift(on, m, n, of_a, a), shift(on, equations, nrhs, of_b, call->b);
    if (which == GELS)
        fit_by_qr(on, call);
    else if (which == GELSY)
        fit_by_pivoting(on, call);
    else
        fit_by_svd(on, call, which == GELSS);
    if (*call->info == 0) {
        shift(on, unknowns, nrhs, of_a - of_b, call->b);
        shift(on, equations - unknowns, nrhs, -of_b, block_at(call->b, unknowns, 0));
    }
    for (index_t j = 0; j < k && of_a != 0; j++) {
        if (call->values)
            call->values[j] = scalbn(call->values[j], -of_a);
        else if (which == GELS || j < *call->rank)
            shift(on, j + 1, 1, -of_a, block_at(which == GELS ? seen_tall(call) : a, 0, j));
    }
    return DONE;
}

static outcome fit_with_rank(const executor *on, const fit_call *call, driver which) {
    if (!fold_to_triangle(on, call))
        return fit(on, call, which);
    fit_call square = *call;
    square.m = call->n, square.is_triangular = true;
    return fit(on, &square, which);
}

/* A device leaves to the CPU whatever would be answered at once, or scaled. */
static bool needs_only_qr(const executor *on, const fit_call *call) {
    index_t rows = max(call->m, call->n), k = min(call->m, call->n),
            equations = is_transposed(call->a) ? call->n : call->m;
    if (k == 0 || call->nrhs == 0)
        return false;
    real of_a = matrix_magnitude(on, rows, k, seen_tall(call)),
         of_b = matrix_magnitude(on, equations, call->nrhs, call->b);
    return of_a != 0 && safe_exponent(of_a) == 0 && safe_exponent(of_b) == 0 && islessequal(of_a, LARGEST_REFLECTED) &&
           islessequal(of_b, LARGEST_REFLECTED) && reserve_for_reflectors(on, rows, max(k, call->nrhs), k);
}

static outcome gels(const executor *on, const void *record) {
    if (!on->on_device)
        return fit(on, record, GELS);
    return needs_only_qr(on, record) ? (fit_by_qr(on, record), DONE) : DECLINED;
}

static outcome gelsd(const executor *on, const void *record) { return fit_with_rank(on, record, GELSD); }
static outcome gelss(const executor *on, const void *record) { return fit_with_rank(on, record, GELSS); }
static outcome gelsy(const executor *on, const void *record) { return fit_with_rank(on, record, GELSY); }

static void list_fit(array_list *list, void *record) {
    fit_call *call = record;
    add_stored(list, &call->a, call->m, call->n, IN_PLACE);
    add_matrix(list, &call->b, max(call->m, call->n), call->nrhs, IN_PLACE);
    limit_input(list, &call->b, (input_part){is_transposed(call->a) ? call->n : call->m, call->nrhs, WHOLE, GENERAL});
    if (call->values)
        add_host_array(list, &call->values, min(call->m, call->n), sizeof(real), OUTPUT);
    if (call->order.data)
        add_indices(list, &call->order, call->n, IN_PLACE);
    add_workspace(list, &call->work, 0, 0, 0);
    list->info = &call->info;
}

static demand count_fit(const void *record) {
    const fit_call *call = record;
    index_t rows = max(call->m, call->n), k = min(call->m, call->n);
    demand need = reflector_work(rows, k + call->nrhs, k);
    need.flops += (double)k * (double)k * ((double)call->nrhs + (call->values ? 8 * (double)k / 3 : 0));
    return need;
}

OPERATION(gels, fit_call, list_fit, count_fit, gels, .cost = &qr_cost, .admits = MODERATE_VALUES, .divisors = OUTPUT);
OPERATION(gelsd, fit_call, list_fit, count_fit, gelsd, .needs_host_memory = true,
          .on_resident_data = fit_resident_data);
OPERATION(gelss, fit_call, list_fit, count_fit, gelss, .needs_host_memory = true);
OPERATION(gelsy, fit_call, list_fit, count_fit, gelsy, .needs_host_memory = true);
