/* syev, syevd, syevr and syevx: a tridiagonal matrix, its spectrum, and the reflectors in reverse for the vectors.
 *
 * LAPACK reduces an upper triangle from its last column, which decides the signs of the vectors and which grading keeps
 * its small eigenvalues. That is the reduction of the lower triangle of J A J, where J reverses the order. */
#include "lapack/eigh/eigh.h"
#include "runtime/pool.h"

#include <string.h>

enum { PLAIN_ORDER = 6, ALWAYS_COPIED_ORDER = 256, SYEVR_STRIP_ROWS = 16, SYEVX_STRIP_ROWS = 2 };

/* Two stages pay from these orders, and for up to a sixteenth of the vectors. Complex level 2 is less bound by memory.
 */
enum {
    STAGED_VALUES_ORDER = IS_COMPLEX ? 800 : 500,
    STAGED_VECTORS_ORDER = IS_COMPLEX ? 1000 : 600,
    STAGED_SHARE = 16
};

/* tau and the tridiagonal matrix lie in the caller's workspace, which has room for them at its least. */
typedef struct {
    const executor *on;
    const eigen_call *call;
    real scale;
    bool is_reversed, iterates;
    matrix a; /* the lower triangle that is reduced */
    scalar *tau;
    band_matrix tridiagonal;
    real *spare;        /* of the drivers that select: for each column, a strip's rows and two reals more */
    two_stages *stages; /* or NULL */
} eigenproblem;

typedef struct {
    const eigenproblem *problem;
    void (*step)(const eigenproblem *, index_t column);
} column_job;

static void column_task(void *context, index_t column, int worker) {
    (void)worker;
    const column_job *job = context;
    job->step(job->problem, column);
}

static void for_columns(const eigenproblem *p, index_t count, void (*step)(const eigenproblem *, index_t)) {
    parallel_for(width_for(streaming_nanoseconds(2 * p->call->n * count)), count, column_task, &(column_job){p, step});
}

/* ---- The reduction ---- */

/* The kernel reads above the diagonal, within its cache line. */
static void copy_column(const eigenproblem *p, index_t j) {
    index_t n = p->call->n, step = p->is_reversed ? -1 : 1, own = p->is_reversed ? n - 1 - j : j;
    const scalar *restrict from = at(p->call->a, own, own);
    scalar *restrict to = at(p->a, j, j);
    real scale = p->scale;
    for (index_t i = 1; i <= j % (CACHE_LINE / SCALAR_BYTES); i++)
        to[-i] = 0;
    to[0] = scale * re(element(p->call->a, own, own));
    for (index_t i = 1; i < n - j; i++)
        to[i] = scale * from[i * step];
}

/* Mirrored in its antidiagonal, an upper triangle stays where it is, and holds the transpose of J A J. */
static void prepare_column(const eigenproblem *p, index_t j) {
    matrix a = p->call->a;
    index_t last = p->call->n - 1;
    if (!p->is_reversed) {
        *at(a, j, j) = element(a, j, j);
        scal(p->on, last + 1 - j, p->scale, adjacent(at(a, j, j)));
        return;
    }
    for (index_t i = 0; i <= min(j, last - j); i++) {
        scalar own = p->scale * element(a, i, j), other = p->scale * element(a, last - j, last - i);
        *at(a, i, j) = other, *at(a, last - j, last - i) = own;
    }
}

static void reverse_reals(index_t n, real *x) {
    for (index_t i = 0; i < n / 2; i++)
        SWAP(x[i], x[n - 1 - i]);
}

/* On a copy if there is one, and else in place. */
static void reduce(eigenproblem *p, scalar *copy) {
    const eigen_call *call = p->call;
    p->a = copy ? general(copy, padded_ld(call->n))
                : applying(p->is_reversed ? TRANSPOSED : AS_STORED, general(call->a.data, call->a.ld));
    for_columns(p, call->n, copy ? copy_column : prepare_column);
    if (p->stages)
        tridiagonalize_in_two_stages(p->on, p->stages, p->a, p->tridiagonal, p->tau);
    else
        tridiagonalize(p->on, p->a, copy != NULL, p->tridiagonal, p->tau, call->work.scalars);
    if (p->is_reversed)
        reverse_reals(call->n, p->tridiagonal.d), reverse_reals(call->n - 1, p->tridiagonal.e);
}

/* ---- The tridiagonal matrix's spectrum. Each way delivers the values, and puts that matrix's vectors into Z. ---- */

