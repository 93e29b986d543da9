/* Level-1 routines that write vectors. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_BYTES = 32 * KIB, CHUNK_BYTES = 256 * KIB, FAR_BYTES = 4 * KIB, FAR_SHORT_LENGTH = 1024 };
enum { AT_ONCE = 4, LINE = CACHE_LINE / sizeof(scalar), PREFETCH_LENGTH = 128, TINY_COPY = 24, TINY_SWAP = 16 };

typedef enum { AXPY, AXPBY, SCAL, REAL_SCAL, COPY, INTERCHANGE, ROT } update_op;

/* Vectors that overlap, other than exactly, get netlib's result only from a loop in netlib's order. */
INLINE bool suits_kernel(index_t n, vector x, vector y) {
    uintptr_t bytes = (uintptr_t)n * sizeof(scalar), gap = (uintptr_t)y.data - (uintptr_t)x.data;
    return LIKELY(x.inc == 1) && LIKELY(y.inc == 1) && (LIKELY(gap + bytes - 1 >= 2 * bytes - 1) || gap == 0);
}

INLINE outcome run_kernel(update_op op, const void *record) {
    const kernel_set *set = kernels();
    switch (op) {
    case AXPY: return set->axpy(record);
    case SCAL: return set->scal(record);
    case REAL_SCAL: return set->real_scal(record);
    case COPY: return set->copy(record);
    case INTERCHANGE: return set->swap(record);
    case ROT: return set->rotate(record);
    default: return set->axpby(record), DONE;
    }
}

/* Loading a few elements before storing any keeps a load from waiting on a store that only seems to overlap it. */
INLINE void copy_few(const update_call *call, index_t first) {
    char held[AT_ONCE][sizeof(scalar)];
    for (int k = 0; k < AT_ONCE; k++)
        memcpy(held[k], item(call->x, first + k), sizeof(scalar));
    for (int k = 0; k < AT_ONCE; k++)
        memcpy(item(call->y, first + k), held[k], sizeof(scalar));
}

/* A program that copies one row of a matrix mostly goes on to the next, as NumPy does. The calls that share a cache
 * line therefore take turns to fetch the lines that follow, which would otherwise all be missed by one call. */
static void copy_apart(const update_call *call) {
    const update_call own = *call;
    vector far = llabs(own.x.inc) > llabs(own.y.inc) ? own.x : own.y;
    index_t i = 0;
    if (own.n >= PREFETCH_LENGTH && llabs(far.inc) > LINE) {
        for (index_t turn = (index_t)((uintptr_t)far.data / sizeof(scalar) % LINE); i + LINE <= own.n; i += LINE) {
            __builtin_prefetch(item(far, i + turn) + LINE);
            for (index_t k = 0; k < LINE; k += AT_ONCE)
                copy_few(&own, i + k);
        }
    }
    for (; i + AT_ONCE <= own.n; i += AT_ONCE)
        copy_few(&own, i);
    for (; i < own.n; i++)
        *item(own.y, i) = *item(own.x, i);
}

static NOINLINE outcome copy_strided(const update_call *call) {
    if (call->n <= TINY_COPY || !can_be_split(call->n, call->x, call->y))
        return reference_copy(&reference_executor, call);
    copy_apart(call);
    return DONE;
}

/* In integer registers, from which some cores store twice as fast as from vector ones. */
static NOINLINE outcome swap_strided(const update_call *call) {
    update_call rest = *call;
    if (rest.n < TINY_SWAP || !can_be_split(rest.n, rest.x, rest.y))
        return reference_swap(&reference_executor, call);
    for (; rest.n >= 2; rest.n -= 2, rest.x = tail_of(rest.x, 2), rest.y = tail_of(rest.y, 2)) {
        char of_x[2][sizeof(scalar)], of_y[2][sizeof(scalar)];
        for (int k = 0; k < 2; k++)
            memcpy(of_x[k], item(rest.x, k), sizeof(scalar)), memcpy(of_y[k], item(rest.y, k), sizeof(scalar));
        for (int k = 0; k < 2; k++)
            memcpy(item(rest.x, k), of_y[k], sizeof(scalar)), memcpy(item(rest.y, k), of_x[k], sizeof(scalar));
    }
    return reference_swap(&reference_executor, &(update_call){rest.n, rest.x, .y = rest.y});
}

