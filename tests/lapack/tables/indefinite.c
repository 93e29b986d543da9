/* Symmetric and Hermitian indefinite matrices. They are random, so that every kind of pivot occurs, and their
 * condition is then unknown, so that solutions are judged by their residuals. */
#include "support/judge.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_named(const problem *call, const char *part) { return strstr(name_of(call), part); }
static cplx mirror(bool is_hermitian, cplx x) { return is_hermitian ? conj(x) : x; }
static long pivot_at(const problem *call, long k) { return (long)creal(get(&call->p, k, 0)); }

static void indefinite_system(problem *call) {
    call->A = triangle_of(call, call->n), call->p = integers(call, call->n);
    if (takes(call->routine, "B"))
        call->B = general(call, call->n, call->k);
    if (takes(call->routine, "s"))
        call->s = vector_of(real_precision(call->precision), 1, 1), call->vl = -1,
        call->vu = call->seed % 3 ? 3 : 0x1p-20; /* the norm, which sycon takes on trust */
}

static void make_factored(problem *call) {
    problem factored = oracle_on_a(call, is_named(call, "he") ? "hetrf" : "sytrf", 0, call->n);
    write_all(&call->A, read_all(&factored.A)), write_all(&call->p, read_all(&factored.p));
    release_arrays(&factored);
}

static dense whole_matrix(const problem *call) {
    dense a = read_all(&call->A);
    bool is_hermitian = is_named(call, "he");
    EACH_STORED(&call->A, i, j)
    AT(a, j, i) = i == j && is_hermitian ? creal(AT(a, i, i)) : mirror(is_hermitian, AT(a, i, j));
    return a;
}

static void swap(cplx *x, cplx *y) {
    cplx held = *x;
    *x = *y, *y = held;
}

/* Undoes the elimination, from its last step to its first. False if the pivots are not in LAPACK's form. */
static bool multiply_out(const problem *factors, dense *result) {
    long n = factors->n, down = factors->uplo == 'L' ? 1 : -1, origin = down > 0 ? 0 : n - 1;
    bool is_hermitian = is_named(factors, "he");
    dense a = *result = whole_matrix(factors), l = zeros(n, 2);
    for (long step = n - 1, order; step >= 0; step -= order) {
        long last = origin + step * down, code = pivot_at(factors, last), partner = labs(code) - 1;
        order = code > 0 ? 1 : 2;
        long first = last - (order - 1) * down, low = least(first, last), high = most(first, last);
        long from = down > 0 ? high + 1 : 0, end = down > 0 ? n : low;
        if (step + 1 < order || pivot_at(factors, first) != code ||
            (partner != last && (partner < from || partner >= end)))
            return check(false, "pivot %ld is %ld", last + 1, code);
        for (long i = from; i < end; i++) {
            AT(l, i, 0) = AT(a, i, low), AT(l, i, 1) = order == 2 ? AT(a, i, high) : 0;
            for (long j = low; j <= high; j++) {
                AT(a, i, j) = AT(l, i, 0) * AT(a, low, j) + AT(l, i, 1) * AT(a, high, j);
                AT(a, j, i) = mirror(is_hermitian, AT(a, i, j));
            }
        }
        for (long c = 0; c < order; c++)
            for (long j = from; j < end; j++)
                for (long i = from; i < end; i++)
                    AT(a, i, j) += AT(l, i, c) * AT(a, low + c, j);
        for (long j = least(from, low); j < most(end, high + 1); j++)
            swap(&AT(a, last, j), &AT(a, partner, j));
        for (long i = least(from, low); i < most(end, high + 1); i++)
            swap(&AT(a, i, last), &AT(a, i, partner));
    }
    return true;
}

static void judge_factors(const problem *input, const problem *got, const problem *want) {
    dense a = whole_matrix(input), restored;
    if (multiply_out(got, &restored))
        expect_small(got, "residual of A = L D L^H", distance(restored, a), norm(a));
    for (long k = 0; k < got->n && is_named(got, "he"); k++)
        check(cimag(get(&got->A, k, k)) == 0, "the diagonal of D is not real");
    /* In single precision, rounding may decide between two pivots of a large matrix. */
    if (!error_observer && (!is_single(got->precision) || got->n < 40))
        check(distance(read_all(&got->p), read_all(&want->p)) == 0, "the pivots are not netlib's");
}

static void judge_indefinite(const problem *input, const problem *got, const problem *want) {
    if (got->n == 0) { /* netlib 3.11's sytrf answers a query with 0 here, and then rejects that */
        check(got->info == 0, "info %ld", got->info);
        return;
    }
    bool factors = is_output(got, (int)strcspn(ARRAY_LETTERS, "p")), inverts = is_named(got, "tri");
    if (factors)
        judge_factors(input, got, want);
    dense a = whole_matrix(input);
    if (!agrees_on_success(got, want) || is_named(got, "trf") || (!factors && !multiply_out(input, &a)))
        return;
    dense x = inverts ? whole_matrix(got) : read_all(&got->B);
    expect_small(got, "residual of the solution",
                 distance(product(a, x), inverts ? identity(got->n, got->n) : read_all(&input->B)), norm(a) * norm(x));
}