static void unscale(const eigenproblem *p, index_t count, real *values) {
    for (index_t i = 0; i < count; i++)
        values[i] /= p->scale;
}

static range deliver(const eigenproblem *p, real *values) {
    unscale(p, p->call->n, values);
    return deliver_values(p->call, values);
}

static void widen_column(const eigenproblem *p, index_t j) {
    scalar *column = at(p->call->z, 0, j);
    for (index_t i = p->call->n - 1; i >= 0; i--)
        column[i] = ((const real *)column)[i];
}

static bool find_some(const eigenproblem *p) {
    const eigen_call *call = p->call;
    bool is_by_value = call->selection == VALUES_BETWEEN;
    if (chooses_all(call))
        return false;
    spectrum_part wanted = {is_by_value, call->chosen, (wide_real)call->above * p->scale,
                            (wide_real)call->up_to * p->scale};
    index_t count = find_part(p->tridiagonal, wanted, call->values,
                              real_columns(call->n, p->tau ? (real *)call->z.data : NULL, call->z.ld * PARTS));
    if (count < 0)
        return false;
    unscale(p, count, call->values), deliver_count(call, count);
    for (index_t i = 0; is_by_value && i < count; i++) /* rounding must not take one out of the interval */
        call->values[i] = fmin(fmax(call->values[i], nextafter(call->above, call->up_to)), call->up_to);
    if (IS_COMPLEX && p->tau)
        for_columns(p, count, widen_column);
    return true;
}

static void find_values(const eigenproblem *p) {
    *p->call->info = find_spectrum(p->tridiagonal, true, (spectrum_vectors){0});
    deliver(p, p->tridiagonal.d);
}

static spectrum_vectors carve_vectors(layout_cursor *memory, const eigenproblem *p) {
    index_t n = p->call->n, ld = padded_real_ld(p->iterates ? n + MAX_STRIP_ROWS : n);
    real *room = CARVE(memory, real, ld * n);
    return (spectrum_vectors){NULL, room, ld, CARVE(memory, index_t, n)};
}

static void find_all(const eigenproblem *p, spectrum_vectors vectors) {
    const eigen_call *call = p->call;
    rotated found = real_columns(call->n, vectors.right, vectors.ld);
    *call->info = p->iterates ? iterate_in_waves(p->tridiagonal, vectors.right, &found)
                              : find_spectrum(p->tridiagonal, call->driver != BY_SYEVD, vectors);
    place_vectors(p->on, call->n, found, p->iterates ? NULL : vectors.columns, deliver(p, p->tridiagonal.d), call->z);
}

static band_matrix copy_to_spare(const eigenproblem *p) {
    size_t n = (size_t)p->call->n;
    return (band_matrix){p->call->n, memcpy(p->spare, p->tridiagonal.d, n * sizeof(real)),
                         memcpy(p->spare + n, p->tridiagonal.e, (n - 1) * sizeof(real)), TRIDIAGONAL};
}

/* Without memory, there is no room for all vectors. But rotations treat rows apart, so the same iteration is repeated
 * for a few rows at a time. */
static void find_by_strips(const eigenproblem *p) {
    index_t n = p->call->n, height = p->call->driver == BY_SYEVR ? SYEVR_STRIP_ROWS : SYEVX_STRIP_ROWS;
    real on_stack[PLAIN_ORDER * PLAIN_ORDER], *strip = p->spare + 2 * n;
    if (n <= PLAIN_ORDER)
        strip = on_stack, height = n;
    for (index_t first = 0; first < n; first += height) {
        index_t rows = min(height, n - first);
        for (index_t j = 0; j < n; j++)
            for (index_t i = 0; i < rows; i++)
                strip[i + j * rows] = (real)(first + i == j);
        band_matrix copy = copy_to_spare(p);
        *p->call->info = iterate(copy, (rotated){0}, real_columns(rows, strip, rows));
        place_vectors(p->on, rows, real_columns(rows, strip, rows), NULL, deliver(p, copy.d),
                      block_at(p->call->z, first, 0));
    }
}

static void find_chosen(const eigenproblem *p) {
    spectrum_vectors vectors = {0};
    layout_cursor memory = {0};
    if (p->call->n > PLAIN_ORDER)
        do
            vectors = carve_vectors(&memory, p);
        while (needs_placing(&memory));
    memory.base ? find_all(p, vectors) : find_by_strips(p);
    scratch_release(memory.base);
}

/* ---- Back to the vectors of A ---- */

