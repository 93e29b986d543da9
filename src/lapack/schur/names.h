/* What this family's files with names share. A helper that dispatches must be inlined, so that dispatch sees who has
 * called the routine. */
#pragma once

#include "entry/lapacke.h"
#include "lapack/schur/calls.h"

/* Like IF_COMPLEX and AND_IF_COMPLEX. */
#if IS_COMPLEX
#define IF_REAL(...)
#define AND_IF_REAL(...)
#else
#define IF_REAL(...) __VA_ARGS__,
#define AND_IF_REAL(...) , __VA_ARGS__
#endif

/* A real routine has wr and wi for w, which moves the later arguments by WI places. */
enum { WI = !IS_COMPLEX };
#define EIGENVALUES(w, wi) ((eigenvalues){w, REAL_OR_COMPLEX(wi, NULL)})

INLINE bool is_none_of(const char *flag, const char *letters) {
    while (*letters && !is_letter(flag, *letters))
        letters++;
    return !*letters;
}

INLINE balancing balancing_from_letter(const char *job, const real *factors) {
    return (balancing){is_letter(job, 'P') || is_letter(job, 'B'), is_letter(job, 'S') || is_letter(job, 'B'),
                       .factors = (real *)factors};
}

INLINE range active_range(index_t ilo, index_t ihi) { return (range){ilo - 1, ihi}; }

/* Checks ilo, which is at this position, and ihi. */
INLINE bool rejects_range(lapack_origin from, int position, index_t n, index_t ilo, index_t ihi) {
    return rejects(from, position, ilo < 1 || ilo > max(1, n)) ||
           rejects(from, position + 1, ihi < min(ilo, n) || ihi > n);
}

INLINE matrix if_wanted(bool is_wanted, scalar *data, index_t ld) { return general(is_wanted ? data : NULL, ld); }

INLINE schur_form form_of(index_t n, scalar *t, index_t ldt, bool wants_z, scalar *z, index_t ldz) {
    return (schur_form){n, general(t, ldt), if_wanted(wants_z, z, ldz), wants_z ? n : 0};
}

INLINE bool lacks_work(index_t lwork, index_t least) { return lwork != QUERY && too_short(lwork, least); }

INLINE void answer_size(scalar *work, index_t least, index_t n) {
    STORE(work, size_answer(least, least + n * WORK_BLOCK));
}

/* Reads nothing of T but its subdiagonal. */
INLINE index_t selected_rows(index_t n, matrix t, indices flags, bool moves_flags) {
    index_t rows = 0;
    if (n > 0)
        run_anywhere(OP(count_flags), &(flags_call){n, {t.data + 1, t.ld + 1}, flags, moves_flags, &rows});
    return rows;
}

/* For LAPACKE: a matrix that only some jobs use. */
INLINE converted *convert_if(wrapping *call, bool is_used, index_t rows, index_t columns, scalar *data, index_t ld,
                             access_mode mode, int position) {
    return convert(call, rows, is_used ? columns : 0, data, ld, mode, position);
}