static double true_reciprocal(const problem *input) {
    problem inverse = *input;
    inverse.routine = find_routine("sytri"), inverse.wide = false, inverse.s = (array){0};
    inverse = with_arrays(inverse);
    run(&inverse, ORACLE);
    dense x = whole_matrix(&inverse);
    double largest = 0;
    for (long j = 0; j < x.columns; j++) {
        double sum = 0;
        for (long i = 0; i < x.rows; i++)
            sum += cabs(AT(x, i, j));
        largest = fmax(largest, sum);
    }
    release_arrays(&inverse);
    return 1 / (input->vu * largest);
}

/* The estimate is itself the condition number that bounds its error. For a complex symmetric matrix, netlib may drop
 * its best estimate for a later one, so ours may lie anywhere between netlib's and the truth. */
static void judge_condition(const problem *input, const problem *got, const problem *want) {
    double ours = creal(get(&got->s, 0, 0)), theirs = creal(get(&want->s, 0, 0));
    bool may_be_better = is_complex(got->precision) && is_named(got, "sy") && got->n > 0 && theirs > 0;
    double error = fmax(ours - theirs, (may_be_better ? true_reciprocal(input) : theirs) - ours);
    if (agrees_on_success(got, want))
        expect_small(got, "error of the estimate", error, theirs == 0 ? 0 : fmax(theirs, 1 / input->vu));
}

static bool skip_complex_iwork(argument_list *list, problem *call, const char *word) {
    return (void)list, is_complex(call->precision) && strcmp(word, "iwork") == 0;
}

static void size_work(const problem *call, long sizes[3]) {
    bool needs_two = is_named(call, "con") || (is_complex(call->precision) && is_named(call, "sy"));
    sizes[0] = (needs_two ? 2 : 1) * call->n, sizes[1] = 1, sizes[2] = call->n;
}

static void zero_a_line(problem *call) {
    long zeroed = random_below(&call->source, call->n);
    EACH_STORED(&call->A, i, j)
    put(&call->A, i, j, i == zeroed || j == zeroed ? 0 : get(&call->A, i, j));
}

static void zero_a_single_pivot(problem *call) {
    for (long k = call->n / 3; k < call->n; k++)
        if (pivot_at(call, k) > 0)
            put(&call->A, k, k, 0);
}

/* With 0, checks that no exception is raised. NaN and Inf must leave the pivots well formed, and NaN must show. */
static void plant(problem call, double value) {
    call.interface = FORTRAN;
    call = with_arrays(call);
    announce(&call);
    long i = random_below(&call.source, call.n), j = random_below(&call.source, call.n);
    if (value != 0)
        put(&call.A, call.uplo == 'L' ? most(i, j) : least(i, j), call.uplo == 'L' ? least(i, j) : most(i, j), value);
    feclearexcept(FE_ALL_EXCEPT);
    run(&call, XBLAS);
    check(value != 0 || !fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO), "it raised an exception");
    const array *result = is_output(&call, 0) ? &call.A : takes(call.routine, "B") ? &call.B : &call.s;
    bool shows = call.info > 0 || result->columns == 0;
    EACH_STORED(result, r, c)
    shows |= isnan(cabs(get(result, r, c)));
    check(shows || !isnan(value), "NaN left no trace");
    multiply_out(&call, &(dense){0});
    forget_dense(), release_arrays(&call);
}

static void try_special(problem call) {
    call.n++;
    if (!is_named(&call, "trs"))
        compare_with_oracle(call, call.routine->prepare ? zero_a_single_pivot : zero_a_line);
    plant(call, 0), plant(call, NAN), plant(call, INFINITY);
}

#define TRF "uplo n A p " WORK " info", "Ap", "RCHGV", indefinite_system, NULL, judge_indefinite
#define TRS "uplo n k A p B info", "B", "RC", indefinite_system, make_factored, judge_indefinite
#define SV "uplo n k A p B " WORK " info", "ApB", "RC", indefinite_system, NULL, judge_indefinite
#define TRI "uplo n A p work info", "A", "RC", indefinite_system, make_factored, judge_indefinite, NULL, size_work
#define CON                                                                                          \
    "uplo n A p vu s work iwork info", "s", "RC", indefinite_system, make_factored, judge_condition, \
        skip_complex_iwork, size_work

ROUTINE_TABLE = {
    {"?sytrf", "?sytrf", TRF, .try_special_values = try_special},
    {"?sytrs", "?sytrs", TRS, .try_special_values = try_special},
    {"?sysv", "?sysv", SV, .try_special_values = try_special},
    {"?sytri", "?sytri", TRI, .try_special_values = try_special},
    {"?sycon", "?sycon", CON, .try_special_values = try_special},
    {NULL, "?hetrf", TRF, .try_special_values = try_special},
    {NULL, "?hetrs", TRS, .try_special_values = try_special},
    {NULL, "?hesv", SV, .try_special_values = try_special},
    {NULL, "?hetri", TRI, .try_special_values = try_special},
    {NULL, "?hecon", CON, .try_special_values = try_special},
    {0},
};