/* The sign that LAPACK's inverse iteration gives a vector, and nearly always its twisted factorizations too. */
static void make_largest_positive(const eigenproblem *p, index_t j) {
    scalar *column = at(p->call->z, 0, j);
    if (re(column[kernels()->find_largest(p->call->n, column)]) < 0)
        for (index_t i = 0; i < p->call->n; i++)
            column[i] = 0 - column[i];
}

/* At order 2 LAPACK has a closed form instead. QR iteration ends with the same, unless the matrix is diagonal: then the
 * closed form is a half turn if the first entry is the larger in magnitude, and else a quarter turn. */
static void rotate_diagonal_pair(const executor *on, matrix z, real first, real second) {
    if (first == second && first < 0) {
        SWAP(*at(z, 0, 0), *at(z, 0, 1));
        SWAP(*at(z, 1, 0), *at(z, 1, 1));
        return;
    }
    scal(on, 2, -1, row_of_matrix(z, 0));
    if (first != second && (first > second) == (first + second >= 0))
        scal(on, 2, -1, row_of_matrix(z, 1));
}

static void reverse_column(const eigenproblem *p, index_t j) {
    scalar *column = at(p->call->z, 0, j);
    for (index_t i = 0, last = p->call->n - 1; 2 * i < last; i++)
        SWAP(column[i], column[last - i]);
}

static void transform_back(const eigenproblem *p) {
    index_t n = p->call->n, count = *p->call->found;
    if (count == 0)
        return;
    if (p->is_reversed)
        for_columns(p, count, reverse_column);
    if (p->stages)
        apply_two_stages(p->stages, p->tau, count, p->call->z);
    else
        apply_q(p->on, n - 1, count, n - 1, block_at(p->a, 1, 0), p->tau, false, block_at(p->call->z, 1, 0));
    if (p->is_reversed)
        for_columns(p, count, reverse_column);
}

/* ---- The drivers ---- */

/* Where vectors replace A and there is no memory: forms Q over its reflectors, and rotates that. */
static void replace_in_place(eigenproblem *p) {
    const eigen_call *call = p->call;
    index_t n = call->n;
    reduce(p, NULL);
    form_shifted_q(p->on, n, p->a, p->tau, p->a);
    for (index_t j = 0; p->is_reversed && j < n; j++) /* from Q^T to J Q J */
        for (index_t i = 0; i + j < n - 1; i++)
            SWAP(*at(call->z, i, j), *at(call->z, n - 1 - j, n - 1 - i));
    *call->info = iterate(p->tridiagonal, (rotated){0}, as_rotated(n, call->z));
    unscale(p, n, call->values);
}

static void replace_by_vectors(eigenproblem *p) {
    index_t n = p->call->n;
    scalar *copy = NULL;
    spectrum_vectors vectors = {0};
    layout_cursor memory = {0};
    if (n > PLAIN_ORDER)
        do
            copy = CARVE(&memory, scalar, padded_ld(n) * n), vectors = carve_vectors(&memory, p);
        while (needs_placing(&memory));
    if (memory.base)
        reduce(p, copy), find_all(p, vectors), transform_back(p);
    else
        replace_in_place(p);
    scratch_release(memory.base);
}

/* An interval may hold any number of values, whose vectors would cost more than the two stages save. */
static bool wants_two_stages(const void *record) {
    const eigen_call *call = record;
    bool is_few = call->selection == VALUES_BY_INDEX && length(call->chosen) <= call->n / STAGED_SHARE;
    return (call->wants_vectors ? call->n >= STAGED_VECTORS_ORDER && is_few : call->n >= STAGED_VALUES_ORDER) &&
           !is_graded_beyond(call, MIXED_RATIO);
}

/* A is copied only if that takes no more than a few panels would, or than the vectors do. */
static void find_beside_a(eigenproblem *p) {
    const eigen_call *call = p->call;
    index_t n = call->n;
    bool has_all_vectors = p->tau && chooses_all(call);
    bool copies =
        (n > PLAIN_ORDER && (n <= ALWAYS_COPIED_ORDER || has_all_vectors)) || (p->tau && call->z.data == call->a.data);
    scalar *copy = copies ? scratch_take(padded_ld(n) * n * SCALAR_BYTES) : NULL;
    two_stages stages;
    stages.memory = NULL;
    p->stages =
        !copies && is_cpu(p->on) && wants_two_stages(call) && prepare_two_stages(p->on, &stages, n, p->tau != NULL)
            ? &stages
            : NULL;
    reduce(p, copy);
    real first = p->tridiagonal.d[0], second = p->tridiagonal.d[1], coupling = p->tridiagonal.e[0];
    if (!find_some(p))
        p->tau ? find_chosen(p) : find_values(p);
    bool has_closed_form = call->driver == BY_SYEVR && n == 2 && has_all_vectors;
    if (p->tau && !has_closed_form && !always_iterates(call))
        for_columns(p, *call->found, make_largest_positive);
    else if (has_closed_form && coupling == 0)
        rotate_diagonal_pair(p->on, call->z, first, second);
    if (p->tau)
        transform_back(p);
    scratch_release(stages.memory), scratch_release(copy);
    p->stages = NULL;
}

