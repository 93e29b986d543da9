#include "check.h"
#include "problem.h"

#include <math.h>
#include <string.h>

static bool named(const problem *call, const char *part) { return strstr(name_of(call) + 1, part); }

static void one_vector(problem *call) { call->x = vector_of(call->precision, call->n, call->incx); }

/* Rotating one element over and over would let it overflow. */
static void two_vectors(problem *call) {
    if (named(call, "rot"))
        call->incx += !call->incx, call->incy += !call->incy;
    one_vector(call);
    call->y = vector_of(call->precision, call->n, call->incy);
    if (takes(call->routine, "s"))
        call->s = vector_of(call->precision, 5, 1);
}

static void choose_rotation_form(problem *call) { put(&call->s, 0, 0, (double)(call->seed % 3) - 1); }

static void general_matrix(problem *call) {
    bool is_turned = takes(call->routine, "trans") ? call->trans != 'N' : true;
    call->A = general(call, call->m, call->n);
    if (takes(call->routine, "kl"))
        call->A.storage = BAND, call->A.below = call->kl, call->A.above = call->ku;
    call->x = vector_of(call->precision, is_turned ? call->m : call->n, call->incx);
    call->y = vector_of(call->precision, is_turned ? call->n : call->m, call->incy);
}

static void square_matrix(problem *call) {
    call->A = triangle_of(call, call->n);
    call->A.storage = takes(call->routine, "k") ? BAND : name_of(call)[2] == 'p' ? PACKED : FULL;
    if (call->A.storage == BAND)
        *(call->uplo == 'U' ? &call->A.above : &call->A.below) = call->k;
    call->A.has_real_diagonal = name_of(call)[1] == 'h';
    call->x = vector_of(call->precision, call->n, call->incx);
    if (takes(call->routine, "y"))
        call->y = vector_of(call->precision, call->n, call->incy);
}

static array operand(const problem *call, char trans, long rows, long columns) {
    return trans == 'N' ? general(call, rows, columns) : general(call, columns, rows);
}

static void gemm(problem *call) {
    call->A = operand(call, call->trans, call->m, call->k), call->B = operand(call, call->transb, call->k, call->n);
    call->C = general(call, call->m, call->n);
}

static void with_side(problem *call) {
    call->A = triangle_of(call, call->side == 'L' ? call->m : call->n);
    call->A.has_real_diagonal = named(call, "hemm");
    call->B = general(call, call->m, call->n);
    if (takes(call->routine, "C"))
        call->C = general(call, call->m, call->n);
}

static void rank_update(problem *call) {
    if (call->trans != 'N' && is_complex(call->precision))
        call->trans = named(call, "her") ? 'C' : 'T';
    call->A = operand(call, call->trans, call->n, call->k);
    if (takes(call->routine, "B"))
        call->B = operand(call, call->trans, call->n, call->k);
    call->C = triangle_of(call, call->n);
    call->C.has_real_diagonal = named(call, "her");
}

/* A dominant diagonal, which keeps the condition number under 10. */
static void make_well_conditioned(problem *call) {
    array *a = &call->A;
    double reach = (double)least(a->rows, a->below + a->above + 1);
    EACH_STORED(a, i, j) put(a, i, j, i == j ? get(a, i, j) / 2 + (i % 2 ? 1.5 : -1.5) : get(a, i, j) / (2 * reach));
}

/* With beta = 0 the output's old value must not matter. */
static void spoil_unread_output(problem *call) {
    array *output = takes(call->routine, "C") ? &call->C : &call->y;
    if (call->beta == 0 && call->m + call->n > 0 &&
        (takes(call->routine, "C") || (call->A.rows > 0 && call->A.columns > 0)))
        EACH_STORED(output, i, j) put(output, i, j, NAN);
}

typedef struct {
    long double error, size;
    long count, mismatches;
} comparison;

/* NaN and Inf must stand where netlib has them. Which of the two may depend on the order of a sum. */
static void compare_part(comparison *so_far, double got, double want) {
    if (isfinite(got) && isfinite(want))
        so_far->error += ((long double)got - want) * ((long double)got - want),
            so_far->size += (long double)want * want;
}

static void compare(comparison *so_far, cplx got, cplx want) {
    so_far->count++;
    so_far->mismatches +=
        (isfinite(creal(got)) && isfinite(cimag(got))) != (isfinite(creal(want)) && isfinite(cimag(want)));
    compare_part(so_far, creal(got), creal(want));
    compare_part(so_far, cimag(got), cimag(want));
}

/* The bound is 2 (terms + 4) epsilon. A result that has cancelled is measured against the size of its terms. */
void judge_directly(const problem *input, const problem *got, const problem *want) {
    comparison all = {0};
    compare(&all, got->result, want->result);
    for (int number = 0; number < ARRAY_COUNT; number++)
        if (is_output(got, number))
            EACH_STORED(array_number(got, number), i, j)
    compare(&all, get(array_number(got, number), i, j), get(array_number(want, number), i, j));
    const routine *which = got->routine;
    bool sums_along_n =
        !*which->outputs || !takes(which, "A") ? !*which->outputs || got->incy == 0 : strcmp(which->outputs, "A") != 0;
    long terms = takes(which, "side") ? input->A.rows
                 : takes(which, "C")  ? got->k
                 : sums_along_n       ? most(got->x.rows, 1)
                                      : 1;
    double smallest = is_single(got->precision) ? 0x1p-126 : 0x1p-1022;
    long double scale = fmaxl(sqrtl(all.size), sqrtl(all.count) * fmax(got->term_size, smallest));
    double error = (double)(sqrtl(all.error) / scale), bound = 2 * (double)(terms + 4) * epsilon_of(got->precision);
    check(all.mismatches == 0, "%ld results are finite on one side only", all.mismatches);
    check(error <= bound, "relative error %.3g, bound %.3g", error, bound);
}

