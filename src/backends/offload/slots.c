#include "backends/offload/offload.h"
#include "backends/reference/reference.h"

extern slot_table offload_slots PER_PRECISION(offload_slots);

slot_table offload_slots = {
    [OP_AXPY] = offload_axpy,    [OP_SCAL] = offload_scal,     [OP_REAL_SCAL] = offload_real_scal,
    [OP_DOT] = offload_dot,      [OP_NRM2] = offload_nrm2,     [OP_ASUM] = offload_asum,
    [OP_GEMV] = offload_gemv,    [OP_GER] = offload_ger,       [OP_SYR] = offload_syr,
    [OP_GEMM] = offload_product, [OP_GEMMT] = offload_product, [OP_SYMM] = offload_product,
    [OP_SYRK] = offload_product, [OP_SYR2K] = offload_syr2k,   [OP_GEMM_BATCH] = gemm_one_by_one,
    [OP_TRMM] = offload_trmm,    [OP_TRSM] = offload_trsm,     [OP_GETRF] = offload_getrf,
    [OP_GETRS] = offload_getrs,  [OP_GESV] = offload_gesv,     [OP_GETRI] = offload_getri,
    [OP_POTRF] = offload_potrf,  [OP_POTRS] = offload_potrs,   [OP_POSV] = offload_posv,
    [OP_GEQRF] = offload_geqrf,  [OP_ORGQR] = offload_orgqr,   [OP_GESVD] = offload_gesvd,
    [OP_GESDD] = offload_gesdd,  [OP_SYEV] = offload_eigen,    [OP_SYEVD] = offload_eigen,
    [OP_SYEVR] = offload_eigen,  [OP_COPY] = offload_copy,     [OP_SWAP] = offload_swap,
    [OP_IAMAX] = offload_iamax,
};
