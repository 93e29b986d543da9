/* Cholesky, LU and QR at orders where the blocks widen and many tasks run at once. The oracle would take minutes there,
 * so the factors are applied to a random vector x, and must give A x. On `cpu`, one thread and three must give the same
 * bits. On a GPU, host data and resident data are both tried.
 *
 * usage: large_factorizations BACKEND [ISA], where the latter asks for middling orders on that instruction set */
#include "support/check.h"
#include "support/dense.h"
#include "support/sweep.h"

#include <math.h>
#include <string.h>
#include <xblas/xblas.h>

/* Multiplies x by the factors that a call has left in A. The result has a row for each of A's. */
typedef dense factor_product(const problem *got, dense x);

/* Where only a triangle is stored, the other is its adjoint. */
static cplx entry(const array *a, long i, long j) { return is_stored(a, i, j) ? get(a, i, j) : conj(get(a, j, i)); }

static dense times_matrix(const array *a, dense x) {
    dense y = zeros(a->rows, 1);
    for (long j = 0; j < a->columns; j++)
        for (long i = 0; i < a->rows; i++)
            y.values[i] += entry(a, i, j) * x.values[j];
    return y;
}

static dense times_upper_triangle(const array *a, dense x) {
    dense y = zeros(a->rows, 1);
    for (long j = 0; j < a->columns; j++)
        for (long i = 0; i < least(j + 1, a->rows); i++)
            y.values[i] += entry(a, i, j) * x.values[j];
    return y;
}

/* L (L^H x) */
static dense times_cholesky(const problem *got, dense x) {
    dense half = times_upper_triangle(&got->A, x), y = zeros(got->n, 1);
    for (long j = 0; j < got->n; j++)
        for (long i = j; i < got->n; i++)
            y.values[i] += entry(&got->A, i, j) * half.values[j];
    return y;
}

/* P^T L (U x), from the last column of L to the first. */
static dense times_lu(const problem *got, dense x) {
    dense y = times_upper_triangle(&got->A, x);
    long rank = least(got->m, got->n);
    double largest = 0;
    for (long j = rank - 1; j >= 0; j--) {
        for (long i = j + 1; i < got->m; i++) {
            cplx multiplier = get(&got->A, i, j);
            y.values[i] += multiplier * y.values[j];
            largest = fmax(largest, creal(multiplier * conj(multiplier)));
        }
    }
    /* Complex pivots are chosen by |re| + |im|. */
    check(largest <= (is_complex(got->precision) ? 2.001 : 1.001), "a multiplier is %g", sqrt(largest));
    for (long i = rank - 1; i >= 0; i--) {
        long other = (long)creal(get(&got->p, i, 0)) - 1;
        if (other < i || other >= got->m)
            return check(false, "pivot %ld is %ld", i + 1, other + 1), y;
        cplx held = y.values[i];
        y.values[i] = y.values[other], y.values[other] = held;
    }
    return y;
}

/* H_1 ... H_k (R x), where H_j = I - tau_j v_j v_j^H. */
static dense times_qr(const problem *got, dense x) {
    dense y = times_upper_triangle(&got->A, x), v = zeros(got->m, 1);
    double length = norm(y);
    for (long j = least(got->m, got->n) - 1; j >= 0; j--) {
        cplx weight = 0;
        for (long i = j; i < got->m; i++) {
            v.values[i] = i == j ? 1 : get(&got->A, i, j);
            weight += conj(v.values[i]) * y.values[i];
        }
        weight *= get(&got->x, j, 0);
        for (long i = j; i < got->m; i++)
            y.values[i] -= weight * v.values[i];
    }
    double change = fabs(norm(y) / length - 1);
    check(change < sqrt((double)got->m) * epsilon_of(got->precision), "Q changes a length by %g", change);
    return y;
}

static void factor(problem *call, int threads) {
    xblas_set_num_threads(threads);
    run(call, XBLAS);
    CHECK(strcmp(xblas_last_backend(), xblas_get_backend()) == 0);
    CHECK(call->info == 0);
    CHECK(has_intact_padding(&call->A));
}

