/* The members of band_kernel_set, and what their files share. */
#pragma once

#include "cpu/band.h"
#include "cpu/simd.h"

enum {
    BAND_GROUP = SPAN < 4 ? 4 : SPAN, /* columns, so that each group's vectors lie where the last one's did */
    NARROW_HEIGHT = IS_COMPLEX || BAND_GROUP > 8 ? BAND_GROUP + 1 : 9,
    NARROW_REACH = IS_COMPLEX || BAND_GROUP > 4 ? BAND_GROUP - 1 : 5,
    SIDE_VECTORS = 4,
};

void multiply_narrow_band(const level2_call *call, range outputs) PER_ISA(multiply_narrow_band);
index_t factor_band_lu(const band *b) PER_ISA(factor_band_lu);
index_t factor_band_cholesky(const band *b) PER_ISA(factor_band_cholesky);
index_t factor_padded_band(const band *b, range columns) PER_ISA(factor_padded_band);
void solve_pivoted_band(const band *l, scalar *x) PER_ISA(solve_pivoted_band);
void solve_band_strip(const band *t, index_t sides, matrix b) PER_ISA(solve_band_strip);

/* Called by the level-2 kernels. The last two go on from the first column or step for as long as they can take whole
 * groups, and return where they stopped. */
void solve_narrow_band(const level2_call *call) PER_ISA(solve_narrow_band);
index_t multiply_band_groups(const level2_call *call, range rows, range columns) PER_ISA(multiply_band_groups);
index_t solve_band_groups(const level2_call *call, index_t done) PER_ISA(solve_band_groups);

/* Netlib's trmv and trsv pass over a column whose weight is zero, so NaN or a zero pivot in it does no harm. */
INLINE bool has_zero(const scalar *x, int count) {
    bool found = false;
    UNROLL
    for (int i = 0; i < count; i++)
        found |= x[i] == 0;
    return found;
}

INLINE vec only(lane_mask mask, vec v) { return (vec)(mask & (lane_mask)v); }

/* The other lanes hold zero, and their memory is not read. */
INLINE vec load_only(lane_mask mask, const scalar *from) {
#if defined(ISA_IS_avx512)
    return X86(maskz_loadu)(IS_SINGLE ? _mm512_movepi32_mask((__m512i)mask) : _mm512_movepi64_mask((__m512i)mask),
                            from);
#elif defined(ISA_IS_avx2)
    return X86(maskload)((const real *)from, (__m256i)mask);
#else
    vec v = {0};
    UNROLL
    for (int i = 0; i < LANES; i++)
        if (mask[i])
            v[i] = ((const real *)from)[i];
    return v;
#endif
}
