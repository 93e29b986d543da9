/* The slots that every device back end shares. Each declines if the device lacks the routine that it needs. */
#pragma once

#include "backends/offload/pipeline.h"

INLINE bool device_has(const backend *self, operation op) {
    return self->offloader->state == READY && self->offloader->plugin->routines[PRECISION][op];
}

/* Whether a device can be trusted to divide by each of these. It may use reciprocals, or the square of a modulus. */
INLINE bool are_safe_divisors(index_t n, vector x) {
    const real smallest = IS_COMPLEX ? SMALLEST_MODERATE : REAL_MIN / REAL_EPSILON;
    for (index_t i = 0; i < n; i++)
        if (!isgreaterequal(abs1(*item(x, i)), smallest) || abs1(*item(x, i)) > 1 / smallest)
            return false;
    return true;
}

INLINE vector diagonal_of(matrix a) { return (vector){a.data, a.ld + 1}; }

/* The diagonal of a device's matrix, into adjacent host memory. */
INLINE transfer diagonal_transfer(index_t n, scalar *host, matrix device) {
    return transfer_of(1, n, general(host, 1), general(device.data, device.ld + 1));
}

slot offload_axpy PER_PRECISION(offload_axpy), offload_scal PER_PRECISION(offload_scal),
    offload_real_scal PER_PRECISION(offload_real_scal), offload_dot PER_PRECISION(offload_dot),
    offload_nrm2 PER_PRECISION(offload_nrm2), offload_asum PER_PRECISION(offload_asum),
    offload_gemv PER_PRECISION(offload_gemv), offload_ger PER_PRECISION(offload_ger),
    offload_syr PER_PRECISION(offload_syr), offload_copy PER_PRECISION(offload_copy),
    offload_swap PER_PRECISION(offload_swap), offload_iamax PER_PRECISION(offload_iamax);

slot offload_product PER_PRECISION(offload_product), offload_syr2k PER_PRECISION(offload_syr2k),
    offload_trmm PER_PRECISION(offload_trmm), offload_trsm PER_PRECISION(offload_trsm);

slot offload_getrf PER_PRECISION(offload_getrf), offload_getrs PER_PRECISION(offload_getrs),
    offload_gesv PER_PRECISION(offload_gesv), offload_potrf PER_PRECISION(offload_potrf),
    offload_potrs PER_PRECISION(offload_potrs), offload_posv PER_PRECISION(offload_posv);

slot offload_getri PER_PRECISION(offload_getri), offload_geqrf PER_PRECISION(offload_geqrf),
    offload_orgqr PER_PRECISION(offload_orgqr), offload_gesvd PER_PRECISION(offload_gesvd),
    offload_gesdd PER_PRECISION(offload_gesdd), offload_eigen PER_PRECISION(offload_eigen);
