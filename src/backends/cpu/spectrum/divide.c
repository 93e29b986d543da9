/* Divide and conquer: halves the matrix down to leaves for QR iteration, and merges on the way back. */
#include "backends/cpu/spectrum/tree.h"
#include "runtime/pool.h"
#include "runtime/scratch.h"

#include <string.h>

enum { LEAF_ORDER = 8, SMALL_VALUE_RATIO = 16 };

INLINE range half_of(const tree *t, range node, bool is_second) {
    return is_second ? (range){split_of(node), node.end}
                     : (range){node.first, split_of(node) - t->matrix.is_bidiagonal};
}

/* Rotates the extra column of a bidiagonal leaf to zero, from the bottom up. */
static void clear_extra_column(condensed leaf, const rotated *right) {
    real entry = leaf.e[leaf.n - 1];
    for (index_t k = leaf.n - 1; k >= 0; k--) {
        rotation by = rotation_of(leaf.d[k], entry);
        leaf.d[k] = by.length;
        if (k > 0)
            entry = -by.s * leaf.e[k - 1], leaf.e[k - 1] *= by.c;
        rotate_columns(right, k, leaf.n, by);
    }
}

static void solve_leaf(tree *t, range node) {
    condensed leaf = {length(node), t->matrix.d + node.first, t->matrix.e + node.first, t->matrix.is_bidiagonal};
    rotated right = columns_of(t, &t->right, node);
    if (t->right.has_edges_only)
        right.data[0] = right.data[2 * (leaf.n + extra_columns(t, node)) - 1] = 1;
    if (extra_columns(t, node))
        clear_extra_column(leaf, &right);
    t->unconverged += iterate(leaf, columns_of(t, &t->left, node), right);
    for (index_t i = 0; i < leaf.n; i++)
        t->ascending[node.first + i] = leaf.is_bidiagonal ? node.end - 1 - i : node.first + i;
}

/* A tridiagonal node is its halves plus a matrix of rank one, which also reaches their corners. */
static void take_out_couplings(const tree *t, range node) {
    if (length(node) <= LEAF_ORDER)
        return;
    index_t split = split_of(node);
    t->matrix.d[split - 1] -= fabs(t->matrix.e[split - 1]), t->matrix.d[split] -= fabs(t->matrix.e[split - 1]);
    take_out_couplings(t, half_of(t, node, false)), take_out_couplings(t, half_of(t, node, true));
}

/* Leaves out the nodes at this depth and below, if it is not negative. */
static void solve_node(tree *t, range node, int solved_depth, int worker) {
    if (solved_depth == 0)
        return;
    if (length(node) <= LEAF_ORDER) {
        solve_leaf(t, node);
        return;
    }
    solve_node(t, half_of(t, node, false), solved_depth - 1, worker);
    solve_node(t, half_of(t, node, true), solved_depth - 1, worker);
    if (t->unconverged == 0)
        merge_halves(t, node, worker);
}

typedef struct {
    tree *tree;
    int depth;
} subtree_job;

static void subtree_task(void *context, index_t task, int worker) {
    const subtree_job *job = context;
    range node = {0, job->tree->matrix.n};
    for (int level = job->depth - 1; level >= 0; level--)
        node = half_of(job->tree, node, task >> level & 1);
    solve_node(job->tree, node, -1, worker);
}

/* Threads take whole subtrees first, and then share each of the few large merges. */
static void solve_tree(tree *t) {
    range root = {0, t->matrix.n};
    if (!t->matrix.is_bidiagonal)
        take_out_couplings(t, root);
    subtree_job job = {t, 0};
    while (t->width > 1 && 1 << job.depth < 2 * t->width && root.end >> job.depth > LEAF_ORDER + 1)
        job.depth++;
    parallel_for(t->width, (index_t)1 << job.depth, subtree_task, &job);
    solve_node(t, root, job.depth, 0);
}

static const spectrum_kernel_set *spectrum_kernels(void) {
    static const spectrum_kernel_set *const sets[ISA_COUNT] = BY_ISA(spectrum_kernels);
    return sets[tuning.isa];
}

static void lay_out(tree *t, layout_cursor *memory) {
    index_t n = t->matrix.n;
    double **reals[] = {&t->poles, &t->z, &t->origins, &t->offsets, &t->left_scales, &t->right_scales};
    index_t **lists[] = {&t->ascending, &t->merged, &t->kept, &t->dropped, &t->halves, &t->places};
    for (int i = 0; i < COUNT_OF(reals); i++)
        *reals[i] = CARVE(memory, double, n), *lists[i] = CARVE(memory, index_t, n);
    t->packed_ld = round_up(t->left.data || !t->right.has_edges_only ? n / 2 + 2 : 1, t->set->tile_rows);
    t->packed = CARVE(memory, real, t->packed_ld * n);
    t->panels = CARVE(memory, real, (index_t)t->width * PANEL_LD * PANEL_DEPTH);
    if (t->right.has_edges_only)
        t->right.data = CARVE(memory, real, 2 * n);
}

