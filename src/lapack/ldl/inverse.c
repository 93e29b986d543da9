/* sytri and hetri. X = inv(A) satisfies X L = inv(L^H) inv(D), whose right side is inv(D) on and below the blocks of D.
 * That gives X's columns from the last step to the first. Panels only reorder the sums of that recurrence. */
#include "lapack/ldl/factors.h"

#include <string.h>

enum { MIRROR_FROM = 15, PANELS_FROM = IS_COMPLEX ? 33 : 48, MOST_COLUMNS = 96 };

static const size_step panel_widths[] = {{1000, MOST_COLUMNS}, {300, 48}, {100, 24}, {0, IS_COMPLEX ? 8 : 12}};

typedef struct {
    scalar first, between, last;
} inverted_block;

INLINE inverted_block invert_block(const system_call *call, pivot block) {
    const divisor by = divisor_of(call, block, false);
    block_values column = divide_by_block(&by, is_pair(block), 1, 0);
    return (inverted_block){column.first, column.last,
                            is_pair(block) ? divide_by_block(&by, true, 0, 1).last : column.first};
}

INLINE matrix inverse_part(const system_call *call, range part) {
    return shaped(call->a.kind, call->a.stored, stored_block(call, part, part));
}

/* X(i, j) = beta X(i, j) + inv(D)(i, j) - X(rows, i)^H L(rows, j) */
INLINE void finish_entry(const system_call *call, index_t i, index_t j, scalar of_inverse, range rows, const scalar *l,
                         scalar beta) {
    scalar *x = stored_column(call, j) + i;
    scalar value = scaled_output(beta, x) + of_inverse - dot_of_rows(call, rows, stored_column(call, i), l);
    *x = i == j ? as_diagonal(call, value) : value;
}

INLINE void subtract_in_loops(const system_call *call, range rows, const scalar *l, scalar beta, scalar *restrict x) {
    for (index_t k = rows.first; k < rows.end; k++)
        x[k] = scaled_output(beta, x + k);
    for (index_t k = rows.first; k < rows.end; k++) {
        const scalar *column = stored_column(call, k);
        range beside = intersect(rows, indices_after(call, k));
        scalar sum = diagonal_entry(call, k) * l[k];
        for (index_t i = beside.first; i < beside.end; i++)
            x[i] -= column[i] * l[k], sum += mirrored(call, column[i]) * l[i];
        x[k] -= sum;
    }
}

/* X(rows, j) = beta X(rows, j) - X(rows, rows) L(rows, j), and then X(j, j). BLAS has no complex symmetric symv. */
INLINE void finish_column(const executor *on, const system_call *call, bool has_mirror, index_t j, scalar of_inverse,
                          range rows, const scalar *l, scalar beta) {
    scalar *x = stored_column(call, j);
    if (has_mirror && length(rows) > 0) {
        const kernel_set *set = kernels();
        set->multiply_block(&(block_product){length(rows), 1, length(rows), stored_block(call, rows, rows).data,
                                             l + rows.first, x + rows.first, call->a.ld, set->tile_rows, .b_step = 1,
                                             .alpha = -1, .beta = beta});
    } else if (call->a.kind == SELF_ADJOINT && length(rows) > SHORT_COLUMN) {
        gemv(on, length(rows), length(rows), -1, inverse_part(call, rows), adjacent(l + rows.first), beta,
             adjacent(x + rows.first));
    } else {
        subtract_in_loops(call, rows, l, beta, x);
    }
    finish_entry(call, j, j, of_inverse, rows, l, beta);
}

static const scalar *set_aside(const system_call *call, index_t j, range rows) {
    memcpy(call->work.scalars + rows.first, stored_column(call, j) + rows.first, (size_t)length(rows) * sizeof(scalar));
    return call->work.scalars;
}

/* Copies row and column j of this part from the stored triangle to the other. */
INLINE void mirror(const system_call *call, range part, index_t j) {
    scalar *column = stored_column(call, j);
    range stored = indices_after(call, j);
    range others = call->a.stored == LOWER ? (range){part.first, j} : (range){j + 1, part.end};
    for (index_t i = stored.first; i < stored.end; i++)
        stored_column(call, i)[j] = mirrored(call, column[i]);
    for (index_t i = others.first; i < others.end; i++)
        column[i] = mirrored(call, stored_column(call, i)[j]);
}

