/* Reduces a self-adjoint matrix to a band, and that to a tridiagonal matrix.
 *
 * The first stage's reflectors fill A's triangle, and the second stage has as many. So only the last of those are kept.
 * On the way back the band is chased again for the earlier ones, which is cheap beside the first stage.
 * Beside a device's first stage it is not, so there all are kept. */
#include "lapack/eigh/eigh.h"
#include "runtime/pool.h"

enum { LOGGED_COLUMNS = 512, VECTORS_AT_ONCE = 8 };

static void lay_out(two_stages *r, layout_cursor *memory, index_t n) {
    index_t band = bulge_kernels()->band;
    r->band = carve_band(memory, n, false);
    layout_cursor shared = *memory;
    r->block = carve_band_panel(memory, n);
    r->p = general(CARVE(memory, scalar, 2 * band * n), 2 * band);
    r->q = general(CARVE(memory, scalar, 2 * band * n), 2 * band);
    r->pass_room = CARVE(memory, scalar, pass_room(n, true));
    r->log.reflectors = CARVE(&shared, scalar, r->log_room);
    memory->used = max(memory->used, shared.used);
}

bool prepare_two_stages(const executor *on, two_stages *r, index_t n, bool has_vectors) {
    r->log_room = !has_vectors ? 0 : on->offer ? logged_from(n, 0) : LOGGED_COLUMNS * n;
    layout_cursor memory = {0};
    do
        lay_out(r, &memory, n);
    while (needs_placing(&memory));
    return (r->memory = memory.base) != NULL;
}

/* The block of the trailing matrix A - P^H Q that starts on the diagonal, and has `columns` columns. */
static void update_leading(const two_stages *r, matrix a, index_t columns, index_t depth) {
    gemm(&cpu_executor, columns, columns, depth, -1, adjoint(r->p), r->q, 1, a);
}

/* With Y = A V T and Z = Y - V (V T)^H Y / 2, the panel changes A by -(V Z^H + Z V^H). Y^H replaces the panel. */
static void find_update(const two_stages *r, index_t n, matrix y) {
    const executor *on = &cpu_executor;
    index_t band = bulge_kernels()->band;
    scalar square[MAX_BAND * MAX_BAND];
    gemm(on, band, band, n, 1, y, adjoint(r->block.vt), 0, general(square, band));
    gemm(on, band, n, band, (real)-0.5, general(square, band), r->block.v, 1, y);
    copy_matrix(on, band, n, r->block.v, r->p), copy_matrix(on, band, n, y, block_at(r->p, band, 0));
    copy_matrix(on, band, n, y, r->q), copy_matrix(on, band, n, r->block.v, block_at(r->q, band, 0));
}

/* An upper triangle takes the transposes of the panels, where apply_q can read them. */
static void reduce_to_band(const two_stages *r, scalar *tau) {
    const executor *on = &cpu_executor;
    index_t n = r->band.n, band = bulge_kernels()->band, depth = 0, j = 0;
    matrix a = shaped(SELF_ADJOINT, is_transposed(r->a) ? UPPER : LOWER, general(r->a.data, r->a.ld));
    matrix panel = r->block.panel, y = general(panel.data, band);
    for (; j + band < n; j += band, depth = 2 * band) {
        index_t rest = n - j - band;
        matrix p = block_at(r->p, 0, band);
        scalar own_tau[MAX_BAND];
        update_leading(r, block_at(a, j, j), band, depth);
        copy_matrix(on, rest, band, block_at(a, j + band, j), panel);
        gemm(on, rest, band, depth, -1, adjoint(p), r->q, 1, panel);
        factor_band_panel(rest, band, &r->block, tau ? tau + j : own_tau);
        copy_matrix(on, tau ? rest : min(rest, band), band, panel, block_at(r->a, j + band, j));
        update_and_multiply(&(fused_pass){rest, rest, depth, block_at(a, j + band, j + band), p,
                                          block_at(r->q, 0, band), r->block.vt, y, .room = r->pass_room});
        find_update(r, rest, y);
    }
    update_leading(r, block_at(a, j, j), n - j, depth);
}

/* Logs as many of the sweeps before `end` as there is room for. */
static void chase_until(two_stages *r, index_t end, bool logs) {
    index_t n = r->band.n, band = bulge_kernels()->band, first = end;
    while (logs && first > 0 && logged_from(n, first - 1) - logged_from(n, end) <= r->log_room)
        first--;
    clear_band(&r->band);
    for (index_t j = 0; j < n; j++)
        for (index_t i = j; i < min(n, j + band + 1); i++)
            *at(r->band.a, i, j) = conjugate_if(r->is_conjugate && i / band == j / band, *at(r->a, i, j));
    r->log.sweeps = (range){first, end};
    chase_bulges(&r->band, r->log);
}

void tridiagonalize_in_two_stages(const executor *on, two_stages *r, matrix a, band_matrix to, scalar *tau) {
    self_adjoint_reduction first = {to.n, bulge_kernels()->band,
                                    shaped(SELF_ADJOINT, is_transposed(a) ? UPPER : LOWER, a), tau};
    bool is_reduced = offer_to_device(on, OP(sytrb), &first) == DONE;
    r->a = a, r->is_conjugate = !is_reduced && is_transposed(a);
    if (!is_reduced)
        reduce_to_band(r, tau);
    chase_until(r, to.n - 1, tau != NULL);
    read_diagonals(&r->band, to);
}

typedef struct {
    const two_stages *reduction;
    index_t count, piece;
    matrix z;
} vector_job;

static void apply_log(void *context, index_t task, int worker) {
    (void)worker;
    const vector_job *job = context;
    sweep_log log = job->reduction->log;
    index_t n = job->reduction->band.n;
    range own = piece_of(job->count, job->piece, task);
    for (index_t s = log.sweeps.end - 1; s >= log.sweeps.first; s--)
        bulge_kernels()->apply_sweep(n - 1 - s, length(own), logged_sweep(log, n, s), at(job->z, s + 1, own.first),
                                     job->z.ld);
}

void apply_two_stages(two_stages *r, const scalar *tau, index_t count, matrix z) {
    index_t n = r->band.n, band = bulge_kernels()->band;
    int width = width_for(arithmetic_nanoseconds(n * n * count));
    vector_job job = {r, count, divide_up(count, width * divide_up(count, VECTORS_AT_ONCE * (index_t)width)), z};
    for (;; chase_until(r, r->log.sweeps.first, true)) {
        parallel_for(width, divide_up(count, job.piece), apply_log, &job);
        if (r->log.sweeps.first == 0)
            break;
    }
    apply_q(&cpu_executor, n - band, count, n - band, block_at(r->a, band, 0), tau, false, block_at(z, band, 0));
    for (index_t j = 0; IS_COMPLEX && r->is_conjugate && j < count; j++)
        for (index_t i = 0; i < n; i++)
            *at(z, i, j) = conjugate(*at(z, i, j));
}