static void judge_index(const problem *input, const problem *got, const problem *want) {
    (void)input;
    check(got->result == want->result, "index %g, not %g", creal(got->result), creal(want->result));
}

#define DIRECT judge_directly
#define TRIANGULAR_VECTOR(name, arguments) \
    { name, name, "uplo trans diag " arguments, "x", "RCH", square_matrix, make_well_conditioned, DIRECT }

const routine blas_routines[] = {
    {"?axpy", "?axpy", "n alpha x y", "y", "RCHGVB", two_vectors, NULL, DIRECT},
    {"?scal", "?scal", "n alpha x", "x", "RCHGVB", one_vector, NULL, DIRECT},
    {NULL, "?#scal", "n ralpha x", "x", "RCGVB", one_vector, NULL, DIRECT},
    {"?copy", "?copy", "n x y", "y", "RCHG", two_vectors, NULL, DIRECT},
    {"?swap", "?swap", "n x y", "xy", "RCHG", two_vectors, NULL, DIRECT},
    {"?rot", "?#rot", "n x y ralpha rbeta", "xy", "RC", two_vectors, NULL, DIRECT},
    {"?rotm", NULL, "n x y s", "xy", "RC", two_vectors, choose_rotation_form, DIRECT},
    {"?dot", "?dotu", "n x y =scalar", "", "RCHGVB", two_vectors, NULL, DIRECT},
    {NULL, "?dotc", "n x y =scalar", "", "RCHGVB", two_vectors, NULL, DIRECT},
    {"dsdot", NULL, "n x y =double", "", "RC", two_vectors, NULL, DIRECT},
    {"sdsdot", NULL, "n ralpha x y =real", "", "RC", two_vectors, NULL, DIRECT},
    {"?nrm2", "#?nrm2", "n x =real", "", "RCHGVB", one_vector, NULL, DIRECT},
    {"?asum", "#?asum", "n x =real", "", "RCHGVB", one_vector, NULL, DIRECT},
    {"i?amax", "i?amax", "n x =index", "", "RCHG", one_vector, NULL, judge_index},

    {"?gemv", "?gemv", "trans m n alpha A x beta y", "y", "RCHGVB", general_matrix, spoil_unread_output, DIRECT},
    {"?gbmv", "?gbmv", "trans m n kl ku alpha A x beta y", "y", "RCH", general_matrix, spoil_unread_output, DIRECT},
    {"?symv", "?hemv", "uplo n alpha A x beta y", "y", "RCH", square_matrix, spoil_unread_output, DIRECT},
    {"?sbmv", "?hbmv", "uplo n k alpha A x beta y", "y", "RCH", square_matrix, spoil_unread_output, DIRECT},
    {"?spmv", "?hpmv", "uplo n alpha A x beta y", "y", "RCH", square_matrix, spoil_unread_output, DIRECT},
    TRIANGULAR_VECTOR("?trmv", "n A x"),
    TRIANGULAR_VECTOR("?tbmv", "n k A x"),
    TRIANGULAR_VECTOR("?tpmv", "n A x"),
    TRIANGULAR_VECTOR("?trsv", "n A x"),
    TRIANGULAR_VECTOR("?tbsv", "n k A x"),
    TRIANGULAR_VECTOR("?tpsv", "n A x"),
    {"?ger", "?geru", "m n alpha x y A", "A", "RCHGVB", general_matrix, NULL, DIRECT},
    {NULL, "?gerc", "m n alpha x y A", "A", "RCHGVB", general_matrix, NULL, DIRECT},
    {"?syr", "?her", "uplo n ralpha x A", "A", "RCHGVB", square_matrix, NULL, DIRECT},
    {"?spr", "?hpr", "uplo n ralpha x A", "A", "RCH", square_matrix, NULL, DIRECT},
    {"?syr2", "?her2", "uplo n alpha x y A", "A", "RCH", square_matrix, NULL, DIRECT},
    {"?spr2", "?hpr2", "uplo n alpha x y A", "A", "RCH", square_matrix, NULL, DIRECT},

    {"?gemm", "?gemm", "trans transb m n k alpha A B beta C", "C", "RCHGVB", gemm, spoil_unread_output, DIRECT},
    {"?symm", "?symm", "side uplo m n alpha A B beta C", "C", "RCHGVB", with_side, spoil_unread_output, DIRECT},
    {NULL, "?hemm", "side uplo m n alpha A B beta C", "C", "RCHGVB", with_side, spoil_unread_output, DIRECT},
    {"?syrk", "?syrk", "uplo trans n k alpha A beta C", "C", "RCHGVB", rank_update, spoil_unread_output, DIRECT},
    {NULL, "?herk", "uplo trans n k ralpha A rbeta C", "C", "RCHGVB", rank_update, spoil_unread_output, DIRECT},
    {"?syr2k", "?syr2k", "uplo trans n k alpha A B beta C", "C", "RCHGVB", rank_update, spoil_unread_output, DIRECT},
    {NULL, "?her2k", "uplo trans n k alpha A B rbeta C", "C", "RCHGVB", rank_update, spoil_unread_output, DIRECT},
    {"?trmm", "?trmm", "side uplo trans diag m n alpha A B", "B", "RCHGVB", with_side, make_well_conditioned, DIRECT},
    {"?trsm", "?trsm", "side uplo trans diag m n alpha A B", "B", "RCHGVB", with_side, make_well_conditioned, DIRECT},
    {0},
};
