/* The questions of core/selection.h, for a matrix that may be resident. Of such a one only the diagonal and a few lines
 * come to the host, and the device scans what those leave open. In doubt, the answer keeps the call from the device. */
#pragma once

#include "core/selection.h"
#include "runtime/blocks.h"

bool is_diagonal_on_device(index_t m, index_t n, matrix a) PER_PRECISION(is_diagonal_on_device);
bool has_small_line_on_device(index_t m, index_t n, matrix a, real least) PER_PRECISION(has_small_line_on_device);
bool is_graded_on_device(const eigen_call *call) PER_PRECISION(is_graded_on_device);
bool is_evenly_filled_on_device(const eigen_call *call) PER_PRECISION(is_evenly_filled_on_device);

INLINE bool is_diagonal_anywhere(index_t m, index_t n, matrix a) {
    return is_resident(a.data) ? is_diagonal_on_device(m, n, a) : is_diagonal(m, n, a);
}

INLINE bool has_small_line_anywhere(index_t m, index_t n, matrix a, real least) {
    return is_resident(a.data) ? has_small_line_on_device(m, n, a, least) : has_small_line(m, n, a, least);
}

INLINE bool is_graded_anywhere(const eigen_call *call) {
    return is_resident(call->a.data) ? is_graded_on_device(call) : is_graded(call);
}

INLINE bool is_evenly_filled_anywhere(const eigen_call *call) {
    return is_resident(call->a.data) ? is_evenly_filled_on_device(call) : is_evenly_filled(call);
}
