/* Balancing and the Hessenberg form. il and iu are ilo and ihi, which gebal returns in own[0] and own[1]. */
#include "support/schur_forms.h"

#include <math.h>
#include <string.h>

/* A spoiled `uplo` stands for an illegal side. */
static bool push_own(argument_list *list, problem *call, const char *word) {
    if (strcmp(word, "balanc") == 0)
        push_letter(list, call->range);
    else if (strcmp(word, "ilo") == 0 || strcmp(word, "ihi") == 0)
        push_result(list, &call->own[word[1] == 'h']);
    else if (strcmp(word, "side") == 0 && call->uplo == 'X' && call->interface == FORTRAN)
        push_letter(list, 'X');
    else
        return false;
    return true;
}

/* ---- gebal and gebak ---- */

static void balancing(problem *call) {
    choose(call, &call->range, "NPSBB");
    choose_active_rows(call, call->n, call->n);
    call->A = general(call, call->n, takes(call->routine, "m") ? call->m : call->n);
    call->s = vector_of(real_precision(call->precision), call->n, 1);
}

static void make_unbalanced(problem *call) { unbalance(call, 10 * variant(call, 30, 3)); }

/* How many of the active rows LAPACK would go on to scale, because that shortens row and column by 5%. */
static long count_unbalanced(dense a, long first, long end) {
    long count = 0;
    for (long j = first; j < end; j++) {
        double column = norm((dense){end - first, 1, &AT(a, first, j)}), row = 0;
        for (long i = first; i < end; i++)
            row += creal(AT(a, j, i) * conj(AT(a, j, i)));
        row = sqrt(row);
        count += row > 0 && column > 0 && fmin(2 * column + row / 2, column / 2 + 2 * row) < 0.949 * (row + column);
    }
    return count;
}

/* LAPACK 3.12 isolates the same eigenvalues as 3.11, but may put them in another order. */
static void judge_gebal(const problem *input, const problem *got, const problem *want) {
    long n = got->n, first = got->own[0] - 1, end = got->own[1], odd_factors = 0, wrong = 0;
    bool scales = got->range == 'S' || got->range == 'B', has_same_order = true;
    if (!agrees_on_success(got, want) ||
        !check(got->own[0] == want->own[0] && end == want->own[1], "ilo and ihi are %ld and %ld, not %ld and %ld",
               got->own[0], end, want->own[0], want->own[1]))
        return;
    dense a = read_all(&input->A), balanced = read_all(&got->A), factors = read_all(&got->s), order = zeros(n, 1);
    for (long j = 0; j < n; j++)
        order.values[j] = (double)j;
    for (long step = 0; step < n - end + first; step++) {
        long j = step < n - end ? n - 1 - step : step - (n - end), other = (long)creal(factors.values[j]) - 1;
        if (!check(other >= 0 && other < n, "interchange %ld names no row", j + 1))
            return;
        has_same_order &= factors.values[j] == get(&want->s, j, 0);
        cplx moved = order.values[j];
        order.values[j] = order.values[other], order.values[other] = moved, factors.values[j] = 1;
    }
    for (long j = 0; j < n; j++) {
        double factor = creal(factors.values[j]);
        odd_factors += scales ? frexp(factor, &(int){0}) != 0.5 : factor != 1;
        for (long i = 0; i < n; i++) {
            cplx entry = AT(a, (long)creal(order.values[i]), (long)creal(order.values[j]));
            wrong += AT(balanced, i, j) != entry * (factor / creal(factors.values[i])) ||
                     (i > j && (j < first || i >= end) && entry != 0);
        }
    }
    check(odd_factors == 0, "%ld factors do not suit the job, or are not powers of 2", odd_factors);
    check(wrong == 0, "%ld entries are not those of inv(D) P^T A P D, with its triangular ends", wrong);
    if (has_same_order)
        check(distance(read_all(&got->s), read_all(&want->s)) == 0, "the factors are not netlib's");
    else if (scales)
        check(count_unbalanced(balanced, first, end) == 0, "A is still unbalanced");
}

static void try_nonfinite_gebal(problem call) {
    call.n += 2, call.kl = call.ku = 0;
    for (int is_nan = 0; is_nan < 2; is_nan++) {
        problem spoiled = run_spoiled(call, 'A', call.n - 1, 0, is_nan ? NAN : INFINITY);
        check(spoiled.info == (is_nan && strchr("SB", call.range) ? -3 : 0), "info %ld", spoiled.info);
        release_arrays(&spoiled);
    }
}

