#include "schur_forms.h"

#include <math.h>
#include <string.h>

long variant(const problem *call, long salt, long count) {
    generator source = {call->seed * 7919 + (uint64_t)salt * 104729 + (uint64_t)call->precision};
    random_below(&source, 2);
    return random_below(&source, count);
}

void choose(problem *call, char *flag, const char *letters) {
    if (!strchr(letters, *flag))
        *flag = letters[variant(call, flag - &call->trans, (long)strlen(letters))];
}

void choose_active_rows(problem *call, long n, long limit) {
    bool is_whole = n == 0 || variant(call, 10, 3) == 0;
    call->il = is_whole || call->kl == 0 ? 1 : 1 + variant(call, 11, least(limit, (n + 1) / 2));
    call->iu = is_whole || call->ku == 0 ? n : n - variant(call, 12, least(limit, n / 2 + 1));
}

void ask_for_vectors(problem *call) {
    bool is_hseqr = takes(call->routine, "compz");
    call->job = is_hseqr ? 'S' : 'V', call->jobvt = 'V', call->range = is_hseqr ? 'I' : 'B';
    call->uplo = takes(call->routine, "howmny") ? 'B' : 'N', call->kl = call->ku = 0;
}

problem plan_with_vectors(const routine *which, char precision, long n, uint64_t seed) {
    problem call = draw_problem(which, precision, seed, 1e4);
    call.m = takes(which, "m") ? n : 0, call.n = n, call.interface = FORTRAN, call.workspace = ASK_FOR_SIZES;
    ask_for_vectors(&call);
    return call;
}

void shape_eigenvalues(problem *call) {
    call->x = vector_of(call->precision, call->n, 1);
    if (!is_complex(call->precision))
        call->y = call->x;
}

array optional_vectors(const problem *call, bool is_wanted, long columns) {
    return is_wanted ? general(call, call->n, columns) : general(call, 0, call->n + 2);
}

/* ---- Inputs ---- */

void isolate_inactive_rows(problem *call) {
    EACH_STORED(&call->A, i, j) {
        if (i > j && (j < call->il - 1 || i >= call->iu))
            put(&call->A, i, j, 0);
    }
}

void unbalance(problem *call, long exponent) {
    isolate_inactive_rows(call);
    dense a = read_all(&call->A), places = zeros(call->n, 1), factors = zeros(call->n, 1);
    for (long j = 0; j < call->n; j++) {
        long other = random_below(&call->source, j + 1);
        places.values[j] = places.values[other], places.values[other] = (double)j;
        factors.values[j] = ldexp(1, (int)random_below(&call->source, exponent + 1));
    }
    EACH_STORED(&call->A, i, j) {
        double factor = creal(factors.values[i]) / creal(factors.values[j]);
        put(&call->A, i, j, AT(a, (long)creal(places.values[i]), (long)creal(places.values[j])) * factor);
    }
}

/* A reflector with its columns rotated, so that it is not its own adjoint. */
void make_unitary(problem *call, array *q, long first, long end) {
    dense v = random_dense(&call->source, call->precision, q->rows, 1);
    for (long i = 0; i < q->rows; i++)
        v.values[i] *= i >= first && i < end;
    double length = norm(v);
    EACH_STORED(q, i, j) {
        long from = j + 1 == end ? first : j + 1;
        bool is_inside = j >= first && j < end;
        put(q, i, j, is_inside ? (i == from) - 2 / (length * length) * v.values[i] * conj(v.values[from]) : i == j);
    }
}

/* ---- Judging ---- */

dense upper_part(dense a, long subdiagonals) {
    dense part = zeros(a.rows, a.columns);
    for (long j = 0; j < a.columns; j++)
        memcpy(&AT(part, 0, j), &AT(a, 0, j), (size_t)least(a.rows, j + 1 + subdiagonals) * sizeof(cplx));
    return part;
}

