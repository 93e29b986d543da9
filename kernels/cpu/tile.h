/* The micro-kernel under all of level 3: a tile of A B, held in registers. */
#pragma once

#include "cpu/simd.h"

/* `vectors` and `columns` are constants. Zero vectors stands for fewer rows than one vector holds. Otherwise the
 * last vector ends at the last row, and overlaps the one before if it must: nothing outside A is read or computed. */
typedef struct {
    int vectors, columns;
    index_t rows;
} tile_shape;

INLINE int vectors_in(tile_shape shape) { return shape.vectors ? shape.vectors : 1; }

INLINE index_t row_of(tile_shape shape, int v) {
    return v > 0 && v == shape.vectors - 1 ? shape.rows - SPAN : v * (index_t)SPAN;
}

INLINE vec load_rows(tile_shape shape, const scalar *column, int v) {
    return shape.vectors ? load(column + row_of(shape, v)) : load_few(column, shape.rows);
}

INLINE void store_rows(tile_shape shape, scalar *column, int v, vec value) {
    if (shape.vectors)
        store(column + row_of(shape, v), value);
    else
        store_few(column, shape.rows, value);
}

typedef struct {
    const scalar *a, *b;
    index_t k, a_step, b_step, ldb;
    bool conjugate_b;
} tile_inputs;

/* A complex column of B is treated as two real ones, and their two results are combined at the end. */
typedef vec tile_sums[TILE_WIDTH][TILE_VECTORS];

INLINE void clear_sums(tile_shape shape, tile_sums sums) {
    UNROLL
    for (int j = 0; j < shape.columns * PARTS; j++) {
        UNROLL
        for (int v = 0; v < vectors_in(shape); v++)
            sums[j][v] = splat(0);
    }
}

/* `ahead` is a constant: 0, or how far ahead of its loads A is fetched into the level-1 cache. */
INLINE void add_terms(tile_shape shape, tile_inputs in, index_t ahead, tile_sums sums) {
    const real *b_columns[TILE_COLUMNS];
    UNROLL
    for (int j = 0; j < shape.columns; j++)
        b_columns[j] = (const real *)(in.b + j * in.ldb);
    const scalar *a = in.a;
    index_t row = 0;
    UNROLL_TWICE
    for (index_t left = in.k; left > 0; left--, a += in.a_step, row += in.b_step * PARTS) {
        vec a_column[TILE_VECTORS];
        UNROLL
        for (int v = 0; v < vectors_in(shape); v++) {
            a_column[v] = load_rows(shape, a, v);
            if (ahead > 0)
                __builtin_prefetch(a + ahead + v * (index_t)SPAN);
        }
        UNROLL
        for (int j = 0; j < shape.columns * PARTS; j++) {
            vec b = splat(b_columns[j / PARTS][row + j % PARTS]);
            UNROLL
            for (int v = 0; v < vectors_in(shape); v++)
                sums[j][v] = multiply_add(a_column[v], b, sums[j][v]);
        }
    }
}

INLINE void combine_sums(tile_shape shape, tile_sums sums, bool conjugate_b, vec result[TILE_COLUMNS][TILE_VECTORS]) {
    UNROLL
    for (index_t j = 0; j < shape.columns; j++) {
        UNROLL
        for (int v = 0; v < vectors_in(shape); v++) {
            result[j][v] = sums[j * PARTS][v];
            if (IS_COMPLEX)
                result[j][v] = multiply_add(negate_odd(splat(conjugate_b ? 1 : -1)),
                                            swap_parts(sums[j * PARTS + PARTS - 1][v]), result[j][v]);
        }
    }
}

INLINE void multiply_tile_fetching(tile_shape shape, tile_inputs in, index_t ahead,
                                   vec result[TILE_COLUMNS][TILE_VECTORS]) {
    tile_sums sums;
    clear_sums(shape, sums);
    add_terms(shape, in, ahead, sums);
    combine_sums(shape, sums, in.conjugate_b, result);
}

INLINE void multiply_tile(tile_shape shape, tile_inputs in, vec result[TILE_COLUMNS][TILE_VECTORS]) {
    multiply_tile_fetching(shape, in, 0, result);
}
