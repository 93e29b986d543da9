/* The generalized problems A x = w B x, A B x = w x and B A x = w x with a definite B = L L^H. They become standard
 * ones, of inv(L) A inv(L)^H for the first and of L^H A L for the others. An upper triangle is the lower one of the
 * conjugate problem. */
#include "device/typed/screening.h"
#include "lapack/cholesky/cholesky.h"
#include "lapack/eigh/eigh.h"
#include "lapack/triangular/triangular.h"

enum { HOST_SQUARE = 32, HOST_MULTIPLE = 8, HALVED_ORDER = 256, NARROW_SHARE = 6 };

typedef struct {
    const executor *on;
    bool divides;
    scalar *work; /* for a square on the diagonal */
} congruence;

static void transform_square(const congruence *c, index_t n, matrix a, matrix l) {
    matrix square = general(c->work, n);
    if (is_transposed(a)) /* back to what is stored, with L = U^H */
        a = transposed(a), l = applying(CONJUGATED, l);
    lacpy(c->on, n, n, a, square);
    if (c->divides)
        trsm(c->on, LEFT, n, n, 1, l, square), trsm(c->on, RIGHT, n, n, 1, adjoint(l), square);
    else
        trmm(c->on, LEFT, n, n, 1, adjoint(l), square), trmm(c->on, RIGHT, n, n, 1, l, square);
    lacpy(c->on, n, n, shaped(SELF_ADJOINT, a.stored, square), shaped(GENERAL, a.stored, a));
}

/* The products with the smaller diagonal block are done twice, so a large matrix is cut unevenly. */
static index_t smaller_order(const executor *on, index_t n) {
    if (on->on_device)
        return round_up(n / NARROW_SHARE, DEVICE_TRIANGLE);
    return round_up(n <= HALVED_ORDER ? n / 2 : max(HALVED_ORDER / 2, n / NARROW_SHARE), HOST_MULTIPLE);
}

static void transform(const congruence *c, index_t n, matrix a, matrix l) {
    const executor *on = c->on;
    if (n <= (on->on_device ? DEVICE_TRIANGLE : HOST_SQUARE)) {
        transform_square(c, n, a, l);
        return;
    }
    index_t n1 = c->divides ? smaller_order(on, n) : n - smaller_order(on, n), n2 = n - n1;
    matrix a21 = block_at(a, n1, 0), a22 = block_at(a, n1, n1), l21 = block_at(l, n1, 0), l22 = block_at(l, n1, n1);
    transform(c, n1, a, l);
    if (c->divides) {
        /* With Y = A21 inv(L11)^H - L21 C11 / 2: A22 -= Y L21^H + L21 Y^H, and C21 = inv(L22) (Y - L21 C11 / 2). */
        product_call half = {n2, n1, n1, l21, a, a21, (real)-0.5, 1};
        trsm(on, RIGHT, n2, n1, 1, adjoint(l), a21), run_product(on, OP(symm), half);
        run_product(on, OP(syr2k), (product_call){n2, n2, n1, a21, adjoint(l21), a22, -1, 1});
        run_product(on, OP(symm), half), trsm(on, LEFT, n2, n1, 1, l22, a21);
    } else {
        /* With Y = A21 L11 + A22 L21 / 2: C11 += Y^H L21 + L21^H Y, and C21 = L22^H (Y + A22 L21 / 2). */
        product_call half = {n2, n1, n2, a22, l21, a21, (real)0.5, 1};
        trmm(on, RIGHT, n2, n1, 1, l, a21), run_product(on, OP(symm), half);
        run_product(on, OP(syr2k), (product_call){n1, n1, n2, adjoint(a21), l21, a, 1, 1});
        run_product(on, OP(symm), half), trmm(on, LEFT, n2, n1, 1, adjoint(l22), a21);
    }
    transform(c, n2, a22, l22);
}

static outcome sygst(const executor *on, const void *record) {
    const congruence_call *call = record;
    scalar on_stack[HOST_SQUARE * HOST_SQUARE];
    scalar *work = on->on_device ? take_workspace(on, SCALAR_BYTES * DEVICE_TRIANGLE * DEVICE_TRIANGLE) : on_stack;
    if (!work)
        return DECLINED;
    transpose view = call->a.stored == UPPER ? TRANSPOSED : AS_STORED;
    transform(&(congruence){on, call->form == A_X_IS_W_B_X, work}, call->n, applying(view, call->a),
              applying(view, call->factor));
    return DONE;
}