/* The usual bound of 8 n eps would pass a whole tile's update left out of Cholesky, in single precision. So the bound
 * is sqrt(n) eps, except for LU, whose entries grow: OpenBLAS's error on such a matrix is about n eps / 4. */
static void check_factors(const char *name, factor_product *times_factors, char precision, char uplo, long m, long n) {
    if (!is_within_effort(m * n > 10000000 ? 1 : 0.1))
        return;
    problem call = draw_problem(find_routine(name), precision, 0, 1e4);
    call.interface = FORTRAN, call.workspace = ASK_FOR_SIZES, call.uplo = uplo;
    call.m = takes(call.routine, "m") ? m : 0, call.n = n;
    call.routine->shape(&call);
    announce(&call);
    problem got = with_arrays(call), serial = with_arrays(call);
    dense x = random_dense(&(generator){1}, precision, n, 1), wanted = times_matrix(&got.A, x);
    bool is_cpu = strcmp(xblas_get_backend(), "cpu") == 0;
    serial.placements[0] = is_cpu ? ON_HOST : ON_DEVICE;
    factor(&got, 3), factor(&serial, 1);
    check(!is_cpu || has_same_bits(&got, &serial), "three threads give other bits than one");

    double error = distance(times_factors(&got, x), wanted) / norm(wanted), order = (double)most(m, n);
    double bound = (times_factors == times_lu ? order : sqrt(order)) * epsilon_of(precision);
    if (!is_cpu)
        error = fmax(error, distance(times_factors(&serial, x), wanted) / norm(wanted));
    check(error < bound, "the factors have the error %.3g, bound %.3g", error, bound);
    forget_dense();
    release_arrays(&got), release_arrays(&serial);
}

static void check_middling_orders(void) {
    static const long orders[] = {192, 217, 385, 527, 639, 641};
    for (const char *precision = "sdcz"; *precision; precision++) {
        for (size_t i = 0; i < 2 * sizeof orders / sizeof *orders; i++)
            check_factors("potrf", times_cholesky, *precision, "LU"[i % 2], orders[i / 2], orders[i / 2]);
        check_factors("getrf", times_lu, *precision, 'L', 271, 200);
        check_factors("getrf", times_lu, *precision, 'L', 549, 601);
        check_factors("geqrf", times_qr, *precision, 'L', 601, 549);
        check_factors("geqrf", times_qr, *precision, 'L', 5003, 70);
    }
    check_factors("potrf", times_cholesky, 'd', 'U', 1603, 1603);
    check_factors("geqrf", times_qr, 's', 'L', 1301, 1207);
#ifdef ON_MANY_CORES
    extern _Atomic int core_count_requests;
    CHECK(core_count_requests > 0);
#endif
}

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    use_backend(argv[1]);
    if (argc > 2 && (xblas_set_isa(argv[2]) != XBLAS_OK || strcmp(xblas_get_isa(), argv[2]) != 0))
        return SKIPPED;
    if (argc > 2)
        return check_middling_orders(), summary();
    for (const char *precision = "sdcz"; *precision; precision++) {
        bool is_swapped = is_single(*precision); /* so that each field meets both triangles, and both shapes */
        long m = is_swapped ? 2063 : 2590, n = is_swapped ? 2590 : 2063;
        check_factors("potrf", times_cholesky, *precision, "LU"[is_swapped], 2017, 2017);
        check_factors("potrf", times_cholesky, *precision, "UL"[is_swapped], 4001, 4001);
        check_factors("getrf", times_lu, *precision, 'L', 2017, 2017);
        check_factors("getrf", times_lu, *precision, 'L', m, n);
        check_factors("geqrf", times_qr, *precision, 'L', 2017, 2017);
        check_factors("geqrf", times_qr, *precision, 'L', n, m);
    }
    check_factors("getrf", times_lu, 'd', 'L', 4001, 4001);
    check_factors("geqrf", times_qr, 's', 'L', 4001, 4001);
    return summary();
}
