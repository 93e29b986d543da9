/* What the level-3 entry files share. A row-major call is the column-major call for the transposed result. */
#pragma once

#include "entry/entry.h"

INLINE bool has_bad_ld(matrix a, index_t rows, index_t columns) {
    return too_short(a.ld, is_transposed(a) ? columns : rows);
}

/* Drops the factors that alpha = 0 hides, and says whether anything is left to do. */
INLINE bool has_effect(product_call *call) {
    if (UNLIKELY(call->alpha == 0))
        call->k = 0;
    return LIKELY(call->m > 0) && LIKELY(call->n > 0) && (LIKELY(call->k > 0) || call->beta != 1);
}

INLINE void dispatch_product(operation *op, origin from, product_call call) {
    if (!has_effect(&call))
        return;
    product_call record = {call.m,         call.n,         call.k,     FIELDS(call.a),
                           FIELDS(call.b), FIELDS(call.c), call.alpha, call.beta};
    dispatch(op, from.routine, &record, volume(call.m, call.n, call.k));
}

/* Checks the arguments that every gemm has, and makes the call column-major. A strided batch has a stride after
 * each leading dimension, which `gap` counts. */
INLINE bool accept_gemm(origin from, product_call *call, int gap) {
    if (illegal_layout(from) || illegal_flag(from, 1, call->a.trans == BAD_TRANSPOSE) ||
        illegal_flag(from, 2, call->b.trans == BAD_TRANSPOSE))
        return false;
    if (by_rows(from)) {
        SWAP(call->m, call->n);
        SWAP(call->a, call->b);
    }
    return !(illegal(from, 3, call->m < 0) || illegal(from, 4, call->n < 0) || illegal(from, 5, call->k < 0) ||
             illegal(from, 8, has_bad_ld(call->a, call->m, call->k)) ||
             illegal(from, 10 + gap, has_bad_ld(call->b, call->k, call->n)) ||
             illegal(from, 13 + 2 * gap, too_short(call->c.ld, call->m)));
}

INLINE product_call product(transpose trans_a, transpose trans_b, index_t m, index_t n, index_t k, scalar alpha,
                            const scalar *a, index_t lda, const scalar *b, index_t ldb, scalar beta, scalar *c,
                            index_t ldc) {
    return (product_call){m, n, k, operand(trans_a, a, lda), operand(trans_b, b, ldb), general(c, ldc), alpha, beta};
}
