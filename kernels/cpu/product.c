/* Multiplies a block tile by tile, with one instance of the micro-kernel for each tile shape. */
#include "cpu/entries.h"
#include "cpu/map.h"
#include "cpu/tile.h"

/* `count` tiles of `rows` rows each, one below the other. */
typedef void tile_run(const block_product *block, const scalar *a, const scalar *b, scalar *c, index_t rows,
                      index_t count);

/* The last is for beta = 1 and alpha = -1. It gives the same bits, and leaves the multipliers free. */
typedef enum { ZERO_BETA, REAL_BETA, COMPLEX_BETA, SUBTRACTED } beta_form;

/* A column is loaded whole before any of it is stored, because its vectors may overlap. So is a tile of partial
 * vectors, whose masked loads would wait for the store to the column before. */
INLINE void write_tile(tile_shape shape, const block_product *block, vec result[TILE_COLUMNS][TILE_VECTORS], scalar *c,
                       beta_form form) {
    factor beta = factor_of(block->beta);
    index_t ldc = block->ldc;
    UNROLL
    for (int j = 0; j < shape.columns; j++, c += ldc) {
        UNROLL
        for (int v = 0; v < vectors_in(shape); v++) {
            if (form == SUBTRACTED)
                result[j][v] = load_rows(shape, c, v) - result[j][v];
            else if (form == REAL_BETA)
                result[j][v] = multiply_add(beta.straight, load_rows(shape, c, v), result[j][v]);
            else if (form == COMPLEX_BETA)
                result[j][v] = add_product(beta, load_rows(shape, c, v), result[j][v]);
        }
        UNROLL
        for (int v = 0; v < shape.vectors; v++)
            store_rows(shape, c, v, result[j][v]);
    }
    UNROLL
    for (int j = 0; j < shape.columns; j++)
        if (shape.vectors == 0)
            store_rows(shape, c + (j - shape.columns) * ldc, 0, result[j][0]);
}

INLINE void scale_tile(tile_shape shape, scalar alpha, vec result[TILE_COLUMNS][TILE_VECTORS]) {
    UNROLL
    for (int j = 0; j < shape.columns; j++) {
        UNROLL
        for (int v = 0; v < vectors_in(shape); v++)
            result[j][v] = scale(alpha, result[j][v]);
    }
}

/* Fetches this tile of C, and a slice of the columns of B that come after the present ones. */
INLINE void prefetch_ahead(tile_shape shape, const block_product *block, const scalar *b, const scalar *c,
                           range slice) {
    UNROLL
    for (int j = 0; j < shape.columns; j++) {
        UNROLL
        for (index_t i = 0; i < TILE_ROWS; i += CACHE_LINE / SCALAR_BYTES)
            __builtin_prefetch(c + j * block->ldc + i, 1);
        __builtin_prefetch(c + j * block->ldc + TILE_ROWS - 1, 1);
    }
    for (index_t l = slice.first; l < slice.end; l += CACHE_LINE / SCALAR_BYTES) {
        UNROLL
        for (int j = 0; j < shape.columns; j++)
            __builtin_prefetch(b + (shape.columns + j) * block->ldb + l, 0, 2);
    }
}

INLINE void prefetch_next_slab(const block_product *block, const scalar *a) {
    for (index_t l = block->k; l < 2 * block->k; l++) {
        UNROLL
        for (index_t i = 0; i < TILE_ROWS; i += CACHE_LINE / SCALAR_BYTES)
            __builtin_prefetch(a + l * block->a_step + i, 0, 2);
    }
}

INLINE void finish_tile(tile_shape shape, const block_product *block, vec result[TILE_COLUMNS][TILE_VECTORS],
                        scalar *c) {
    if (shape.vectors == TILE_VECTORS && block->alpha == -1 && block->beta == 1) {
        write_tile(shape, block, result, c, SUBTRACTED);
        return;
    }
    if (block->alpha != 1)
        scale_tile(shape, block->alpha, result);
    if (im(block->beta) != 0)
        write_tile(shape, block, result, c, COMPLEX_BETA);
    else if (re(block->beta) != 0)
        write_tile(shape, block, result, c, REAL_BETA);
    else
        write_tile(shape, block, result, c, ZERO_BETA);
}

