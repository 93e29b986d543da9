/* trmm and trsm for a small triangle. Every case becomes X U with an upper triangular U, on a strip of X that has
 * one right-hand side in each lane. A lower triangle is an upper one walked backwards. */
#include "cpu/entries.h"
#include "cpu/tile.h"

enum { IN_PLACE_ORDER = 24 }; /* so few columns stay in the cache however far apart they are */

typedef struct {
    scalar *x;
    const scalar *u;
    index_t order, x_step, u_step, ldu;
    scalar alpha;
    bool conjugated, has_unit_diagonal;
} strip;

INLINE scalar u_at(const strip *s, index_t l, index_t j) {
    return conjugate_if(IS_COMPLEX && s->conjugated, s->u[l * s->u_step + j * s->ldu]);
}

/* Columns j and on, times the part of U above their diagonal block. */
INLINE void multiply_earlier(tile_shape shape, const strip *s, index_t j, vec result[TILE_COLUMNS][TILE_VECTORS]) {
    multiply_tile(shape, (tile_inputs){s->x, s->u + j * s->ldu, j, s->x_step, s->u_step, s->ldu, s->conjugated},
                  result);
}

INLINE void solve_columns(tile_shape shape, const strip *s, index_t j) {
    vec known[TILE_COLUMNS][TILE_VECTORS];
    multiply_earlier(shape, s, j, known);
    UNROLL
    for (int c = 0; c < shape.columns; c++) {
        scalar *column = s->x + (j + c) * s->x_step;
        UNROLL
        for (int v = 0; v < shape.vectors; v++) {
            vec x = scale(s->alpha, load_rows(shape, column, v)) - known[c][v];
            if (!s->has_unit_diagonal)
                x = divide_by(x, u_at(s, j + c, j + c));
            store_rows(shape, column, v, x);
            UNROLL
            for (int later = c + 1; later < shape.columns; later++)
                known[later][v] = add_product(factor_of(u_at(s, j + c, j + later)), x, known[later][v]);
        }
    }
}

INLINE void multiply_columns(tile_shape shape, const strip *s, index_t j) {
    vec sums[TILE_COLUMNS][TILE_VECTORS];
    multiply_earlier(shape, s, j, sums);
    UNROLL
    for (int c = 0; c < shape.columns; c++) {
        scalar *column = s->x + (j + c) * s->x_step;
        UNROLL
        for (int v = 0; v < shape.vectors; v++) {
            vec x = load_rows(shape, column, v);
            UNROLL
            for (int later = c + 1; later < shape.columns; later++)
                sums[later][v] = add_product(factor_of(u_at(s, j + c, j + later)), x, sums[later][v]);
            x = s->has_unit_diagonal ? x + sums[c][v] : add_product(factor_of(u_at(s, j + c, j + c)), x, sums[c][v]);
            store_rows(shape, column, v, scale(s->alpha, x));
        }
    }
}

/* The odd columns come first, where the sums are shortest. A product runs backwards, so that its inputs survive. */
INLINE void apply_to_strip(int vectors, const strip *s, triangular_op op) {
    tile_shape single = {vectors, 1, vectors * (index_t)SPAN}, whole = {vectors, TILE_COLUMNS, vectors * (index_t)SPAN};
    index_t odd = s->order % TILE_COLUMNS;
    if (op == TRSM) {
        for (index_t j = 0; j < odd; j++)
            solve_columns(single, s, j);
        for (index_t j = odd; j < s->order; j += TILE_COLUMNS)
            solve_columns(whole, s, j);
    } else {
        for (index_t j = s->order - TILE_COLUMNS; j >= odd; j -= TILE_COLUMNS)
            multiply_columns(whole, s, j);
        for (index_t j = odd - 1; j >= 0; j--)
            multiply_columns(single, s, j);
    }
}

/* A copy cannot alias X, so it stays in registers. */
static NOINLINE void apply_to_whole_strips(const strip *s, triangular_op op, index_t count) {
    for (strip own = *s; count > 0; count--, own.x += TILE_ROWS)
        apply_to_strip(TILE_VECTORS, &own, op);
}
static NOINLINE void apply_to_double_strip(const strip *s, triangular_op op) {
    strip own = *s;
    apply_to_strip(2, &own, op);
}
static NOINLINE void apply_to_narrow_strip(const strip *s, triangular_op op) {
    strip own = *s;
    apply_to_strip(1, &own, op);
}

INLINE void write_back(index_t rows, index_t order, const scalar *panel, matrix to) {
    matrix solved = applying(to.trans, general(panel, TILE_ROWS));
    copy_block(is_transposed(to) ? order : rows, is_transposed(to) ? rows : order, &solved, to.data, to.ld);
}

