/* The records and descriptors of the nonsymmetric eigenproblem. ormhr has none, since it is ormqr on a block. */
#pragma once

#include "lapack/schur/schur.h"

DECLARE_OPERATION(gebal);
DECLARE_OPERATION(gebak);
DECLARE_OPERATION(gehrd);
DECLARE_OPERATION(orghr);
DECLARE_OPERATION(hseqr);
DECLARE_OPERATION(trexc);
DECLARE_OPERATION(trsen);
DECLARE_OPERATION(trevc);
DECLARE_OPERATION(trsyl);
DECLARE_OPERATION(geev);
DECLARE_OPERATION(gees);

/* A step of the entries of trsen and trevc, whose argument checks depend on what is selected. */
DECLARE_OPERATION(count_flags);

/* A step of trevc that only a device takes. */
DECLARE_OPERATION(all_vectors);

/* gebal. `info` becomes 1 if scaling meets a NaN. */
typedef struct {
    index_t n;
    matrix a;
    balancing how;
    range *active;
    index_t *info;
} balance_call;

/* gebak. V has `count` columns. */
typedef struct {
    index_t n, count;
    matrix v;
    balancing how;
    side side;
} unbalance_call;

/* gehrd and orghr. A driver's gehrd also forms Q, if that has data. */
typedef struct {
    index_t n;
    range active;
    matrix a;
    scalar *tau;
    matrix q;
} hessenberg_call;

/* hseqr. */
typedef struct {
    schur_form form;
    range active;
    bool wants_form, starts_z; /* as the identity */
    eigenvalues w;
    index_t *info;
} iteration_call;

/* trexc. The rows count from 0. */
typedef struct {
    schur_form form;
    index_t *from, *to, *info;
} move_call;

/* count_flags: the rows of the blocks that have a flag in either row. A complex T has no subdiagonal. */
typedef struct {
    index_t n;
    vector subdiagonal;
    indices flags;
    bool moves_flags; /* to the first row of each pair */
    index_t *rows;
} flags_call;

/* trsen. The flags select m rows. Condition numbers that are not wanted are NULL. */
typedef struct {
    schur_form form;
    indices flags;
    index_t m;
    eigenvalues w;
    real *s, *sep;
    workspace work;
    index_t *info;
} cluster_call;

/* trevc and trevc3. Each side is NULL or has m columns. The rest is as for find_eigenvectors. */
typedef struct {
    index_t n, m;
    matrix t, left, right;
    indices flags;
    bool transforms;
    scalar *work;
} eigenvector_call;

/* all_vectors: V = Z X, where V comes in as Z, and X has the eigenvectors of T or its adjoint, at any scale. */
typedef struct {
    index_t n;
    matrix t, v; /* T names its triangle */
    vector subdiagonal;
    matrix on_host; /* T again, which stays there and says where the pairs are */
} all_vectors_call;

/* A complex Schur form has none. */
INLINE void add_subdiagonal(array_list *list, vector *subdiagonal, index_t n) {
    add_array(list, (array_field){{(void **)&subdiagonal->data, &subdiagonal->inc},
                                  .rows = 1,
                                  IS_COMPLEX ? 0 : n - 1,
                                  SCALAR_BYTES,
                                  .use = INPUT,
                                  .is_vector = true});
}

/* trsyl and trsyl3. */
typedef struct {
    sylvester_equation equation;
    real *scale;
    index_t *info;
} sylvester_call;

/* geev and geevx. A record is copied and so cannot point into itself: `problem.how` is NULL, and geevx's stands beside
 * it. Only geevx has `active`. */
typedef struct {
    eigenproblem problem;
    balancing how;
    range *active;
    index_t *info;
} eigenproblem_call;

/* gees. */
typedef struct {
    schur_problem problem;
    index_t *selected, *info;
} schur_call;
