/* The Fortran interface cannot conjugate without transposing, so some row-major complex calls are declined. */
#include "backends/openblas/fortran.h"

#define BY_STORAGE(call, full, band, packed) \
    ((call)->storage == FULL ? HOST(full) : (call)->storage == BAND ? HOST(band) : HOST(packed))

static bool can_take(fortran_routine *routine, const level2_call *call) {
    index_t longer = max(call->m, call->n);
    return routine && call->a.trans != CONJUGATED && !call->conjugate_x &&
           FIT(longer * call->x.inc, longer * call->y.inc, call->a.ld,
               call->storage == PACKED ? longer * (longer + 1) : 0);
}

outcome host_gemv(const backend *self, const void *record) {
    const level2_call *call = record;
    fortran_routine *gemv = call->storage == FULL ? HOST(gemv) : HOST(gbmv);
    if (!can_take(gemv, call))
        return DECLINED;
    if (call->storage == FULL)
        gemv(trans_letter(call->a), INT(call->m), INT(call->n), &call->alpha, MATRIX(call->a),
             VECTOR(x_length(call), call->x), &call->beta, VECTOR(y_length(call), call->y), FLAG);
    else
        gemv(trans_letter(call->a), INT(call->m), INT(call->n), INT(call->below), INT(call->above), &call->alpha,
             MATRIX(call->a), VECTOR(x_length(call), call->x), &call->beta, VECTOR(y_length(call), call->y), FLAG);
    return (void)self, DONE;
}

outcome host_symv(const backend *self, const void *record) {
    const level2_call *call = record;
    index_t n = call->n;
    fortran_routine *symv =
        BY_STORAGE(call, REAL_OR_COMPLEX(symv, hemv), REAL_OR_COMPLEX(sbmv, hbmv), REAL_OR_COMPLEX(spmv, hpmv));
    if (!can_take(symv, call))
        return DECLINED;
    const char *uplo = uplo_letter(call->a);
    if (call->storage == FULL)
        symv(uplo, INT(n), &call->alpha, MATRIX(call->a), VECTOR(n, call->x), &call->beta, VECTOR(n, call->y), FLAG);
    else if (call->storage == BAND)
        symv(uplo, INT(n), INT(call->below + call->above), &call->alpha, MATRIX(call->a), VECTOR(n, call->x),
             &call->beta, VECTOR(n, call->y), FLAG);
    else
        symv(uplo, INT(n), &call->alpha, call->a.data, VECTOR(n, call->x), &call->beta, VECTOR(n, call->y), FLAG);
    return (void)self, DONE;
}

static outcome triangular(fortran_routine *routine, const level2_call *call) {
    if (!can_take(routine, call))
        return DECLINED;
    const char *uplo = uplo_letter(call->a), *trans = trans_letter(call->a), *diag = diag_letter(call->a);
    index_t n = call->n;
    if (call->storage == FULL)
        routine(uplo, trans, diag, INT(n), MATRIX(call->a), VECTOR(n, call->x), FLAG, FLAG, FLAG);
    else if (call->storage == BAND)
        routine(uplo, trans, diag, INT(n), INT(call->below + call->above), MATRIX(call->a), VECTOR(n, call->x), FLAG,
                FLAG, FLAG);
    else
        routine(uplo, trans, diag, INT(n), call->a.data, VECTOR(n, call->x), FLAG, FLAG, FLAG);
    return DONE;
}

outcome host_trmv(const backend *self, const void *record) {
    const level2_call *call = record;
    return (void)self, triangular(BY_STORAGE(call, trmv, tbmv, tpmv), call);
}

outcome host_trsv(const backend *self, const void *record) {
    const level2_call *call = record;
    return (void)self, triangular(BY_STORAGE(call, trsv, tbsv, tpsv), call);
}

outcome host_ger(const backend *self, const void *record) {
    const level2_call *call = record;
    fortran_routine *ger = call->conjugate_y ? HOST(gerc) : HOST(REAL_OR_COMPLEX(ger, geru));
    if (!can_take(ger, call))
        return DECLINED;
    ger(INT(call->m), INT(call->n), &call->alpha, VECTOR(call->m, call->x), VECTOR(call->n, call->y), MATRIX(call->a));
    return (void)self, DONE;
}

outcome host_syr(const backend *self, const void *record) {
    const level2_call *call = record;
    fortran_routine *syr = call->storage == FULL ? HOST(REAL_OR_COMPLEX(syr, her)) : HOST(REAL_OR_COMPLEX(spr, hpr));
    if (!can_take(syr, call))
        return DECLINED;
    if (call->storage == FULL)
        syr(uplo_letter(call->a), INT(call->n), &call->alpha, VECTOR(call->n, call->x), MATRIX(call->a), FLAG);
    else
        syr(uplo_letter(call->a), INT(call->n), &call->alpha, VECTOR(call->n, call->x), call->a.data, FLAG);
    return (void)self, DONE;
}

outcome host_syr2(const backend *self, const void *record) {
    const level2_call *call = record;
    index_t n = call->n;
    fortran_routine *syr2 =
        call->storage == FULL ? HOST(REAL_OR_COMPLEX(syr2, her2)) : HOST(REAL_OR_COMPLEX(spr2, hpr2));
    if (!can_take(syr2, call))
        return DECLINED;
    if (call->storage == FULL)
        syr2(uplo_letter(call->a), INT(n), &call->alpha, VECTOR(n, call->x), VECTOR(n, call->y), MATRIX(call->a), FLAG);
    else
        syr2(uplo_letter(call->a), INT(n), &call->alpha, VECTOR(n, call->x), VECTOR(n, call->y), call->a.data, FLAG);
    return (void)self, DONE;
}
