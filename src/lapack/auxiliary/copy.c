/* lacpy, laset and laswp. Where columns or arrays overlap, one thread goes through them in netlib's order. */
#include "backends/cpu/cpu.h"
#include "lapack/auxiliary/auxiliary.h"
#include "runtime/blocks.h"
#include "runtime/pool.h"

#include <string.h>

enum {
    SHARED_FROM = 128 * KIB / sizeof(scalar), /* elements */
    TASK_ELEMENTS = 64 * KIB / sizeof(scalar),
    SHORT_RUN = 4,
    NETLIB_COLUMNS = 32, /* laswp finishes so many before it starts on the next */
    FEW_SWAPS = 256,
};

/* Work on the columns of an m by n matrix, which are independent if its leading dimension is at least m. */
typedef struct {
    void (*run)(const void *record, range columns);
    const void *record;
    index_t n, task_columns;
} column_job;

static void column_task(void *context, index_t number, int worker) {
    (void)worker;
    const column_job *job = context;
    job->run(job->record, piece_of(job->n, job->task_columns, number));
}

static void share_columns(void (*run)(const void *, range), const void *record, index_t m, index_t n) {
    column_job job = {run, record, n, divide_up(TASK_ELEMENTS, m)};
    parallel_for(width_for(streaming_nanoseconds(m * n)), divide_up(n, job.task_columns), column_task, &job);
}

INLINE bool is_worth_sharing(const executor *on, index_t m, index_t n, matrix written) {
    return UNLIKELY(m * n >= SHARED_FROM) && is_cpu(on) && written.ld >= m;
}

/* ---- lacpy ---- */

static inline void copy_columns(const void *record, range columns) {
    const matcopy_call *call = record;
    index_t m = call->m, lda = call->a.ld, ldb = call->b.ld;
    part stored = call->b.stored;
    const scalar *from = call->a.data + columns.first * lda;
    scalar *to = call->b.data + columns.first * ldb;
    for (index_t j = columns.first; j < columns.end; j++, from += lda, to += ldb) {
        range rows = rows_in(stored, m, j);
        if (length(rows) > SHORT_RUN) {
            memmove(to + rows.first, from + rows.first, (size_t)length(rows) * sizeof *to);
        } else if (length(rows) > 1) { /* two pairs, which may overlap */
            scalar head[2], tail[2];
            memcpy(head, from + rows.first, sizeof head), memcpy(tail, from + rows.end - 2, sizeof tail);
            memcpy(to + rows.first, head, sizeof head), memcpy(to + rows.end - 2, tail, sizeof tail);
        } else {
            to[rows.first] = from[rows.first];
        }
    }
}

/* Two blocks of one array share no element if they lie in different rows, although their addresses interleave. */
static bool are_apart(const matcopy_call *call) {
    uintptr_t a = (uintptr_t)call->a.data, b = (uintptr_t)call->b.data, column = (uintptr_t)call->m * sizeof(scalar);
    if ((uintptr_t)at(call->a, call->m, call->n - 1) <= b || (uintptr_t)at(call->b, call->m, call->n - 1) <= a)
        return true;
    uintptr_t pitch = (uintptr_t)call->b.ld * sizeof(scalar), offset = (a > b ? a - b : b - a) % pitch;
    return call->a.ld == call->b.ld && offset >= column && offset + column <= pitch;
}

static outcome copy_part(const executor *on, const void *record) {
    const matcopy_call *call = record;
    if (is_worth_sharing(on, call->m, call->n, call->b) && are_apart(call))
        share_columns(copy_columns, call, call->m, call->n);
    else
        copy_columns(call, (range){0, call->n});
    return DONE;
}

static outcome copy_resident_part(const executor *on, const void *record) {
    const matcopy_call *call = record;
    bool suits = is_resident(call->a.data) && is_resident(call->b.data) && call->b.ld >= call->m && are_apart(call);
    return suits ? try_on(on, OP(lacpy), &(matcopy_call){call->m, call->n, call->a, call->b, 1}) : DECLINED;
}

static void list_copy_part(array_list *list, void *record) {
    matcopy_call *call = record;
    add_matrix(list, &call->a, call->m, call->n, INPUT);
    add_matrix(list, &call->b, call->m, call->n, OUTPUT);
}

OPERATION(copy_part, matcopy_call, list_copy_part, no_flops, copy_part, .needs_host_memory = true,
          .on_resident_data = copy_resident_part, .level = 2);

/* ---- laset ---- */

static inline void fill_columns(const void *record, range columns) {
    const fill_call *call = record;
    scalar value = call->beside;
    bool is_zero = value == 0 && !signbit(re(value)) && !signbit(im(value));
    for (index_t j = columns.first; j < columns.end; j++) {
        range rows = rows_in(call->a.stored, call->m, j);
        scalar *column = call->a.data + j * call->a.ld;
        if (length(rows) <= SHORT_RUN) { /* stores that may repeat, since any loop would cost more */
            index_t middle = length(rows) / 2;
            column[rows.first] = column[rows.first + middle] = value;
            column[rows.end - 1] = column[rows.end - 1 - middle] = value;
        } else if (is_zero) {
            memset(column + rows.first, 0, (size_t)length(rows) * sizeof *column);
        } else {
            for (index_t i = rows.first; i < rows.end; i++)
                column[i] = value;
        }
    }
}

