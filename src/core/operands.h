/* Vectors and column-major matrices as call records describe them, and the arithmetic of their addresses. */
#pragma once

#include "runtime/scalar.h"

/* Element i is data[i * inc], whatever the sign of inc. */
typedef struct {
    scalar *data;
    index_t inc;
} vector;

/* Two independent bits. CONJUGATED alone comes from row-major level-2 calls and from matcopy. */
typedef enum __attribute__((packed)) { AS_STORED, TRANSPOSED, CONJUGATED, ADJOINT, BAD_TRANSPOSE } transpose;

typedef enum __attribute__((packed)) { WHOLE, LOWER, UPPER, BAD_PART } part;

typedef enum __attribute__((packed)) { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR, UNIT_TRIANGULAR, BAD_KIND } kind;

typedef enum __attribute__((packed)) { LEFT, RIGHT, BAD_SIDE } side;

/* The operand is `trans` applied to the stored matrix. `stored` names the triangle that holds it in memory. */
typedef struct {
    scalar *data;
    index_t ld;
    transpose trans;
    part stored;
    kind kind;
} matrix;

/* Real code says SYMMETRIC wherever complex code says HERMITIAN, so that they share their bodies. */
#define SELF_ADJOINT (IS_COMPLEX ? HERMITIAN : SYMMETRIC)

INLINE matrix general(const scalar *data, index_t ld) { return (matrix){.data = (scalar *)data, .ld = ld}; }

INLINE bool is_transposed(matrix a) { return a.trans & TRANSPOSED; }
INLINE bool is_conjugated(matrix a) { return IS_COMPLEX && (a.trans & CONJUGATED); }

/* General, and as it is stored. Two comparisons would become one wide load, which must wait for the narrow stores that
 * have just made the record. */
INLINE bool is_plain(matrix a) { return (a.trans | a.kind) == 0; }

INLINE bool is_mirrored(matrix a) { return a.kind == SYMMETRIC || a.kind == HERMITIAN; }

INLINE matrix applying(transpose trans, matrix a) {
    a.trans ^= IS_COMPLEX ? trans : trans & TRANSPOSED;
    return a;
}
INLINE matrix transposed(matrix a) { return applying(TRANSPOSED, a); }
INLINE matrix adjoint(matrix a) { return applying(ADJOINT, a); }

/* What turns one triangle of a symmetric or Hermitian matrix into the other. */
INLINE transpose mirror_of(kind structure) { return structure == HERMITIAN ? ADJOINT : TRANSPOSED; }

INLINE matrix shaped(kind structure, part stored, matrix a) {
    a.kind = structure;
    a.stored = stored;
    return a;
}

INLINE part flipped(part triangle) { return triangle == LOWER ? UPPER : triangle == UPPER ? LOWER : triangle; }

/* The stored triangle, as it appears in the operand. */
INLINE part visible_part(matrix a) { return is_transposed(a) ? flipped(a.stored) : a.stored; }

INLINE bool holds(part triangle, index_t i, index_t j) {
    return triangle == LOWER ? i >= j : triangle != UPPER || i <= j;
}

/* The rows of column j that lie in the triangle. */
INLINE range rows_in(part triangle, index_t rows, index_t j) {
    return (range){triangle == LOWER ? j : 0, triangle == UPPER ? min(rows, j + 1) : rows};
}

INLINE index_t row_step(matrix a) { return is_transposed(a) ? a.ld : 1; }
INLINE index_t column_step(matrix a) { return is_transposed(a) ? 1 : a.ld; }
INLINE scalar *at(matrix a, index_t i, index_t j) { return a.data + i * row_step(a) + j * column_step(a); }

/* Element (i, j) of the operand, wherever it is kept. Not for the zeros of a triangular matrix. */
INLINE scalar element(matrix a, index_t i, index_t j) {
    if (i == j && a.kind == UNIT_TRIANGULAR)
        return 1;
    if (i == j && a.kind == HERMITIAN)
        return *(const real *)at(a, i, i);
    if (is_mirrored(a) && !holds(visible_part(a), i, j))
        a = applying(mirror_of(a.kind), a);
    return conjugate_if(is_conjugated(a), *at(a, i, j));
}

/* The block that starts at (i, j). Of a structured matrix, it must lie on the diagonal or wholly to one side. */
INLINE matrix block_at(matrix a, index_t i, index_t j) {
    if (i != j) {
        if (is_mirrored(a) && !holds(visible_part(a), i, j))
            a = applying(mirror_of(a.kind), a);
        a = shaped(GENERAL, WHOLE, a);
    }
    a.data = at(a, i, j);
    return a;
}

INLINE vector adjacent(const scalar *data) { return (vector){(scalar *)data, 1}; }
INLINE vector diagonal_of(matrix a) { return (vector){a.data, a.ld + 1}; }
INLINE vector column_of(matrix a, index_t j) { return (vector){at(a, 0, j), row_step(a)}; }
INLINE vector tail_of(vector x, index_t first) { return (vector){x.data + first * x.inc, x.inc}; }
INLINE scalar *item(vector x, index_t i) { return x.data + i * x.inc; }

/* Whether an update of one from the other may take the elements in any order. */
INLINE bool can_be_split(index_t n, vector x, vector y) {
    if (x.inc == 0 || y.inc == 0)
        return false;
    uintptr_t x_ends[] = {(uintptr_t)x.data, (uintptr_t)item(x, n - 1)},
              y_ends[] = {(uintptr_t)y.data, (uintptr_t)item(y, n - 1)};
    return (x.data == y.data && x.inc == y.inc) || x_ends[x.inc > 0] < y_ends[y.inc < 0] ||
           y_ends[y.inc > 0] < x_ends[x.inc < 0];
}

INLINE scalar *gather(index_t n, vector from, scalar *to) {
    for (index_t i = 0; i < n; i++)
        to[i] = *item(from, i);
    return to;
}

/* The caller's array of 32- or 64-bit integers. */
typedef struct {
    void *data;
    bool wide;
} indices;

INLINE index_t get_index(indices list, index_t i) {
    return list.wide ? ((const int64_t *)list.data)[i] : ((const int32_t *)list.data)[i];
}

INLINE void set_index(indices list, index_t i, index_t value) {
    if (list.wide)
        ((int64_t *)list.data)[i] = value;
    else
        ((int32_t *)list.data)[i] = (int32_t)value;
}

INLINE indices indices_from(indices list, index_t first) {
    return (indices){(char *)list.data + first * (list.wide ? 8 : 4), list.wide};
}
