/* Launchers of the CUDA kernels. Each puts its work on the queue that it is given and returns at once, unless it
 * returns a value. A launch that fails shows in gpu_launch_error. No operand is empty, and each is aligned to its
 * element's size. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { GPU_FLOAT, GPU_DOUBLE, GPU_COMPLEX_FLOAT, GPU_COMPLEX_DOUBLE } gpu_type;
typedef enum { GPU_WHOLE, GPU_LOWER, GPU_UPPER } gpu_part;
typedef enum { GPU_GENERAL, GPU_SYMMETRIC, GPU_HERMITIAN, GPU_TRIANGULAR, GPU_UNIT_TRIANGULAR } gpu_kind;

typedef struct {
    double re, im;
} gpu_scalar;

typedef struct {
    void *data;
    int64_t inc;
    bool is_conjugated;
} gpu_vector;

/* Element (i, j) is data[i * row_step + j * column_step], if it lies in `part`. */
typedef struct {
    void *data;
    int64_t row_step, column_step;
    bool is_conjugated;
    gpu_part part;
    gpu_kind kind;
} gpu_matrix;

/* The workspace is of a fixed size, so that how a sum is split, and with that its bits, never depends on free memory.
 */
enum { GPU_WORKSPACE_BYTES = 32 << 20, GPU_COUNTERS = 2048, GPU_BOARD_BYTES = 1 << 20 };

/* Where the blocks of a panel kernel leave values for each other. */
typedef struct {
    void *memory;
    unsigned last_tag;
} gpu_board;

/* A stream, the GPU that it is on, and the memory that its kernels share. */
typedef struct {
    struct CUstream_st *stream;
    int processors, shared_bytes;
    bool has_double_tensor_cores, is_double_as_fast; /* on those, as single precision is on the ordinary units */
    void *workspace;                                 /* for the partial sums of one launcher at a time */
    unsigned *arrivals;                              /* count the blocks that share a sum; 0 between launches */
    void *result;                                    /* host memory that kernels can write */
    gpu_board *board;
} gpu_queue;

/* With the context current. Each returns NULL, or what went wrong. */
const char *gpu_prepare(gpu_queue *on, struct CUstream_st *stream, gpu_board *board);
const char *gpu_launch_error(void);

/* vectors.cu: y = alpha x + beta y, and its kin. No increment of a vector that is written is 0. */
typedef enum { GPU_AXPY, GPU_AXPBY, GPU_SCAL, GPU_REAL_SCAL, GPU_COPY, GPU_SWAP } gpu_update;
void launch_update(const gpu_queue *on, gpu_type type, gpu_update which, int64_t n, gpu_scalar alpha, gpu_vector x,
                   gpu_scalar beta, gpu_vector y);
void launch_rotation(const gpu_queue *on, gpu_type type, int64_t n, gpu_vector x, gpu_vector y,
                     const double by_rows[4]);
void launch_random(const gpu_queue *on, bool is_double, bool is_normal, int64_t n, void *x, uint64_t seed);

/* reductions.cu. The order of each sum follows from the length alone. */
gpu_scalar gpu_dot(const gpu_queue *on, gpu_type type, int64_t n, gpu_vector x, gpu_vector y);
double gpu_wide_dot(const gpu_queue *on, int64_t n, gpu_vector x, gpu_vector y);
double gpu_nrm2(const gpu_queue *on, gpu_type type, int64_t n, gpu_vector x);
double gpu_asum(const gpu_queue *on, gpu_type type, int64_t n, gpu_vector x);
int64_t gpu_iamax(const gpu_queue *on, gpu_type type, int64_t n, gpu_vector x);
double gpu_magnitude(const gpu_queue *on, gpu_type type, int64_t m, int64_t n,
                     gpu_matrix a); /* the largest part of an element, or NaN */

/* C = alpha A B + beta C on C's part, for an m by k A and a k by n B. One step of each matrix is 1. */
typedef struct {
    int64_t m, n, k;
    gpu_matrix a, b, c;
    gpu_scalar alpha, beta;
} gpu_product;

/* gemm.cu: for a general A and B, and for `count` products whose operands are so many elements apart. */
typedef struct {
    int64_t count, a, b, c;
} gpu_batch;
void launch_gemm(const gpu_queue *on, gpu_type type, const gpu_product *product, gpu_batch batch);

/* gemv.cu: for n = 1, and a general or mirrored A. With `skips_zeros` a zero in B hides its column of A, as in netlib.
 */
void launch_gemv(const gpu_queue *on, gpu_type type, const gpu_product *product, bool skips_zeros);

