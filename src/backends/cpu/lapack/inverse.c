/* getri: inverts U, and solves inv(A) L = inv(U) from the last columns to the first. */
#include "backends/cpu/lapack/steps.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

enum { LEAF_ORDER = 8, PLAIN_ORDER = 12 / PARTS, MOST_COLUMNS = 192, EXCHANGE_ROWS = 256 };

/* Each step multiplies by a part that is already inverted or divides by one that is not, in the order that keeps
 * inv(U) U - I small (Du Croz and Higham, 1992). */
static void invert_upper(index_t n, matrix u) {
    if (n > max(LEAF_ORDER, PLAIN_ORDER)) {
        index_t half = round_up(n / 2, LEAF_ORDER);
        matrix corner = block_at(u, 0, half), late = block_at(u, half, half);
        invert_upper(half, u);
        use_triangle(cpu_trmm, LEFT, half, n - half, 1, u, corner);
        use_triangle(cpu_trsm, RIGHT, half, n - half, -1, late, corner);
        invert_upper(n - half, late);
        return;
    }
    for (index_t j = 0; j < n; j++) {
        scalar *column = at(u, 0, j);
        column[j] = 1 / column[j];
        for (index_t i = 0; i < j; i++) {
            scalar sum = 0;
            for (index_t l = i; l < j; l++)
                sum += u.data[i + l * u.ld] * column[l];
            column[i] = -sum * column[j];
        }
    }
}

static void solve_for_inverse_plainly(index_t n, matrix a) {
    for (index_t j = n - 2; j >= 0; j--) {
        scalar lower[PLAIN_ORDER];
        for (index_t l = j + 1; l < n; l++)
            lower[l] = a.data[l + j * a.ld];
        for (index_t i = 0; i < n; i++) {
            scalar sum = i <= j ? a.data[i + j * a.ld] : 0;
            for (index_t l = j + 1; l < n; l++)
                sum -= a.data[i + l * a.ld] * lower[l];
            a.data[i + j * a.ld] = sum;
        }
    }
}

static void solve_for_inverse(const system_call *call) {
    index_t n = call->n;
    matrix a = call->a;
    index_t width = min(n, MOST_COLUMNS);
    scalar *memory = scratch_take(n * width * SCALAR_BYTES);
    matrix lower = general(memory ? memory : call->work.scalars, n);
    width = memory ? width : min(width, call->work.scalar_count / n);
    for (index_t step = divide_up(n, width) - 1; step >= 0; step--) {
        range own = piece_of(n, width, step);
        for (index_t j = own.first; j < min(own.end, n - 1); j++) {
            copy_matrix(n - j - 1, 1, block_at(a, j + 1, j), block_at(lower, j + 1, j - own.first));
            fill_zeros(n - j - 1, 1, block_at(a, j + 1, j));
        }
        matrix columns = block_at(a, 0, own.first);
        multiply(n, length(own), n - own.end, -1, block_at(a, 0, own.end), block_at(lower, own.end, 0), 1, columns);
        use_triangle(cpu_trsm, RIGHT, n, length(own), 1, shaped(UNIT_TRIANGULAR, LOWER, block_at(lower, own.first, 0)),
                     columns);
    }
    scratch_release(memory);
}

static void exchange_columns(void *context, index_t task, int worker) {
    (void)worker;
    const system_call *call = context;
    range rows = piece_of(call->n, EXCHANGE_ROWS, task);
    for (index_t j = call->n - 2; j >= 0; j--) {
        index_t other = get_index(call->pivots, j) - 1;
        if (other != j && call->n <= PLAIN_ORDER)
            for (index_t i = 0; i < call->n; i++)
                SWAP(*at(call->a, i, j), *at(call->a, i, other));
        else if (other != j)
            kernels()->swap(&(update_call){length(rows), adjacent(at(call->a, rows.first, j)),
                                           .y = adjacent(at(call->a, rows.first, other))});
    }
}

outcome cpu_getri(const backend *self, const void *record) {
    (void)self;
    const system_call *call = record;
    index_t n = call->n;
    matrix a = call->a;
    for (index_t j = 0; j < n; j++)
        if (*at(a, j, j) == 0)
            return *call->info = j + 1, DONE;
    invert_upper(n, shaped(TRIANGULAR, UPPER, a));
    n <= PLAIN_ORDER ? solve_for_inverse_plainly(n, a) : solve_for_inverse(call);
    parallel_for(width_for(streaming_nanoseconds(4 * n * n)), divide_up(n, EXCHANGE_ROWS), exchange_columns,
                 (void *)call);
    return DONE;
}
