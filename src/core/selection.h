/* What LAPACK's drivers for eigenvalues and singular values choose and keep, for the back ends that stand in for them.
 */
#pragma once

#include "core/lapack_calls.h"

/* Up to this order, all of LAPACK's drivers but syevr find vectors by QR iteration, which settles their signs. */
enum { LARGEST_ITERATED_ORDER = 25 };

/* From this length of the longer side, LAPACK's SVD starts with QR or LQ. */
INLINE index_t qr_crossover(bool is_gesdd, index_t rank) {
    return !is_gesdd ? (index_t)((float)rank * 1.6F) : IS_COMPLEX ? rank * 17 / 9 : rank * 11 / 6;
}

/* A method whose errors are roundings of the largest value leaves two thirds of the digits of a value this much
 * smaller. */
#define GRADING_RATIO ((real)(IS_SINGLE ? 0x1p-8 : 0x1p-17))

/* LAPACK's vectors are then columns of the identity, in an order and with signs that programs come to rely on. */
INLINE bool is_diagonal(index_t m, index_t n, matrix a) {
    for (index_t j = 0; j < n; j++)
        for (range rows = rows_in(a.stored, m, j); rows.first < rows.end; rows.first++)
            if (rows.first != j && *at(a, rows.first, j) != 0)
                return false;
    return true;
}

/* The search starts on the diagonal, where even a triangle's column has something. */
INLINE bool has_small_column(index_t m, index_t n, matrix a, real least) {
    for (index_t j = 0; j < n; j++) {
        real largest = 0;
        for (index_t seen = 0, i = j % m; seen < m && largest<least; seen++, i = i> 0 ? i - 1 : m - 1)
            largest = larger(largest, abs1(*at(a, i, j)));
        if (largest > 0 && largest < least)
            return true;
    }
    return false;
}

/* Whether some row or column is not zero, and has no entry of this size, as in a graded matrix. */
INLINE bool has_small_line(index_t m, index_t n, matrix a, real least) {
    return has_small_column(m, n, a, least) || has_small_column(n, m, transposed(a), least);
}

/* Whether some row is small, and its diagonal entry smaller still, as in D C D with a spread in the diagonal D. Such
 * a matrix may fix its small eigenvalues to many more digits than the largest would suggest. */
INLINE bool is_graded_beyond(const eigen_call *call, real ratio) {
    real least_diagonal = ratio * call->magnitude, least_row = sqrt(ratio) * call->magnitude;
    for (index_t i = 0; i < call->n; i++) {
        if (abs1(element(call->a, i, i)) >= least_diagonal)
            continue;
        real largest = 0;
        for (index_t j = 0; j < call->n && largest < least_row; j++)
            largest = larger(largest, abs1(element(call->a, i, j)));
        if (largest > 0 && largest < least_row)
            return true;
    }
    return false;
}

INLINE bool is_graded(const eigen_call *call) { return is_graded_beyond(call, GRADING_RATIO); }

enum { FILL_SAMPLES = 16 };

INLINE index_t sampled_column(index_t columns, index_t k) { return k * (columns - 1) / (FILL_SAMPLES - 1); }

/* Whether most of a sample of each row is comparable to the largest entry. The first reflector then spreads roundings
 * of that entry everywhere, and no later method can keep what is smaller. */
INLINE bool are_rows_filled(index_t m, index_t n, matrix a, real magnitude) {
    enum { MOST_SMALL = 4 };
    real least = (real)(IS_SINGLE ? 0x1p-8 : 0x1p-12) * magnitude;
    for (index_t i = 0; i < m; i++) {
        int small = 0;
        for (index_t k = 0; k < FILL_SAMPLES; k++)
            small += abs1(element(a, i, sampled_column(n, k))) <= least;
        if (small > MOST_SMALL)
            return false;
    }
    return true;
}

INLINE bool is_evenly_filled(const eigen_call *call) {
    return are_rows_filled(call->n, call->n, call->a, call->magnitude);
}

INLINE bool selects(const eigen_call *call) { return call->driver == BY_SYEVR || call->driver == BY_SYEVX; }
INLINE bool chooses_all(const eigen_call *call) {
    return call->selection != VALUES_BETWEEN && length(call->chosen) == call->n;
}

/* Whether LAPACK's driver finds the vectors by QR iteration at any order. */
INLINE bool always_iterates(const eigen_call *call) {
    return call->driver == BY_SYEV ||
           (call->driver == BY_SYEVX && chooses_all(call) && islessequal(call->tolerance, 0));
}

/* Whether divide and conquer would lose something of the vectors that the driver keeps in LAPACK: their signs in a
 * small matrix, QR iteration's tiny components, or the vectors of tiny eigenvalues. */
INLINE bool needs_qr_iteration(const eigen_call *call) {
    return call->wants_vectors &&
           (call->n <= LARGEST_ITERATED_ORDER ||
            (always_iterates(call) ? !is_evenly_filled(call) : selects(call) && is_graded(call)));
}

INLINE range chosen_among(const eigen_call *call, const real *ascending) {
    if (call->selection != VALUES_BETWEEN)
        return call->chosen;
    range chosen = {0, 0};
    for (index_t i = 0; i < call->n; i++)
        chosen.first += ascending[i] <= call->above, chosen.end += ascending[i] <= call->up_to;
    return chosen;
}

INLINE void deliver_count(const eigen_call *call, index_t count) {
    *call->found = count;
    for (index_t i = 0; call->support.data && call->wants_vectors && count == call->n && i < 2 * call->n; i++)
        set_index(call->support, i, i % 2 ? call->n : 1);
}

/* Writes every output but the vectors. */
INLINE range deliver_values(const eigen_call *call, const real *ascending) {
    range chosen = chosen_among(call, ascending);
    deliver_count(call, length(chosen));
    for (index_t i = chosen.first; i < chosen.end; i++)
        call->values[i - chosen.first] = ascending[i];
    return chosen;
}