dense sketch(dense a) {
    enum { WIDTH = 9 };
    if (a.columns <= 3L * WIDTH)
        return a;
    dense mixer = random_dense(&(generator){1}, 'd', a.columns, WIDTH);
    for (long i = 0; i < a.columns * WIDTH; i++)
        mixer.values[i] = copysign(1 / sqrt(WIDTH), creal(mixer.values[i]));
    return product(a, mixer);
}

dense eigenvalues_of(const problem *call) {
    dense values = read_all(&call->x);
    EACH_STORED(&call->y, i, unused) values.values[i] += I * creal(get(&call->y, i, 0));
    return values;
}

dense eigenvalues_in(dense t) {
    dense values = zeros(t.rows, 1);
    for (long j = 0; j < t.rows; j++) {
        values.values[j] += AT(t, j, j);
        if (j + 1 < t.rows && AT(t, j + 1, j) != 0) {
            double imaginary = sqrt(cabs(AT(t, j + 1, j))) * sqrt(cabs(AT(t, j, j + 1)));
            values.values[j] += I * imaginary, values.values[j + 1] -= I * imaginary;
        }
    }
    return values;
}

void expect_schur_form(const problem *call, dense t) {
    check(distance(t, upper_part(t, !is_complex(call->precision))) == 0, "T is not finite and triangular");
    long odd_blocks = 0, wrong_values = 0;
    for (long j = 0; j + 1 < t.rows; j++) {
        double under = creal(AT(t, j + 1, j)), over = creal(AT(t, j, j + 1));
        odd_blocks += under != 0 && (AT(t, j, j) != AT(t, j + 1, j + 1) || !(under > 0 ? over < 0 : over > 0) ||
                                     (j > 0 && AT(t, j, j - 1) != 0));
    }
    check(odd_blocks == 0, "%ld blocks of T are not standardized", odd_blocks);
    if (!takes(call->routine, "w"))
        return;
    dense listed = eigenvalues_of(call), held = eigenvalues_in(t);
    double least_step = is_single(call->precision) ? 0x1p-149 : 0x1p-1074;
    for (long j = 0; j < t.rows; j++) {
        cplx value = listed.values[j];
        double slack = is_complex(call->precision) ? 0 : 4 * (epsilon_of(call->precision) * cabs(value) + least_step);
        wrong_values += creal(value) != creal(held.values[j]) || !(cabs(value - held.values[j]) <= slack);
    }
    check(wrong_values == 0, "%ld eigenvalues are not those of T", wrong_values);
}

void expect_similar(const problem *call, dense a, dense z, dense t) {
    dense probes = sketch(identity(z.rows, z.rows)), inner = product(adjoint(z), probes);
    expect_small(call, "residual of A = Z T Z^H", distance(product(a, probes), product(z, product(t, inner))), norm(a));
    expect_small(call, "departure from orthogonality", distance(product(z, inner), probes), 2);
}

/* The 1-norm of the complex number, which is cheaper than its modulus. */
static double size_of(cplx z) { return fabs(creal(z)) + fabs(cimag(z)); }

/* An eigenvalue of a random matrix is ill-conditioned only as far as another is nearer than the size of an entry. */
static double weighted_distance(dense ours, dense theirs, double entry) {
    dense errors = zeros(ours.rows, 1);
    for (long j = 0; j < theirs.rows; j++) {
        double error = INFINITY, gap = entry;
        for (long i = 0; i < ours.rows; i++) {
            error = fmin(error, size_of(ours.values[i] - theirs.values[j]));
            gap = i == j ? gap : fmin(gap, size_of(theirs.values[i] - theirs.values[j]));
        }
        errors.values[j] = entry > 0 ? error * (gap / entry) : error;
    }
    return norm(errors);
}

