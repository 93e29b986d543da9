/* LU and Cholesky, one column at a time. */
#include "backends/reference/reference.h"

static void swap_rows(index_t n, matrix a, index_t i, index_t other) {
    for (index_t j = 0; j < n; j++)
        SWAP(*at(a, i, j), *at(a, other, j));
}

outcome reference_getrf(const backend *self, const void *record) {
    const system_call *call = record;
    matrix a = call->a;
    for (index_t j = 0; j < min(call->m, call->n); j++) {
        reduction largest;
        reference_iamax(self, &(reduce_call){.n = call->m - j, .x = {at(a, j, j), 1}, .result = &largest});
        set_index(call->pivots, j, j + largest.position + 1);
        swap_rows(call->n, a, j, j + largest.position);
        scalar pivot = *at(a, j, j);
        if (pivot == 0 && *call->info == 0)
            *call->info = j + 1;
        for (index_t i = j + 1; i < call->m && pivot != 0; i++)
            *at(a, i, j) /= pivot;
        for (index_t c = j + 1; c < call->n; c++)
            for (index_t i = j + 1; i < call->m; i++)
                *at(a, i, c) -= *at(a, i, j) * *at(a, j, c);
    }
    return DONE;
}

static void solve_with(const system_call *call, matrix triangle) {
    reference_trsm(&reference_backend, &(triangular_call){call->n, call->nrhs, triangle, call->b, 1, LEFT});
}

outcome reference_getrs(const backend *self, const void *record) {
    const system_call *call = record;
    matrix lower = shaped(UNIT_TRIANGULAR, LOWER, call->a), upper = shaped(TRIANGULAR, UPPER, call->a);
    if (is_transposed(call->a)) {
        solve_with(call, upper);
        solve_with(call, lower);
        for (index_t i = call->n - 1; i >= 0; i--)
            swap_rows(call->nrhs, call->b, i, get_index(call->pivots, i) - 1);
    } else {
        for (index_t i = 0; i < call->n; i++)
            swap_rows(call->nrhs, call->b, i, get_index(call->pivots, i) - 1);
        solve_with(call, lower);
        solve_with(call, upper);
    }
    return (void)self, DONE;
}

outcome reference_gesv(const backend *self, const void *record) {
    reference_getrf(self, record);
    return *((const system_call *)record)->info == 0 ? reference_getrs(self, record) : DONE;
}

/* The transpose of an upper triangle is the lower triangle of conj(A), whose factor is the transpose of U. */
outcome reference_potrf(const backend *self, const void *record) {
    const system_call *call = record;
    matrix l = call->a.stored == LOWER ? call->a : transposed(call->a);
    for (index_t j = 0; j < call->n; j++) {
        real pivot = re(*at(l, j, j));
        for (index_t p = 0; p < j; p++)
            pivot -= re(*at(l, j, p) * conjugate(*at(l, j, p)));
        if (!isgreater(pivot, 0)) {
            *at(l, j, j) = pivot;
            *call->info = j + 1;
            break;
        }
        *at(l, j, j) = pivot = sqrt(pivot);
        for (index_t i = j + 1; i < call->n; i++) {
            scalar value = *at(l, i, j);
            for (index_t p = 0; p < j; p++)
                value -= *at(l, i, p) * conjugate(*at(l, j, p));
            *at(l, i, j) = value / pivot;
        }
    }
    return (void)self, DONE;
}

outcome reference_potrs(const backend *self, const void *record) {
    const system_call *call = record;
    solve_with(call, lower_factor(call->a));
    solve_with(call, adjoint(lower_factor(call->a)));
    return (void)self, DONE;
}

outcome reference_posv(const backend *self, const void *record) {
    reference_potrf(self, record);
    return *((const system_call *)record)->info == 0 ? reference_potrs(self, record) : DONE;
}
