/* The `cpu` back end: blocking and threads around the SIMD kernels. None of its slots ever declines.
 *
 * Results do not depend on the thread count, because the order of every sum follows from the call's shape alone. */
#pragma once

#include "backends/cpu/tuning.h"
#include "backends/triangles.h"
#include "cpu/kernels.h"

/* The tables of this name, by instruction set. */
#if defined(__x86_64__)
#define BY_ISA(name) \
    { [ISA_GENERIC] = &generic_##name, [ISA_AVX2] = &avx2_##name, [ISA_AVX512] = &avx512_##name }
#else
#define BY_ISA(name) \
    { [ISA_GENERIC] = &generic_##name, [ISA_NEON] = &neon_##name }
#endif

INLINE const kernel_set *kernels(void) {
    static const kernel_set *const sets[ISA_COUNT] = BY_ISA(kernels);
    return sets[atomic_load_explicit(&tuning.isa, memory_order_relaxed)];
}

/* The most terms of a product at a time, so that a tile's columns of B stay in the level-1 cache. */
INLINE index_t slab_depth(const kernel_set *set) {
    return tuning.level1_bytes / SCALAR_BYTES * 3 / 8 / set->tile_columns;
}

/* Rough times on one core, to decide how many threads pay. */
INLINE index_t streaming_nanoseconds(index_t scalars) { return scalars * SCALAR_BYTES / 64; }
INLINE index_t arithmetic_nanoseconds(index_t multiply_adds) {
    return multiply_adds / (kernels()->vector_bytes == 64 ? 320 : 160) * SCALAR_BYTES * PARTS;
}

/* Where a kernel does not apply, or memory for it is lacking. */
INLINE outcome run_plainly(operation op, const void *record) {
    return try_on(&reference_backend, PRECISION, op, record);
}

slot cpu_axpy PER_PRECISION(cpu_axpy), cpu_axpby PER_PRECISION(cpu_axpby), cpu_scal PER_PRECISION(cpu_scal),
    cpu_real_scal PER_PRECISION(cpu_real_scal), cpu_copy PER_PRECISION(cpu_copy), cpu_swap PER_PRECISION(cpu_swap),
    cpu_rot PER_PRECISION(cpu_rot);

slot cpu_dot PER_PRECISION(cpu_dot), cpu_wide_dot PER_PRECISION(cpu_wide_dot), cpu_nrm2 PER_PRECISION(cpu_nrm2),
    cpu_asum PER_PRECISION(cpu_asum), cpu_iamax PER_PRECISION(cpu_iamax);

slot cpu_gemv PER_PRECISION(cpu_gemv), cpu_trmv PER_PRECISION(cpu_trmv), cpu_trsv PER_PRECISION(cpu_trsv),
    cpu_ger PER_PRECISION(cpu_ger), cpu_syr PER_PRECISION(cpu_syr), cpu_syr2 PER_PRECISION(cpu_syr2);

slot cpu_product PER_PRECISION(cpu_product), cpu_syr2k PER_PRECISION(cpu_syr2k),
    cpu_gemm_batch PER_PRECISION(cpu_gemm_batch), cpu_trmm PER_PRECISION(cpu_trmm), cpu_trsm PER_PRECISION(cpu_trsm),
    cpu_omatcopy PER_PRECISION(cpu_omatcopy), cpu_imatcopy PER_PRECISION(cpu_imatcopy);

slot cpu_getri PER_PRECISION(cpu_getri), cpu_gecon PER_PRECISION(cpu_gecon), cpu_geqrf PER_PRECISION(cpu_geqrf),
    cpu_orgqr PER_PRECISION(cpu_orgqr), cpu_ormqr PER_PRECISION(cpu_ormqr), cpu_gesvd PER_PRECISION(cpu_gesvd),
    cpu_gesdd PER_PRECISION(cpu_gesdd), cpu_eigen PER_PRECISION(cpu_eigen);

/* These run their level-3 steps on `self`, so they also serve a device that lacks the routine or the memory. */
slot blocked_getrf PER_PRECISION(blocked_getrf), blocked_getrs PER_PRECISION(blocked_getrs),
    blocked_gesv PER_PRECISION(blocked_gesv), blocked_potrf PER_PRECISION(blocked_potrf),
    blocked_potrs PER_PRECISION(blocked_potrs), blocked_posv PER_PRECISION(blocked_posv);

/* Each of these finishes a call of which the first `done` columns are final and the others untouched. For a
 * triangular call they are rows on the left side, and count in the order given by starts_from_end(). */
void continue_triangular(const backend *level3, operation op, const triangular_call *call, index_t done)
    PER_PRECISION(continue_triangular);
void continue_getrf(const backend *level3, const system_call *call, index_t done) PER_PRECISION(continue_getrf);
void continue_potrf(const backend *level3, const system_call *call, index_t done) PER_PRECISION(continue_potrf);

/* Halves the triangle, and runs the halves and the product between them on `level3`. */
void split_triangular(const backend *level3, operation op, const triangular_call *call) PER_PRECISION(split_triangular);

/* Applies the exchanges with these numbers to n columns, or takes them back. */
void exchange_rows(index_t n, matrix a, indices pivots, range steps, bool undoing) PER_PRECISION(exchange_rows);

/* The kernels' `magnitude` over the stored part of an m by n matrix. */
real matrix_magnitude(index_t m, index_t n, matrix a) PER_PRECISION(matrix_magnitude);

/* Ones on the diagonal, or not, and zeros elsewhere. `a` may be transposed. */
void fill_identity(index_t m, index_t n, matrix a) PER_PRECISION(fill_identity);
void fill_zeros(index_t m, index_t n, matrix a) PER_PRECISION(fill_zeros);

/* Copies a block of any matrix, mirrored or not, to plain column-major storage. */
void expand_block(const kernel_set *set, matrix from, range rows, range columns, scalar *to, index_t ld)
    PER_PRECISION(expand_block);

INLINE scalar *gather(index_t n, vector from, scalar *to) {
    for (index_t i = 0; i < n; i++)
        to[i] = *item(from, i);
    return to;
}
