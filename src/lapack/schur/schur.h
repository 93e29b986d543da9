/* The nonsymmetric eigenproblem. A Schur form T is upper triangular, but a real one has a 2 by 2 block on its diagonal
 * for each conjugate pair. Nothing reads below the subdiagonal of a real T, or below the diagonal of a complex one.
 * Any order may be 0, and nothing fails for lack of memory. */
#pragma once

#include "lapack/qr/qr.h"

/* LAPACK's w, or its wr and wi. */
typedef struct {
    scalar *values;
    real *imaginary; /* NULL for complex data */
} eigenvalues;

/* A = Z T Z^H, where T has order n. Z has `z_rows` rows, and none if it is not wanted. */
typedef struct {
    index_t n;
    matrix t, z;
    index_t z_rows;
} schur_form;

/* ---- gebal and gebak. Outside the active rows and columns, LAPACK's ilo to ihi, A is triangular. ---- */

typedef struct {
    bool permutes, scales;
    range active;
    real *factors; /* LAPACK's `scale`, with the interchanges outside the active range */
} balancing;

/* Fills in `active` and the factors. False if scaling has met a NaN. */
bool balance(const executor *on, index_t n, matrix a, balancing *how) PER_PRECISION(balance);

/* Takes `count` left or right eigenvectors of the balanced matrix to those of the original. */
void unbalance(const balancing *how, side which, index_t n, index_t count, matrix v) PER_PRECISION(unbalance);

/* ---- gehrd and orghr ---- */

/* Sets all n - 1 of tau. False, with A as it was, if a device lacks the workspace. */
bool reduce_to_hessenberg(const executor *on, index_t n, range active, matrix a, scalar *tau)
    PER_PRECISION(reduce_to_hessenberg);

/* Q from the reflectors in `a`, which it may replace. */
void form_hessenberg_q(const executor *on, index_t n, range active, matrix a, const scalar *tau, matrix q)
    PER_PRECISION(form_hessenberg_q);

/* ---- hseqr ---- */

/* T comes in as a Hessenberg matrix, with anything below its subdiagonal. Z has n rows or none. Without `wants_form`
 * only the eigenvalues are right. Returns info, which NaN and Inf make positive. */
index_t find_schur_form(const schur_form *form, range active, bool wants_form, eigenvalues w)
    PER_PRECISION(find_schur_form);

/* ---- trexc and trsen ---- */

/* Moves the block at row `from` to the place of that at row `to`. Both count from 0, and come back as LAPACK's ifst and
 * ilst do. False if two blocks were too close to swap. */
bool move_eigenvalue(const schur_form *form, index_t *from, index_t *to) PER_PRECISION(move_eigenvalue);

/* Moves the blocks with a nonzero flag in either row to the top. False as above. */
bool reorder_schur_form(const schur_form *form, indices flags) PER_PRECISION(reorder_schur_form);

/* The eigenvalues of the blocks in these rows. */
void read_eigenvalues(matrix t, range rows, eigenvalues w) PER_PRECISION(read_eigenvalues);

/* trsen's s and sep for the first m eigenvalues. Either may be NULL. `work` has LAPACK's least sizes. */
void measure_cluster(const executor *on, index_t n, index_t m, matrix t, real *s, real *sep, workspace work)
    PER_PRECISION(measure_cluster);

/* ---- trevc ---- */

/* The left or right eigenvectors of T, as trevc lays them out and scales them. `flags.data` is NULL for all of them,
 * and else selects as above. If `transforms`, V comes in as Z, and gets the eigenvectors of Z T Z^H.
 * `work` holds 2 n reals. T is not written. */
void find_eigenvectors(const executor *on, side which, index_t n, matrix t, indices flags, bool transforms, matrix v,
                       scalar *work) PER_PRECISION(find_eigenvectors);

/* ---- trsyl ---- */

/* A X + sign X B = scale C for an m by n C, which X replaces. A and B are Schur forms or their adjoints. */
typedef struct {
    index_t m, n;
    matrix a, b, c;
    real sign;
} sylvester_equation;

/* False if A and -sign B have eigenvalues so close that they were moved apart. */
bool solve_sylvester(const executor *on, const sylvester_equation *equation, real *scale)
    PER_PRECISION(solve_sylvester);

/* ---- The drivers. geev's A is finite, and `work` has LAPACK's least sizes for the routine and its jobs. ---- */

/* geev and geevx. Vectors and condition numbers that are not wanted are NULL. */
typedef struct {
    index_t n;
    matrix a, left, right;
    eigenvalues w;
    real magnitude; /* of the largest real or imaginary part in A */
    balancing *how; /* NULL for geev, and then so are the next three */
    real *norm, *value_conditions, *vector_conditions;
    workspace work;
} eigenproblem;

/* Returns info. */
index_t solve_eigenproblem(const executor *on, const eigenproblem *problem) PER_PRECISION(solve_eigenproblem);

/* gees. */
typedef struct {
    schur_form form;
    eigenvalues w;
    real magnitude;
    bool (*selects)(const void *context, scalar value, real imaginary); /* NULL: no sorting */
    const void *context;
    indices flags; /* bwork */
    workspace work;
} schur_problem;

/* Returns info. Holds no scratch memory while it calls `selects`. */
index_t solve_schur_problem(const executor *on, const schur_problem *problem, index_t *selected)
    PER_PRECISION(solve_schur_problem);