static void make_factors(problem *call) {
    for (long j = 0; j < call->n; j++) {
        bool is_active = j + 1 >= call->il && j < call->iu;
        long choice = random_below(&call->source, is_active ? 21 : call->n);
        put(&call->s, j, 0, is_active ? ldexp(1, (int)choice - 10) : (double)choice + 1);
    }
}

static void judge_gebak(const problem *input, const problem *got, const problem *want) {
    (void)input;
    if (agrees_on_success(got, want))
        check(distance(read_all(&got->A), read_all(&want->A)) == 0, "the vectors are not netlib's");
}

/* ---- gehrd, orghr and ormhr ---- */

static void reduction(problem *call) {
    bool multiplies = takes(call->routine, "C");
    long order = multiplies && call->side == 'L' ? call->m : call->n;
    choose_active_rows(call, order, order);
    call->A = general(call, order, order), call->x = vector_of(call->precision, most(0, order - 1), 1);
    call->work_floor = most(0, (multiplies ? call->m + call->n - order : call->iu - call->il) - 2);
    if (multiplies)
        call->C = general(call, call->m, call->n);
    if (call->trans == 'T' || call->trans == 'C')
        call->trans = is_complex(call->precision) ? 'C' : 'T';
}

static void judge_gehrd(const problem *input, const problem *got, const problem *want) {
    int (*zunghr)(int, int, int, int, cplx *, int, cplx *) = find_symbol(ORACLE, "LAPACKE_zunghr");
    int n = (int)got->n;
    if (!agrees_on_success(got, want) || n == 0)
        return;
    dense q = read_all(&got->A), h = upper_part(q, 1), tau = read_all(&got->x);
    long wrong = 0;
    for (long j = 0; j + 1 < n; j++) {
        bool is_active = j + 1 >= got->il && j + 1 < got->iu;
        wrong += is_active ? cimag(AT(h, j + 1, j)) != 0 : tau.values[j] != 0;
        for (long i = is_active ? got->iu : j + 1; i < n; i++)
            wrong += AT(q, i, j) != 0;
    }
    check(wrong == 0, "the subdiagonal is complex, or a reflector is outside the active block, in %ld places", wrong);
    zunghr(102, n, (int)got->il, (int)got->iu, q.values, n, tau.values);
    expect_similar(got, read_all(&input->A), q, h);
}

/* I - tau v v^H is unitary if tau |v|^2 lies on the unit circle around 1. */
static void make_reflectors(problem *call) {
    dense a = read_all(&call->A);
    for (long j = call->il - 1; j + 1 < call->iu; j++) {
        double length = norm((dense){call->iu - j - 2, 1, &AT(a, j + 2, j)});
        put(&call->x, j, 0, (1 + cexp(I * cimag(get(&call->x, j, 0)))) / (1 + length * length));
    }
}

static void judge_product(const problem *input, const problem *got, const problem *want) {
    bool multiplies = takes(got->routine, "C");
    if (agrees_on_success(got, want))
        expect_small(got, "error of the product",
                     distance(read_all(multiplies ? &got->C : &got->A), read_all(multiplies ? &want->C : &want->A)),
                     multiplies ? norm(read_all(&input->C)) : 1);
}

static void try_nonfinite(problem call) {
    call.m += takes(call.routine, "m") ? 3 : 0, call.n += 3, call.kl = call.ku = 0;
    expect_nan_to_spread(call, 'A', 2, 0);
}

static bool keeps_vectors(const problem *call) { return call->range == 'N'; }
static bool has_no_reflector(const problem *call) { return call->il >= call->iu; }

ROUTINE_TABLE = {
    {"?gebal", "?gebal", "balanc n A ilo ihi s info", "As", "RC", balancing, make_unbalanced, judge_gebal, push_own,
     NULL, try_nonfinite_gebal, .extra_cost = 30},
    {"?gebak", "?gebak", "balanc side n il iu s m A info", "A", "RC", balancing, make_factors, judge_gebak, push_own,
     NULL, try_nonfinite, .extra_cost = 100, keeps_vectors},
    {"?gehrd", "?gehrd", "n il iu A tau " WORK " info", "Ax", "RCHGV", reduction, isolate_inactive_rows, judge_gehrd,
     NULL, NULL, try_nonfinite, .extra_cost = 30},
    {"?orghr", "?unghr", "n il iu A tau " WORK " info", "A", "RCHGV", reduction, make_reflectors, judge_product, NULL,
     NULL, try_nonfinite, .extra_cost = 30},
    {"?ormhr", "?unmhr", "side trans m n il iu A tau C " WORK " info", "C", "RCHGV", reduction, make_reflectors,
     judge_product, push_own, NULL, try_nonfinite, .extra_cost = 30, has_no_reflector},
    {0},
};