static void list_sygst(array_list *list, void *record) {
    congruence_call *call = record;
    add_matrix(list, &call->factor, call->n, call->n, INPUT); /* first, as its diagonal holds the divisors */
    add_matrix(list, &call->a, call->n, call->n, IN_PLACE);
}

static demand count_sygst(const void *record) {
    double n = (double)((const congruence_call *)record)->n;
    return (demand){n * n * n, 3 * n * n / 2, n};
}

static const cost_figures cost = {"trsm",           ALL_STEPS,   .cpu_share = 0.75F,      .device_share = 0.4F,
                                  .scaling = 0.65F, .passes = 1, .serial_nanoseconds = 1, .step_microseconds = {1, 1}};

OPERATION(sygst, congruence_call, list_sygst, count_sygst, sygst, .cost = &cost, .admits = FINITE_VALUES,
          .divisors = INPUT);

/* ---- The drivers ---- */

/* As the standard drivers answer NaN or Inf. */
static void give_up(const executor *on, const eigen_call *call) {
    for (index_t j = 0; j < *call->found; j++)
        call->values[j] = NAN;
    run_copy(on, OP(omatcopy),
             (matcopy_call){call->n, call->wants_vectors ? *call->found : 0, call->z, call->z, make_scalar(NAN, NAN)});
    *call->info = 1;
}

/* Only this driver's method does not depend on the standard problem's entries, so a device can take all its steps. */
static bool needs_no_elements(const pencil_call *call) {
    const eigen_call *standard = &call->standard;
    return standard->driver == BY_SYEVD && standard->wants_vectors &&
           !is_diagonal_anywhere(standard->n, standard->n, standard->a);
}

static outcome sygv(const executor *on, const void *record) {
    const pencil_call *call = record;
    if (on->offer && needs_no_elements(call) && offer_to_device(on, OP(sygvd), call) == DONE)
        return DONE;
    eigen_call standard = call->standard;
    index_t n = standard.n;
    run_step(on, OP(potrf), &(system_call){n, n, .a = call->b, .info = standard.info});
    if (*standard.info > 0)
        return *standard.info += n, *standard.found = 0, DONE;
    run_step(on, OP(sygst), &(congruence_call){n, standard.a, shaped(TRIANGULAR, call->b.stored, call->b), call->form});
    standard.magnitude = matrix_magnitude(on, n, n, standard.a);
    if (on->on_device && !is_moderate_size(standard.magnitude))
        return DECLINED;
    if (n > 1 && !isfinite(standard.magnitude))
        return give_up(on, &standard), DONE;
    run_step(on,
             standard.driver == BY_SYEV    ? OP(syev)
             : standard.driver == BY_SYEVD ? OP(syevd)
                                           : OP(syevx),
             &standard);
    index_t count = standard.wants_vectors ? *standard.found : 0;
    if (call->form == B_A_X_IS_W_X)
        trmm(on, LEFT, n, count, 1, lower_factor(call->b), standard.z);
    else
        trsm(on, LEFT, n, count, 1, adjoint(lower_factor(call->b)), standard.z);
    return DONE;
}

static void list_sygv(array_list *list, void *record) {
    pencil_call *call = record;
    add_matrix(list, &call->b, call->standard.n, call->standard.n, IN_PLACE); /* first, as it holds the divisors */
    OP(syevd)->list_arrays(list, &call->standard);
}

static demand count_sygv(const void *record) {
    const eigen_call *call = &((const pencil_call *)record)->standard;
    double n = (double)call->n, vectors = call->wants_vectors ? (double)length(call->chosen) : 0;
    demand need = OP(syevd)->count(call);
    return (demand){need.flops + 4 * n * n * n / 3 + n * n * vectors, need.elements + n * n, 3 * n};
}

OPERATION(sygv, pencil_call, list_sygv, count_sygv, sygv, .needs_host_memory = true, .on_resident_data = sygv);

static const cost_figures driver_cost = {
    "syevd",          SOLVER_LIBRARY, .cpu_share = 0.8F,       .device_share = 0.12F,
    .scaling = 0.58F, .passes = 1,    .serial_nanoseconds = 4, .step_microseconds = {0, 4.3F}};

OPERATION(sygvd, pencil_call, list_sygv, count_sygv, sygv, .cost = &driver_cost, .admits = MODERATE_VALUES,
          .divisors = OUTPUT);
