/* The `cpu` back end: blocking and threads around the SIMD kernels. Only its slots for LAPACK may decline.
 *
 * Results do not depend on the thread count, because the order of every sum follows from the call's shape alone. */
#pragma once

#include "backends/cpu/tuning.h"
#include "backends/executors.h"
#include "backends/reference/reference.h"
#include "core/steps.h"
#include "core/triangles.h"
#include "cpu/kernels.h"
#include "runtime/pool.h"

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

/* The most terms of a product at a time. A tile's columns of B stay in the level-1 cache, unless the level-2 is so
 * large that fewer passes over C gain more. */
INLINE index_t panel_depth(const kernel_set *set) {
    enum { MOST_FOR_LEVEL2 = 512 };
    return max(tuning.level1_bytes / SCALAR_BYTES * 3 / 8 / set->tile_columns,
               min(MOST_FOR_LEVEL2, tuning.level2_bytes / (3 * KIB * PARTS)));
}

/* For cutting a tall matrix into pieces. Steps that all cut it here leave each thread the rows that it has cached. */
INLINE index_t even_rows(index_t m, index_t pieces) { return round_up(divide_up(m, pieces), kernels()->tile_rows); }

/* Rough times on one core, to decide how many threads pay. */
INLINE index_t streaming_nanoseconds(index_t scalars) { return scalars * SCALAR_BYTES / 64; }
INLINE index_t arithmetic_nanoseconds(index_t multiply_adds) {
    return multiply_adds / (kernels()->vector_bytes == 64 ? 320 : 160) * SCALAR_BYTES * PARTS;
}

INLINE int width_for_product(index_t serial_nanoseconds) {
    enum { LEAST_NANOSECONDS = 5000 }; /* more than for a vector, since every thread must fetch A or B whole */
    return serial_nanoseconds < LEAST_NANOSECONDS ? 1 : width_for(serial_nanoseconds);
}

/* A run of a triangle's columns, and the rows that any of them has. Two runs share at most one cache line. */
typedef struct {
    range rows, columns;
} column_run;

/* One of so many that take equally long. It may have no columns. */
column_run trapezoid_of(part stored, index_t n, index_t count, index_t number) PER_PRECISION(trapezoid_of);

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

slot cpu_getf2 PER_PRECISION(cpu_getf2), cpu_potf2 PER_PRECISION(cpu_potf2), cpu_laswp PER_PRECISION(cpu_laswp),
    cpu_lacpy PER_PRECISION(cpu_lacpy), cpu_magnitude PER_PRECISION(cpu_magnitude), cpu_pack PER_PRECISION(cpu_pack),
    cpu_gemm_packed PER_PRECISION(cpu_gemm_packed);

/* These take only what one kernel can do, so that a tiny call skips the algorithm. */
slot cpu_getrf PER_PRECISION(cpu_getrf), cpu_gesv PER_PRECISION(cpu_gesv), cpu_potrf PER_PRECISION(cpu_potrf);

/* Up to so many columns, a product reads A where it lies, and sums in another order. */
INLINE index_t streamed_columns(const kernel_set *set) { return 3 * (index_t)set->tile_columns; }

/* Some rows or columns of a wider product than that, whose k is no longer than its longer side. They get the bits that
 * they would as part of the whole. */
void multiply_part(const product_call *call) PER_PRECISION(multiply_part);

/* Copies a block of any matrix, mirrored or not, to plain column-major storage. */
void expand_block(const kernel_set *set, matrix from, range rows, range columns, scalar *to, index_t ld)
    PER_PRECISION(expand_block);
