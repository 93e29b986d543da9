#include "support/judge.h"

#include <math.h>

static void qr(problem *call) {
    if (takes(call->routine, "k"))
        call->n = least(call->n, call->m), call->k = call->k <= call->n ? call->k : call->n;
    call->A = general(call, call->m, call->n);
    call->x = vector_of(call->precision, takes(call->routine, "k") ? call->k : rank_of(call), 1);
}

static void make_reflectors(problem *call) {
    problem factored = oracle_on_a(call, "geqrf", call->A.rows, call->A.columns);
    write_all(&call->A, read_all(&factored.A));
    write_all(&call->x, read_all(&factored.x));
    release_arrays(&factored);
}

static void judge_geqrf(const problem *input, const problem *got, const problem *want) {
    int (*zungqr)(int, int, int, int, cplx *, int, cplx *) = find_symbol(ORACLE, "LAPACKE_zungqr");
    int rank = (int)rank_of(got);
    if (!agrees_on_success(got, want) || rank == 0)
        return;
    dense a = read_all(&input->A), q = read_block(&got->A, got->m, rank),
          r = triangle(read_block(&got->A, rank, got->n), 'U');
    zungqr(102, (int)got->m, rank, rank, q.values, (int)got->m, read_all(&got->x).values);
    expect_small(got, "residual of A = Q R", distance(product(q, r), a), norm(a));
    expect_small(got, "departure from orthogonality", departure_from_orthonormal(q), 1);
}

static void judge_orgqr(const problem *input, const problem *got, const problem *want) {
    (void)input;
    if (agrees_on_success(got, want))
        expect_small(got, "error of Q", distance(read_all(&got->A), read_all(&want->A)), 1);
}

/* A holds k reflectors, which act on one side of C. */
static void reflection(problem *call) {
    long order = call->side == 'L' ? call->m : call->n;
    call->k = least(call->k, order);
    if (call->trans == 'T' || call->trans == 'C')
        call->trans = is_complex(call->precision) ? 'C' : 'T';
    call->A = general(call, order, call->k), call->C = general(call, call->m, call->n);
    call->x = vector_of(call->precision, call->k, 1);
}

static void judge_ormqr(const problem *input, const problem *got, const problem *want) {
    if (agrees_on_success(got, want))
        expect_small(got, "error of C", distance(read_all(&got->C), read_all(&want->C)), norm(read_all(&input->C)));
}

ROUTINE_TABLE = {
    {"?geqrf", "?geqrf", "m n A tau " WORK " info", "Ax", "RCHGV", qr, NULL, judge_geqrf},
    {"?orgqr", "?ungqr", "m n k A tau " WORK " info", "A", "RCHGV", qr, make_reflectors, judge_orgqr},
    {"?ormqr", "?unmqr", "side trans m n k A tau C " WORK " info", "C", "RCHGV", reflection, make_reflectors,
     judge_ormqr},
    {0},
};
