/* What entry files share: reading flags, checking arguments, and handing the record on. */
#pragma once

#include "core/calls.h"
#include "core/operations.h"
#include "dispatch/dispatch.h"
#include "entry/errors.h"
#include "entry/names.h"

#include <xblas/cblas.h>

/* CBLAS passes real scalars by value, and complex scalars and arrays through void pointers. */
#if IS_COMPLEX
typedef const void *cblas_scalar;
typedef void cblas_array;
INLINE scalar value_of(cblas_scalar argument) { return *(const scalar *)argument; }
#else
typedef real cblas_scalar;
typedef real cblas_array;
INLINE scalar value_of(cblas_scalar argument) { return argument; }
#endif

typedef struct {
    const char *routine;
    layout layout;
} origin;

INLINE origin fortran(const char *routine) { return (origin){routine, FROM_FORTRAN}; }

INLINE origin cblas(const char *routine, CBLAS_LAYOUT order) {
    return (origin){routine, order == CblasColMajor ? COLUMN_MAJOR : order == CblasRowMajor ? ROW_MAJOR : BAD_LAYOUT};
}

INLINE bool by_rows(origin from) { return from.layout == ROW_MAJOR; }

/* Each reports the argument if it is bad, and returns whether it was. Chain them with || in netlib's order. */
INLINE bool illegal(origin from, int position, bool is_bad) {
    if (UNLIKELY(is_bad))
        report_illegal(from.routine, from.layout, position, false, WIDE_INTEGERS);
    return is_bad;
}

INLINE bool illegal_flag(origin from, int position, bool is_bad) {
    if (UNLIKELY(is_bad))
        report_illegal(from.routine, from.layout, position, true, WIDE_INTEGERS);
    return is_bad;
}

INLINE bool illegal_layout(origin from) { return illegal_flag(from, 0, from.layout == BAD_LAYOUT); }

INLINE bool too_short(index_t ld, index_t rows) { return ld < rows || ld < 1; }

/* In either case. */
INLINE bool is_letter(const char *flag, char capital) { return (*flag & ~('a' - 'A')) == capital; }

#define TRANSPOSE_FOR_C REAL_OR_COMPLEX(TRANSPOSED, ADJOINT)

INLINE transpose transpose_from_letter(const char *flag) {
    if (LIKELY(is_letter(flag, 'N')))
        return AS_STORED;
    return is_letter(flag, 'T') ? TRANSPOSED : is_letter(flag, 'C') ? TRANSPOSE_FOR_C : BAD_TRANSPOSE;
}

#define CONJUGATE_ONLY REAL_OR_COMPLEX(AS_STORED, CONJUGATED)

/* OpenBLAS adds R, for the conjugate that is not transposed. */
INLINE transpose transpose_or_conjugate(const char *flag) {
    transpose standard = transpose_from_letter(flag);
    return UNLIKELY(standard == BAD_TRANSPOSE) && is_letter(flag, 'R') ? CONJUGATE_ONLY : standard;
}

INLINE part part_from_letter(const char *flag) {
    return is_letter(flag, 'L') ? LOWER : is_letter(flag, 'U') ? UPPER : BAD_PART;
}

INLINE kind diagonal_from_letter(const char *flag) {
    return is_letter(flag, 'N') ? TRIANGULAR : is_letter(flag, 'U') ? UNIT_TRIANGULAR : BAD_KIND;
}

INLINE side side_from_letter(const char *flag) {
    return is_letter(flag, 'L') ? LEFT : is_letter(flag, 'R') ? RIGHT : BAD_SIDE;
}

INLINE transpose transpose_from_enum(CBLAS_TRANSPOSE flag) {
    return flag == CblasNoTrans       ? AS_STORED
           : flag == CblasTrans       ? TRANSPOSED
           : flag == CblasConjTrans   ? TRANSPOSE_FOR_C
           : flag == CblasConjNoTrans ? CONJUGATE_ONLY
                                      : BAD_TRANSPOSE;
}

INLINE part part_from_enum(CBLAS_UPLO flag) {
    return flag == CblasLower ? LOWER : flag == CblasUpper ? UPPER : BAD_PART;
}

INLINE kind diagonal_from_enum(CBLAS_DIAG flag) {
    return flag == CblasNonUnit ? TRIANGULAR : flag == CblasUnit ? UNIT_TRIANGULAR : BAD_KIND;
}

INLINE side side_from_enum(CBLAS_SIDE flag) { return flag == CblasLeft ? LEFT : flag == CblasRight ? RIGHT : BAD_SIDE; }

INLINE matrix operand(transpose trans, const scalar *data, index_t ld) {
    return (matrix){.data = (scalar *)data, .ld = ld, .trans = trans};
}

INLINE matrix structured(kind structure, part stored, const scalar *data, index_t ld) {
    return shaped(structure, stored, general(data, ld));
}

/* BLAS walks a vector with a negative increment from the far end of its storage. */
INLINE vector strided(index_t n, const scalar *data, index_t inc) {
    return (vector){(scalar *)data + (UNLIKELY(inc < 0) ? (1 - n) * inc : 0), inc};
}

/* Puts a matrix into a record field by field. A copy of the whole would be a wide load of several narrow stores just
 * made, which stalls for longer than a tiny call takes. */
#define FIELDS(a) \
    { (a).data, (a).ld, (a).trans, (a).stored, (a).kind }

INLINE uint64_t volume(index_t m, index_t n, index_t k) { return (uint64_t)m * (uint64_t)n * (uint64_t)k; }

INLINE void dispatch(operation *op, const char *routine, const void *record, uint64_t work) {
    dispatch_in(op, record, work, routine);
}
