#include "backends/cpu/packed.h"

enum { PREFETCHES_FROM = 140 /* rows and depth together */ };

void pack_column(const packed_matrix *to, index_t l, const scalar *from) {
    index_t height = to->set->tile_rows, whole = to->m / height;
    matrix pieces = general(from, height);
    to->set->copy_block(height, whole, &pieces, to->data + l * height, height * to->k);
    gather(to->m - whole * height, (vector){pieces.data + whole * height, 1}, to->data + (whole * to->k + l) * height);
}

void multiply_packed(const packed_matrix *a, range depths, index_t n, scalar alpha, matrix b, scalar beta, matrix c) {
    if (a->m == 0)
        return;
    index_t height = a->set->tile_rows, level2 = tuning.level2_bytes / SCALAR_BYTES;
    index_t depth = even_size(length(depths), panel_depth(a->set), 2);
    index_t rows = even_size(a->m, max(height, level2 / 3 / depth), height);
    for (index_t l = 0; l < length(depths); l += depth) {
        for (index_t i = 0; i < a->m; i += rows) {
            a->set->multiply_block(&(block_product){.m = min(rows, a->m - i),
                                                    .n = n,
                                                    .k = min(depth, length(depths) - l),
                                                    .a = a->data + i * a->k + (depths.first + l) * height,
                                                    .b = at(b, l, 0),
                                                    .c = at(c, i, 0),
                                                    .a_step = height,
                                                    .a_panel_step = height * a->k,
                                                    .b_step = row_step(b),
                                                    .ldb = column_step(b),
                                                    .ldc = c.ld,
                                                    .diagonal = i,
                                                    .alpha = alpha,
                                                    .beta = l == 0 ? beta : 1,
                                                    .stored = c.stored,
                                                    .real_diagonal = c.kind == HERMITIAN,
                                                    .prefetches = a->m + length(depths) > PREFETCHES_FROM});
        }
    }
}

outcome cpu_pack(const executor *on, const void *record) {
    packed_operand *packed = (packed_operand *)record;
    const kernel_set *set = kernels();
    set->pack_panels(packed->m, packed->k, &packed->source, packed->copy);
    packed->layout = set;
    return (void)on, DONE;
}

outcome cpu_gemm_packed(const executor *on, const void *record) {
    const product_call *call = record;
    const packed_operand *a = ((const packed_product_call *)record)->a;
    if (!a->layout)
        return DECLINED;
    multiply_packed(&(packed_matrix){a->layout, a->m, a->k, a->copy}, (range){0, a->k}, call->n, call->alpha, call->b,
                    call->beta, call->c);
    return (void)on, DONE;
}
