/* The fake device's panel kernels for reflectors and eigenvectors, as lapack_calls.h describes them. */
#include "panels.h"

#include "lapack/schur/blocks.h"

#include <stdlib.h>

static const executor *const cpu = &cpu_executor;

void fake_geqr2(operation *op, const void *record) {
    const qr_panel_call *call = record;
    index_t m = call->m, n = call->n, k = min(m, n);
    matrix a = on_host(call->a), v = on_host(call->v), copy = general(malloc((size_t)(m * n) * sizeof(scalar)), m);
    scalar *tau = (scalar *)readable(call->tau);
    copy_matrix(cpu, m, n, a, copy), factor_qr(cpu, m, n, copy, tau), copy_matrix(cpu, m, n, copy, a);
    lacpy(cpu, m, k, shaped(UNIT_TRIANGULAR, LOWER, copy), v);
    for (index_t j = 0; j < k; j++)
        *at(v, j, j) = tau[j] != 0;
    gemm(cpu, k, k, m, 1, adjoint(v), v, 0, shaped(GENERAL, UPPER, on_host(call->s)));
    for (index_t j = 0; j < k; j++)
        *at(on_host(call->s), j, j) = tau[j] == 0 ? 1 : 1 / tau[j];
    free(copy.data), (void)op;
}

void fake_lahr2(operation *op, const void *record) {
    const hessenberg_panel_call *call = record;
    index_t m = call->m;
    matrix a = on_host(call->a), y = on_host(call->y), v = on_host(call->v), t = on_host(call->t);
    scalar *tau = (scalar *)readable(call->tau), room[DEVICE_PANEL_WIDTH];
    matrix w = general(room, DEVICE_PANEL_WIDTH);
    fill_zeros(cpu, call->k, call->k, t), fill_zeros(cpu, m, call->k, v);
    for (index_t j = 0; j < call->k; j++) {
        matrix b = block_at(a, 0, j), own = block_at(v, 0, j);
        gemm(cpu, m, 1, j, -1, y, adjoint(block_at(v, max(0, j - 1), 0)), 1, b);
        gemm(cpu, j, 1, m, 1, adjoint(v), b, 0, w);
        trmm(cpu, LEFT, j, 1, 1, adjoint(shaped(TRIANGULAR, UPPER, t)), w);
        gemm(cpu, m, 1, j, -1, v, w, 1, b);
        *at(t, j, j) = tau[j] = make_reflector(cpu, m - j, adjacent(at(a, j, j)));
        lacpy(cpu, m - j, 1, shaped(UNIT_TRIANGULAR, LOWER, block_at(a, j, j)), block_at(v, j, j));
        gemm(cpu, j, 1, m, 1, adjoint(v), own, 0, w);
        gemm(cpu, m, 1, m, tau[j], block_at(a, 0, 1), own, 0, block_at(y, 0, j));
        gemm(cpu, m, 1, j, -tau[j], y, w, 1, block_at(y, 0, j));
        gemm(cpu, j, 1, j, -tau[j], t, w, 0, block_at(t, 0, j));
    }
    (void)op;
}

typedef double _Complex number;

typedef struct {
    substitution_call call;
    index_t column;
    bool is_pair;
} eigenvector;

static real coupling(const substitution_call *call, index_t i) {
    return !IS_COMPLEX && i >= 0 && i + 1 < call->n ? re(*item(call->subdiagonal, i)) : 0;
}

static number get(const eigenvector *v, index_t i) {
    return *at(v->call.x, i, v->column) + (v->is_pair ? I * *at(v->call.x, i, v->column + 1) : 0);
}

static void set(const eigenvector *v, index_t i, number x) {
    *at(v->call.x, i, v->column) = (scalar)x;
    if (v->is_pair)
        *at(v->call.x, i, v->column + 1) = (real)cimag(x);
}

static void substitute(const eigenvector *v) {
    const substitution_call *call = &v->call;
    matrix t = call->t;
    index_t k = v->column, step = is_transposed(t) ? 1 : -1, start = step < 0 ? call->rows.end - 1 : call->rows.first,
            i = start;
    real above = v->is_pair ? re(*entry(t, k, k + 1)) : 0, below = coupling(call, k);
    double imaginary = sqrt(fabs((double)above * below)), first = 1, second = 1;
    number value = element(t, k, k) - (double)step * imaginary * I;
    if (v->is_pair)
        fabs(above) >= fabs(below) ? (second = imaginary / above) : (first = -imaginary / below);
    if (call->rows.first <= k && k < call->rows.end) {
        set(v, k, step < 0 ? first : second);
        if (v->is_pair)
            set(v, k + 1, (step < 0 ? second : first) * I);
        start = step < 0 ? k + v->is_pair : k, i = start + step * (1 + v->is_pair);
    }
    double least = fmax(REAL_EPSILON * fabs(value), call->least_pivot);
    while (call->rows.first <= i && i < call->rows.end) {
        number b = coupling(call, step < 0 ? i - 1 : i), a = element(t, i, i) - value;
        index_t next = b == 0 ? i : i + step;
        number x = get(v, i), y = get(v, next), c = element(t, next, i), d = element(t, next, next) - value;
        for (index_t l = start; l != i; l += step)
            x -= element(t, i, l) * get(v, l), y -= element(t, next, l) * get(v, l);
        number determinant = fabs(a * d - b * c) < least * fabs(b) ? least * b : a * d - b * c;
        set(v, i, b == 0 ? x / (fabs(a) < least ? least : a) : (x * d - b * y) / determinant);
        if (b != 0)
            set(v, next, (a * y - c * x) / determinant);
        i = next + step;
    }
}

void fake_substitute(operation *op, const void *record) {
    eigenvector v = {.call = *(const substitution_call *)record};
    v.call.t = on_host(v.call.t), v.call.x = on_host(v.call.x);
    v.call.subdiagonal.data = (scalar *)readable(v.call.subdiagonal.data);
    for (v.column = v.call.columns.first; v.column < v.call.columns.end; v.column += 1 + v.is_pair)
        v.is_pair = coupling(&v.call, v.column) != 0, substitute(&v);
    (void)op;
}