enum { LEAST_SPREAD_DEPTH = 64, COLUMNS_AHEAD = 12, TILES_AHEAD = 2 };

/* Whole tiles of a packed A, where a tile's operands overflow the level-1 cache. All of a tile's prefetches at once
 * would hold up its own loads, so those for each column of C and of the next B come before a share of the terms. */
static NOINLINE void run_deep_tiles(const block_product *block, const scalar *a, const scalar *b, scalar *c,
                                    index_t count) {
    const tile_shape shape = {TILE_VECTORS, TILE_COLUMNS, TILE_ROWS};
    const index_t line = CACHE_LINE / SCALAR_BYTES, k = block->k, ldb = block->ldb;
    index_t share = k / TILE_COLUMNS & ~(index_t)1, slice = round_up(k / count + 1, line);
    for (index_t t = 0; t < count; t++, a += block->a_panel_step, c += TILE_ROWS) {
        tile_sums sums;
        clear_sums(shape, sums);
        range ahead = piece_of(k, slice, t);
        KEEP_LOOP
        for (index_t j = 0, l = 0; j < TILE_COLUMNS; j++, l += share) {
            UNROLL
            for (index_t i = 0; i < TILE_ROWS; i += line)
                __builtin_prefetch(c + j * block->ldc + i, 1);
            __builtin_prefetch(c + j * block->ldc + TILE_ROWS - 1, 1);
            for (index_t next = ahead.first; next < ahead.end; next += line)
                __builtin_prefetch(b + (TILE_COLUMNS + j) * ldb + next, 0, 2);
            add_terms(
                shape,
                (tile_inputs){a + l * TILE_ROWS, b + l, j + 1 < TILE_COLUMNS ? share : k - l, TILE_ROWS, 1, ldb, false},
                COLUMNS_AHEAD * (index_t)TILE_ROWS, sums);
        }
        vec result[TILE_COLUMNS][TILE_VECTORS];
        combine_sums(shape, sums, block->conjugate_b, result);
        finish_tile(shape, block, result, c);
    }
}

INLINE void run_tiles(tile_shape shape, const block_product *block, const scalar *a, const scalar *b, scalar *c,
                      index_t count) {
    bool prefetches = shape.vectors == TILE_VECTORS && block->prefetches;
    if (VECTOR_BYTES == CACHE_LINE && shape.columns == TILE_COLUMNS && prefetches && shape.rows == TILE_ROWS &&
        block->a_step == TILE_ROWS && block->b_step == 1 && block->k >= LEAST_SPREAD_DEPTH) {
        run_deep_tiles(block, a, b, c, count);
        return;
    }
    index_t slice = prefetches && block->b_step == 1 ? round_up(block->k / count + 1, CACHE_LINE / SCALAR_BYTES) : 0;
    for (index_t t = 0; t < count; t++, a += block->a_panel_step, c += TILE_ROWS) {
        if (prefetches)
            prefetch_ahead(shape, block, b, c, piece_of(block->k, slice, t));
        a_stream stream = shape.vectors == TILE_VECTORS && b == block->b ? block->streams_a : NOT_STREAMED;
        if (stream == STREAMED_ACROSS)
            prefetch_next_slab(block, a);
        tile_inputs in = {a, b, block->k, block->a_step, block->b_step, block->ldb, block->conjugate_b};
        vec result[TILE_COLUMNS][TILE_VECTORS];
        if (VECTOR_BYTES == CACHE_LINE && UNLIKELY(stream == STREAMED_DOWN))
            multiply_tile_fetching(shape, in, TILES_AHEAD * (index_t)TILE_ROWS, result);
        else
            multiply_tile(shape, in, result);
        finish_tile(shape, block, result, c);
    }
}

