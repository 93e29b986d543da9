/* The ways in which a call on host memory goes to a device. slots.c says which operation takes which. */
#pragma once

#include "device/executor.h"
#include "device/typed/pipeline.h"

/* Whether a device can be trusted to divide by each of these. It may use reciprocals, or the square of a modulus. After
 * a routine that squares, a tiny one also means that a norm may have underflowed on the way. */
INLINE bool are_safe_divisors(index_t n, vector x, admission admits) {
    const real smallest = IS_COMPLEX || admits == MODERATE_VALUES ? SMALLEST_ADMITTED : REAL_MIN / REAL_EPSILON;
    for (index_t i = 0; i < n; i++)
        if (!isgreaterequal(abs1(*item(x, i)), smallest) || abs1(*item(x, i)) > 1 / smallest)
            return false;
    return true;
}

/* Level 3 goes in at most so many panels, and is not split further once all its sizes are down to the smallest. */
enum { MAX_PANELS = 8, NARROWEST_PANEL = 256, PANEL_MULTIPLE = 128, SMALLEST_SPLIT = 32 };

INLINE index_t panel_size(index_t total) {
    return round_up(divide_up(total, clamp(total / NARROWEST_PANEL, 1, MAX_PANELS)), PANEL_MULTIPLE);
}

runner offload_product PER_PRECISION(offload_product), offload_triangular PER_PRECISION(offload_triangular);