void expect_spectrum(const problem *got, const problem *want, dense a) {
    long n = got->n, unpaired = 0;
    dense values = eigenvalues_of(got);
    double size = norm(a);
    expect_small(got, "error of the eigenvalues", weighted_distance(values, eigenvalues_of(want), size / (double)n),
                 size);
    cplx excess = 0;
    for (long j = 0; j < n; j++)
        excess += values.values[j] - AT(a, j, j);
    check(cabs(excess) <= 8 * (double)(n + 4) * epsilon_of(got->precision) * size,
          "the eigenvalues miss the trace by %.3g", cabs(excess) / size);
    for (long j = 0; j < n && !is_complex(got->precision); j++) {
        if (cimag(values.values[j]) > 0 && j + 1 < n && values.values[j + 1] == conj(values.values[j]))
            j++;
        else
            unpaired += cimag(values.values[j]) != 0;
    }
    check(unpaired == 0, "%ld eigenvalues are not in conjugate pairs", unpaired);
}

dense unpacked(const problem *call, dense v, dense values) {
    dense whole = zeros(v.rows, v.columns);
    for (long j = 0; j < v.columns; j++) {
        double part = is_complex(call->precision) ? 0 : cimag(values.values[j]);
        for (long i = 0; i < v.rows; i++)
            AT(whole, i, j) = part > 0 && j + 1 < v.columns ? AT(v, i, j) + I * AT(v, i, j + 1)
                              : part < 0 && j > 0           ? conj(AT(whole, i, j - 1))
                                                            : AT(v, i, j);
    }
    return whole;
}

void expect_eigenvectors(const problem *call, char side, dense a, dense v, dense values) {
    dense stretched = zeros(v.rows, v.columns);
    for (long j = 0; j < v.columns; j++)
        for (long i = 0; i < v.rows; i++)
            AT(stretched, i, j) = AT(v, i, j) * (side == 'L' ? conj(values.values[j]) : values.values[j]);
    expect_small(call, side == 'L' ? "residual of A^H U = U W^H" : "residual of A V = V W",
                 distance(product(side == 'L' ? adjoint(a) : a, sketch(v)), sketch(stretched)), norm(a));
}

/* ---- NaN and Inf ---- */

problem run_spoiled(problem call, char letter, long i, long j, double value) {
    call.interface = FORTRAN;
    call = with_arrays(call);
    announce(&call);
    put(array_number(&call, (int)strcspn(ARRAY_LETTERS, (char[]){letter, 0})), i, j, value);
    run(&call, XBLAS);
    for (int number = 0; number < ARRAY_COUNT; number++)
        if (is_output(&call, number))
            check(has_intact_padding(array_number(&call, number)), "%g led outside %c", value, ARRAY_LETTERS[number]);
    return call;
}

void expect_nan_to_spread(problem call, char letter, long i, long j) {
    for (int is_nan = 0; is_nan < 2; is_nan++) {
        problem spoiled = run_spoiled(call, letter, i, j, is_nan ? NAN : INFINITY);
        bool shows = false;
        for (int number = 0; number < 3; number++)
            shows |= is_output(&spoiled, number) && isnan(norm(read_all(array_number(&spoiled, number))));
        check(spoiled.info >= 0, "info %ld", spoiled.info);
        check(shows || !is_nan, "NaN left no trace");
        forget_dense(), release_arrays(&spoiled);
    }
}

void try_nonfinite_spectrum(problem call) {
    call.n += 2, call.kl = call.ku = 0;
    for (int is_nan = 0; is_nan < 2; is_nan++) {
        long j = variant(&call, 20 + is_nan, call.n), i = variant(&call, 22 + is_nan, least(j + 2, call.n));
        problem spoiled = run_spoiled(call, 'A', i, j, is_nan ? NAN : -INFINITY);
        bool is_schur_form = call.n == 2 && !is_complex(call.precision) && strstr(name_of(&call), "gees");
        check(is_schur_form && !is_nan ? spoiled.info == 0 : spoiled.info > 0 && spoiled.info <= call.n,
              "info %ld for NaN or Inf at (%ld, %ld)", spoiled.info, i, j);
        release_arrays(&spoiled);
    }
}
