/* Exports slange_ dlange_ clange_ zlange_ slansy_ dlansy_ clansy_ zlansy_ clanhe_ zlanhe_
 * slantr_ dlantr_ clantr_ zlantr_, and for each its LAPACKE_ name with and without _work. */
#include "entry/lapacke.h"
#include "lapack/auxiliary/letters.h"

INLINE real run(const char *routine, const char *norm, index_t m, index_t n, const scalar *a, index_t lda, part stored,
                kind structure) {
    real result = 0;
    norm_call call = {m, n, {(scalar *)a, max(0, lda), AS_STORED, stored, structure}, norm_from_letter(norm), &result};
    if (m > 0 && n > 0 && call.which != BAD_NORM)
        dispatch(OP(lange), routine, &call, volume(m, n, 1));
    return result;
}

INLINE part upper_or_else_lower(const char *uplo) { return is_letter(uplo, 'U') ? UPPER : LOWER; }

EXPORT real FORTRAN(lange)(const char *norm, const blas_int *m, const blas_int *n, const scalar *a, const blas_int *lda,
                           real *work) {
    return (void)work, run(NAME(lange), norm, *m, *n, a, *lda, WHOLE, GENERAL);
}

EXPORT real FORTRAN(lansy)(const char *norm, const char *uplo, const blas_int *n, const scalar *a, const blas_int *lda,
                           real *work) {
    return (void)work, run(NAME(lansy), norm, *n, *n, a, *lda, upper_or_else_lower(uplo), SYMMETRIC);
}

EXPORT real FORTRAN(lantr)(const char *norm, const char *uplo, const char *diag, const blas_int *m, const blas_int *n,
                           const scalar *a, const blas_int *lda, real *work) {
    part stored = upper_or_else_lower(uplo);
    return (void)work, run(NAME(lantr), norm, stored == UPPER ? min(*m, *n) : *m, stored == LOWER ? min(*m, *n) : *n, a,
                           *lda, stored, is_letter(diag, 'U') ? UNIT_TRIANGULAR : GENERAL);
}

WHEEL_NAME(lange);
WHEEL_NAME(lansy);
WHEEL_NAME(lantr);

/* ---- LAPACKE ---- */

/* Turns a call by rows into one on the transpose. If the call is illegal, it is reported and `answer` is netlib's. */
static bool is_legal(const char *routine, int order, char *norm, char *uplo, index_t n, index_t lda, int position,
                     real *answer) {
    wrapping call = begin_wrapping(routine, order, false);
    *uplo = upper_or_else_lower(uplo) == UPPER ? 'U' : 'L';
    flip_triangle(&call, uplo, n, lda, position);
    if (call.by_rows)
        *norm = transposed_norm(*norm);
    is_ready(&call);
    index_t info = end_wrapping(&call, 0);
    *answer = call.by_rows ? (real)info : 0;
    return info == 0;
}

EXPORT real LAPACKE_WORK(lange)(int order, char norm, blas_int m, blas_int n, const scalar *a, blas_int lda,
                                real *work) {
    real answer;
    if (!is_legal(WORK_NAME(lange), order, &norm, &(char){0}, n, lda, 6, &answer))
        return answer;
    return FORTRAN(lange)(&norm, order == CblasRowMajor ? &n : &m, order == CblasRowMajor ? &m : &n, a, &lda, work);
}

EXPORT real LAPACKE(lange)(int order, char norm, blas_int m, blas_int n, const scalar *a, blas_int lda) {
    plain_call call = begin_plain(LAPACKE_NAME(lange), order, 0, 0, 0);
    screen(&call, 5, 0, m, n, a, lda);
    return call.info != 0 ? (real)call.info : LAPACKE_WORK(lange)(order, norm, m, n, a, lda, NULL);
}

EXPORT real LAPACKE_WORK(lansy)(int order, char norm, char uplo, blas_int n, const scalar *a, blas_int lda,
                                real *work) {
    real answer;
    if (!is_legal(WORK_NAME(lansy), order, &norm, &uplo, n, lda, 6, &answer))
        return answer;
    return FORTRAN(lansy)(&norm, &uplo, &n, a, &lda, work);
}

EXPORT real LAPACKE(lansy)(int order, char norm, char uplo, blas_int n, const scalar *a, blas_int lda) {
    plain_call call = begin_plain(LAPACKE_NAME(lansy), order, 0, 0, 0);
    screen(&call, 5, uplo, n, n, a, lda);
    return call.info != 0 ? (real)call.info : LAPACKE_WORK(lansy)(order, norm, uplo, n, a, lda, NULL);
}

EXPORT real LAPACKE_WORK(lantr)(int order, char norm, char uplo, char diag, blas_int m, blas_int n, const scalar *a,
                                blas_int lda, real *work) {
    real answer;
    if (!is_legal(WORK_NAME(lantr), order, &norm, &uplo, n, lda, 8, &answer))
        return answer;
    bool by_rows = order == CblasRowMajor;
    return FORTRAN(lantr)(&norm, &uplo, &diag, by_rows ? &n : &m, by_rows ? &m : &n, a, &lda, work);
}

/* A trapezoid is a triangle, and a rectangle below or beside it. */
EXPORT real LAPACKE(lantr)(int order, char norm, char uplo, char diag, blas_int m, blas_int n, const scalar *a,
                           blas_int lda) {
    plain_call call = begin_plain(LAPACKE_NAME(lantr), order, 0, 0, 0);
    index_t rank = max(0, min(m, n)), down = order == CblasRowMajor ? lda : 1,
            across = order == CblasRowMajor ? 1 : lda;
    screen_triangle(&call, 7, uplo, diag, rank, a, lda);
    if (part_from_letter(&uplo) == LOWER && (order == CblasRowMajor || m <= lda))
        screen(&call, 7, 0, m - rank, rank, a + rank * down, lda);
    else if (part_from_letter(&uplo) == UPPER && (order != CblasRowMajor || n <= lda))
        screen(&call, 7, 0, rank, n - rank, a + rank * across, lda);
    return call.info != 0 ? (real)call.info : LAPACKE_WORK(lantr)(order, norm, uplo, diag, m, n, a, lda, NULL);
}

#if IS_COMPLEX
EXPORT real FORTRAN(lanhe)(const char *norm, const char *uplo, const blas_int *n, const scalar *a, const blas_int *lda,
                           real *work) {
    return (void)work, run(NAME(lanhe), norm, *n, *n, a, *lda, upper_or_else_lower(uplo), HERMITIAN);
}

WHEEL_NAME(lanhe);

EXPORT real LAPACKE_WORK(lanhe)(int order, char norm, char uplo, blas_int n, const scalar *a, blas_int lda,
                                real *work) {
    real answer;
    if (!is_legal(WORK_NAME(lanhe), order, &norm, &uplo, n, lda, 6, &answer))
        return answer;
    return FORTRAN(lanhe)(&norm, &uplo, &n, a, &lda, work);
}

EXPORT real LAPACKE(lanhe)(int order, char norm, char uplo, blas_int n, const scalar *a, blas_int lda) {
    plain_call call = begin_plain(LAPACKE_NAME(lanhe), order, 0, 0, 0);
    screen(&call, 5, uplo, n, n, a, lda);
    return call.info != 0 ? (real)call.info : LAPACKE_WORK(lanhe)(order, norm, uplo, n, a, lda, NULL);
}
#endif