/* Idle lanes hold NaN, which raises no exception. */
INLINE void read_strip(index_t rows, index_t order, matrix from, scalar *panel, index_t rows_used) {
    if (rows < rows_used)
        memset(panel, 0xff, (size_t)order * TILE_ROWS * sizeof *panel);
    copy_block(rows, order, &from, panel, TILE_ROWS);
}

/* These columns of X and of its panel, in the strip that starts at row i. */
INLINE void claim_strip(const packing_solve *call, index_t i, range columns) {
    index_t rows = min(TILE_ROWS, call->m - i);
    if (rows <= 0)
        return;
    matrix x = block_at(call->x, i, columns.first),
           panel = general(call->panels + i * call->n + columns.first * TILE_ROWS, 1);
    claim_block(rows, length(columns), &x), claim_block(TILE_ROWS * length(columns), 1, &panel);
}

/* Other cores have read what this writes, so the lines that come next are claimed between the steps. */
void solve_and_pack(const packing_solve *call) {
    const index_t n = call->n;
    strip s = {NULL,      call->u.data,           n,
               TILE_ROWS, row_step(call->u),      column_step(call->u),
               1,         is_conjugated(call->u), call->u.kind == UNIT_TRIANGULAR};
    claim_strip(call, 0, (range){0, n});
    for (index_t i = 0; i < call->m; i += TILE_ROWS) {
        index_t rows = min(TILE_ROWS, call->m - i), j = 0;
        s.x = call->panels + i * n;
        read_strip(rows, n, block_at(call->x, i, 0), s.x, TILE_ROWS);
        for (; j < n % TILE_COLUMNS; j++)
            solve_columns((tile_shape){TILE_VECTORS, 1, TILE_ROWS}, &s, j);
        for (; j < n; j += TILE_COLUMNS) {
            matrix copy = block_at(call->copy, i, j);
            claim_block(rows, TILE_COLUMNS, &copy), claim_strip(call, i + TILE_ROWS, (range){j, j + TILE_COLUMNS});
            solve_columns((tile_shape){TILE_VECTORS, TILE_COLUMNS, TILE_ROWS}, &s, j);
        }
        write_back(rows, n, s.x, block_at(call->x, i, 0)), write_back(rows, n, s.x, block_at(call->copy, i, 0));
    }
}

void solve_strip(index_t rows, range columns, scalar *own, const scalar *above, index_t height) {
    strip s = {NULL, above - columns.first, columns.end, height, height, .ldu = 1, .alpha = 1, .conjugated = true};
    for (index_t j = columns.first; j < columns.end; j += TILE_COLUMNS)
        for (s.x = own; s.x < own + rows; s.x += TILE_ROWS)
            solve_columns((tile_shape){TILE_VECTORS, TILE_COLUMNS, TILE_ROWS}, &s, j);
}

void apply_triangle(const triangular_call *call, triangular_op op) {
    _Alignas(CACHE_LINE) scalar buffer[MAX_TRIANGLE * TILE_ROWS];
    bool is_left = call->side == LEFT;
    matrix u = is_left ? transposed(call->a) : call->a, x = is_left ? transposed(call->b) : call->b;
    index_t order = triangle_order(call), sides = side_count(call);
    index_t direction = visible_part(u) == UPPER ? 1 : -1, start = direction > 0 ? 0 : order - 1;
    strip s = {buffer + start * TILE_ROWS, at(u, start, start),        order,       direction * TILE_ROWS,
               direction * row_step(u),    direction * column_step(u), call->alpha, is_conjugated(u),
               u.kind == UNIT_TRIANGULAR};

    index_t whole = !is_left && order <= IN_PLACE_ORDER ? sides / TILE_ROWS : 0;
    if (whole > 0) {
        strip in_place = s;
        in_place.x = at(x, 0, start), in_place.x_step = direction * x.ld;
        apply_to_whole_strips(&in_place, op, whole);
    }
    for (index_t first = whole * TILE_ROWS; first < sides; first += TILE_ROWS) {
        index_t rows = min(TILE_ROWS, sides - first);
        matrix source = block_at(x, first, 0);
        read_strip(rows, order, source, buffer, round_up(rows, SPAN));
        if (rows <= SPAN)
            apply_to_narrow_strip(&s, op);
        else if (TILE_VECTORS > 2 && rows <= 2 * (index_t)SPAN)
            apply_to_double_strip(&s, op);
        else
            apply_to_whole_strips(&s, op, 1);
        write_back(rows, order, buffer, source);
    }
}
