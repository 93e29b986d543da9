/* Exports LAPACKE_sgesvd LAPACKE_dgesvd LAPACKE_cgesvd LAPACKE_zgesvd LAPACKE_sgesdd LAPACKE_dgesdd LAPACKE_cgesdd
 * LAPACKE_zgesdd, and the _work form of each. */
#include "lapack/lapacke/wrapper.h"

/* How many vectors go to an array of their own. */
static index_t separate_vectors(char job, index_t order, index_t rank) {
    return upper_case(job) == 'A' ? order : upper_case(job) == 'S' ? rank : 0;
}

typedef struct {
    converted *a, *u, *vt;
} svd_matrices;

/* The three leading dimensions stand at `position`, three places after it and five places after it. */
static svd_matrices convert_all(wrapping *call, char jobu, char jobvt, index_t m, index_t n, matrix a, matrix u,
                                matrix vt, int position) {
    index_t vt_rows = separate_vectors(jobvt, n, min(m, n));
    svd_matrices all;
    all.a = convert(call, m, n, a.data, a.ld, UPDATED, position);
    all.u = convert(call, m, separate_vectors(jobu, m, min(m, n)), u.data, u.ld, WRITTEN, position + 3);
    all.vt = convert(call, vt_rows, vt_rows > 0 ? n : 0, vt.data, vt.ld, WRITTEN, position + 5);
    return all;
}

EXPORT blas_int LAPACKE_WORK(gesvd)(int order, char jobu, char jobvt, blas_int m, blas_int n, scalar *a, blas_int lda,
                                    real *s, scalar *u, blas_int ldu, scalar *vt, blas_int ldvt, scalar *work,
                                    blas_int lwork AND_IF_COMPLEX(real *rwork)) {
    wrapping call = begin_wrapping(WORK_NAME(gesvd), order, lwork == QUERY);
    svd_matrices c = convert_all(&call, jobu, jobvt, m, n, general(a, lda), general(u, ldu), general(vt, ldvt), 7);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gesvd)
    (&jobu, &jobvt, &m, &n, c.a->data, INT(c.a->ld), s, c.u->data, INT(c.u->ld), c.vt->data, INT(c.vt->ld), work,
     &lwork, IF_COMPLEX(rwork) & info);
    return (blas_int)end_wrapping(&call, info);
}

/* `superb` gets the superdiagonal that failed to converge, which is zero after success. */
EXPORT blas_int LAPACKE(gesvd)(int order, char jobu, char jobvt, blas_int m, blas_int n, scalar *a, blas_int lda,
                               real *s, scalar *u, blas_int ldu, scalar *vt, blas_int ldvt, real *superb) {
    if (!is_layout(LAPACKE_NAME(gesvd), order))
        return -1;
    scalar size = 0;
    blas_int info = has_nan(order, 0, m, n, a, lda) ? -6
                                                    : LAPACKE_WORK(gesvd)(order, jobu, jobvt, m, n, a, lda, s, u, ldu,
                                                                          vt, ldvt, &size, QUERY AND_IF_COMPLEX(NULL));
    if (info != 0)
        return info;
    index_t rank = min(m, n);
    workspace work = take_workspace(LAPACKE_NAME(gesvd), (index_t)re(size), 5 * rank, 0);
    if (!work.scalars)
        return WORK_MEMORY_ERROR;
    real *superdiagonal = REAL_OR_COMPLEX(work.scalars + 1, work.reals);
    for (index_t i = 0; i + 1 < rank; i++)
        superdiagonal[i] = NAN;
    info = LAPACKE_WORK(gesvd)(order, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, work.scalars,
                               (blas_int)re(size) AND_IF_COMPLEX(work.reals));
    for (index_t i = 0; i + 1 < rank && info <= 0; i++)
        superdiagonal[i] = 0;
    if (rank > 1)
        store_bytes(superb, superdiagonal, (size_t)(rank - 1) * sizeof *superb);
    return released(work, info);
}

EXPORT blas_int LAPACKE_WORK(gesdd)(int order, char jobz, blas_int m, blas_int n, scalar *a, blas_int lda, real *s,
                                    scalar *u, blas_int ldu, scalar *vt, blas_int ldvt, scalar *work, blas_int lwork,
                                    IF_COMPLEX(real *rwork) blas_int *iwork) {
    wrapping call = begin_wrapping(WORK_NAME(gesdd), order, lwork == QUERY);
    char smaller_factor = (char)(upper_case(jobz) == 'O' ? 'S' : jobz);
    svd_matrices c = convert_all(&call, (char)(m >= n ? jobz : smaller_factor), (char)(m >= n ? smaller_factor : jobz),
                                 m, n, general(a, lda), general(u, ldu), general(vt, ldvt), 6);
    blas_int info = 0;
    if (is_ready(&call))
        FORTRAN(gesdd)
    (&jobz, &m, &n, c.a->data, INT(c.a->ld), s, c.u->data, INT(c.u->ld), c.vt->data, INT(c.vt->ld), work, &lwork,
     IF_COMPLEX(rwork) iwork, &info);
    return (blas_int)end_wrapping(&call, info);
}

EXPORT blas_int LAPACKE(gesdd)(int order, char jobz, blas_int m, blas_int n, scalar *a, blas_int lda, real *s,
                               scalar *u, blas_int ldu, scalar *vt, blas_int ldvt) {
    if (!is_layout(LAPACKE_NAME(gesdd), order))
        return -1;
    scalar size = 0;
    blas_int info = has_nan(order, 0, m, n, a, lda) ? -5
                                                    : LAPACKE_WORK(gesdd)(order, jobz, m, n, a, lda, s, u, ldu, vt,
                                                                          ldvt, &size, QUERY, IF_COMPLEX(NULL) NULL);
    if (info != 0)
        return info;
    index_t rank = min(m, n),
            reals = upper_case(jobz) == 'N' ? 7 * rank : rank * max(5 * rank + 7, 2 * max(m, n) + 2 * rank + 1);
    workspace work = take_workspace(LAPACKE_NAME(gesdd), (index_t)re(size), IS_COMPLEX * reals, 8 * rank);
    if (!work.scalars)
        return WORK_MEMORY_ERROR;
    return released(work, LAPACKE_WORK(gesdd)(order, jobz, m, n, a, lda, s, u, ldu, vt, ldvt, work.scalars,
                                              (blas_int)re(size), IF_COMPLEX(work.reals) work.integers.data));
}
