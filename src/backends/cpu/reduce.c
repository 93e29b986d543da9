/* Level-1 routines that reduce vectors to a number. Long vectors are cut at points that depend on n alone. */
#include "backends/cpu/cpu.h"
#include "runtime/pool.h"

enum {
    PIECE = 32 * KIB / sizeof(scalar),
    MAX_PIECES = 128,
};

typedef enum { DOT, WIDE_DOT, NRM2, ASUM, IAMAX } reduce_op;

typedef REAL_OR_COMPLEX(double, double _Complex) total;

/* The reduction of part of a vector: a sum, or for iamax the largest abs1 and its position. */
typedef struct {
    total value;
    index_t position;
} partial;

INLINE bool is_adjacent(const reduce_call *call) { return LIKELY(call->x.inc == 1) && LIKELY(call->y.inc == 1); }

INLINE outcome dot_of_piece(const reduce_call *call) {
    return LIKELY(is_adjacent(call)) ? kernels()->dot(call) : kernels()->strided_dot(call);
}

INLINE outcome asum_of_piece(const reduce_call *call) {
    return LIKELY(call->x.inc == 1) ? kernels()->asum(call) : kernels()->strided_asum(call);
}

INLINE real squares_of_piece(const reduce_call *call) {
    return call->x.inc == 1 ? kernels()->sum_squares(call->n, call->x.data)
                            : kernels()->strided_squares(call->n, call->x);
}

INLINE double wide_term(const reduce_call *call, index_t i) {
    return (double)re(*item(call->x, i)) * re(*item(call->y, i));
}

static NOINLINE double strided_wide_dot(const reduce_call *call) {
    double a = 0, b = 0, c = 0, d = 0;
    index_t i = 0;
    for (; i + 4 <= call->n; i += 4)
        a += wide_term(call, i), b += wide_term(call, i + 1), c += wide_term(call, i + 2), d += wide_term(call, i + 3);
    for (; i < call->n; i++)
        a += wide_term(call, i);
    return (a + b) + (c + d);
}

INLINE double wide_dot_of_piece(const reduce_call *call) {
    return is_adjacent(call) ? kernels()->wide_dot(call->n, call->x.data, call->y.data) : strided_wide_dot(call);
}

static partial reduce_piece(reduce_op op, const reduce_call *whole, range piece) {
    reduction result;
    reduce_call call = {length(piece), tail_of(whole->x, piece.first), tail_of(whole->y, piece.first), &result,
                        whole->conjugate_x};
    switch (op) {
    case DOT: return dot_of_piece(&call), (partial){.value = result.dot};
    case WIDE_DOT: return (partial){.value = wide_dot_of_piece(&call)};
    case NRM2: return (partial){.value = squares_of_piece(&call)};
    case ASUM: return asum_of_piece(&call), (partial){.value = result.norm};
    default: {
        index_t position =
            call.x.inc == 1 ? kernels()->find_largest(call.n, call.x.data) : kernels()->strided_largest(call.n, call.x);
        real largest = abs1(*item(call.x, position));
        return (partial){isnan(largest) ? -1 : largest, piece.first + position};
    }
    }
}

static partial join(reduce_op op, partial earlier, partial later) {
    if (op == IAMAX)
        return __real__ later.value > __real__ earlier.value ? later : earlier;
    return (partial){.value = earlier.value + later.value};
}

typedef struct {
    reduce_op op;
    reduce_call call;
    index_t piece_length;
    partial partials[MAX_PIECES];
} reduce_job;

static void reduce_chunk(void *context, index_t chunk, int worker) {
    (void)worker;
    reduce_job *job = context;
    job->partials[chunk] = reduce_piece(job->op, &job->call, piece_of(job->call.n, job->piece_length, chunk));
}

