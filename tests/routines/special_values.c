/* NaN, Inf, subnormals and zeros in every routine, and the floating-point flags that each raises.
 *
 * usage: special_values BACKEND */
#include "support/check.h"
#include "support/sweep.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

static bool is_solve(const problem *call) { return strstr(name_of(call), "sv") || strstr(name_of(call), "sm"); }

static void plant(problem *call, cplx value) {
    for (int tries = 0; tries < 50; tries++) {
        array *a = array_number(call, (int)random_below(&call->source, 5));
        if (a->rows <= 0 || a->columns <= 0)
            continue;
        long i = random_below(&call->source, a->rows), j = random_below(&call->source, a->columns);
        /* An infinite pivot makes zeros, and whether those are then passed over is not defined. */
        if (is_stored(a, i, j) && !(a == &call->A && i == j && is_solve(call) && !isnan(creal(value)))) {
            put(a, i, j, value);
            return;
        }
    }
}

static void plant_nan(problem *call) { plant(call, NAN); }
static void plant_infinity(problem *call) { plant(call, INFINITY); }

static void scale(array *a, double factor) { EACH_STORED(a, i, j) put(a, i, j, get(a, i, j) * factor); }
static double subnormal(const problem *call) { return is_single(call->precision) ? 0x1p-130 : 0x1p-1026; }

/* Scales one factor of each product, and whatever the products are added to. */
static void make_results_subnormal(problem *call) {
    bool updates_a = strcmp(call->routine->outputs, "A") == 0, is_dot = !*call->routine->outputs;
    call->term_size = subnormal(call);
    if (updates_a || (takes(call->routine, "C") && !takes(call->routine, "B"))) {
        scale(updates_a ? &call->x : &call->A, sqrt(call->term_size)), scale(&call->y, sqrt(call->term_size));
        scale(updates_a ? &call->A : &call->C, call->term_size);
        return;
    }
    scale(&call->x, call->term_size), scale(&call->B, call->term_size), scale(&call->C, call->term_size);
    scale(&call->y, is_dot ? 1 : call->term_size);
}

/* The reciprocal of such a pivot overflows. Netlib's trsm takes reciprocals on the right side, so is no judge there. */
static void make_pivots_subnormal(problem *call) {
    scale(&call->A, subnormal(call)), scale(&call->x, subnormal(call)), scale(&call->B, subnormal(call));
}

static void judge_subnormal_solve(const problem *input, const problem *got, const problem *want) {
    problem lenient = *got;
    lenient.term_size = 64; /* the inputs have lost six bits */
    judge_directly(input, &lenient, want);
}

/* Level 2 follows netlib in passing over the columns that a zero multiplies. */
static void hide_nan_behind_zeros(problem *call) {
    scale(&call->x, 0), scale(&call->y, 0);
    if (strcmp(call->routine->outputs, "x") == 0)
        scale(&call->A, NAN);
    else if (takes(call->routine, "m"))
        scale(call->interface == BY_ROWS ? &call->y : &call->x, NAN);
}

/* The zero turns up midway, where a kernel has already begun. Its row is empty, so that it is a zero unknown too. */
static void hide_nan_behind_one_zero(problem *call) {
    if (call->n == 0)
        return;
    long hidden = random_below(&call->source, call->n);
    put(&call->x, hidden, 0, 0);
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, j == hidden ? NAN : i == hidden ? 0 : get(&call->A, i, j));
}

static int flags_raised(problem call, library where, void (*alter)(problem *)) {
    call.wide &= where == XBLAS;
    call = with_arrays(call);
    if (alter)
        alter(&call);
    announce(&call);
    feclearexcept(FE_ALL_EXCEPT);
    run(&call, where);
    int raised = fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    release_arrays(&call);
    return raised;
}

static void check_flags(problem call, void (*alter)(problem *)) {
    int raised = flags_raised(call, XBLAS, alter);
    check((raised & ~flags_raised(call, ORACLE, alter)) == 0, "raised the flags %#x, which netlib does not", raised);
}