typedef struct {
    const spectrum_kernel_set *set;
    bisection problem;
    index_t count;
} bisection_job;

static void bisection_task(void *context, index_t task, int worker) {
    (void)worker;
    const bisection_job *job = context;
    job->set->bisect(&job->problem, piece_of(job->count, BISECTION_GROUP, task));
}

/* The merges' errors are a few roundings of the largest value, which small values cannot afford. */
static void refine_small_values(const tree *t, double *entries, double *values) {
    index_t n = t->matrix.n;
    double unit = scalbn(2.0, ilogb(values[n - 1]));
    bisection_job job = {t->spectrum_set, {n, entries, values, 4 * REAL_EPSILON, IS_SINGLE ? 1 << 28 : 2}, 0};
    while (values[job.count] * SMALL_VALUE_RATIO < values[n - 1])
        job.count++;
    for (index_t i = 0; i < 2 * n - 1; i++)
        entries[i] /= unit;
    for (index_t i = 0; i < job.count; i++)
        values[i] /= unit;
    parallel_for(width_for(4 * n * job.count), divide_up(job.count, BISECTION_GROUP), bisection_task, &job);
    for (index_t i = job.count - 1; i >= 0; i--)
        values[i] = fmin(values[i] * unit, values[i + 1]);
}

/* False for the zero matrix, and for entries so far apart that bisection would lose the small ones. */
static bool suits_merging(condensed matrix, bool keeps_small_values) {
    real largest = 0, least = REAL_MAX;
    for (index_t i = 0; i < 2 * matrix.n - 1; i++) {
        real size = fabs((i % 2 ? matrix.e : matrix.d)[i / 2]);
        largest = larger(largest, size), least = size != 0 && size < least ? size : least;
    }
    return largest > 0 && (!keeps_small_values || least >= largest * (DBL_MIN / DBL_EPSILON / DBL_EPSILON));
}

static bool divide_and_conquer(tree *t, bool keeps_small_values, index_t *columns) {
    index_t n = t->matrix.n;
    double *entries = NULL;
    layout_cursor memory = {0};
    do {
        lay_out(t, &memory);
        entries = CARVE(&memory, double, 2 * n);
    } while (needs_placing(&memory));
    if (!memory.base)
        return false;
    for (index_t i = 0; i < 2 * n - 1; i++)
        entries[i] = (i % 2 ? t->matrix.e : t->matrix.d)[i / 2];
    if (t->right.has_edges_only)
        memset(t->right.data, 0, (size_t)n * 2 * sizeof(real));
    solve_tree(t);
    if (t->unconverged == 0) {
        double *values = t->poles;
        for (index_t i = 0; i < n; i++)
            values[i] = t->matrix.d[t->ascending[i]];
        if (keeps_small_values)
            refine_small_values(t, entries, values);
        for (index_t i = 0; i < n; i++) {
            index_t rank = t->matrix.is_bidiagonal ? n - 1 - i : i;
            t->matrix.d[i] = (real)values[rank], columns[i] = t->ascending[rank];
        }
    }
    scratch_release(memory.base);
    return true;
}

static rotated begin_with_identity(index_t n, real *vectors, index_t ld) {
    if (!vectors)
        return (rotated){0};
    fill_identity(n, n, general(vectors, ld));
    return (rotated){vectors, ld, n, 1, 0};
}

index_t find_spectrum(condensed matrix, bool keeps_small_values, spectrum_vectors vectors) {
    index_t n = matrix.n;
    rotated left = begin_with_identity(n, vectors.left, vectors.ld);
    rotated right = begin_with_identity(n, vectors.right, vectors.ld);
    for (index_t i = 0; i < n; i++)
        vectors.columns[i] = i;
    tree t = {kernels(),
              spectrum_kernels(),
              matrix,
              {vectors.left, vectors.ld, false},
              {vectors.right, vectors.right ? vectors.ld : 2, !vectors.right},
              .width = width_for(n * (n + 200))};
    if (n > LEAF_ORDER && suits_merging(matrix, keeps_small_values) &&
        divide_and_conquer(&t, keeps_small_values, vectors.columns))
        return t.unconverged;
    return iterate(matrix, left, right);
}
