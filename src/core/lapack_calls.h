/* The records of the LAPACK routines and panel kernels that back ends may supply. A routine that is only a portable
 * algorithm keeps its record in its own folder. */
#pragma once

#include "core/calls.h"
#include "core/operation.h"

/* The bounds of MODERATE_VALUES. Squares of these, and long sums of the squares, stay well within range. */
#define SMALLEST_ADMITTED ((real)(IS_SINGLE ? 0x1p-40 : 0x1p-400))
#define LARGEST_ADMITTED ((real)(IS_SINGLE ? 0x1p40 : 0x1p400))

INLINE bool is_moderate_size(real magnitude) {
    return isgreaterequal(magnitude, SMALLEST_ADMITTED) && magnitude <= LARGEST_ADMITTED;
}

/* getf2, potf2: factor these columns of the whole from their diagonal down, once the earlier ones have been applied to
 * them. Pivots and info count from the top of the whole. A device keeps both until it is told to "collect" them. On the
 * CPU, potf2 takes only the square on the diagonal. */
typedef struct {
    const system_call *whole;
    range columns;
} panel_call;

/* The next five are only for a device, and all their arrays are there. A panel has at most so many columns. */
enum { DEVICE_PANEL_WIDTH = 32, DEVICE_CHOLESKY_WIDTH = sizeof(scalar) > 8 ? 32 : 64 };

/* move_rows: makes the interchanges that a device has kept from these whole panels of getf2, in these columns other
 * than the panels' own. */
typedef struct {
    const system_call *whole;
    range pivots, columns;
} row_moves_call;

/* lasyf: takes Bunch and Kaufman's elimination on to the end of these steps, or one further for a pair. The factors go
 * to A, and the pivots are kept as for getf2. `work` is the matrix after the earlier panels, in its first order. W = L
 * D and L have that order too, and DEVICE_LDL_WIDTH + 1 columns, with zeros wherever nothing is to be updated. */
enum { DEVICE_LDL_WIDTH = 63, TRIAL_COLUMNS = 4 };

typedef struct {
    index_t n;
    range steps;
    matrix a, work, w, l;
    matrix trials; /* room for so many columns that are brought up to date */
} indefinite_panel_call;

/* geqr2: QR of an m by n A. Also writes out V, which has room for n columns, and the triangle of S, such that
 * Q = I - V inv(S) V^H. A reflector that is the identity has a zero column in V, and 1 in S. */
typedef struct {
    index_t m, n;
    matrix a, v, s;
    scalar *tau;
} qr_panel_call;

/* lahr2: reduces k columns towards Hessenberg form. A starts below their diagonal, and has m rows and m + 1 columns.
 * Writes out V and T, with their zeros, such that Q = I - V T V^H, and Y = A V T. */
typedef struct {
    index_t m, k;
    matrix a, y, v, t;
    scalar *tau;
} hessenberg_panel_call;

/* substitute: finds these rows of these eigenvectors X of a Schur form or its adjoint T, from right-hand sides that
 * earlier rows have left there. A vector whose eigenvalue is among the rows starts here. T names its triangle. */
typedef struct {
    index_t n;
    matrix t, x;
    vector subdiagonal;
    range rows, columns;
    real least_pivot;
} substitution_call;

/* How a device takes a factorization, or a solver that starts with one, a few columns at a time. */
typedef struct column_steps {
    void (*factor)(const executor *on, const system_call *call, range columns); /* once the earlier ones are done */
    operation *solve;
    bool are_final; /* no later step changes them */
} column_steps;

/* laswp: makes these of the pivots' row interchanges in the n columns of an m by n A, or takes them back. */
typedef struct {
    index_t m, n;
    matrix a;
    indices pivots;
    range steps;
    bool is_backward;
} interchange_call;

/* The row whose interchange comes after `done` others. */
INLINE index_t interchanged_row(const interchange_call *call, index_t done) {
    return call->is_backward ? call->steps.end - 1 - done : call->steps.first + done;
}

/* pack: lets the executor copy an m by k matrix to `copy`, in the layout in which it multiplies fastest. */
typedef struct {
    index_t m, k;
    matrix source;
    scalar *copy;       /* packed_room() scalars */
    const void *layout; /* set by an executor that has made the copy */
} packed_operand;

INLINE index_t packed_room(index_t m, index_t k) { return round_up((m + CACHE_LINE) * k, CACHE_LINE); }

/* gemm_packed: the product's A is the packed operand's source. */
typedef struct {
    product_call product;
    const packed_operand *a;
} packed_product_call;

/* find_zero: *info = the position, from 1, of the first zero on the diagonal, if there is one. */
typedef struct {
    index_t n;
    matrix a;
    index_t *info;
} diagonal_call;

/* magnitude: the largest real or imaginary part in the stored part of an m by n A, or NaN if one is. */
typedef struct {
    index_t m, n;
    matrix a;
    real *magnitude;
} magnitude_call;

/* 1 / (norm |inv(A)|) in the 1-norm, from the LU factors in `a`. For the infinity norm `a` is the adjoint. */
typedef struct {
    index_t n;
    matrix a;
    real norm, *reciprocal;
    index_t *info;
    workspace work;
} condition_call;

/* geqrf turns the m by n A into R and k reflectors. orgqr turns k reflectors into n columns of Q. */
typedef struct {
    index_t m, n, k;
    matrix a;
    scalar *tau;
    workspace work;
} qr_call;

/* C = Q C or C Q for an m by n C. The columns of A hold the k reflectors of Q, which A's transposition applies to. */
typedef struct {
    index_t m, n, k;
    matrix a, c;
    const scalar *tau;
    side side;
    workspace work;
} reflect_call;

typedef enum __attribute__((packed)) { NO_VECTORS, THIN_VECTORS, ALL_VECTORS, VECTORS_OVER_A, BAD_JOB } svd_job;

/* A is finite. Under VECTORS_OVER_A the thin factor replaces A, and `u` or `vt` is A. */
typedef struct {
    index_t m, n;
    matrix a, u, vt;
    real *values;
    svd_job job_u, job_vt;
    index_t *info;
    workspace work;
    real magnitude; /* of the largest real or imaginary part in A */
} svd_call;

INLINE index_t vector_count(svd_job job, index_t order, index_t rank) {
    return job == NO_VECTORS ? 0 : job == ALL_VECTORS ? order : rank;
}

typedef enum __attribute__((packed)) { ALL_VALUES, VALUES_BETWEEN, VALUES_BY_INDEX, BAD_SELECTION } selection;

typedef enum __attribute__((packed)) { BY_SYEVD, BY_SYEV, BY_SYEVR, BY_SYEVX } eigen_driver;

/* A is finite. Only syevr and syevx select values, and have a `z` other than A and a `tolerance`. Only syevr has a
 * `support`. */
typedef struct {
    index_t n;
    matrix a, z;
    real *values;
    bool wants_vectors;
    selection selection;
    real above, up_to, tolerance;
    range chosen; /* from 0 */
    indices support;
    index_t *found, *info;
    workspace work;
    real magnitude; /* as for the SVD */
    eigen_driver driver;
} eigen_call;
