/* The `openblas` back end: turns call records back into calls of the host library. It uses the Fortran names,
 * because a host's cblas_dgemm may call dgemm_, which is us. */
#pragma once

#include "backends/calls.h"
#include "runtime/host.h"

/* Every argument is a pointer or the length of a flag, and those travel alike with or without a prototype. */
typedef void fortran_routine(const void *first, ...);

INLINE void *cached_symbol(_Atomic(void *) *cache, const char *name) {
    if (!*cache)
        *cache = host_symbol(name);
    return *cache;
}

/* The host's function of this full name, or NULL. */
#define HOST_SYMBOL(name)             \
    __extension__({                   \
        static _Atomic(void *) cache; \
        cached_symbol(&cache, name);  \
    })

#define HOST(name) ((fortran_routine *)HOST_SYMBOL(QUOTE(PREFIX) QUOTE(name) "_"))

INLINE bool all_fit(const index_t *values, int count) {
    for (int i = 0; i < count; i++)
        if (values[i] > INT32_MAX || values[i] < -INT32_MAX)
            return false;
    return true;
}

/* Whether the host's 32-bit integers hold all of these. */
#define FIT(...) all_fit((const index_t[]){__VA_ARGS__}, COUNT_OF(((const index_t[]){__VA_ARGS__})))

#define INT(value) (&(int32_t){(int32_t)(value)})
#define MATRIX(a) (a).data, INT((a).ld)
#define VECTOR(n, x) item(x, (x).inc < 0 ? (n)-1 : 0), INT((x).inc)
#define FLAG ((size_t)1)

INLINE const char *trans_letter(matrix a) { return !is_transposed(a) ? "N" : is_conjugated(a) ? "C" : "T"; }
INLINE const char *uplo_letter(matrix a) { return a.stored == LOWER ? "L" : "U"; }
INLINE const char *diag_letter(matrix a) { return a.kind == UNIT_TRIANGULAR ? "U" : "N"; }

slot host_axpy PER_PRECISION(host_axpy), host_scal PER_PRECISION(host_scal), host_copy PER_PRECISION(host_copy),
    host_swap PER_PRECISION(host_swap), host_dot PER_PRECISION(host_dot), host_nrm2 PER_PRECISION(host_nrm2),
    host_asum PER_PRECISION(host_asum), host_iamax PER_PRECISION(host_iamax);

slot host_gemv PER_PRECISION(host_gemv), host_symv PER_PRECISION(host_symv), host_trmv PER_PRECISION(host_trmv),
    host_trsv PER_PRECISION(host_trsv), host_ger PER_PRECISION(host_ger), host_syr PER_PRECISION(host_syr),
    host_syr2 PER_PRECISION(host_syr2);

slot host_gemm PER_PRECISION(host_gemm), host_symm PER_PRECISION(host_symm), host_syrk PER_PRECISION(host_syrk),
    host_syr2k PER_PRECISION(host_syr2k), host_trmm PER_PRECISION(host_trmm), host_trsm PER_PRECISION(host_trsm);

slot host_getrf PER_PRECISION(host_getrf), host_getrs PER_PRECISION(host_getrs), host_gesv PER_PRECISION(host_gesv),
    host_getri PER_PRECISION(host_getri), host_gecon PER_PRECISION(host_gecon), host_potrf PER_PRECISION(host_potrf),
    host_potrs PER_PRECISION(host_potrs), host_posv PER_PRECISION(host_posv), host_geqrf PER_PRECISION(host_geqrf),
    host_orgqr PER_PRECISION(host_orgqr), host_ormqr PER_PRECISION(host_ormqr), host_gesvd PER_PRECISION(host_gesvd),
    host_gesdd PER_PRECISION(host_gesdd), host_syev PER_PRECISION(host_syev), host_syevd PER_PRECISION(host_syevd),
    host_syevr PER_PRECISION(host_syevr);