static void check_blas(problem call) {
    compare_with_oracle(call, plant_nan);
    compare_with_oracle(call, plant_infinity);
    if (strcmp(name_of(&call), "sdsdot") != 0)
        compare_with_oracle(call, make_results_subnormal);
    if (takes(call.routine, "x") && takes(call.routine, "A") && !takes(call.routine, "beta"))
        compare_with_oracle(call, hide_nan_behind_zeros);
    if (takes(call.routine, "x") && takes(call.routine, "diag") && call.trans == 'N' && call.interface != BY_ROWS)
        compare_with_oracle(call, hide_nan_behind_one_zero);
    bool netlib_divides = !takes(call.routine, "side") || (call.side == 'L') == (call.interface != BY_ROWS);
    if (takes(call.routine, "diag") && is_solve(&call) && call.diag == 'N' && netlib_divides) {
        routine lenient = *call.routine;
        lenient.judge = judge_subnormal_solve;
        problem same = call;
        same.routine = &lenient;
        compare_with_oracle(same, make_pivots_subnormal);
    }
    check_flags(call, NULL);
    if (!is_complex(call.precision) && !is_solve(&call) && call.incx != 0)
        check_flags(call, plant_infinity); /* idle lanes must not multiply it by zero */
}

/* The call returns, its pivots are rows, and the NaN or Inf shows in info or in the result. */
static void check_nonfinite_lapack(problem call, double value) {
    call.interface = FORTRAN;
    call = with_arrays(call);
    announce(&call);
    long rank = least(call.A.rows, call.A.columns), spoiled = rank > 0 ? random_below(&call.source, rank) : 0;
    if (rank > 0 && !takes(call.routine, "range") && is_output(&call, 0) &&
        !(takes(call.routine, "tau") && takes(call.routine, "k"))) {
        put(&call.A, spoiled, spoiled, value);
        run(&call, XBLAS);
        bool shows = call.info != 0;
        EACH_STORED(&call.s, i, j) shows |= !isfinite(creal(get(&call.s, i, j)));
        EACH_STORED(&call.A, i, j) shows |= !takes(call.routine, "s") && !isfinite(cabs(get(&call.A, i, j)));
        check(shows || (isinf(value) && takes(call.routine, "p") && takes(call.routine, "work")), "%g left no trace",
              value);
        for (long i = 0; i < call.p.rows; i++)
            check(creal(get(&call.p, i, 0)) > (double)i && creal(get(&call.p, i, 0)) <= (double)call.A.rows,
                  "pivot %ld is not a row", i + 1);
    }
    release_arrays(&call);
}

static void zero_a_column(problem *call) {
    long zeroed = random_below(&call->source, call->n + 1);
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, j == zeroed ? 0 : get(&call->A, i, j));
}

static void check_lapack(problem call) {
    if (call.routine->try_special_values) {
        call.routine->try_special_values(call);
        return;
    }
    check_nonfinite_lapack(call, NAN);
    check_nonfinite_lapack(call, INFINITY);
    if (is_output(&call, 0) && !takes(call.routine, "work"))
        compare_with_oracle(call, zero_a_column);
    if (!takes(call.routine, "work"))
        check_flags(call, NULL);
}

/* A subnormal first pivot, under which the multipliers are ordinary numbers. */
static void shrink_first_column(problem *call) {
    for (long i = 0; i < call->m && call->n > 0; i++)
        put(&call->A, i, 0, get(&call->A, i, 0) * subnormal(call));
}

/* Finite input whose elimination overflows. Any result will do, but there must be one. */
static void check_overflow_returns(problem call) {
    call = with_arrays(call);
    announce(&call);
    scale(&call.A, is_single(call.precision) ? 3e38 : 1.7e308);
    run(&call, XBLAS);
    check(call.info >= 0, "info %ld", call.info);
    release_arrays(&call);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    use_backend(argv[1]);
    sweep(blas_routines, 24, 2e6, check_blas);
    sweep(lapack_routines, 16, 2e6, check_lapack);
    for (int i = 0; i < 40; i++) {
        problem call = draw_problem(find_routine("getrf"), "sdcz"[i % 4], (uint64_t)i, 1e6);
        if (i < 4) /* a panel so tall that a GPU's pivot search spans several blocks */
            call.m = 2577, call.n = 6;
        compare_with_oracle(call, shrink_first_column);
        check_overflow_returns(call);
    }
    return summary();
}
