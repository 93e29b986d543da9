/* The reduction to Hessenberg form, by panels (Quintana-Ortí and van de Geijn, 2006). A panel's reflectors make
 * Q = I - V T V^H. Each column takes one pass over the trailing matrix, for its part of Y = A V T. */
#include "lapack/schur/blocks.h"
#include "lapack/spectrum/reductions.h"
#include "runtime/pool.h"

#include <string.h>

enum {
    PLAIN_ORDER = 20,
    NARROW_PANEL = 16,
    MAX_PANEL = DEVICE_PANEL_WIDTH,
    MAX_PIECES = 32,
    PIECE = 192 * KIB / sizeof(scalar)
};

/* Row 0 of all that follows is the panel's first row below the diagonal. */
typedef struct {
    const executor *on;
    index_t m;    /* rows, to the end of the active ones */
    matrix a;     /* its first column is the panel's */
    matrix y, v;  /* side by side, with V written out */
    matrix t;     /* with zeros below its diagonal */
    scalar *sums; /* for each piece, its share of A v */
    index_t column, pieces, reversal;
} hessenberg_panel;

static void product_task(void *context, index_t task, int worker) {
    (void)worker;
    const hessenberg_panel *p = context;
    index_t piece = task ^ p->reversal, m = p->m, j = p->column;
    range columns = piece_of(m, round_up(divide_up(m, p->pieces), 8), piece);
    scalar *sums = piece == 0 ? entry(p->y, 0, j) : p->sums + piece * p->y.ld;
    memset(sums, 0, (size_t)m * sizeof *sums);
    level2_call product = {m, m, m - 1, m - 1, block_at(p->a, 0, 1), column_of(p->v, j), adjacent(sums), .alpha = 1};
    kernels()->multiply_vector(&product, (range){0, m}, (range){max(j, columns.first), columns.end});
}

/* Column j of Y becomes A v. */
static void multiply_trailing(hessenberg_panel *p, index_t j) {
    index_t m = p->m;
    int width = width_for(streaming_nanoseconds(m * m));
    p->column = j, p->pieces = piece_count_for(m * m, PIECE, MAX_PIECES), p->reversal = zigzag(p->pieces, width, j);
    parallel_for(width, p->pieces, product_task, p);
    for (index_t piece = 1; piece < p->pieces; piece++)
        kernels()->axpy(&(update_call){m, adjacent(p->sums + piece * p->y.ld), column_of(p->y, j), .alpha = 1});
}

/* Returns tau. */
static scalar reduce_column(hessenberg_panel *p, index_t j) {
    const executor *on = p->on;
    index_t m = p->m;
    scalar weights[MAX_PANEL], products[MAX_PANEL], *v = entry(p->v, 0, j);
    vector column = column_of(p->a, j);
    bool was_alone = work_alone(true); /* the panel stays in one core's cache */

    /* b = Q^H (b - Y V^H e) */
    for (index_t i = 0; i < j; i++)
        weights[i] = conjugate(*entry(p->v, j - 1, i));
    gemv(on, m, j, -1, p->y, adjacent(weights), 1, column);
    gemv(on, j, m, 1, adjoint(p->v), column, 0, adjacent(products));
    gemv(on, j, j, 1, adjoint(p->t), adjacent(products), 0, adjacent(weights));
    gemv(on, m, j, -1, p->v, adjacent(weights), 1, column);

    scalar tau = make_reflector(on, m - j, tail_of(column, j));
    memset(v, 0, (size_t)j * sizeof *v);
    memcpy(v + j, item(column, j), (size_t)(m - j) * sizeof *v);
    v[j] = 1;
    work_alone(was_alone);
    multiply_trailing(p, j);

    /* y = tau (A v - Y V^H v), and t = -tau T V^H v */
    work_alone(true);
    gemv(on, j, m, 1, adjoint(p->v), adjacent(v), 0, adjacent(products));
    gemv(on, m, j, -1, p->y, adjacent(products), 1, column_of(p->y, j));
    scal(on, m, tau, column_of(p->y, j));
    gemv(on, j, j, -tau, p->t, adjacent(products), 0, column_of(p->t, j));
    work_alone(was_alone);
    return *entry(p->t, j, j) = tau;
}

/* Applies k reflectors to all beside the panel, which has `above` rows over it and `beyond` columns after the active
 * ones. `work` holds a square of order k, and 3 k columns as long as A's. */