INLINE outcome run_strided(update_op op, const void *record) {
    const kernel_set *set = kernels();
    switch (op) {
    case AXPY: return set->strided_axpy(record);
    case SCAL: return set->strided_scal(record);
    case REAL_SCAL: return reference_real_scal(&reference_executor, record);
    case COPY: return copy_strided(record);
    case INTERCHANGE: return swap_strided(record);
    case ROT: return set->strided_rotate(record);
    default: return reference_axpby(&reference_executor, record);
    }
}

/* Both records start with n, x and y, which may therefore be reached through either. */
typedef union {
    update_call update;
    rotate_call rotate;
} either_call;

typedef struct {
    update_op op;
    either_call whole;
    index_t chunk_length;
} update_job;

static void update_chunk(void *context, index_t chunk, int worker) {
    (void)worker;
    const update_job *job = context;
    either_call part = job->whole;
    update_call *head = &part.update;
    range own = piece_of(head->n, job->chunk_length, chunk);
    head->n = length(own), head->x = tail_of(head->x, own.first), head->y = tail_of(head->y, own.first);
    if (suits_kernel(head->n, head->x, head->y))
        run_kernel(job->op, &part);
    else
        run_strided(job->op, &part);
}

/* A row of a large matrix misses the caches at every element, and more threads bring more caches. */
INLINE bool is_far_apart(vector x, vector y) { return max(llabs(x.inc), llabs(y.inc)) >= FAR_BYTES / SCALAR_BYTES; }

static NOINLINE outcome update_long(update_op op, const void *record) {
    update_job job = {.op = op};
    if (op == ROT)
        job.whole.rotate = *(const rotate_call *)record;
    else
        job.whole.update = *(const update_call *)record;
    const update_call *head = &job.whole.update;
    index_t passes = is_far_apart(head->x, head->y)         ? 160
                     : head->x.inc != 1 || head->y.inc != 1 ? 6
                     : op == SCAL || op == REAL_SCAL        ? 1
                                                            : 2;
    int width = can_be_split(head->n, head->x, head->y) ? width_for(streaming_nanoseconds(passes * head->n) / 2) : 1;
    if (width == 1 && !suits_kernel(head->n, head->x, head->y))
        return run_strided(op, record);
    index_t chunks = width == 1 ? 1 : round_up(divide_up(head->n * SCALAR_BYTES, CHUNK_BYTES), width);
    job.chunk_length = round_up(divide_up(head->n, chunks), CACHE_LINE);
    parallel_for(width, divide_up(head->n, job.chunk_length), update_chunk, &job);
    return DONE;
}

INLINE outcome update(update_op op, const void *record, index_t n, vector x, vector y) {
    if (UNLIKELY(n > SHORT_BYTES / SCALAR_BYTES))
        return update_long(op, record);
    if (UNLIKELY(!suits_kernel(n, x, y)))
        return n > FAR_SHORT_LENGTH && is_far_apart(x, y) ? update_long(op, record) : run_strided(op, record);
    return run_kernel(op, record);
}

INLINE outcome update_by(update_op op, const update_call *call) { return update(op, call, call->n, call->x, call->y); }

outcome cpu_axpy(const executor *on, const void *record) { return (void)on, update_by(AXPY, record); }
outcome cpu_axpby(const executor *on, const void *record) { return (void)on, update_by(AXPBY, record); }
outcome cpu_scal(const executor *on, const void *record) { return (void)on, update_by(SCAL, record); }
outcome cpu_real_scal(const executor *on, const void *record) { return (void)on, update_by(REAL_SCAL, record); }
outcome cpu_swap(const executor *on, const void *record) { return (void)on, update_by(INTERCHANGE, record); }

outcome cpu_copy(const executor *on, const void *record) { return (void)on, update_by(COPY, record); }

outcome cpu_rot(const executor *on, const void *record) {
    const rotate_call *call = record;
    return (void)on, update(ROT, call, call->n, call->x, call->y);
}
