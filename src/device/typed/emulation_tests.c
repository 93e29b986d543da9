/* Holds emulated products to the bound that floating point keeps for each element: |C - A B| <= c eps |A| |B|. A method
 * with one scale for each row and column meets it only if it notices when to take more digits, or to give way. */
#include "core/steps.h"
#include "device/emulation.h"
#include "device/executor.h"
#include "device/memory.h"
#include "runtime/random.h"

#include <stdlib.h>

#if !IS_SINGLE

enum { ORDER = 64, DEPTH = 128, ROUNDINGS = DEPTH / 4 };

/* Powers of two. The first three are spreads, up and down. */
typedef struct {
    const char *fault;
    int outer; /* over the rows of A and the columns of B */
    int inner; /* over the columns of A, which the rows of B undo */
    int each;  /* over single elements */
    int of_a, of_b;
    int sparsity; /* one in so many elements of B is not zero */
    bool has_special_values;
} test_case;

static const test_case cases[] = {
    {.fault = "it is inaccurate on ordinary numbers"},
    {"it is inaccurate on rows and columns of different scales", .outer = 480},
    {"it is inaccurate on rows and columns of different scales", .inner = 8},
    {"it is inaccurate on rows and columns of different scales", .inner = 30},
    {"it is inaccurate on rows and columns of different scales", .outer = 200, .inner = 400},
    {"it loses small elements beside large ones", .each = 10, .sparsity = 32},
    {"it loses small elements beside large ones", .each = 100, .sparsity = 32},
    {"it is inaccurate on subnormal numbers", .of_a = -1040, .of_b = 500},
    {"it is inaccurate on subnormal numbers", .of_a = -525, .of_b = -525},
    {"it is inaccurate on subnormal numbers", .each = 20, .of_a = -1020, .of_b = 500, .sparsity = 32},
    {"it is inaccurate near overflow", .of_a = 1023, .of_b = -9},
    {"it mishandles NaN or Inf", .sparsity = 2, .has_special_values = true},
};

/* B is stored as its transpose, so that one function makes both. */
typedef struct {
    scalar a[DEPTH][ORDER], b[DEPTH][ORDER], c[ORDER][ORDER];
} operands;

static double draw(uint64_t stream, index_t i) { return 2 * random_number(stream, i, false, true) - 1; }

static void make_operand(const test_case *test, bool is_b, scalar x[DEPTH][ORDER]) {
    for (index_t l = 0; l < DEPTH; l++) {
        for (index_t i = 0; i < ORDER; i++) {
            index_t place = 2 * (l * ORDER + i) + is_b;
            int exponent =
                (int)(test->outer * draw(1, 2 * i + is_b)) + (int)(test->each * draw(2, place)) +
                (is_b ? test->of_b - (int)(test->inner * draw(3, l)) : test->of_a + (int)(test->inner * draw(3, l)));
            bool is_zero = is_b && test->sparsity * fabs(draw(4, place)) > 1;
            x[l][i] = is_zero ? 0 : make_scalar(ldexp(draw(5, place), exponent), ldexp(draw(6, place), exponent));
        }
    }
    if (test->has_special_values)
        x[3][5] = NAN, x[7][11] = INFINITY, x[9][13] = -INFINITY, x[20][13] = INFINITY;
}

/* Which parts of a complex product are NaN and which Inf is not settled even among CPUs. */
static bool is_right(const operands *test, index_t i, index_t j) {
    scalar want = 0, got = test->c[j][i];
    real bound = 2 * DEPTH * DBL_TRUE_MIN, size = 0;
    for (index_t l = 0; l < DEPTH; l++)
        want += test->a[l][i] * test->b[l][j], size += abs1(test->a[l][i] / 2) * abs1(test->b[l][j]);
    if (!isfinite(abs1(want)))
        return IS_COMPLEX ? !isfinite(abs1(got)) : isnan(re(want)) ? isnan(re(got)) : got == want;
    return abs1(got - want) <= bound + 2 * ROUNDINGS * REAL_EPSILON * size;
}

static device_status copy_now(device_state *device, void *to, const void *from, index_t bytes) {
    device_status status =
        device->plugin->copy(device->context, MAIN_QUEUE, &(byte_copy){to, from, bytes, 1, bytes, bytes});
    return status == DEVICE_OK ? finish_routines(device) : DEVICE_LOST;
}

/* C starts as NaN, which beta = 0 must not let through. */
static device_status multiply(device_backend *backend, operands *here, operands *there, bool emulates) {
    for (index_t j = 0; j < ORDER; j++)
        for (index_t i = 0; i < ORDER; i++)
            here->c[j][i] = NAN;
    product_call call = {ORDER,
                         ORDER,
                         DEPTH,
                         general(*there->a, ORDER),
                         transposed(general(*there->b, ORDER)),
                         general(*there->c, ORDER),
                         1,
                         0};
    backend->context->emulation_gain = emulates ? INFINITY : 0;
    device_status status = copy_now(backend->device, there, here, sizeof *here);
    if (status == DEVICE_OK)
        status = run_on_device(backend, OP(gemm), &call, true);
    return status == DEVICE_OK ? copy_now(backend->device, here->c, there->c, sizeof here->c) : status;
}

static bool has_same_product(const operands *one, const operands *other) {
    bool is_same = true;
    for (index_t j = 0; j < ORDER; j++)
        for (index_t i = 0; i < ORDER; i++)
            is_same &= one->c[j][i] == other->c[j][i];
    return is_same;
}

/* A library that cannot emulate on this card multiplies as usual, and that would pass. Its roundings give it away. */
device_status JOIN(test_emulation_, PREFIX)(device_backend *backend, const char **fault) {
    operands *here = malloc(2 * sizeof *here), *there = reserve_buffer(backend->device, FIRST_WORKSPACE, sizeof *there);
    device_status status = here && there ? DEVICE_OK : DEVICE_REFUSED;
    for (const test_case *test = cases; test < cases + COUNT_OF(cases) && status == DEVICE_OK && !*fault; test++) {
        make_operand(test, false, here->a), make_operand(test, true, here->b);
        if (test == cases)
            here[1] = here[0], status = multiply(backend, &here[1], there, false);
        if (status != DEVICE_OK || (status = multiply(backend, here, there, true)) != DEVICE_OK)
            break;
        if (test == cases && has_same_product(&here[0], &here[1]))
            *fault = "cuBLAS does not offer it on this card";
        for (index_t j = 0; j < ORDER; j++)
            for (index_t i = 0; i < ORDER; i++)
                *fault = is_right(here, i, j) ? *fault : test->fault;
    }
    free(here);
    return status;
}

#endif
