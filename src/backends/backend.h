/* What a back end is: a sparse table of slots, by precision and operation. calls.h has the records they take. */
#pragma once

#include "runtime/settings.h"

typedef enum {
    /* update_call */
    OP_AXPY,
    OP_AXPBY,
    OP_SCAL,
    OP_REAL_SCAL,
    OP_COPY,
    OP_SWAP,
    /* rotate_call */
    OP_ROT,
    /* reduce_call */
    OP_DOT,
    OP_WIDE_DOT,
    OP_NRM2,
    OP_ASUM,
    OP_IAMAX,
    /* level2_call */
    OP_GEMV,
    OP_SYMV,
    OP_TRMV,
    OP_TRSV,
    OP_GER,
    OP_SYR,
    OP_SYR2,
    /* product_call */
    OP_GEMM,
    OP_GEMMT,
    OP_SYMM,
    OP_SYRK,
    OP_SYR2K,
    /* batch_call */
    OP_GEMM_BATCH,
    /* triangular_call */
    OP_TRMM,
    OP_TRSM,
    /* matcopy_call */
    OP_OMATCOPY,
    OP_IMATCOPY,
    /* system_call */
    OP_GETRF,
    OP_GETRS,
    OP_GESV,
    OP_GETRI,
    OP_POTRF,
    OP_POTRS,
    OP_POSV,
    /* condition_call */
    OP_GECON,
    /* qr_call */
    OP_GEQRF,
    OP_ORGQR,
    /* reflect_call */
    OP_ORMQR,
    /* svd_call */
    OP_GESVD,
    OP_GESDD,
    /* eigen_call */
    OP_SYEV,
    OP_SYEVD,
    OP_SYEVR,
    OP_COUNT
} operation;

/* Only devices have this one: matrix_magnitude, for a magnitude_call. */
#define OP_MAGNITUDE OP_COUNT

typedef struct backend backend;

/* A slot either does the whole call, or declines it and leaves the outputs untouched. */
typedef enum { DECLINED, DONE } outcome;
typedef outcome slot(const backend *self, const void *record);
typedef slot *const slot_table[OP_COUNT];

struct backend {
    backend_id id;
    slot *const *slots[PRECISION_COUNT];
    struct offloader *offloader; /* the state of a back end that works on a device */
};

/* Declares the four tables that one PER_PRECISION definition turns into, and lists them for `slots`. */
#define DECLARE_SLOT_TABLES(name) extern slot_table name##_s, name##_d, name##_c, name##_z
#define SLOT_TABLES(name) \
    { name##_s, name##_d, name##_c, name##_z }

extern const backend reference_backend INTERNAL, cpu_backend INTERNAL, openblas_backend INTERNAL;

INLINE outcome try_on(const backend *chosen, precision p, operation op, const void *record) {
    slot *run = chosen->slots[p][op];
    return run ? run(chosen, record) : DECLINED;
}

/* `cpu` has every slot and declines nothing, so it is what all else falls back on. */
INLINE void run_on_cpu(precision p, operation op, const void *record) {
    cpu_backend.slots[p][op](&cpu_backend, record);
}