static NOINLINE partial reduce_long(reduce_op op, const reduce_call *call) {
    index_t pieces = 2;
    while (pieces < MAX_PIECES && 2 * pieces * PIECE <= call->n)
        pieces *= 2;
    reduce_job job;
    job.op = op, job.call = *call, job.piece_length = round_up(divide_up(call->n, pieces), CACHE_LINE);
    pieces = divide_up(call->n, job.piece_length);
    index_t passes = is_adjacent(call) ? 1 : 4;
    parallel_for(width_for(streaming_nanoseconds(passes * call->n)), pieces, reduce_chunk, &job);
    for (index_t i = 1; i < pieces; i++)
        job.partials[0] = join(op, job.partials[0], job.partials[i]);
    return job.partials[0];
}

static NOINLINE outcome reduce_in_pieces(reduce_op op, const reduce_call *call) {
    partial all = reduce_long(op, call);
    if (op == DOT)
        call->result->dot = (scalar)all.value;
    else if (op == ASUM)
        call->result->norm = (real)(__real__ all.value);
    else /* NaN wins in first place, as in the kernels */
        call->result->position = isnan(abs1(*call->x.data)) ? 0 : all.position;
    return DONE;
}

/* A plain loop is done before a kernel has folded its lanes. */
INLINE bool is_short(const reduce_call *call) {
    return call->n <= 4 / PARTS || (UNLIKELY(call->x.inc != 1) && call->n <= 12 / PARTS);
}

outcome cpu_dot(const executor *on, const void *record) {
    const reduce_call *call = record;
    if (UNLIKELY(is_short(call)))
        return reference_dot(on, call);
    return LIKELY(call->n <= PIECE) ? dot_of_piece(call) : reduce_in_pieces(DOT, call);
}

outcome cpu_wide_dot(const executor *on, const void *record) {
    const reduce_call *call = record;
    if (is_short(call))
        return reference_wide_dot(on, call);
    call->result->wide_dot =
        LIKELY(call->n <= PIECE) ? wide_dot_of_piece(call) : __real__ reduce_long(WIDE_DOT, call).value;
    return DONE;
}

outcome cpu_asum(const executor *on, const void *record) {
    const reduce_call *call = record;
    if (UNLIKELY(is_short(call)))
        return reference_asum(on, call);
    return LIKELY(call->n <= PIECE) ? asum_of_piece(call) : reduce_in_pieces(ASUM, call);
}

/* One fast pass. The sum stands if no element can have been clamped from above, and those raised from below are
 * lost in its rounding. Otherwise the plain loop does it again in a wider type. */
static NOINLINE outcome measure_by_kernel(const executor *on, const reduce_call *call) {
    const double least_per_element = (double)SMALLEST_SQUARED * SMALLEST_SQUARED / REAL_EPSILON * 64;
    double sum = LIKELY(call->n <= PIECE) ? squares_of_piece(call) : __real__ reduce_long(NRM2, call).value;
    if (UNLIKELY(sum >= (double)LARGEST_SQUARED * LARGEST_SQUARED || sum < least_per_element * (double)call->n))
        return reference_nrm2(on, call);
    call->result->norm = (real)sqrt(sum);
    return DONE;
}

outcome cpu_nrm2(const executor *on, const void *record) {
    const reduce_call *call = record;
    if (!IS_COMPLEX && call->n == 1)
        return reference_asum(on, call);
    return call->n <= (IS_SINGLE ? 12 : 4) / PARTS ? reference_nrm2(on, call) : measure_by_kernel(on, call);
}

outcome cpu_iamax(const executor *on, const void *record) {
    const reduce_call *call = record;
    if (UNLIKELY(is_short(call)))
        return reference_iamax(on, call);
    if (UNLIKELY(call->n > PIECE))
        return reduce_in_pieces(IAMAX, call);
    bool fills_vector = call->x.inc == 1 && call->n * SCALAR_BYTES >= kernels()->vector_bytes;
    return (fills_vector ? kernels()->iamax : kernels()->strided_iamax)(call);
}