static outcome laset(const executor *on, const void *record) {
    const fill_call *call = record;
    if (is_worth_sharing(on, call->m, call->n, call->a))
        share_columns(fill_columns, call, call->m, call->n);
    else
        fill_columns(call, (range){0, call->n});
    for (index_t j = 0; j < min(call->m, call->n); j++)
        call->a.data[j * (call->a.ld + 1)] = call->diagonal;
    return DONE;
}

static void list_laset(array_list *list, void *record) {
    fill_call *call = record;
    add_matrix(list, &call->a, call->m, call->n, OUTPUT);
}

OPERATION(laset, fill_call, list_laset, no_flops, laset, .needs_host_memory = true, .level = 2);

/* ---- laswp ---- */

INLINE index_t partner_of(const swap_call *call, index_t i) {
    return get_index(call->rows.pivots, (i - call->rows.steps.first) * call->stride) - 1;
}

/* The copy of the record cannot alias A, so it stays in registers. */
INLINE void swap_in_strip(const swap_call call, index_t first, index_t width) {
    index_t ld = call.rows.a.ld, down = call.rows.is_backward ? -1 : 1, i = interchanged_row(&call.rows, 0);
    for (index_t left = length(call.rows.steps); left > 0; left--, i += down) {
        index_t other = partner_of(&call, i);
        scalar *column = call.rows.a.data + first * ld;
        for (index_t j = 0; j < width && other != i; j++, column += ld) {
            char held[2][sizeof(scalar)]; /* as bytes, both parts of a complex number move at once */
            memcpy(held[0], column + i, sizeof(scalar)), memcpy(held[1], column + other, sizeof(scalar));
            memcpy(column + i, held[1], sizeof(scalar)), memcpy(column + other, held[0], sizeof(scalar));
        }
    }
}

/* A few right-hand sides get loops of their own. */
static inline void swap_in_columns(const void *record, range columns) {
    const swap_call *call = record;
    switch (length(columns)) {
    case 1: swap_in_strip(*call, columns.first, 1); break;
    case 2: swap_in_strip(*call, columns.first, 2); break;
    case 3: swap_in_strip(*call, columns.first, 3); break;
    default:
        for (index_t first = columns.first; first < columns.end; first += NETLIB_COLUMNS)
            swap_in_strip(*call, first, min(NETLIB_COLUMNS, columns.end - first));
    }
}

/* The step is faster, but takes only adjacent pivots, and does not pass over rows that stay. */
static NOINLINE bool swap_many(const executor *on, const swap_call *call) {
    interchange_call step = call->rows;
    index_t moves = 0;
    for (index_t i = step.steps.first; i < step.steps.end; i++) {
        index_t other = partner_of(call, i);
        if (min(i, other) < 0 || max(i, other) >= step.a.ld)
            return false;
        moves += other != i;
    }
    if (call->stride == 1 && 2 * moves > length(step.steps)) {
        step.pivots = indices_from(step.pivots, -step.steps.first);
        cpu_laswp(on, &step);
    } else {
        column_job job = {swap_in_columns, call, step.n, NETLIB_COLUMNS};
        parallel_for(width_for(moves * step.n), divide_up(step.n, NETLIB_COLUMNS), column_task, &job);
    }
    return true;
}

static outcome swap_rows(const executor *on, const void *record) {
    const swap_call *call = record;
    index_t n = call->rows.n;
    if (LIKELY(n * length(call->rows.steps) <= FEW_SWAPS) || n < SHORT_RUN || !is_cpu(on) || !swap_many(on, call))
        swap_in_columns(call, (range){0, n});
    return DONE;
}

static outcome swap_resident_rows(const executor *on, const void *record) {
    const swap_call *call = record;
    interchange_call step = call->rows;
    for (index_t i = step.steps.first; i < step.steps.end; i++)
        if (min(i, partner_of(call, i)) < 0 || max(i, partner_of(call, i)) >= min(step.m, step.a.ld))
            return DECLINED;
    step.pivots = indices_from(step.pivots, -step.steps.first);
    return call->stride == 1 && step.m <= step.a.ld ? try_on(on, OP(laswp), &step) : DECLINED;
}

static void list_swap_rows(array_list *list, void *record) {
    swap_call *call = record;
    add_matrix(list, &call->rows.a, call->rows.m, call->rows.n, IN_PLACE);
    add_indices(list, &call->rows.pivots, (length(call->rows.steps) - 1) * call->stride + 1, INPUT);
}

OPERATION(swap_rows, swap_call, list_swap_rows, no_flops, swap_rows, .needs_host_memory = true,
          .on_resident_data = swap_resident_rows, .level = 2);
