/* Least squares, and QR's kin. k is the number of right-hand sides, vl is rcond, and own[0] a block's width. */
#include "support/judge.h"

#include <math.h>
#include <string.h>

static bool push_own(argument_list *list, problem *call, const char *word) {
    if (strcmp(word, "rcond") == 0)
        push_number(list, real_precision(call->precision), call->vl);
    else if (strcmp(word, "nb") == 0)
        push_integer(list, call->own[0]);
    else
        return false;
    return true;
}

static void spell_adjoint(problem *call) {
    if (call->trans == 'T' || call->trans == 'C')
        call->trans = is_complex(call->precision) ? 'C' : 'T';
}

static void size_work(const problem *call, long sizes[3]) {
    long rank = most(0, rank_of(call)), longer = most(call->m, call->n), nrhs = most(0, call->k);
    if (takes(call->routine, "nb"))
        sizes[0] = call->own[0] * (takes(call->routine, "side") && call->side != 'L' ? call->m : call->n);
    sizes[1] = takes(call->routine, "p") ? 2 * call->n : 5 * rank;
    if (takes(call->routine, "iwork"))
        sizes[1] = 140 * rank + 77 * nrhs + longer * (1 + nrhs) + 676, sizes[2] = 41 * rank;
}

/* ---- Least squares ---- */

/* A little under what gelsd's manual asks for. */
static long floor_for_gelsd(const problem *call) {
    long rank = rank_of(call), levels = rank < 26 ? rank > 13 : 1 + (long)log2((double)rank / 26);
    if (is_complex(call->precision) || (rank == 0 && call->precision == 's'))
        return rank * call->k;
    return rank * (62 + 8 * levels + call->k) + 670;
}

static void fit(problem *call) {
    spell_adjoint(call);
    if (takes(call->routine, "s"))
        call->k = most(1, call->k); /* netlib's gelsd and gelss fail without a right-hand side */
    call->work_floor = takes(call->routine, "iwork") ? floor_for_gelsd(call) : 0;
    call->vl = is_single(call->precision) ? 1e-4 : 1e-9;
    call->A = general(call, call->m, call->n), call->B = general(call, most(call->m, call->n), call->k);
    if (takes(call->routine, "s"))
        call->s = vector_of(real_precision(call->precision), rank_of(call), 1);
    if (takes(call->routine, "p"))
        call->p = integers(call, call->n);
}

static void fix_some_columns(problem *call) {
    EACH_STORED(&call->p, j, unused) put(&call->p, j, 0, call->seed % 3 == 0 && j % 7 == 3 && call->m > 0);
}

/* Half of the problems that may have a lower rank do, with a wide gap in the singular values. */
static void make_fit(problem *call) {
    long rank = rank_of(call), kept = takes(call->routine, "found") && call->seed / 4 % 2 ? rank - rank / 3 : rank;
    for (long i = 0; i < kept; i++)
        put(&call->A, i, i, get(&call->A, i, i) + 3 * sqrt((double)most(call->m, call->n)) + 2);
    for (long j = kept; j < call->n && kept < rank; j++)
        for (long i = 0; i < call->m; i++)
            put(&call->A, i, j, (get(&call->A, i, j % kept) + get(&call->A, i, (j + 1) % kept)) / 4);
    EACH_STORED(&call->p, j, unused) put(&call->p, j, 0, call->seed % 3 == 0 && j % 7 == 3 && j < kept);
}

static dense rows_from(dense a, long first) {
    dense rest = zeros(a.rows - first, a.columns);
    for (long j = 0; j < a.columns; j++)
        for (long i = first; i < a.rows; i++)
            AT(rest, i - first, j) = AT(a, i, j);
    return rest;
}

static void judge_right_vectors(const problem *input, const problem *got) {
    dense a = read_all(&input->A), v = adjoint(read_block(&got->A, rank_of(got), got->n)), image = product(a, v);
    dense values = read_all(&got->s);
    expect_small(got, "departure from orthogonality", departure_from_orthonormal(v), 4);
    expect_small(got, "residual of A^H A V = V S^2",
                 distance(product(adjoint(a), image), scaled_columns(scaled_columns(v, values), values)),
                 norm(a) * norm(a));
}

