/* One panel of QR with pivoting. A norm can only fall, so an old one is an upper bound, and a column need not meet the
 * panel's reflectors until its bound could win. Most never do before the panel is applied as a block. */
#include "lapack/qr/pivoting.h"
#include "runtime/pool.h"

enum { PANEL = 32, PIECES_PER_THREAD = 4 };

/* With the first `known` reflectors applied, a column would be itself less V times its weights. */
typedef struct {
    index_t known;
    bool is_trusted;
    scalar weights[PANEL];
} column_state;

typedef struct {
    const pivoting *p;
    index_t m, k;   /* the panel's rows, and its reflectors so far */
    matrix a, v, s; /* A from the panel's corner on, V written out, and block_reflector's S */
    const scalar *tau;
    real *bounds;
    column_state *states;
    index_t *rivals, rival_count, piece_size;
} lazy_panel;

static void catch_up(const lazy_panel *panel, index_t j) {
    column_state *state = &panel->states[j];
    index_t first = state->known;
    scalar *weights = state->weights;
    gemv(panel->p->on, panel->k - first, panel->m - first, 1, adjoint(block_at(panel->v, first, first)),
         adjacent(at(panel->a, first, j)), 0, adjacent(weights + first));
    for (index_t i = first; i < panel->k; i++) {
        scalar product = weights[i], entry = *at(panel->a, i, j);
        for (index_t l = 0; l < i; l++)
            product -= conjugate(*at(panel->s, l, i)) * weights[l], entry -= *at(panel->v, i, l) * weights[l];
        weights[i] = conjugate(panel->tau[i]) * product;
        state->is_trusted &= shorten(&panel->bounds[j], panel->p->measured[panel->p->done + j], entry - weights[i]);
    }
    state->known = panel->k;
}

static void catch_up_piece(void *context, index_t piece, int worker) {
    (void)worker;
    const lazy_panel *panel = context;
    range own = piece_of(panel->rival_count, panel->piece_size, piece);
    for (index_t i = own.first; i < own.end; i++)
        catch_up(panel, panel->rivals[i]);
}

/* The favourite's true norm is the mark that the other bounds must reach. */
static index_t find_pivot(lazy_panel *panel, range columns) {
    index_t favourite = longest_of(panel->bounds, columns), products = 0;
    if (panel->k == 0 || panel->bounds[favourite] == 0)
        return favourite;
    catch_up(panel, favourite);
    panel->rival_count = 0;
    for (index_t j = columns.first; j < columns.end; j++)
        if (j != favourite && panel->bounds[j] >= panel->bounds[favourite])
            panel->rivals[panel->rival_count++] = j, products += panel->k - panel->states[j].known;
    int threads = width_for(streaming_nanoseconds(products * panel->m));
    panel->piece_size = max(1, divide_up(panel->rival_count, (index_t)threads * PIECES_PER_THREAD));
    parallel_for(threads, divide_up(panel->rival_count, panel->piece_size), catch_up_piece, panel);
    return longest_of(panel->bounds, columns);
}

static void add_reflector(lazy_panel *panel) {
    const pivoting *p = panel->p;
    index_t m = panel->m, k = panel->k++;
    scalar *column = at(panel->a, 0, k), *v = at(panel->v, 0, k);
    gemv(p->on, m, panel->states[k].known, -1, panel->v, adjacent(panel->states[k].weights), 1, adjacent(column));
    p->tau[p->done + k] = make_reflector(p->on, m - k, adjacent(column + k));
    for (index_t i = 0; i <= k; i++)
        v[i] = i == k;
    copy_matrix(p->on, m - k - 1, 1, block_at(panel->a, k + 1, k), block_at(panel->v, k + 1, k));
    gemv(p->on, k, m - k, 1, adjoint(block_at(panel->v, k, 0)), adjacent(v + k), 0, column_of(panel->s, k));
    *at(panel->s, k, k) = inverse_tau(panel->tau[k]);
}

void pivot_lazily(pivoting *p) {
    index_t first = p->done, m = p->m - first, n = p->n - first;
    lazy_panel panel = {p, m, 0, block_at(p->a, first, first), .tau = p->tau + first};
    scalar *work;
    layout_cursor memory = {0};
    do {
        panel.v = general(CARVE(&memory, scalar, padded_ld(m) * PANEL), padded_ld(m));
        panel.s = general(CARVE(&memory, scalar, (index_t)PANEL * PANEL), PANEL);
        panel.bounds = CARVE(&memory, real, n), panel.states = CARVE(&memory, column_state, n);
        panel.rivals = CARVE(&memory, index_t, n), work = CARVE(&memory, scalar, PANEL * n);
    } while (needs_placing(&memory));
    if (!memory.base)
        return;
    for (index_t j = 0; j < n; j++)
        panel.bounds[j] = p->norms[first + j], panel.states[j].known = 0, panel.states[j].is_trusted = true;
    while (panel.k < min(PANEL, min(m, n))) {
        index_t k = panel.k, pivot = find_pivot(&panel, (range){k, n});
        if (!panel.states[pivot].is_trusted) /* it has to be measured, so the panel ends */
            break;
        swap_columns(p, first + k, first + pivot);
        SWAP(panel.bounds[k], panel.bounds[pivot]);
        SWAP(panel.states[k], panel.states[pivot]);
        add_reflector(&panel);
    }
    index_t k = panel.k;
    reflect_by_block(p->on, &(block_reflector){m, k, panel.v, panel.v, .s = panel.s}, true, n - k,
                     block_at(panel.a, 0, k), work);
    p->done += k;
    for (index_t j = p->done; j < p->n; j++) {
        bool is_trusted = panel.states[j - first].is_trusted;
        p->norms[j] = panel.bounds[j - first];
        real removed = norm_of(p->on, k - panel.states[j - first].known,
                               adjacent(at(p->a, first + panel.states[j - first].known, j)));
        if (!is_trusted || !shorten(&p->norms[j], p->measured[j], removed))
            measure_column(p, j);
    }
    scratch_release(memory.base);
}