/* With a mirror, X fills both triangles. */
INLINE void invert_by_columns(const executor *on, const system_call *call, bool has_mirror) {
    for (index_t step = call->n; step > 0;) {
        pivot block = pivot_before(call, step);
        range rows = indices_after(call, block.last);
        inverted_block d = invert_block(call, block);
        finish_column(on, call, has_mirror, block.last, d.last, rows, set_aside(call, block.last, rows), 0);
        if (is_pair(block)) {
            const scalar *l = set_aside(call, block.first, rows);
            finish_entry(call, block.last, block.first, d.between, rows, l, 0);
            finish_column(on, call, has_mirror, block.first, d.first, rows, l, 0);
        }
        step -= order_of(block);
        range part = indices_from_step(call, step);
        if (block.partner != block.last)
            interchange_both_ways(call, part, block.last, block.partner);
        if (!has_mirror)
            continue;
        mirror(call, part, block.first);
        if (is_pair(block))
            mirror(call, part, block.last);
        if (block.partner != block.last)
            mirror(call, part, block.partner);
    }
}

/* The ragged columns of a small triangle take longer than the whole square. */
static NOINLINE bool invert_in_square(const executor *on, const system_call *call) {
    index_t n = call->n;
    stack_room room;
    system_call square = *call;
    square.a.ld = n, square.a.data = room_or_scratch(&room, n * n * SCALAR_BYTES);
    if (!square.a.data)
        return false;
    matrix triangle = shaped(GENERAL, call->a.stored, call->a), copy = shaped(GENERAL, call->a.stored, square.a);
    lacpy(on, n, n, triangle, copy);
    invert_by_columns(on, &square, true);
    lacpy(on, n, n, copy, triangle);
    release_unless_room(&room, square.a.data);
    return true;
}

static void invert_panel(const executor *on, const system_call *call, const pivot_run *run, matrix room) {
    inverted_block d[MOST_COLUMNS + 1] = {0};
    for (index_t b = 0; b < run->count; b++)
        d[b] = invert_block(call, run->blocks[b]);
    ordered_panel l = copy_in_order(call, run, room);
    index_t m = length(l.rest), k = length(l.own);
    matrix x21 = stored_block(call, l.rest, l.own);
    /* X21 = -X22 L21 inv(L11) */
    run_product(on, OP(symm), (product_call){m, k, m, inverse_part(call, l.rest), l.l21, x21, -1, 0});
    trsm(on, RIGHT, m, k, 1, l.l11, x21);
    /* X11 = -X21^H L21, to which the panel's own rows then add their terms. */
    gemm(on, k, k, m, -1, applying(mirror_of(call->a.kind), x21), l.l21, 0,
         shaped(GENERAL, call->a.stored, stored_block(call, l.own, l.own)));
    for (index_t b = run->count - 1; b >= 0; b--) {
        pivot block = run->blocks[b];
        range rows = intersect(l.own, indices_after(call, block.last));
        finish_column(on, call, false, block.last, d[b].last, rows, at(room, 0, block.last - l.own.first), 1);
        if (is_pair(block)) {
            const scalar *first = at(room, 0, block.first - l.own.first);
            finish_entry(call, block.last, block.first, d[b].between, rows, first, 1);
            finish_column(on, call, false, block.first, d[b].first, rows, first, 1);
        }
    }
    for (index_t b = run->count - 1; b >= 0; b--)
        interchange_both_ways(call, indices_from_step(call, run->steps.first), run->blocks[b].last,
                              run->blocks[b].partner);
}

static NOINLINE bool invert_by_panels(const executor *on, const system_call *call) {
    index_t n = call->n, width = size_for(panel_widths, n);
    matrix room = general(scratch_take(padded_ld(n) * (width + 1) * SCALAR_BYTES), padded_ld(n));
    if (!room.data)
        return false;
    pivot_run run;
    for (index_t step = n; step > 0; step = run.steps.first) {
        read_run_before(call, step, width, &run);
        invert_panel(on, call, &run, room);
    }
    scratch_release(room.data);
    return true;
}

static outcome sytri(const executor *on, const void *record) {
    const system_call *call = record;
    *call->info = first_zero_block(call);
    if (*call->info > 0)
        return DONE;
    if (call->n < MIRROR_FROM || !(call->n < PANELS_FROM ? invert_in_square : invert_by_panels)(on, call))
        invert_by_columns(on, call, false);
    return DONE;
}

static void list_sytri(array_list *list, void *record) { list_indefinite(list, record, IN_PLACE, INPUT); }

static demand count_sytri(const void *record) {
    double n = (double)((const system_call *)record)->n;
    return (demand){2 * n * n * n / 3, n * n, n};
}

OPERATION(sytri, system_call, list_sytri, count_sytri, sytri, .needs_host_memory = true);
