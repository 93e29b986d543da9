#include "backends/openblas/fortran.h"
#include "backends/reference/reference.h"

extern slot_table openblas_slots PER_PRECISION(openblas_slots);

slot_table openblas_slots = {
    [OP_AXPY] = host_axpy,   [OP_SCAL] = host_scal,   [OP_COPY] = host_copy,   [OP_SWAP] = host_swap,
    [OP_DOT] = host_dot,     [OP_NRM2] = host_nrm2,   [OP_ASUM] = host_asum,   [OP_IAMAX] = host_iamax,
    [OP_GEMV] = host_gemv,   [OP_SYMV] = host_symv,   [OP_TRMV] = host_trmv,   [OP_TRSV] = host_trsv,
    [OP_GER] = host_ger,     [OP_SYR] = host_syr,     [OP_SYR2] = host_syr2,   [OP_GEMM] = host_gemm,
    [OP_SYMM] = host_symm,   [OP_SYRK] = host_syrk,   [OP_SYR2K] = host_syr2k, [OP_GEMM_BATCH] = gemm_one_by_one,
    [OP_TRMM] = host_trmm,   [OP_TRSM] = host_trsm,   [OP_GETRF] = host_getrf, [OP_GETRS] = host_getrs,
    [OP_GESV] = host_gesv,   [OP_GETRI] = host_getri, [OP_GECON] = host_gecon, [OP_POTRF] = host_potrf,
    [OP_POTRS] = host_potrs, [OP_POSV] = host_posv,   [OP_GEQRF] = host_geqrf, [OP_ORGQR] = host_orgqr,
    [OP_ORMQR] = host_ormqr, [OP_GESVD] = host_gesvd, [OP_GESDD] = host_gesdd, [OP_SYEV] = host_syev,
    [OP_SYEVD] = host_syevd, [OP_SYEVR] = host_syevr,
};
