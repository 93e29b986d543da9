/* A large factorization starts on its first columns while the others go up. Columns that no later step changes come
 * back meanwhile, and the factors of a solver while it solves. */
#include "device/typed/whole.h"

#include "core/steps.h"

/* A factorization's columns travel in at most so many pieces, which are no narrower than the next. */
enum { MOST_PIECES = 8, NARROWEST_PIECE = 256, PIECE_MULTIPLE = 256 };

typedef struct {
    system_call system;
    const column_steps *steps;
    range columns;
    scalar *room; /* on the host, for their diagonal */
} columns_call;

/* Whatever sets info, or leaves a pivot that a device cannot be trusted with, is left to the CPU. */
static outcome advance(const executor *on, const void *record) {
    const columns_call *call = record;
    const system_call *whole = &call->system;
    call->steps->factor(on, whole, call->columns);
    index_t first = call->columns.first, count = min(whole->m, call->columns.end) - first;
    scalar *diagonal = count > 0 ? take_workspace(on, count * SCALAR_BYTES) : NULL;
    if (diagonal) {
        copy_matrix(on, 1, count, general(at(whole->a, first, first), whole->a.ld + 1), general(diagonal, 1));
        on->on_device->transfer(on, call->room, diagonal, count * SCALAR_BYTES);
        release_workspace(on, diagonal);
    }
    bool is_safe = count <= 0 || (diagonal && are_safe_divisors(count, adjacent(call->room), FINITE_VALUES));
    return *whole->info == 0 && is_safe ? DONE : DECLINED;
}

DECLARE_OPERATION(advance);
OPERATION(advance, columns_call, .algorithm = advance);

/* Every piece costs a wait, and a late update that nothing overlaps. So where nothing comes back early, the pieces
 * triple, which is enough to keep ahead of the device. */
static range piece_after(const column_steps *steps, index_t n, range before) {
    index_t width = round_up(max(NARROWEST_PIECE, divide_up(n, MOST_PIECES)), PIECE_MULTIPLE);
    index_t end = steps->are_final ? before.end + width : 3 * before.end + width;
    return (range){before.end, end + width / 2 > n ? n : end};
}

bool goes_by_columns(const whole_call *call) {
    return call->op->by_columns && !call->has_resident_arrays && call->arrays[0].up.n >= 4 * (index_t)NARROWEST_PIECE;
}

static transfer only_columns(transfer block, range columns) {
    return block.first_column = columns.first, block.n = columns.end, block;
}

device_status run_by_columns(pipeline *plan, whole_call *call, scalar *room) {
    const column_steps *steps = call->op->by_columns;
    const system_call *placed = (const system_call *)&call->placed.record;
    const staged_array *a = &call->arrays[0], *b = &call->arrays[1];
    for (range columns = {0, 0}; columns.end < a->up.n;) {
        columns = piece_after(steps, a->up.n, columns);
        add_upload(plan, only_columns(a->up, columns));
        add_step(plan, OP(advance), &(columns_call){*placed, steps, columns, room});
        if (steps->are_final || columns.end == a->up.n)
            add_download(plan, steps->are_final ? only_columns(a->down, columns) : a->down);
    }
    int pieces = plan->download_count;
    if (call->count > 1)
        add_upload(plan, b->up), add_step(plan, steps->solve, placed), add_download(plan, b->down);
    device_status status = run_pipeline(plan);
    *placed->info = 0;
    plan->downloads_done = (int)max(0, plan->downloads_done - pieces + 1), plan->download_count = call->count;
    return status;
}
