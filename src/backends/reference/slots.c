#include "backends/reference/reference.h"

extern slot_table reference_slots PER_PRECISION(reference_slots);

slot_table reference_slots = {
    [OP_AXPY] = reference_axpy,         [OP_AXPBY] = reference_axpby,
    [OP_SCAL] = reference_scal,         [OP_REAL_SCAL] = reference_real_scal,
    [OP_COPY] = reference_copy,         [OP_SWAP] = reference_swap,
    [OP_ROT] = reference_rot,           [OP_DOT] = reference_dot,
    [OP_WIDE_DOT] = reference_wide_dot, [OP_NRM2] = reference_nrm2,
    [OP_ASUM] = reference_asum,         [OP_IAMAX] = reference_iamax,
    [OP_GEMV] = reference_gemv,         [OP_SYMV] = reference_gemv,
    [OP_TRMV] = reference_trmv,         [OP_TRSV] = reference_trsv,
    [OP_GER] = reference_ger,           [OP_SYR] = reference_syr,
    [OP_SYR2] = reference_syr2,         [OP_GEMM] = reference_product,
    [OP_GEMMT] = reference_product,     [OP_SYMM] = reference_product,
    [OP_SYRK] = reference_product,      [OP_SYR2K] = reference_syr2k,
    [OP_GEMM_BATCH] = gemm_one_by_one,  [OP_TRMM] = reference_trmm,
    [OP_TRSM] = reference_trsm,         [OP_OMATCOPY] = reference_omatcopy,
    [OP_IMATCOPY] = reference_imatcopy, [OP_GETRF] = reference_getrf,
    [OP_GETRS] = reference_getrs,       [OP_GESV] = reference_gesv,
    [OP_POTRF] = reference_potrf,       [OP_POTRS] = reference_potrs,
    [OP_POSV] = reference_posv,         [OP_GESVD] = reference_svd,
    [OP_GESDD] = reference_svd,
};