#if TILE_WIDTH / (1 + IS_COMPLEX) == 8
#define EACH_WIDTH(f, v) f(v, 1) f(v, 2) f(v, 3) f(v, 4) f(v, 5) f(v, 6) f(v, 7) f(v, 8)
#elif TILE_WIDTH / (1 + IS_COMPLEX) == 6
#define EACH_WIDTH(f, v) f(v, 1) f(v, 2) f(v, 3) f(v, 4) f(v, 5) f(v, 6)
#elif TILE_WIDTH / (1 + IS_COMPLEX) == 4
#define EACH_WIDTH(f, v) f(v, 1) f(v, 2) f(v, 3) f(v, 4)
#elif TILE_WIDTH / (1 + IS_COMPLEX) == 3
#define EACH_WIDTH(f, v) f(v, 1) f(v, 2) f(v, 3)
#else
#define EACH_WIDTH(f, v) f(v, 1) f(v, 2)
#endif
#if TILE_VECTORS == 3
#define EACH_SHAPE(f) EACH_WIDTH(f, 0) EACH_WIDTH(f, 1) EACH_WIDTH(f, 2) EACH_WIDTH(f, 3)
#else
#define EACH_SHAPE(f) EACH_WIDTH(f, 0) EACH_WIDTH(f, 1) EACH_WIDTH(f, 2)
#endif

#define INSTANCE(v, w)                                                                                                 \
    static void tiles_##v##_##w(const block_product *block, const scalar *a, const scalar *b, scalar *c, index_t rows, \
                                index_t count) {                                                                       \
        run_tiles((tile_shape){v, w, rows}, block, a, b, c, (v) == TILE_VECTORS ? count : 1);                          \
    }
#define TABLE_ENTRY(v, w) [v][(w)-1] = tiles_##v##_##w,

EACH_SHAPE(INSTANCE)
static tile_run *const instances[TILE_VECTORS + 1][TILE_COLUMNS] = {EACH_SHAPE(TABLE_ENTRY)};

INLINE tile_run *instance_for(index_t rows, index_t columns) {
    return instances[rows < SPAN ? 0 : (size_t)(rows + SPAN - 1) / SPAN][columns - 1];
}

/* `rows` starts at a panel. */
INLINE void multiply_strip(const block_product *block, range rows, range columns) {
    index_t whole = (index_t)((size_t)length(rows) / TILE_ROWS), rest = length(rows) - whole * TILE_ROWS;
    const scalar *a = block->a + (index_t)((size_t)rows.first / TILE_ROWS) * block->a_panel_step;
    const scalar *b = block->b + columns.first * block->ldb;
    scalar *c = block->c + rows.first + columns.first * block->ldc;
    if (whole > 0)
        instance_for(TILE_ROWS, length(columns))(block, a, b, c, TILE_ROWS, whole);
    if (rest > 0)
        instance_for(rest, length(columns))(block, a + whole * block->a_panel_step, b, c + whole * TILE_ROWS, rest, 1);
}

/* The rows of this column that belong to the stored triangle. */
INLINE range stored_in_column(const block_product *block, index_t j) {
    index_t diagonal = j - block->diagonal;
    return block->stored == LOWER ? (range){clamp(diagonal, 0, block->m), block->m}
                                  : (range){0, clamp(diagonal + 1, 0, block->m)};
}

INLINE vec_pair added_to_multiple(const factor *beta, vec x, vec y, vec z) {
    return (vec_pair){z, add_scaled(make_scalar(beta->straight[0], beta->crossed[1]), y, x)};
}

/* A tile that the diagonal crosses goes through a buffer, with the same arithmetic as any other. */
INLINE void multiply_crossed_tile(const block_product *block, const block_product *buffered, range rows,
                                  range columns) {
    range needed = intersect(rows, stored_in_column(block, block->stored == LOWER ? columns.first : columns.end - 1));
    const scalar *a = block->a + rows.first / TILE_ROWS * block->a_panel_step + (needed.first - rows.first);
    if (length(needed) < SPAN && length(rows) >= SPAN) { /* a whole vector is quicker than part of one */
        index_t first = min(needed.first, rows.end - SPAN);
        a -= needed.first - first;
        needed = (range){first, first + SPAN};
    }
    _Alignas(VECTOR_BYTES) scalar buffer[TILE_COLUMNS + 1][TILE_ROWS];
    instance_for(length(needed), length(columns))(buffered, a, block->b + columns.first * block->ldb, buffer[0],
                                                  length(needed), 1);
    const scalar beta = block->beta;
    const factor beta_factor = factor_of(beta);
    for (index_t j = columns.first; j < columns.end; j++) {
        range own = intersect(needed, stored_in_column(block, j));
        scalar *c = block->c + j * block->ldc;
        index_t diagonal = j - block->diagonal;
        bool has_diagonal = IS_COMPLEX && block->real_diagonal && own.first <= diagonal && diagonal < own.end;
        if (has_diagonal)
            c[diagonal] = re(c[diagonal]);
        scalar *sums = buffer[j - columns.first] + (own.first - needed.first);
        if (beta == 0)
            map_short(length(own), (map_plan){unchanged, NULL, sums, c + own.first, sums, false});
        else
            map_short(length(own), (map_plan){added_to_multiple, &beta_factor, sums, c + own.first, sums, false});
        if (has_diagonal)
            c[diagonal] = re(c[diagonal]);
    }
}

