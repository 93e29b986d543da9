/* The eigenvectors of a Schur form. A group of them solves T X - X L = 0, where L holds their eigenvalues, so one
 * recursion over the rows does nearly all the work by gemm (Gates, Haidar and Dongarra, 2014). Left eigenvectors are
 * those of T's adjoint. Each vector has a scale of its own, which falls when it would grow out of range. */
#include "lapack/schur/calls.h"
#include "lapack/schur/small_sylvester.h"
#include "runtime/pool.h"

enum { GROUP = 24, MAX_GROUPS = 16, BLOCK_NANOSECONDS = 25 };

/* Some of the eigenvalues in these rows of T, whose vectors are these columns of X. */
typedef struct {
    range rows, columns;
} vector_group;

typedef struct {
    const executor *on;
    index_t n;
    matrix t, x;
    indices flags;
    real bound;
    vector_group groups[MAX_GROUPS];
} substitution;

/* The columns of one eigenvalue or pair. */
typedef struct {
    range block;
    scalar *x;
    small_sylvester equation;
} eigenvector;

INLINE bool is_wanted(indices flags, index_t row, index_t order) {
    return !flags.data || is_flagged(flags, row, order);
}

/* The rows in which vectors of these eigenvalues are not zero. */
INLINE range support(const substitution *s, range rows) {
    return solves_from_end(s->t, LEFT) ? (range){0, rows.end} : (range){rows.first, s->n};
}

/* Sets the vector's own rows, as LAPACK chooses them, and B = -L. */
static void start_vector(const substitution *s, eigenvector *v) {
    index_t k = v->block.first;
    small_sylvester *e = &v->equation;
    *e = (small_sylvester){.n = (int)length(v->block), .bound = s->bound};
    scalar value = conjugate_if(is_conjugated(s->t), *entry(s->t, k, k));
    real unit = s->bound < 1 ? scalbn((real)1, ilogb(s->bound)) : 1, imaginary = 0;
    e->b[0][0] = -value, v->x[k] = unit;
    if (!IS_COMPLEX && e->n == 2) {
        real above = re(*entry(s->t, k, k + 1)), below = re(*entry(s->t, k + 1, k)), first = 1, second = 1;
        imaginary = imaginary_part(s->t, k);
        fabs(above) >= fabs(below) ? (second = imaginary / above) : (first = -imaginary / below);
        if (is_transposed(s->t)) {
            SWAP(first, second);
            imaginary = -imaginary;
        }
        v->x[k] = unit * first, v->x[k + 1 + s->x.ld] = unit * second;
        const int last = MAX_BLOCK - 1;
        e->b[0][last] = -imaginary, e->b[last][0] = imaginary, e->b[last][last] = -value;
    }
    e->least_pivot = larger(REAL_EPSILON * (abs1(value) + fabs(imaginary)), NEGLIGIBLE);
}

static void solve_block(const substitution *s, eigenvector *v, range rows) {
    small_sylvester *e = &v->equation;
    matrix x = general(v->x, s->x.ld);
    e->m = (int)length(rows);
    take_block(e->a, 1, s->t, rows);
    for (int j = 0; j < e->n; j++)
        for (int i = 0; i < e->m; i++)
            e->x[i + j * e->m] = *entry(x, rows.first + i, j);
    int exponent = solve_small_sylvester(e);
    if (UNLIKELY(exponent != 0)) {
        range all = support(s, v->block);
        shift_exponents(length(all), e->n, block_at(x, all.first, 0), exponent);
    }
    for (int j = 0; j < e->n; j++)
        for (int i = 0; i < e->m; i++)
            *entry(x, rows.first + i, j) = e->x[i + j * e->m];
}

static void substitute(const substitution *s, eigenvector *vectors, index_t count, range columns, range rows) {
    if (length(rows) == block_from(s->t, rows, rows.first)) {
        for (eigenvector *v = vectors; v < vectors + count; v++)
            if (solves_from_end(s->t, LEFT) ? rows.first < v->block.first : rows.first > v->block.first)
                solve_block(s, v, rows);
        return;
    }
    triangle_halves half = halve_form(s->t, LEFT, rows);
    matrix x = block_at(s->x, 0, columns.first);
    substitute(s, vectors, count, columns, half.early);
    gemm(s->on, length(half.late), length(columns), length(half.early), -1,
         block_at(s->t, half.late.first, half.early.first), block_at(x, half.early.first, 0), 1,
         block_at(x, half.late.first, 0));
    substitute(s, vectors, count, columns, half.late);
}

/* Makes the largest |re| + |im| 1. A pair's two columns are these two parts. */
static void normalize(index_t n, index_t columns, matrix x) {
    real largest = 0;
    for (index_t i = 0; i < n; i++)
        largest = larger(largest, abs1(*entry(x, i, 0)) + (columns == 2 ? abs1(*entry(x, i, 1)) : 0));
    for (index_t j = 0; j < columns; j++)
        kernels()->real_scal(&(update_call){n, column_of(x, j), column_of(x, j), .alpha = 1 / largest});
}

