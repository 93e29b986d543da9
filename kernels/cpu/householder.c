/* The passes over a matrix that QR and the two-sided reductions make for each reflector. */
#include "cpu/columns.h"
#include "cpu/entries.h"

enum { ALIGNED_FROM = 16 * SPAN };

INLINE vec load_or_zero(const scalar *from, index_t count) {
    return count >= SPAN ? load(from) : load_few_or_zero(from, count);
}

INLINE void measure_rows(int j, index_t width, scalar *rows, index_t ld, index_t count, const factor *weights,
                         dot_sum *sums) {
    vec v = splat(0), x = load_or_zero(rows + j * ld, count);
    if (j > 0) {
        v = product_with(weights[j - 1], load_or_zero(rows + (j - 1) * ld, count));
        x = add_product(weights[j], v, x);
    }
    UNROLL
    for (int c = 0; c < MAX_QR_PANEL; c++) {
        if (c > j && c >= width)
            break;
        vec a = c == j - 1 ? v : c == j ? x : load_or_zero(rows + c * ld, count);
        if (j > 0 && c > j)
            a = add_product(weights[c], v, a);
        if (j > 0 && c >= j - 1)
            store_some(rows + c * ld, count, a);
        sums[c] = add_to_dot(sums[c], x, a);
    }
}

INLINE void measure_column(int j, const qr_pass *pass, range rows, scalar *results) {
    factor weights[MAX_QR_PANEL];
    dot_sum sums[MAX_QR_PANEL];
    UNROLL
    for (int c = 0; c < MAX_QR_PANEL; c++)
        weights[c] = factor_of(c == j - 1 ? pass->scale : pass->weights[c]), sums[c] = (dot_sum){splat(0), splat(0)};
    index_t i = rows.first, ld = pass->ld, width = pass->width;
    scalar *a = pass->a;
    index_t head = min(rows.end - i, -i & (SPAN - 1)); /* the other vectors are then aligned, if the panel is */
    if (head > 0 && length(rows) > ALIGNED_FROM)
        measure_rows(j, width, a + i, ld, min(SPAN - 1, head), weights, sums), i += head;
    for (; i + SPAN <= rows.end; i += SPAN)
        measure_rows(j, width, a + i, ld, SPAN, weights, sums);
    if (i < rows.end)
        measure_rows(j, width, a + i, ld, min(SPAN - 1, rows.end - i), weights, sums);
    UNROLL
    for (int c = 0; c < MAX_QR_PANEL; c++)
        results[c] = dot_value(sums[c], true);
}

void reflect_and_measure(const qr_pass *pass, range rows, scalar *sums) {
    UNROLL
    for (int j = 0; j < MAX_QR_PANEL; j++)
        if (j == pass->column)
            measure_column(j, pass, rows, sums);
}

/* One loop takes the products of a group and combines the group before it, so that memory is never idle. */
INLINE void overlap_groups(const two_sided_pass *pass, index_t first, int projected, int combined) {
    const scalar *next = pass->a + first * pass->ld, *known = next - combined * pass->ld, *u = pass->u;
    scalar *total = pass->sums;
    index_t ld = pass->ld, m = pass->m;
    factor weights[NARROW_GROUP];
    dot_sum sums[NARROW_GROUP] = {0};
    UNROLL
    for (int c = 0; c < combined; c++)
        weights[c] = factor_of(conjugate(pass->r[first - combined + c]));
    for (index_t i = 0; i < m; i += SPAN) {
        index_t count = LIKELY(i + SPAN <= m) ? SPAN : min(SPAN - 1, m - i);
        vec x = load_or_zero(u + i, count), y = load_or_zero(total + i, count);
        UNROLL
        for (int c = 0; c < projected; c++)
            sums[c] = add_to_dot(sums[c], x, load_or_zero(next + c * ld + i, count));
        UNROLL
        for (int c = 0; c < combined; c++)
            y = add_product(weights[c], load_or_zero(known + c * ld + i, count), y);
        if (combined > 0)
            store_some(total + i, count, y);
    }
    UNROLL
    for (int c = 0; c < projected; c++) {
        scalar y = pass->factor * (pass->y[first + c] + dot_value(sums[c], true));
        pass->y[first + c] = y, pass->r[first + c] -= y;
    }
}

void project_and_combine(const two_sided_pass *pass) {
    index_t whole = pass->n / NARROW_GROUP * NARROW_GROUP;
    if (whole > 0) {
        overlap_groups(pass, 0, NARROW_GROUP, 0);
        for (index_t j = NARROW_GROUP; j < whole; j += NARROW_GROUP)
            overlap_groups(pass, j, NARROW_GROUP, NARROW_GROUP);
        overlap_groups(pass, whole, 0, NARROW_GROUP);
    }
    for (index_t j = whole; j < pass->n; j++)
        overlap_groups(pass, j, 1, 0), overlap_groups(pass, j + 1, 0, 1);
}

/* The square on the diagonal is read by columns too, under a mask, so that every load is a whole aligned vector. */
INLINE void multiply_by_group(int width, index_t n, index_t j, const scalar *a, index_t ld, const scalar *x,
                              scalar *y) {
    factor weights[WIDE_GROUP];
    dot_sum sums[WIDE_GROUP];
    UNROLL
    for (int c = 0; c < width; c++)
        weights[c] = factor_of(x[j + c]), sums[c] = (dot_sum){splat(0), splat(0)};
    index_t i = j / SPAN * SPAN;
    for (a += j * ld; i < j + width; i += SPAN) {
        vec xs = load_or_zero(x + i, n - i), ys = load_or_zero(y + i, n - i);
        UNROLL
        for (int c = 0; c < width; c++) {
            vec column = load_or_zero(a + c * ld + i, n - i);
            ys = add_product(weights[c], choose(lanes_below((j + c - i) * PARTS), splat(0), column), ys);
            sums[c] = add_to_dot(sums[c], choose(lanes_below((j + c + 1 - i) * PARTS), splat(0), column), xs);
        }
        store_some(y + i, n - i, ys);
    }
    for (; i < n; i += SPAN) {
        index_t count = LIKELY(i + SPAN <= n) ? SPAN : min(SPAN - 1, n - i);
        vec xs = load_or_zero(x + i, count), ys = load_or_zero(y + i, count);
        UNROLL
        for (int c = 0; c < width; c++) {
            vec column = load_or_zero(a + c * ld + i, count);
            ys = add_product(weights[c], column, ys), sums[c] = add_to_dot(sums[c], column, xs);
        }
        store_some(y + i, count, ys);
    }
    UNROLL
    for (int c = 0; c < width; c++)
        y[j + c] += dot_value(sums[c], true);
}

void multiply_self_adjoint(index_t n, range columns, const scalar *a, index_t ld, const scalar *x, scalar *y) {
    enum { GROUP = TILE_VECTORS == 3 ? WIDE_GROUP : WIDE_GROUP / 2 }; /* by the number of registers */
    index_t j = columns.first;
    for (; j + GROUP <= columns.end; j += GROUP)
        multiply_by_group(GROUP, n, j, a, ld, x, y);
    for (; j < columns.end; j++)
        multiply_by_group(1, n, j, a, ld, x, y);
}
