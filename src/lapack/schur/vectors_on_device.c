/* All the eigenvectors of a Schur form at once, for a device, and their product with Z. Nothing is scaled on the way,
 * so the call is left to the CPU if a vector has grown large. */
#include "lapack/schur/blocks.h"
#include "lapack/schur/calls.h"

enum { LEAF_ROWS = 32 };

#define LARGEST_GROWTH ((real)(IS_SINGLE ? 0x1p60 : 0x1p500))

static void substitute(const executor *on, const all_vectors_call *call, matrix x, range rows) {
    bool is_right = solves_from_end(call->t, LEFT);
    if (length(rows) <= LEAF_ROWS) {
        run_step(on, OP(substitute),
                 &(substitution_call){call->n, call->t, x, call->subdiagonal, rows,
                                      is_right ? (range){rows.first, call->n} : (range){0, rows.end}, NEGLIGIBLE});
        return;
    }
    triangle_halves half = halve_form(call->on_host, LEFT, rows);
    range columns = is_right ? (range){half.early.first, call->n} : (range){0, half.early.end};
    substitute(on, call, x, half.early);
    gemm(on, length(half.late), length(columns), length(half.early), -1,
         block_at(call->t, half.late.first, half.early.first), block_at(x, half.early.first, columns.first), 1,
         block_at(x, half.late.first, columns.first));
    substitute(on, call, x, half.late);
}

/* X lies by rows, so that neighbouring threads of the kernel read neighbouring addresses. */
static outcome find_all_vectors(const executor *on, const void *record) {
    const all_vectors_call *call = record;
    index_t n = call->n, ld = padded_ld(n);
    scalar *memory = take_workspace(on, 2 * ld * n * SCALAR_BYTES);
    if (!memory)
        return DECLINED;
    matrix x = transposed(general(memory, ld)), z = general(memory + ld * n, ld);
    fill_zeros(on, n, n, x);
    substitute(on, call, x, (range){0, n});
    bool is_in_range = islessequal(matrix_magnitude(on, n, n, x), LARGEST_GROWTH);
    if (is_in_range)
        copy_matrix(on, n, n, call->v, z), gemm(on, n, n, n, 1, z, x, 0, call->v);
    release_workspace(on, memory);
    return is_in_range ? DONE : DECLINED;
}

static void list_all_vectors(array_list *list, void *record) {
    all_vectors_call *call = record;
    add_matrix(list, &call->v, call->n, call->n, IN_PLACE);
    add_matrix(list, &call->t, call->n, call->n, INPUT);
    add_subdiagonal(list, &call->subdiagonal, call->n);
}

static demand count_all_vectors(const void *record) {
    double n = (double)((const all_vectors_call *)record)->n;
    return (demand){4 * n * n * n / 3, 7 * n * n / 2, n};
}

static const cost_figures cost = {"trsm",           ALL_STEPS,   .cpu_share = 0.7F,       .device_share = 0.4F,
                                  .scaling = 0.62F, .passes = 1, .serial_nanoseconds = 3, .step_microseconds = {2, 2}};

OPERATION(all_vectors, all_vectors_call, list_all_vectors, count_all_vectors, find_all_vectors, .cost = &cost,
          .admits = MODERATE_VALUES);