static void solve_group(void *context, index_t number, int worker) {
    (void)worker;
    const substitution *s = context;
    vector_group group = s->groups[number];
    eigenvector vectors[GROUP];
    index_t count = 0, column = group.columns.first;
    fill_zeros(s->on, s->n, length(group.columns), block_at(s->x, 0, column));
    for (index_t k = group.rows.first, order; k < group.rows.end; k += order) {
        order = block_from(s->t, group.rows, k);
        if (is_wanted(s->flags, k, order)) {
            vectors[count].block = (range){k, k + order}, vectors[count].x = entry(s->x, 0, column);
            start_vector(s, &vectors[count++]);
            column += order;
        }
    }
    substitute(s, vectors, count, group.columns, support(s, group.rows));
    for (eigenvector *v = vectors; v < vectors + count; v++) {
        range rows = support(s, v->block);
        normalize(length(rows), length(v->block), general(v->x + rows.first, s->x.ld));
    }
}

/* Solves for the first of the wanted eigenvalues in these rows, as many as the groups hold. Returns which they were. */
static vector_group solve_groups(substitution *s, range rows) {
    index_t count = 0, column = 0, k = rows.first;
    for (index_t order; k < rows.end; k += order) {
        order = block_from(s->t, rows, k);
        if (!is_wanted(s->flags, k, order))
            continue;
        if (count == 0 || length(s->groups[count - 1].columns) + order > GROUP) {
            if (count == MAX_GROUPS)
                break;
            s->groups[count++] = (vector_group){{k, k}, {column, column}};
        }
        s->groups[count - 1].rows.end = k + order, s->groups[count - 1].columns.end = column += order;
    }
    index_t height = length(support(s, (range){rows.first, k}));
    parallel_for(width_for(column * height * BLOCK_NANOSECONDS), count, solve_group, s);
    return (vector_group){{rows.first, k}, {0, column}};
}

typedef struct {
    const substitution *s;
    range panel;
    matrix v;
} panel_job;

static void normalize_task(void *context, index_t number, int worker) {
    (void)worker;
    const panel_job *job = context;
    index_t k = job->panel.first + number;
    if (!cuts_pair(job->s->t, job->panel, k))
        normalize(job->s->n, block_from(job->s->t, job->panel, k), block_at(job->v, 0, k));
}

/* V = Z X in place, a panel at a time. Each needs only those columns of Z that no earlier panel has replaced. */
static void transform_by_panels(substitution *s, index_t width, matrix v) {
    index_t n = s->n;
    bool is_right = solves_from_end(s->t, LEFT);
    for (range rest = {0, n}, panel; length(rest) > 0;) {
        index_t cut = is_right ? max(0, rest.end - width) : min(n, rest.first + width);
        cut += cuts_pair(s->t, rest, cut) ? (is_right ? 1 : -1) : 0;
        panel = is_right ? (range){cut, rest.end} : (range){rest.first, cut};
        rest = is_right ? (range){0, cut} : (range){cut, n};
        solve_groups(s, panel);
        matrix own = block_at(v, 0, panel.first);
        trmm(s->on, RIGHT, n, length(panel), 1,
             shaped(TRIANGULAR, is_right ? UPPER : LOWER, block_at(s->x, panel.first, 0)), own);
        gemm(s->on, n, length(panel), length(rest), 1, block_at(v, 0, rest.first), block_at(s->x, rest.first, 0), 1,
             own);
        parallel_for(width_for(n * length(panel)), length(panel), normalize_task, &(panel_job){s, panel, v});
    }
}

void find_eigenvectors(const executor *on, side which, index_t n, matrix t, indices flags, bool transforms, matrix v,
                       scalar *work) {
    if (n == 0)
        return;
    substitution s;
    s.on = on, s.n = n, s.t = which == LEFT ? adjoint(t) : t, s.x = v, s.flags = flags;
    real magnitude = form_magnitude(n, t);
    s.bound = solution_bound(n, magnitude);
    if (transforms && is_moderate_size(magnitude) &&
        offer_to_device(on, OP(all_vectors),
                        &(all_vectors_call){n, shaped(GENERAL, UPPER, s.t), v, {entry(t, 1, 0), t.ld + 1}, s.t}) ==
            DONE) {
        parallel_for(width_for(n * n), n, normalize_task, &(panel_job){&s, {0, n}, v});
        return;
    }
    if (!transforms) {
        for (vector_group done = {{0, 0}, {0, 0}}; done.rows.end < n; s.x = block_at(s.x, 0, done.columns.end))
            done = solve_groups(&s, (range){done.rows.end, n});
        return;
    }
    index_t width = min(n, MAX_GROUPS * (index_t)(GROUP - 1)), ld = padded_ld(n); /* a pair may not fit a group */
    scalar *panel = n > MAX_BLOCK ? scratch_take(ld * width * SCALAR_BYTES) : NULL;
    s.x = panel ? general(panel, ld) : general(work, n);
    transform_by_panels(&s, panel ? width : MAX_BLOCK, v);
    scratch_release(panel);
}
