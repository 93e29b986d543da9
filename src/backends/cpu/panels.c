/* The panel kernels of LU and Cholesky, and row interchanges. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"

#include <string.h>

enum {
    CHOLESKY_ORDER = 128 / PARTS, /* fits the level-2 cache of any processor */
    TASK_COLUMNS = 16,
    TASK_ROWS = 256, /* of a transposed matrix, whose rows are runs in memory */
    SHORT_RUN = 12 / PARTS,
    NEAR_LD = 400, /* a matrix with shorter columns is in the cache */
};

outcome cpu_getrf(const executor *on, const void *record) {
    const system_call *call = record;
    if (call->m == call->n && call->n <= MAX_SMALL_LU)
        kernels()->solve_small(call, NULL);
    else if (call->n <= min(call->m, MAX_LU_PANEL))
        kernels()->factor_lu_panel(call);
    else
        return DECLINED;
    return (void)on, DONE;
}

outcome cpu_gesv(const executor *on, const void *record) {
    const system_call *call = record;
    if (call->n > MAX_SMALL_LU || call->nrhs != 1)
        return DECLINED;
    kernels()->solve_small(call, call->b.data);
    return (void)on, DONE;
}

outcome cpu_getf2(const executor *on, const void *record) {
    const system_call *call = ((const panel_call *)record)->whole;
    range own = ((const panel_call *)record)->columns;
    index_t info = 0;
    if (cpu_getrf(on, &(system_call){call->m - own.first, length(own), .a = block_at(call->a, own.first, own.first),
                                     .pivots = indices_from(call->pivots, own.first), .info = &info}) == DECLINED)
        return DECLINED;
    if (info > 0 && *call->info == 0)
        *call->info = own.first + info;
    for (index_t i = own.first; i < own.end && own.first > 0; i++)
        set_index(call->pivots, i, get_index(call->pivots, i) + own.first);
    return DONE;
}

static void transpose_triangle(index_t n, matrix from, matrix to) {
    enum { STRIP = 8 };
    for (index_t first = 0; first < n; first += STRIP) {
        range own = {first, min(n, first + STRIP)};
        for (index_t j = own.first; j < own.end; j++)
            for (range rows = intersect(own, rows_in(from.stored, n, j)); rows.first < rows.end; rows.first++)
                to.data[j + rows.first * to.ld] = from.data[rows.first + j * from.ld];
        range rest = from.stored == UPPER ? (range){0, own.first} : (range){own.end, n};
        matrix source = transposed(block_at(from, rest.first, own.first));
        if (length(rest) > 0)
            kernels()->copy_block(length(own), length(rest), &source, to.data + own.first + rest.first * to.ld, to.ld);
    }
}

/* The transpose of an upper triangle is the lower triangle of conj(A), whose factor is the transpose of U. */
static NOINLINE outcome factor_upper(const system_call *call) {
    index_t n = call->n, ld = padded_ld(n);
    stack_room room;
    scalar *copy = room_or_scratch(&room, ld * n * SCALAR_BYTES);
    if (!copy)
        return reference_potf2(&reference_executor, &(panel_call){call, {0, n}});
    transpose_triangle(n, shaped(GENERAL, UPPER, call->a), general(copy, ld));
    *call->info = kernels()->factor_cholesky(n, copy, ld);
    transpose_triangle(n, shaped(GENERAL, LOWER, general(copy, ld)), call->a);
    release_unless_room(&room, copy);
    return DONE;
}

outcome cpu_potrf(const executor *on, const void *record) {
    const system_call *call = record;
    if (call->n > CHOLESKY_ORDER)
        return DECLINED;
    if (call->a.stored == UPPER)
        return factor_upper(call);
    *call->info = kernels()->factor_cholesky(call->n, call->a.data, call->a.ld);
    return (void)on, DONE;
}

outcome cpu_potf2(const executor *on, const void *record) {
    const system_call *call = ((const panel_call *)record)->whole;
    range own = ((const panel_call *)record)->columns;
    index_t info = 0;
    outcome result = cpu_potrf(
        on, &(system_call){length(own), length(own), .a = block_at(call->a, own.first, own.first), .info = &info});
    if (info > 0)
        *call->info = own.first + info;
    return result;
}

/* As bytes, both parts of a complex number move at once. */
INLINE void swap_scalars(scalar *x, scalar *y) {
    char held[2][sizeof(scalar)];
    memcpy(held[0], x, sizeof *x), memcpy(held[1], y, sizeof *y);
    memcpy(x, held[1], sizeof *x), memcpy(y, held[0], sizeof *y);
}

/* A few columns at a time, so that a pivot is read once for all and their cache misses overlap. */
INLINE void interchange_in(const interchange_call *call, int width, bool prefetches, scalar *columns) {
    index_t ld = call->a.ld, down = call->is_backward ? -1 : 1;
    for (index_t left = length(call->steps), i = interchanged_row(call, 0); left > 0; left--, i += down) {
        index_t other = get_index(call->pivots, i) - 1;
        for (int c = 0; c < width; c++) {
            if (prefetches)
                __builtin_prefetch(columns + other + (c + width) * ld, 1);
            swap_scalars(columns + i + c * ld, columns + other + c * ld);
        }
    }
}

static void interchange_in_columns(void *context, index_t number, int worker) {
    (void)worker;
    const interchange_call call = *(const interchange_call *)context;
    range columns = piece_of(call.n, TASK_COLUMNS, number);
    index_t j = columns.first;
    for (; j + 4 <= columns.end; j += 4)
        call.a.ld > NEAR_LD &&j + 4 < call.n ? interchange_in(&call, 4, true, at(call.a, 0, j))
                                             : interchange_in(&call, 4, false, at(call.a, 0, j));
    for (; j < columns.end; j++)
        interchange_in(&call, 1, false, at(call.a, 0, j));
}

static void interchange_runs(void *context, index_t number, int worker) {
    (void)worker;
    const interchange_call *call = context;
    range run = piece_of(call->n, TASK_ROWS, number);
    for (index_t done = 0; done < length(call->steps); done++) {
        index_t i = interchanged_row(call, done), other = get_index(call->pivots, i) - 1;
        if (other != i)
            kernels()->swap(&(update_call){length(run), adjacent(at(call->a, i, run.first)),
                                           .y = adjacent(at(call->a, other, run.first))});
    }
}

outcome cpu_laswp(const executor *on, const void *record) {
    const interchange_call *call = record;
    index_t count = call->n * length(call->steps);
    if (!is_transposed(call->a))
        parallel_for(width_for(count), divide_up(call->n, TASK_COLUMNS), interchange_in_columns, (void *)call);
    else if (call->n > SHORT_RUN)
        parallel_for(width_for(streaming_nanoseconds(4 * count)), divide_up(call->n, TASK_ROWS), interchange_runs,
                     (void *)call);
    else
        reference_laswp(on, call);
    return DONE;
}
