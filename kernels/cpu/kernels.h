/* The inner loops of the `cpu` back end: one table per instruction set and precision, all from the same source.
 * No kernel's result depends on how its operands are aligned. */
#pragma once

#include "core/calls.h"

enum {
    MAX_SMALL_X = 256,
    Y_VECTORS = 6,
    MAX_TRIANGLE = 128,
    MAX_TINY_TRIANGLE = 4,
    MAX_LU_PANEL = 16,
    MAX_SMALL_LU = 32 / PARTS,
    MAX_QR_PANEL = 8 / PARTS
};

/* What is prefetched of an A that comes from memory: its next k columns, or the rows below. */
typedef enum __attribute__((packed)) { NOT_STREAMED, STREAMED_ACROSS, STREAMED_DOWN } a_stream;

/* C = alpha A B + beta C for operands that fit the caches. A's rows are adjacent, and come in panels of tile_rows. */
typedef struct {
    index_t m, n, k;
    const scalar *a, *b;
    scalar *c;
    index_t a_step, a_panel_step; /* to the next column, and to the next panel */
    index_t b_step, ldb, ldc;     /* to B's next row, B's next column and C's next column */
    index_t diagonal;             /* row minus column of the first element, within the whole of C */
    scalar alpha, beta;
    part stored;
    bool conjugate_b, real_diagonal;
    bool prefetches; /* C and the next columns of B */
    a_stream streams_a;
} block_product;

INLINE block_product unpacked_block(const product_call *call, index_t tile_rows) {
    return (block_product){.m = call->m,
                           .n = call->n,
                           .k = call->k,
                           .a = call->a.data,
                           .b = call->b.data,
                           .c = call->c.data,
                           .a_step = call->a.ld,
                           .a_panel_step = tile_rows,
                           .b_step = row_step(call->b),
                           .ldb = column_step(call->b),
                           .ldc = call->c.ld,
                           .alpha = call->alpha,
                           .beta = call->beta,
                           .stored = call->c.stored,
                           .conjugate_b = is_conjugated(call->b),
                           .real_diagonal = call->c.kind == HERMITIAN};
}

/* X = X inv(U) for an m by n X and an upper triangle of any order. The result also goes to `panels`, as gemm's packed
 * A, and to `copy`. */
typedef struct {
    index_t m, n;
    matrix u, x, copy;
    scalar *panels;
} packing_solve;

/* A pass over a panel of QR. Unless `column` is the first, the one before it is multiplied by `scale`, and then added
 * to each later one by its weight. The sums are the products of the conjugate of `column` with every column. */
typedef struct {
    scalar *a;
    index_t ld, width, column;
    scalar scale, weights[MAX_QR_PANEL];
} qr_pass;

/* y = factor (y + A^T conj(u)), then r -= y, then sums += A conj(r). A is m by n. */
typedef struct {
    index_t m, n;
    const scalar *a;
    index_t ld;
    const scalar *u;
    scalar factor, *y, *r, *sums;
} two_sided_pass;

typedef outcome update_kernel(const update_call *), reduce_kernel(const reduce_call *),
    level2_kernel(const level2_call *);