static void judge_fit(const problem *input, const problem *got, const problem *want) {
    if (!agrees_on_success(got, want) ||
        !check(got->found == want->found, "rank %ld, not %ld", got->found, want->found))
        return;
    bool is_adjoint = takes(got->routine, "trans") && got->trans != 'N';
    long unknowns = is_adjoint ? got->m : got->n;
    dense x = read_block(&want->B, unknowns, got->k);
    expect_small(got, "error of X", distance(read_block(&got->B, unknowns, got->k), x), CONDITION * norm(x));
    if (rank_of(got) == 0)
        return;
    if (!takes(got->routine, "found") || got->found == got->n) {
        dense ours = rows_from(read_all(&got->B), unknowns), theirs = rows_from(read_all(&want->B), unknowns);
        for (long j = 0; j < got->k && ours.rows > 0; j++)
            expect_small(
                got, "error of a residual's norm",
                fabs(norm((dense){ours.rows, 1, &AT(ours, 0, j)}) - norm((dense){ours.rows, 1, &AT(theirs, 0, j)})),
                sqrt((double)got->B.rows));
    }
    if (takes(got->routine, "trans"))
        expect_small(got, "error of the factors", distance(read_all(&got->A), read_all(&want->A)),
                     CONDITION * norm(read_all(&input->A)));
    if (takes(got->routine, "s"))
        expect_values(got, want, rank_of(got), norm(read_all(&input->A)), -1);
    if (strstr(name_of(got), "gelss"))
        judge_right_vectors(input, got);
}

static void check_permutation(const problem *call) {
    dense seen = zeros(call->n, 1);
    for (long j = 0; j < call->p.rows; j++) {
        long source = (long)creal(get(&call->p, j, 0)) - 1;
        if (check(source >= 0 && source < call->n && seen.values[source] == 0, "jpvt is no permutation"))
            seen.values[source] = 1;
    }
}

/* The call returns, and the NaN or Inf shows. */
static void try_nonfinite(problem plan) {
    plan.interface = FORTRAN;
    for (int i = 0; i < 2 && is_plain(&plan); i++) {
        problem call = with_arrays(plan);
        announce(&call);
        put(&call.A, call.m / 2, call.n / 2, i ? NAN : INFINITY);
        run(&call, XBLAS);
        bool shows = false;
        EACH_STORED(&call.A, row, column) shows |= !isfinite(cabs(get(&call.A, row, column)));
        check(takes(call.routine, "found") ? isnan(creal(get(&call.B, 0, 0))) : shows, "it left no trace");
        check(!takes(call.routine, "s") || call.info == 1, "info is %ld", call.info);
        check_permutation(&call);
        forget_dense(), release_arrays(&call);
    }
}

/* ---- Factorizations ---- */

static void factorization(problem *call) {
    if (takes(call->routine, "k"))
        call->m = least(call->m, call->n), call->k = least(call->k, call->m);
    else if (!takes(call->routine, "p"))
        call->m = most(1, call->m), call->n = most(1, call->n); /* our empty gelqf has LAPACK 3.12's workspace */
    call->A = general(call, call->m, call->n);
    call->x = vector_of(call->precision, takes(call->routine, "k") ? call->k : rank_of(call), 1);
    if (takes(call->routine, "p"))
        call->p = integers(call, call->n);
}

/* These factors are unique, given LAPACK's signs, and well determined. */
static void make_well_conditioned(problem *call) {
    for (long i = 0; i < least(call->A.rows, call->A.columns); i++)
        put(&call->A, i, i,
            get(&call->A, i, i) + (i % 3 ? 1 : -1) * (3 * sqrt((double)most(call->A.rows, call->A.columns)) + 2));
}

static void judge_outputs(const problem *input, const problem *got, const problem *want) {
    (void)input;
    for (int i = 0; i < ARRAY_COUNT && agrees_on_success(got, want); i++) {
        if (is_output(got, i)) {
            dense wanted = read_all(array_number(want, i));
            expect_small(got, "error of a result", distance(read_all(array_number(got, i)), wanted), norm(wanted));
        }
    }
}

static void make_row_reflectors(problem *call) {
    if (call->A.rows == 0)
        return;
    problem factored = oracle_on_a(call, "gelqf", call->A.rows, call->A.columns);
    write_all(&call->A, read_all(&factored.A));
    write_all(&call->x, read_all(&factored.x));
    release_arrays(&factored);
}

static void row_reflection(problem *call) {
    if (call->side == 'R' && call->m != call->n)
        call->interface = FORTRAN; /* netlib's wrappers give A m columns on either side */
    if (call->precision == 'c')    /* netlib's empty cunmlq rejects the workspace that it has asked for */
        call->m = most(1, call->m), call->n = most(1, call->n), call->k = most(1, call->k);
    long order = call->side == 'L' ? call->m : call->n;
    spell_adjoint(call);
    call->k = least(call->k, order);
    call->A = general(call, call->k, order), call->C = general(call, call->m, call->n);
    call->x = vector_of(call->precision, call->k, 1);
}