static NOINLINE void multiply_triangle(const block_product *block) {
    const block_product buffered = {.k = block->k,
                                    .a_step = block->a_step,
                                    .a_panel_step = block->a_panel_step,
                                    .b_step = block->b_step,
                                    .ldb = block->ldb,
                                    .ldc = TILE_ROWS,
                                    .alpha = block->alpha,
                                    .conjugate_b = block->conjugate_b};
    for (index_t j = 0; j < block->n; j += TILE_COLUMNS) {
        range columns = {j, min(block->n, j + TILE_COLUMNS)};
        range band = {clamp(columns.first - block->diagonal, 0, block->m),
                      clamp(columns.end - block->diagonal, 0, block->m)};
        range crossed = length(band) == 0
                            ? band
                            : (range){band.first / TILE_ROWS * TILE_ROWS, min(block->m, round_up(band.end, TILE_ROWS))};
        range plain = block->stored == LOWER ? (range){crossed.end, block->m} : (range){0, crossed.first};
        for (index_t i = crossed.first; i < crossed.end; i += TILE_ROWS)
            multiply_crossed_tile(block, &buffered, (range){i, min(crossed.end, i + TILE_ROWS)}, columns);
        if (length(plain) > 0)
            multiply_strip(block, plain, columns);
    }
}

INLINE void multiply_strips(const block_product *block) {
    if (UNLIKELY(block->stored != WHOLE)) {
        multiply_triangle(block);
        return;
    }
    /* The last two strips share their columns evenly: a very narrow tile has too few sums to hide their latency. */
    for (index_t j = 0, width; j < block->n; j += width) {
        index_t left = block->n - j;
        width = left <= TILE_COLUMNS ? left : min(TILE_COLUMNS, (left + 1) / 2);
        multiply_strip(block, (range){0, block->m}, (range){j, j + width});
    }
}

void multiply_block(const block_product *block) { multiply_strips(block); }

/* A product of one low tile takes less time than laying out a block for it would. */
INLINE outcome multiply_lone_tile(int vectors, int columns, const product_call *call) {
    const block_product block = unpacked_block(call, TILE_ROWS);
    run_tiles((tile_shape){vectors, columns, block.m}, &block, block.a, block.b, block.c, 1);
    return DONE;
}

#define LONE_INSTANCE(v, w) \
    static outcome lone_##v##_##w(const product_call *call) { return multiply_lone_tile(v, w, call); }
#define LONE_ENTRY(v, w) [v][(w)-1] = lone_##v##_##w,

EACH_WIDTH(LONE_INSTANCE, 0)
EACH_WIDTH(LONE_INSTANCE, 1)

static NOINLINE outcome multiply_several_tiles(const product_call *call) {
    const block_product block = unpacked_block(call, TILE_ROWS);
    multiply_strips(&block);
    return DONE;
}

outcome multiply_unpacked(const product_call *call) {
    static outcome (*const lone[2][TILE_COLUMNS])(const product_call *) = {EACH_WIDTH(LONE_ENTRY, 0)
                                                                               EACH_WIDTH(LONE_ENTRY, 1)};
    if (LIKELY(call->m <= SPAN && call->n <= TILE_COLUMNS && call->c.stored == WHOLE))
        return lone[call->m == SPAN][call->n - 1](call);
    return multiply_several_tiles(call);
}
