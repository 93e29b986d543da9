/* gelsd on resident data. The device leaves R in A and Q^H B in B, and only a band comes to the host, for the singular
 * values. At full rank the triangle then gives X where it is. */
#include "lapack/least_squares/least_squares.h"
#include "lapack/svd/svd.h"

static bool needs_no_scaling(const executor *on, const fit_call *call, real of_a) {
    real of_b = call->nrhs > 0 ? matrix_magnitude(on, call->m, call->nrhs, call->b) : 0;
    return is_moderate_size(of_a) && (of_b == 0 || is_moderate_size(of_b));
}

outcome fit_resident_data(const executor *on, const void *record) {
    const fit_call *call = record;
    index_t m = call->m, n = call->n;
    if (m < n || n == 0 || call->is_triangular)
        return DECLINED;
    real magnitude = matrix_magnitude(on, m, n, call->a);
    if (!needs_no_scaling(on, call, magnitude) || !suits_two_stages(m, n, call->a, magnitude))
        return DECLINED;
    matrix r = shaped(TRIANGULAR, UPPER, call->a);
    band_matrix bidiagonal = {n, call->values, scratch_take(n * (index_t)sizeof(real)), UPPER_BIDIAGONAL};
    bool is_reduced =
        bidiagonal.e &&
        find_values_by_device(on, (band_reduction){m, n, call->nrhs, .a = call->a, call->b, r}, bidiagonal, call->info);
    scratch_release(bidiagonal.e);
    if (!is_reduced)
        return DECLINED;
    if (*call->info == 0 && call->values[n - 1] > call->values[0] * suspect_share(call)) {
        *call->rank = n;
        trsm(on, LEFT, n, call->nrhs, 1, r, call->b);
        return DONE;
    }
    fit_call square = *call;
    square.m = n, square.is_triangular = true;
    run_step(on, OP(gelsd), &square);
    return DONE;
}
