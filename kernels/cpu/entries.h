/* The members of kernel_set, as each instruction set's files define them. */
#pragma once

#include "cpu/simd.h"

outcome axpy(const update_call *call) PER_ISA(axpy);
void axpby(const update_call *call) PER_ISA(axpby);
outcome scal(const update_call *call) PER_ISA(scal);
outcome real_scal(const update_call *call) PER_ISA(real_scal);
outcome copy(const update_call *call) PER_ISA(copy);
outcome swap(const update_call *call) PER_ISA(swap);
outcome rotate(const rotate_call *call) PER_ISA(rotate);

outcome dot(const reduce_call *call) PER_ISA(dot);
double wide_dot(index_t n, const scalar *x, const scalar *y) PER_ISA(wide_dot);
outcome asum(const reduce_call *call) PER_ISA(asum);
outcome iamax(const reduce_call *call) PER_ISA(iamax);
real sum_squares(index_t n, const scalar *x) PER_ISA(sum_squares);
index_t find_largest(index_t n, const scalar *x) PER_ISA(find_largest);
real magnitude(index_t n, const scalar *x) PER_ISA(magnitude);

outcome strided_axpy(const update_call *call) PER_ISA(strided_axpy);
outcome strided_scal(const update_call *call) PER_ISA(strided_scal);
outcome strided_rotate(const rotate_call *call) PER_ISA(strided_rotate);
outcome strided_dot(const reduce_call *call) PER_ISA(strided_dot);
outcome strided_asum(const reduce_call *call) PER_ISA(strided_asum);
outcome strided_iamax(const reduce_call *call) PER_ISA(strided_iamax);
real strided_squares(index_t n, vector x) PER_ISA(strided_squares);
index_t strided_largest(index_t n, vector x) PER_ISA(strided_largest);

outcome multiply_small(const level2_call *call) PER_ISA(multiply_small);
outcome multiply_small_triangle(const level2_call *call) PER_ISA(multiply_small_triangle);
outcome solve_small_triangle(const level2_call *call) PER_ISA(solve_small_triangle);
outcome multiply_into_registers(const level2_call *call) PER_ISA(multiply_into_registers);
outcome multiply_transposed(const level2_call *call) PER_ISA(multiply_transposed);
void multiply_vector(const level2_call *call, range rows, range columns) PER_ISA(multiply_vector);
void solve_vector(const level2_call *call) PER_ISA(solve_vector);
void update_rank(const level2_call *call, rank_update op, range rows, range columns) PER_ISA(update_rank);

void copy_block(index_t m, index_t n, const matrix *from, scalar *to, index_t ld) PER_ISA(copy_block);
void mirror_square(index_t n, const matrix *from, scalar *to, index_t ld) PER_ISA(mirror_square);
void pack_panels(index_t m, index_t k, const matrix *from, scalar *to) PER_ISA(pack_panels);
void multiply_block(const block_product *block) PER_ISA(multiply_block);
outcome multiply_unpacked(const product_call *call) PER_ISA(multiply_unpacked);
void apply_triangle(const triangular_call *call, triangular_op op) PER_ISA(apply_triangle);
void apply_tiny_triangle(const triangular_call *call, triangular_op op) PER_ISA(apply_tiny_triangle);
void solve_and_pack(const packing_solve *call) PER_ISA(solve_and_pack);
void solve_strip(index_t rows, range columns, scalar *own, const scalar *above, index_t height) PER_ISA(solve_strip);
void claim_block(index_t m, index_t n, const matrix *block) PER_ISA(claim_block);

void factor_lu_panel(const system_call *call) PER_ISA(factor_lu_panel);
void solve_small(const system_call *call, scalar *b) PER_ISA(solve_small);
index_t factor_cholesky(index_t n, scalar *a, index_t ld) PER_ISA(factor_cholesky);
void reflect_and_measure(const qr_pass *pass, range rows, scalar *sums) PER_ISA(reflect_and_measure);
void project_and_combine(const two_sided_pass *pass) PER_ISA(project_and_combine);
void multiply_self_adjoint(index_t n, range columns, const scalar *a, index_t ld, const scalar *x, scalar *y)
    PER_ISA(multiply_self_adjoint);

/* Called by copy_block, for fewer rows or columns than a vector holds. */
void transpose_thin(index_t m, index_t n, const matrix *from, scalar *to, index_t ld) PER_ISA(transpose_thin);

/* Called by the level-2 kernels. */
enum { SHORT_COLUMN = IS_COMPLEX ? 8 : 14 };
void multiply_short_columns(const level2_call *call, range rows, range columns) PER_ISA(multiply_short_columns);
