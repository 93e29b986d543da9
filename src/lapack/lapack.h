/* The LAPACK routines that we own, and what their entry files share. */
#pragma once

#include "entry/arrays.h"
#include "entry/entry.h"

#define ORGQR REAL_OR_COMPLEX(orgqr, ungqr)
#define ORMQR REAL_OR_COMPLEX(ormqr, unmqr)
#define SYEV REAL_OR_COMPLEX(syev, heev)
#define SYEVD REAL_OR_COMPLEX(syevd, heevd)
#define SYEVR REAL_OR_COMPLEX(syevr, heevr)

EXPORT void FORTRAN(getrf)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, blas_int *ipiv,
                           blas_int *info);
EXPORT void FORTRAN(getrs)(const char *trans, const blas_int *n, const blas_int *nrhs, const scalar *a,
                           const blas_int *lda, const blas_int *ipiv, scalar *b, const blas_int *ldb, blas_int *info);
EXPORT void FORTRAN(gesv)(const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda, blas_int *ipiv,
                          scalar *b, const blas_int *ldb, blas_int *info);
EXPORT void FORTRAN(getri)(const blas_int *n, scalar *a, const blas_int *lda, const blas_int *ipiv, scalar *work,
                           const blas_int *lwork, blas_int *info);

EXPORT void FORTRAN(gecon)(const char *norm, const blas_int *n, const scalar *a, const blas_int *lda, const real *anorm,
                           real *rcond, scalar *work, REAL_OR_COMPLEX(blas_int, real) * spare, blas_int *info);

EXPORT void FORTRAN(potrf)(const char *uplo, const blas_int *n, scalar *a, const blas_int *lda, blas_int *info);
EXPORT void FORTRAN(potrs)(const char *uplo, const blas_int *n, const blas_int *nrhs, const scalar *a,
                           const blas_int *lda, scalar *b, const blas_int *ldb, blas_int *info);
EXPORT void FORTRAN(posv)(const char *uplo, const blas_int *n, const blas_int *nrhs, scalar *a, const blas_int *lda,
                          scalar *b, const blas_int *ldb, blas_int *info);

EXPORT void FORTRAN(geqrf)(const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda, scalar *tau,
                           scalar *work, const blas_int *lwork, blas_int *info);
EXPORT void FORTRAN(ORGQR)(const blas_int *m, const blas_int *n, const blas_int *k, scalar *a, const blas_int *lda,
                           const scalar *tau, scalar *work, const blas_int *lwork, blas_int *info);

EXPORT void FORTRAN(ORMQR)(const char *which_side, const char *trans, const blas_int *m, const blas_int *n,
                           const blas_int *k, const scalar *a, const blas_int *lda, const scalar *tau, scalar *c,
                           const blas_int *ldc, scalar *work, const blas_int *lwork, blas_int *info);

EXPORT void FORTRAN(gesvd)(const char *jobu, const char *jobvt, const blas_int *m, const blas_int *n, scalar *a,
                           const blas_int *lda, real *s, scalar *u, const blas_int *ldu, scalar *vt,
                           const blas_int *ldvt, scalar *work, const blas_int *lwork,
                           IF_COMPLEX(real *rwork) blas_int *info);
EXPORT void FORTRAN(gesdd)(const char *jobz, const blas_int *m, const blas_int *n, scalar *a, const blas_int *lda,
                           real *s, scalar *u, const blas_int *ldu, scalar *vt, const blas_int *ldvt, scalar *work,
                           const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *iwork, blas_int *info);

EXPORT void FORTRAN(SYEV)(const char *jobz, const char *uplo, const blas_int *n, scalar *a, const blas_int *lda,
                          real *w, scalar *work, const blas_int *lwork, IF_COMPLEX(real *rwork) blas_int *info);
EXPORT void FORTRAN(SYEVD)(const char *jobz, const char *uplo, const blas_int *n, scalar *a, const blas_int *lda,
                           real *w, scalar *work, const blas_int *lwork,
                           IF_COMPLEX(real *rwork, const blas_int *lrwork) blas_int *iwork, const blas_int *liwork,
                           blas_int *info);
EXPORT void FORTRAN(SYEVR)(const char *jobz, const char *which, const char *uplo, const blas_int *n, scalar *a,
                           const blas_int *lda, const real *vl, const real *vu, const blas_int *il, const blas_int *iu,
                           const real *abstol, blas_int *m, real *w, scalar *z, const blas_int *ldz, blas_int *isuppz,
                           scalar *work, const blas_int *lwork,
                           IF_COMPLEX(real *rwork, const blas_int *lrwork) blas_int *iwork, const blas_int *liwork,
                           blas_int *info);

typedef struct {
    const char *routine;
    blas_int *info;
} lapack_origin;

INLINE lapack_origin begin(const char *routine, blas_int *info) {
    *info = 0;
    return (lapack_origin){routine, info};
}

/* Like illegal(), and sets info first, because the handler may not return. */
INLINE bool rejects(lapack_origin from, int position, bool is_bad) {
    if (UNLIKELY(is_bad))
        *from.info = -position;
    return illegal(fortran(from.routine), position, is_bad);
}

INLINE indices indices_at(const blas_int *list) { return (indices){(void *)list, WIDE_INTEGERS}; }

/* The block size behind the answers to workspace queries. */
enum { WORK_BLOCK = 64, QUERY = -1 };

/* A workspace size as LAPACK returns it, in a real. It is rounded up, and offers no more than an integer can hold. */
INLINE real size_answer(index_t least, index_t best) {
    index_t size = max(max(least, 1), WIDE_INTEGERS ? best : min(best, INT32_MAX - 1024));
    real answer = (real)size;
    return (index_t)answer < size ? nextafter(answer, REAL_MAX) : answer;
}
