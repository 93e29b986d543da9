/* Making and applying reflectors. */
#include "lapack/qr/kin.h"
#include "lapack/qr/on_device.h"

enum { SHORT_COLUMN = 8 / PARTS };

/* A reflection keeps a column's length, but passes through a few times that. So data within this factor of overflow
 * is scaled down first, which is exact. */
#define HEADROOM ((real)0x1p20)

INLINE bool lacks_headroom(real size) { return UNLIKELY(!islessequal(size, REAL_MAX / HEADROOM)); }

static void scale_columns(const executor *on, index_t m, index_t n, real factor, matrix c) {
    for (index_t j = 0; j < n; j++)
        scal(on, m, factor, column_of(c, j));
}

/* For a C whose weights lack headroom. Returns whether its size is the cause, and has been divided by HEADROOM. */
static COLD bool make_headroom(const executor *on, index_t m, index_t n, matrix c) {
    real size = matrix_magnitude(on, m, n, c);
    if (!isfinite(size) || size <= REAL_MAX / HEADROOM)
        return false;
    scale_columns(on, m, n, 1 / HEADROOM, c);
    return true;
}

static COLD bool reflect_once_scaled(const executor *on, index_t m, index_t n, matrix v, scalar tau, matrix c) {
    if (!make_headroom(on, m, n, c))
        return false;
    reflect_once(on, m, n, v, tau, c);
    scale_columns(on, m, n, HEADROOM, c);
    return true;
}

real norm_of(const executor *on, index_t n, vector x) {
    reduction result = {.norm = 0};
    if (n > 0)
        run_step(on, OP(nrm2), &(reduce_call){n, x, x, &result, false});
    return result.norm;
}

scalar make_reflector(const executor *on, index_t n, vector x) {
    const real tiny = REAL_MIN / REAL_EPSILON;
    real tail = norm_of(on, n - 1, tail_of(x, 1)), unit = 1;
    if (tail == 0 && im(*x.data) == 0)
        return 0;
    real size = larger(tail, larger(fabs(re(*x.data)), fabs(im(*x.data))));
    if (isless(size, tiny) || lacks_headroom(size)) { /* or beta - alpha or its reciprocal would leave the range */
        unit = isless(size, tiny) ? tiny : HEADROOM;
        scal(on, n, 1 / unit, x);
        tail = norm_of(on, n - 1, tail_of(x, 1));
    }
    reflector_numbers h = reflector_for(*x.data, (double)sqrt(wide_square(*x.data) + wide_square(tail)));
    scal(on, n - 1, h.scale, tail_of(x, 1));
    *x.data = h.beta * unit;
    return h.tau;
}

/* Columns this short are done before level 2 has been called. Their number has no say in the method, so that ggev finds
 * the same eigenvalues with and without vectors. */
static void reflect_short_columns(const executor *on, index_t m, index_t n, matrix v, scalar tau, matrix c) {
    scalar u[SHORT_COLUMN];
    for (index_t i = 1; i < m; i++)
        u[i] = conjugate_if(is_conjugated(v), *at(v, i, 0));
    for (index_t j = 0; j < n; j++) {
        vector column = column_of(c, j);
        scalar weight = *column.data;
        for (index_t i = 1; i < m; i++)
            weight += conjugate(u[i]) * *item(column, i);
        weight *= tau;
        if (lacks_headroom(abs1(weight)) && reflect_once_scaled(on, m, 1, v, tau, block_at(c, 0, j)))
            continue;
        *column.data -= weight;
        for (index_t i = 1; i < m; i++)
            *item(column, i) -= weight * u[i];
    }
}

