/* The members of spectrum_kernel_set, as each instruction set's files define them. */
#pragma once

#include "cpu/simd.h"
#include "cpu/spectrum/kernels.h"

secular_step find_roots PER_ISA(find_roots), fit_z PER_ISA(fit_z), find_scales PER_ISA(find_scales);
void fill_vectors(const secular_equation *equation, range roots, const secular_rows *to) PER_ISA(fill_vectors);
void bisect(const bisection *problem, range ranks) PER_ISA(bisect);

INLINE bool any_lane(lane_mask mask) { return equal_lanes(choose(mask, splat(1), splat(0)), splat(1)) != 0; }

/* Lanes past the end repeat the last element, so that they compute nothing new. */
INLINE vec load_padded(const double *from, index_t first, index_t end) {
    return first + LANES <= end ? load(from + first)
           : first >= end       ? splat(from[end - 1])
                          : choose(lanes_below(end - first), load_few(from + first, end - first), splat(from[end - 1]));
}