/* syevr's workspace may be a single number here. */
static void solve_order_one(const eigen_call *call) {
    real value = re(element(call->a, 0, 0));
    if (length(deliver_values(call, &value)) > 0 && call->wants_vectors)
        *call->z.data = 1;
}

static outcome eigh(const executor *on, const void *record) {
    const eigen_call *call = record;
    index_t n = call->n;
    if (n == 1)
        return solve_order_one(call), DONE;
    scalar *tau = call->wants_vectors ? call->work.scalars + n - 1 : NULL;
    real *reals = REAL_OR_COMPLEX(call->work.scalars + (tau ? 2 * n - 1 : n - 1), call->work.reals);
    eigenproblem p = {on,
                      call,
                      working_scale(call->magnitude),
                      call->a.stored == UPPER,
                      needs_qr_iteration(call),
                      .tau = tau,
                      .tridiagonal = {n, call->values, reals, TRIDIAGONAL}};
    if (selects(call))
        p.tridiagonal.d = reals + n, p.spare = reals + 2 * n;
    tau && !selects(call) ? replace_by_vectors(&p) : find_beside_a(&p);
    return DONE;
}

/* A selection by value fills only some of the outputs, so the rest must keep what they hold. */
static void list_eigh(array_list *list, void *record) {
    eigen_call *call = record;
    index_t most = call->selection == VALUES_BETWEEN ? call->n : length(call->chosen),
            vectors = call->wants_vectors ? most : 0;
    add_matrix(list, &call->z, call->n, vectors, call->selection == VALUES_BETWEEN ? IN_PLACE : OUTPUT);
    add_matrix(list, &call->a, call->n, call->n, INPUT);
    if (vectors == 0 && call->z.data == call->a.data) /* is_syevr() must say the same of a copy */
        list->arrays[list->count - 1].twin = (field){(void **)&call->z.data, &call->z.ld};
    add_host_array(list, &call->values, call->n, sizeof(real), IN_PLACE);
    add_indices(list, &call->support, 2 * vectors, IN_PLACE);
    add_workspace(list, &call->work, 0, 3 * call->n, 0);
    list->info = &call->info;
}

static demand count_eigh(const void *record) {
    const eigen_call *call = record;
    double n = (double)call->n, vectors = call->wants_vectors ? (double)length(call->chosen) : 0;
    return (demand){4 * n * n * n / 3 + 3 * n * n * vectors, n * n / 2 + n * vectors, n};
}

static demand count_square_eigh(index_t n) {
    return count_eigh(&(eigen_call){.n = n, .wants_vectors = true, .chosen = {0, n}});
}

static const cost_figures cost = {
    "syevd",          SOLVER_LIBRARY, .cpu_share = 0.85F,       .device_share = 0.08F,
    .scaling = 0.55F, .passes = 1,    .serial_nanoseconds = 35, .step_microseconds = {0, 11}};

OPERATION(syev, eigen_call, list_eigh, count_eigh, eigh, .needs_host_memory = true, .prefers_steps = wants_two_stages,
          .cost = &cost, .admits = MODERATE_VALUES);
OPERATION(syevd, eigen_call, list_eigh, count_eigh, eigh, .needs_host_memory = true, .prefers_steps = wants_two_stages,
          .cost = &cost, .count_square = count_square_eigh, .admits = MODERATE_VALUES);
OPERATION(syevr, eigen_call, list_eigh, count_eigh, eigh, .needs_host_memory = true, .prefers_steps = wants_two_stages,
          .cost = &cost, .admits = MODERATE_VALUES);
OPERATION(syevx, eigen_call, list_eigh, count_eigh, eigh, .needs_host_memory = true, .prefers_steps = wants_two_stages,
          .cost = &cost, .admits = MODERATE_VALUES);