void reflect_once(const executor *on, index_t m, index_t n, matrix v, scalar tau, matrix c) {
    enum { COLUMNS_AT_ONCE = 64, LONG_ROW = 16, ROW_AT_ONCE = 256 };
    bool has_long_rows = is_transposed(c) && n >= LONG_ROW; /* which are runs in memory */
    if (m <= SHORT_COLUMN && tau != 0 && !has_long_rows) {
        reflect_short_columns(on, m, n, v, tau, c);
        return;
    }
    index_t at_once = has_long_rows ? ROW_AT_ONCE : COLUMNS_AT_ONCE;
    bool is_conjugate = is_conjugated(v);
    vector tail = tail_of(column_of(v, 0), 1);
    for (index_t first = 0; first < n && tau != 0; first += at_once) {
        index_t count = min(at_once, n - first);
        matrix head = block_at(c, 0, first), rest = block_at(c, 1, first);
        scalar weights[ROW_AT_ONCE];
        for (index_t j = 0; j < count; j++)
            weights[j] = conjugate_if(!is_conjugate, *at(head, 0, j));
        gemv(on, count, m - 1, 1, is_conjugate ? transposed(rest) : adjoint(rest), tail, 1, adjacent(weights));
        if (lacks_headroom(kernels()->magnitude(count, weights)) && reflect_once_scaled(on, m, count, v, tau, head))
            continue;
        for (index_t j = 0; j < count; j++)
            *at(head, 0, j) += weights[j] = -tau * conjugate_if(!is_conjugate, weights[j]);
        level2_call update = {
            m - 1, count, m - 2, count - 1, rest, tail, adjacent(weights), 1, .conjugate_x = is_conjugate};
        if (is_transposed(c))
            update = (level2_call){count,
                                   m - 1,
                                   count - 1,
                                   m - 2,
                                   transposed(rest),
                                   adjacent(weights),
                                   tail,
                                   1,
                                   .conjugate_y = is_conjugate};
        if (m > 1)
            run_step(on, OP(ger), &update);
    }
}

void write_out_top(const block_reflector *block) {
    matrix v = block->v;
    for (index_t j = 0; j < block->k; j++) {
        scalar *column = at(block->top, 0, j);
        for (index_t i = 0; i < j; i++)
            column[i] = 0;
        column[j] = 1;
        for (index_t i = j + 1; i < block->k; i++)
            column[i] = conjugate_if(is_conjugated(v), *at(v, i, j));
    }
}

void complete_block(const executor *on, const block_reflector *block, const scalar *tau) {
    index_t k = block->k;
    matrix rest = block_at(block->v, k, 0), s = shaped(GENERAL, UPPER, block->s);
    write_out_top(block);
    gemm(on, k, k, k, 1, adjoint(block->top), block->top, 0, s);
    gemm(on, k, k, block->m - k, 1, adjoint(rest), rest, 1, s);
    for (index_t j = 0; j < k; j++)
        *at(s, j, j) = inverse_tau(conjugate_if(is_conjugated(block->v), tau[j]));
}

void reflect_by_block(const executor *on, const block_reflector *block, bool by_adjoint, index_t n, matrix c,
                      scalar *work) {
    index_t k = block->k, below = block->m - k;
    matrix w = laid_out_as(c, k, n, work), rest = block_at(block->v, k, 0), s = shaped(TRIANGULAR, UPPER, block->s);
    gemm(on, k, n, k, -1, adjoint(block->top), c, 0, w);
    block->packed ? subtract_product(on, &block->packed[1], n, block_at(c, k, 0), w)
                  : gemm(on, k, n, below, -1, adjoint(rest), block_at(c, k, 0), 1, w);
    trsm(on, LEFT, k, n, -1, by_adjoint ? adjoint(s) : s, w);
    if (lacks_headroom(kernels()->magnitude(k * n, work)) && make_headroom(on, block->m, n, c)) {
        reflect_by_block(on, block, by_adjoint, n, c, work);
        scale_columns(on, block->m, n, HEADROOM, c);
        return;
    }
    gemm(on, k, n, k, -1, block->top, w, 1, c);
    block->packed ? subtract_product(on, &block->packed[0], n, w, block_at(c, k, 0))
                  : gemm(on, below, n, k, -1, rest, w, 1, block_at(c, k, 0));
}

/* A wider block makes fewer passes over C, and costs more in S and in the zeros of its top. */
index_t block_width(index_t m, index_t n) {
    static const size_step widths[] = {{1200, 96}, {300, 48}, {48, 24}, {5, 8}, {0, 1}};
    return m <= SHORT_COLUMN ? 1 : size_for(widths, min(m, 2 * n));
}

typedef struct {
    index_t width;
    scalar *top, *s, *work;
} block_room;