/* Netlib's row-major wrappers mistake the shape of T, so hard_least_squares tries ours. */
static void compact(problem *call) {
    bool multiplies = takes(call->routine, "side");
    long order = call->side == 'L' ? call->m : call->n, k = multiplies ? least(call->k, order) : rank_of(call);
    spell_adjoint(call);
    call->interface = call->interface == BY_ROWS ? BY_COLUMNS : call->interface;
    if (multiplies && call->side == 'L' && call->m < call->n)
        call->interface = FORTRAN; /* and its gemqrt takes too little workspace here */
    call->k = k, call->own[0] = most(1, least(k, (long)(call->seed % 41)));
    call->A = multiplies ? general(call, order, k) : general(call, call->m, call->n);
    call->B = general(call, call->own[0], k);
    if (multiplies)
        call->C = general(call, call->m, call->n);
}

static void make_compact_reflectors(problem *call) {
    problem factored = oracle_on_a(call, "geqrt", call->A.rows, call->A.columns);
    write_all(&call->A, read_all(&factored.A));
    EACH_STORED(&call->B, i, j) put(&call->B, i, j, i <= j % call->own[0] ? get(&factored.B, i, j) : 7);
    release_arrays(&factored);
}

/* Near ties may go either way, so the pivots are judged by what they are for. */
static void judge_geqp3(const problem *input, const problem *got, const problem *want) {
    if (!agrees_on_success(got, want) || rank_of(got) == 0)
        return;
    int failures = failure_count();
    check_permutation(got);
    if (failure_count() > failures)
        return;
    long fixed = 0, shorter = 0;
    for (long j = 0; j < got->n; j++)
        if (get(&input->p, j, 0) != 0)
            check(get(&got->p, fixed++, 0) == (double)j + 1, "column %ld is not in front", j + 1);
    problem permuted = *input;
    allocate(&permuted.A, 0, 0);
    EACH_STORED(&permuted.A, i, j) put(&permuted.A, i, j, get(&input->A, i, (long)creal(get(&got->p, j, 0)) - 1));
    find_routine("geqrf")->judge(&permuted, got, want);
    release(&permuted.A);
    double slack = 1 + sqrt(epsilon_of(got->precision)), dust = is_single(got->precision) ? 1e-40 : 1e-318;
    for (long j = fixed; j < got->n; j++) {
        double rest = 0;
        for (long i = least(j, got->m - 1); i >= fixed; i--)
            shorter += (rest = hypot(rest, cabs(get(&got->A, i, j)))) > cabs(get(&got->A, i, i)) * slack + dust;
    }
    check(shorter == 0, "a pivot was shorter than another column %ld times", shorter);
}

#define FIT_BY_RANK(third) "m n k A B " third " rcond found " WORK " rwork"

ROUTINE_TABLE = {
    {"?gels", "?gels", "trans m n k A B " WORK " info", "AB", "RCHGV", fit, make_fit, judge_fit,
     .try_special_values = try_nonfinite},
    {"?gelsd", "?gelsd", FIT_BY_RANK("s") " iwork info", "ABs", "RC", fit, make_fit, judge_fit, push_own, size_work,
     try_nonfinite},
    {"?gelss", "?gelss", FIT_BY_RANK("s") " info", "ABs", "RC", fit, make_fit, judge_fit, push_own, size_work,
     try_nonfinite},
    {"?gelsy", "?gelsy", FIT_BY_RANK("p") " info", "ABp", "RC", fit, make_fit, judge_fit, push_own, size_work,
     try_nonfinite},
    {"?gelqf", "?gelqf", "m n A tau " WORK " info", "Ax", "RCHGV", factorization, make_well_conditioned, judge_outputs},
    {"?orglq", "?unglq", "m n k A tau " WORK " info", "A", "RCHGV", factorization, make_row_reflectors, judge_outputs},
    {"?ormlq", "?unmlq", "side trans m n k A tau C " WORK " info", "C", "RCHGV", row_reflection, make_row_reflectors,
     judge_outputs},
    {"?geqrt", "?geqrt", "m n nb A B work info", "AB", "RC", compact, make_well_conditioned, judge_outputs, push_own,
     size_work},
    {"?gemqrt", "?gemqrt", "side trans m n k nb A B C work info", "C", "RC", compact, make_compact_reflectors,
     judge_outputs, push_own, size_work},
    {"?geqp3", "?geqp3", "m n A p tau " WORK " rwork info", "Apx", "RC", factorization, fix_some_columns, judge_geqp3,
     NULL, size_work, try_nonfinite},
    {0},
};
