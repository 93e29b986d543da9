/* Cholesky's factorization, by recursion onto level 3. On the CPU a large matrix goes tile by tile. */
#include "backends/cpu/lapack/cholesky_tiles.h"
#include "backends/cpu/lapack/steps.h"
#include "runtime/scratch.h"

enum { LEAF_ORDER = 128 / PARTS, DEVICE_LEAF_ORDER = 12, SPLIT_MULTIPLE = 8 };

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
static NOINLINE void factor_upper_leaf(const system_call *call) {
    index_t n = call->n, ld = padded_ld(n);
    stack_room room;
    scalar *copy = room_or_scratch(&room, ld * n * SCALAR_BYTES);
    if (!copy) {
        run_plainly(OP_POTRF, call);
        return;
    }
    transpose_triangle(n, shaped(GENERAL, UPPER, call->a), general(copy, ld));
    *call->info = kernels()->factor_cholesky(n, copy, ld);
    transpose_triangle(n, shaped(GENERAL, LOWER, general(copy, ld)), call->a);
    release_unless_room(&room, copy);
}

static void solve_panel(const backend *level3, const system_call *call, index_t done) {
    triangular_call solve = cholesky_panel_solve(call->a, (range){0, done}, (range){done, call->n});
    run_step(level3, OP_TRSM, &solve);
}

/* Finished columns of a lower factor include their panel, and those of an upper one do not. */
void continue_potrf(const backend *level3, const system_call *call, index_t done) {
    if (call->a.stored == UPPER)
        solve_panel(level3, call, done);
    index_t rest = call->n - done;
    matrix panel = block_at(lower_factor(call->a), done, 0);
    system_call trailing = {rest, rest, .a = block_at(call->a, done, done), .info = call->info};
    run_step(level3, OP_SYRK, &(product_call){rest, rest, done, panel, adjoint(panel), trailing.a, -1, 1});
    run_step(level3, OP_POTRF, &trailing);
    if (*call->info > 0)
        *call->info += done;
}

outcome blocked_potrf(const backend *self, const void *record) {
    const system_call *call = record;
    if (call->n <= (self == &cpu_backend ? LEAF_ORDER : DEVICE_LEAF_ORDER)) {
        if (call->a.stored == LOWER)
            *call->info = kernels()->factor_cholesky(call->n, call->a.data, call->a.ld);
        else
            factor_upper_leaf(call);
        return DONE;
    }
    if (self == &cpu_backend && call->n >= CHOLESKY_TILES_FROM && factor_cholesky_in_tiles(call))
        return DONE;
    system_call leading = *call;
    leading.m = leading.n = round_up(call->n / 2, SPLIT_MULTIPLE);
    run_step(self, OP_POTRF, &leading);
    if (*call->info > 0)
        return DONE;
    if (call->a.stored == LOWER)
        solve_panel(self, call, leading.n);
    continue_potrf(self, call, leading.n);
    return DONE;
}

outcome blocked_potrs(const backend *self, const void *record) {
    const system_call *call = record;
    run_step(self, OP_TRSM, &(triangular_call){call->n, call->nrhs, lower_factor(call->a), call->b, 1, LEFT});
    run_step(self, OP_TRSM, &(triangular_call){call->n, call->nrhs, adjoint(lower_factor(call->a)), call->b, 1, LEFT});
    return DONE;
}

outcome blocked_posv(const backend *self, const void *record) {
    const system_call *call = record;
    blocked_potrf(self, call);
    return *call->info == 0 && call->nrhs > 0 ? blocked_potrs(self, call) : DONE;
}