/* To be released through `top`. The width is 1 without memory. */
static block_room take_block_room(index_t m, index_t n, index_t k) {
    index_t width = min(k, block_width(m, n));
    scalar *memory = width > 1 ? scratch_take(width * (2 * width + n) * SCALAR_BYTES) : NULL;
    return memory ? (block_room){width, memory, memory + width * width, memory + 2 * width * width}
                  : (block_room){.width = 1};
}

static block_reflector block_of(const executor *on, const block_room *room, index_t m, range own, matrix v,
                                const scalar *tau) {
    block_reflector block = {m - own.first, length(own), block_at(v, own.first, own.first),
                             general(room->top, room->width), .s = general(room->s, room->width)};
    complete_block(on, &block, tau + own.first);
    return block;
}

void apply_q(const executor *on, index_t m, index_t n, index_t k, matrix v, const scalar *tau, bool by_adjoint,
             matrix c) {
    if (on->on_device) {
        apply_q_on_device(on, m, n, k, v, tau, by_adjoint, c);
        return;
    }
    block_room room = take_block_room(m, n, k);
    for (index_t step = 0, steps = divide_up(k, room.width); step < steps; step++) {
        range own = piece_of(k, room.width, by_adjoint ? step : steps - 1 - step);
        index_t j = own.first;
        if (room.width == 1) {
            reflect_once(on, m - j, n, block_at(v, j, j), conjugate_if(by_adjoint != is_conjugated(v), tau[j]),
                         block_at(c, j, 0));
        } else {
            block_reflector block = block_of(on, &room, m, own, v, tau);
            reflect_by_block(on, &block, by_adjoint, n, block_at(c, j, 0), room.work);
        }
    }
    scratch_release(room.top);
}

/* The block's first k columns are I - V M with the upper triangular M = inv(S) top^H, and replace V. */
static void expand_in_place(const executor *on, const block_reflector *block, scalar *work) {
    index_t k = block->k;
    matrix factor = general(work, k);
    copy_matrix(on, k, k, adjoint(block->top), factor);
    trsm(on, LEFT, k, k, 1, shaped(TRIANGULAR, UPPER, block->s), factor);
    trmm(on, RIGHT, block->m - k, k, -1, shaped(TRIANGULAR, UPPER, factor), block_at(block->v, k, 0));
    fill_identity(on, k, k, block->v);
    gemm(on, k, k, k, -1, block->top, factor, 1, block->v);
}

void form_q(const executor *on, index_t m, index_t n, index_t k, matrix a, const scalar *tau) {
    if (on->on_device) {
        form_q_on_device(on, m, n, k, a, tau, a);
        return;
    }
    fill_zeros(on, k, n - k, block_at(a, 0, k));
    fill_identity(on, m - k, n - k, block_at(a, k, k));
    block_room room = take_block_room(m, n, k);
    for (index_t step = divide_up(k, room.width) - 1; step >= 0; step--) {
        range own = piece_of(k, room.width, step);
        index_t j = own.first;
        if (room.width == 1) {
            reflect_once(on, m - j, n - own.end, block_at(a, j, j), tau[j], block_at(a, j, own.end));
            scal(on, m - own.end, -tau[j], tail_of(column_of(a, j), own.end));
            *at(a, j, j) = 1 - tau[j];
        } else {
            block_reflector block = block_of(on, &room, m, own, a, tau);
            reflect_by_block(on, &block, false, n - own.end, block_at(a, j, own.end), room.work);
            expand_in_place(on, &block, room.work);
        }
        fill_zeros(on, j, length(own), block_at(a, 0, j));
    }
    scratch_release(room.top);
}

void form_shifted_q(const executor *on, index_t n, matrix v, const scalar *tau, matrix q) {
    if (on->on_device) {
        form_q_on_device(on, n - 1, n - 1, n - 1, block_at(v, 1, 0), tau, block_at(q, 1, 1));
    } else {
        for (index_t j = n - 2; j > 0; j--)
            for (index_t i = j + 1; i < n; i++)
                *at(q, i, j) = *at(v, i, j - 1);
        form_q(on, n - 1, n - 1, n - 1, block_at(q, 1, 1), tau);
    }
    fill_identity(on, n, 1, q), fill_identity(on, 1, n, q);
}