/* matrices.cu: A += alpha x y^T, and if `has_mirror` its adjoint too. */
void launch_rank_update(const gpu_queue *on, gpu_type type, int64_t m, int64_t n, gpu_scalar alpha, gpu_vector x,
                        gpu_vector y, gpu_matrix a, bool has_mirror);

/* to = alpha from on the part of `to`, with all that the kind of `from` implies. Without data, `from` is the identity.
 * If `rows` is not NULL, row i comes from row rows[i]. */
void launch_matrix_copy(const gpu_queue *on, gpu_type type, int64_t m, int64_t n, gpu_scalar alpha, gpu_matrix from,
                        const int64_t *rows, gpu_matrix to);

/* triangles.cu: B = alpha inv(A) B, or alpha A B, for a small triangle. The steps may be anything. */
typedef struct {
    int64_t order, sides;
    gpu_matrix a, b;
    gpu_scalar alpha;
    bool solves, skips_zeros;
} gpu_triangular;

int64_t gpu_triangle_limit(gpu_type type);
void launch_triangular(const gpu_queue *on, gpu_type type, const gpu_triangular *call);

/* cholesky.cu: the first n columns of the factor of a lower triangle with m rows. Does nothing once *info is set, and
 * sets it to `first` plus the order of the first minor that is not positive. */
typedef struct {
    int64_t m, n, first, *info;
    gpu_matrix a;
} gpu_cholesky_panel;

int64_t gpu_cholesky_width(gpu_type type);
void launch_cholesky(const gpu_queue *on, gpu_type type, const gpu_cholesky_panel *panel);

enum { GPU_PANEL_WIDTH = 32, GPU_LU_MOST_ROWS = 65536 };

/* What a factorization keeps on the device. The interchanges of a panel bring row sources[j] to j, and take row j to
 * destinations[j] if that is below the panel. */
typedef struct {
    int64_t info, pivots[GPU_LU_MOST_ROWS];
    int sources[GPU_LU_MOST_ROWS], destinations[GPU_LU_MOST_ROWS];
    int steps; /* that lasyf has taken. It keeps the row at each position, and each row's position, in the two above. */
} gpu_factor_state;

/* lu.cu: factors columns of a matrix with m rows, from their diagonal down. `info` gets the first zero pivot. */
typedef struct {
    int64_t m, ld, first, width;
    void *a;
    gpu_factor_state *state;
} gpu_lu_panel;

/* Makes the interchanges of whole panels in these columns, other than their own. */
typedef struct {
    int64_t ld, first_pivot, end_pivot, first_column, end_column;
    void *a;
    const gpu_factor_state *state;
} gpu_row_moves;

int64_t gpu_lu_panel_height(const gpu_queue *on, gpu_type type); /* the most rows that this GPU can take */
void launch_lu_panel(const gpu_queue *on, gpu_type type, const gpu_lu_panel *panel);
void launch_row_moves(const gpu_queue *on, gpu_type type, const gpu_row_moves *call);

/* ldl.cu: the step lasyf, for no more rows than an LU may have. */
enum { GPU_LDL_WIDTH = 63 };

typedef struct {
    int64_t n, first, end;
    gpu_matrix a, work, w, l, trials;
    gpu_factor_state *state;
} gpu_ldl_panel;

void launch_ldl_panel(const gpu_queue *on, gpu_type type, const gpu_ldl_panel *panel);

/* qr.cu and hessenberg.cu: the steps geqr2 and lahr2 of core/lapack_calls.h. Nothing is conjugated. */
typedef struct {
    int64_t m, n;
    gpu_matrix a, v, s;
    void *tau;
} gpu_qr_panel;

typedef struct {
    int64_t m, k;
    gpu_matrix a, y, v, t;
    void *tau;
} gpu_hessenberg_panel;

void launch_qr_panel(const gpu_queue *on, gpu_type type, const gpu_qr_panel *panel);
void launch_hessenberg_panel(const gpu_queue *on, gpu_type type, const gpu_hessenberg_panel *panel);

/* eigenvectors.cu: the step `substitute`. No pivot is less than `negligible`, or than epsilon times the eigenvalue. */
typedef struct {
    int64_t n, first_row, end_row, first_column, end_column;
    gpu_matrix t, x;
    gpu_vector subdiagonal;
    double epsilon, negligible;
} gpu_substitution;

void launch_substitution(const gpu_queue *on, gpu_type type, const gpu_substitution *call);

#ifdef __cplusplus
}
#endif