static void update_beside(const hessenberg_panel *p, index_t k, index_t above, index_t beyond, scalar *work) {
    const executor *on = p->on;
    index_t m = p->m, rest = m + 1 - k, all = rest + beyond;
    matrix trailing = block_at(p->a, 0, k), square = general(work, k);
    work += round_up(k * k, CACHE_LINE);
    matrix vt = general(work, padded_ld(m)), top = general(entry(p->a, -above, 1), p->a.ld);
    gemm(on, m, k, k, 1, p->v, p->t, 0, vt);

    /* top -= (top V T) V^H */
    matrix product = general(work + k * vt.ld, padded_ld(above));
    gemm(on, above, k, m, 1, top, vt, 0, product);
    gemm(on, above, m, k, -1, product, adjoint(p->v), 1, top);

    /* A -= Y V^H + V W, where W = (V T)^H (A - Y V^H) */
    matrix both = general(work + k * vt.ld, 2 * k), w = block_at(both, k, 0);
    copy_matrix(on, k, rest, adjoint(block_at(p->v, k - 1, 0)), both);
    gemm(on, k, all, m, 1, adjoint(vt), trailing, 0, w);
    gemm(on, k, k, m, 1, adjoint(vt), p->y, 0, square);
    gemm(on, k, rest, k, -1, square, both, 1, w);
    gemm(on, m, rest, 2 * k, -1, p->y, both, 1, trailing);
    gemm(on, m, beyond, k, -1, p->v, block_at(w, 0, rest), 1, block_at(trailing, 0, rest));
}

/* A device has the whole panel in one kernel, which takes V and Y by rows. */
static void reduce_panel(hessenberg_panel *p, index_t k, scalar *panels, scalar *tau) {
    const executor *on = p->on;
    p->y = on->on_device ? transposed(general(panels, 2 * k)) : general(panels, padded_ld(p->m));
    p->v = block_at(p->y, 0, k);
    if (on->on_device) {
        run_step(on, OP(lahr2), &(hessenberg_panel_call){p->m, k, p->a, p->y, p->v, p->t, tau});
        return;
    }
    memset(p->t.data, 0, (size_t)(k * k) * sizeof(scalar));
    for (index_t j = 0; j < k; j++)
        tau[j] = reduce_column(p, j);
}

static bool reduce_by_panels(const executor *on, index_t n, range active, matrix a, scalar *tau) {
    index_t order = length(active), ld = padded_ld(n), width = order < 128 ? NARROW_PANEL : MAX_PANEL;
    scalar *panels, *work, *sums, *t, *own_tau;
    layout_cursor memory = {0};
    do {
        panels = CARVE(&memory, scalar, 2 * width * ld),
        work = CARVE(&memory, scalar, width * (3 * ld + width) + CACHE_LINE);
        sums = CARVE(&memory, scalar, piece_count_for(order * order, PIECE, MAX_PIECES) * ld);
        t = CARVE(&memory, scalar, width * width), own_tau = on->on_device ? CARVE(&memory, scalar, n) : tau;
    } while (needs_placing_on(on, &memory));
    if (!memory.base)
        return false;
    for (index_t first = active.first; first + 1 < active.end; first += width) {
        index_t m = active.end - first - 1, k = min(width, m);
        hessenberg_panel p = {on, m, block_at(a, first + 1, first), .t = general(t, k), sums};
        reduce_panel(&p, k, panels, own_tau + first);
        update_beside(&p, k, first + 1, n - active.end, work);
    }
    if (on->on_device)
        on->on_device->transfer(on, tau + active.first, own_tau + active.first, (order - 1) * SCALAR_BYTES);
    release_workspace(on, memory.base);
    return true;
}

bool reduce_to_hessenberg(const executor *on, index_t n, range active, matrix a, scalar *tau) {
    for (index_t j = 0; j + 1 < n; j++)
        tau[j] = 0;
    if (on->on_device)
        return length(active) < 2 || reduce_by_panels(on, n, active, a, tau);
    if (length(active) > PLAIN_ORDER && reduce_by_panels(on, n, active, a, tau))
        return true;
    for (index_t j = active.first; j + 1 < active.end; j++) {
        index_t m = active.end - j - 1;
        matrix v = block_at(a, j + 1, j);
        tau[j] = make_reflector(on, m, column_of(v, 0));
        reflect_once(on, m, active.end, applying(CONJUGATED, v), tau[j], transposed(block_at(a, 0, j + 1)));
        reflect_once(on, m, n - j - 1, v, conjugate(tau[j]), block_at(a, j + 1, j + 1));
    }
    return true;
}

void form_hessenberg_q(const executor *on, index_t n, range active, matrix a, const scalar *tau, matrix q) {
    index_t first = active.first, order = length(active), rest = n - active.end;
    if (order > 0)
        form_shifted_q(on, order, block_at(a, first, first), tau + first, block_at(q, first, first));
    if (order == n)
        return;
    fill_identity(on, n, first, q);
    fill_zeros(on, first, order, block_at(q, 0, first)), fill_zeros(on, rest, order, block_at(q, active.end, first));
    fill_zeros(on, active.end, rest, block_at(q, 0, active.end));
    fill_identity(on, rest, rest, block_at(q, active.end, active.end));
}