typedef struct {
    int tile_rows, tile_columns, vector_bytes;

    /* Level 1, for unit increments. Most answer DONE, so that their slots can jump to them. */
    update_kernel *axpy, *scal, *real_scal, *copy, *swap;
    void (*axpby)(const update_call *);
    outcome (*rotate)(const rotate_call *);
    reduce_kernel *dot, *asum, *iamax;
    double (*wide_dot)(index_t n, const scalar *x, const scalar *y);
    /* Magnitudes are clamped first, so a sum outside the trusted range (below) means nothing. */
    real (*sum_squares)(index_t n, const scalar *x);
    /* The first element of the largest abs1. Passes over NaN. */
    index_t (*find_largest)(index_t n, const scalar *x);
    /* The largest real or imaginary part, or NaN if one is. Raises no exception. */
    real (*magnitude)(index_t n, const scalar *x);

    /* The same for any increments. */
    update_kernel *strided_axpy, *strided_scal;
    outcome (*strided_rotate)(const rotate_call *);
    reduce_kernel *strided_dot, *strided_asum, *strided_iamax;
    real (*strided_squares)(index_t n, vector x);
    index_t (*strided_largest)(index_t n, vector x);

    /* Whole calls of level 2, for any increments, and with no stored diagonal missing. The first takes gemv and symv,
     * with an x of up to MAX_SMALL_X. The others take trmv and trsv up to that order, but decline a zero in x. */
    level2_kernel *multiply_small, *multiply_small_triangle, *solve_small_triangle;
    /* gemv for a plain A and an adjacent y of up to Y_VECTORS vectors. */
    level2_kernel *multiply_into_registers;
    /* gemv for a transposed A in full storage, and adjacent vectors. */
    level2_kernel *multiply_transposed;

    /* Level 2, for unit increments, on a block of the stored matrix. */
    void (*multiply_vector)(const level2_call *, range rows, range columns); /* y += alpha A x */
    void (*solve_vector)(const level2_call *);
    void (*update_rank)(const level2_call *, rank_update op, range rows, range columns);

    /* Level 3. `from` is general, with any transposition. */
    void (*copy_block)(index_t m, index_t n, const matrix *from, scalar *to, index_t ld);
    void (*pack_panels)(index_t m, index_t k, const matrix *from, scalar *to);
    /* Copies a symmetric or Hermitian matrix whole, reading only its stored triangle. */
    void (*mirror_square)(index_t n, const matrix *from, scalar *to, index_t ld);
    void (*multiply_block)(const block_product *);
    /* A whole product whose A is plain, whose B is general, and whose k is not 0. */
    outcome (*multiply_unpacked)(const product_call *);
    /* trmm and trsm of an order up to MAX_TRIANGLE, and up to MAX_TINY_TRIANGLE. */
    void (*apply_triangle)(const triangular_call *, triangular_op op);
    void (*apply_tiny_triangle)(const triangular_call *, triangular_op op);
    void (*solve_and_pack)(const packing_solve *);
    /* The same for these columns of a strip of a Cholesky factor, whose earlier ones are done. U is the adjoint of the
     * strip above that has its diagonal there. Both are `height` rows high, a multiple of both sides of a tile. */
    void (*solve_strip)(index_t rows, range columns, scalar *strip, const scalar *above, index_t height);
    /* Fetches a block that is about to be written, and that other cores may hold. */
    void (*claim_block)(index_t m, index_t n, const matrix *block);

    /* getrf for up to MAX_LU_PANEL columns. */
    void (*factor_lu_panel)(const system_call *);
    /* getrf of a square matrix up to MAX_SMALL_LU, and gesv if there is a right-hand side. */
    void (*solve_small)(const system_call *, scalar *b);
    /* potrf of a lower triangle. Returns info. */
    index_t (*factor_cholesky)(index_t n, scalar *a, index_t ld);

    /* Householder's factorizations, on finite numbers. */
    void (*reflect_and_measure)(const qr_pass *, range rows, scalar *sums);
    void (*project_and_combine)(const two_sided_pass *);
    /* y += A x for these columns of the lower triangle. Reads the rest of the cache lines on the diagonal too. */
    void (*multiply_self_adjoint)(index_t n, range columns, const scalar *a, index_t ld, const scalar *x, scalar *y);
} kernel_set;

/* sum_squares clamps magnitudes to these, whose squares can be summed without overflow or underflow. */
#define SMALLEST_SQUARED ((real)(IS_SINGLE ? 0x1p-62 : 0x1p-510))
#define LARGEST_SQUARED ((real)(IS_SINGLE ? 0x1p46 : 0x1p478))

extern const kernel_set generic_kernels PER_PRECISION(generic_kernels), neon_kernels PER_PRECISION(neon_kernels),
    avx2_kernels PER_PRECISION(avx2_kernels), avx512_kernels PER_PRECISION(avx512_kernels);
