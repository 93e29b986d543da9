/* How kernels read and write vectors and matrices. */
#pragma once

#include "cuda/numbers.cuh"

/* The elements of one 16-byte access. */
template <class T> struct alignas(16) Pack {
    static constexpr int SIZE = 16 / sizeof(T);
    T item[SIZE];
};

ANYWHERE bool is_pack_aligned(const void *data) { return reinterpret_cast<uintptr_t>(data) % 16 == 0; }
ANYWHERE bool comes_in_packs(gpu_vector x) { return x.inc == 1 && is_pack_aligned(x.data); }

template <class T> ANYWHERE T *item(gpu_vector x, int64_t i) { return static_cast<T *>(x.data) + i * x.inc; }
template <class T> DEVICE T value(gpu_vector x, int64_t i) { return conjugate_if(x.is_conjugated, *item<T>(x, i)); }

template <class T> ANYWHERE T *at(const gpu_matrix &a, int64_t i, int64_t j) {
    return static_cast<T *>(a.data) + i * a.row_step + j * a.column_step;
}

template <class T> ANYWHERE gpu_matrix block_at(gpu_matrix a, int64_t i, int64_t j) {
    a.data = at<T>(a, i, j);
    return a;
}

ANYWHERE gpu_matrix transposed(gpu_matrix a) {
    gpu_part flipped = a.part == GPU_LOWER ? GPU_UPPER : a.part == GPU_UPPER ? GPU_LOWER : GPU_WHOLE;
    return {a.data, a.column_step, a.row_step, a.is_conjugated, flipped, a.kind};
}

ANYWHERE bool holds(gpu_part part, int64_t i, int64_t j) {
    return part == GPU_LOWER ? i >= j : part != GPU_UPPER || i <= j;
}

ANYWHERE bool is_mirrored(const gpu_matrix &a) { return a.kind == GPU_SYMMETRIC || a.kind == GPU_HERMITIAN; }

/* Element (i, j), wherever it is kept and whether or not it is. */
template <class T> DEVICE T element(const gpu_matrix &a, int64_t i, int64_t j) {
    if (i == j && a.kind == GPU_UNIT_TRIANGULAR)
        return make<T>(1);
    if (i == j && a.kind == GPU_HERMITIAN)
        return make<T>(re(*at<T>(a, i, i)));
    if (holds(a.part, i, j))
        return conjugate_if(a.is_conjugated, *at<T>(a, i, j));
    return is_mirrored(a) ? conjugate_if(a.is_conjugated != (a.kind == GPU_HERMITIAN), *at<T>(a, j, i)) : T{};
}

/* alpha sum + beta old, which may be computed in a wider type than it is stored in. `old` is 0 if beta is. */
template <class T, class Sum> DEVICE T blend(const gpu_product &call, Sum sum, T old, bool is_on_diagonal) {
    bool is_real = HAS_TWO_PARTS<T> && is_on_diagonal && call.c.kind == GPU_HERMITIAN;
    Sum result = times(as<Sum>(call.alpha), sum) + times(as<Sum>(call.beta), make<Sum>(re(old), is_real ? 0 : im(old)));
    return make<T>(re(result), is_real ? 0 : im(result));
}

ANYWHERE bool reads_output(const gpu_product &call) { return call.beta.re != 0 || call.beta.im != 0; }

/* Finishes one element of a product. */
template <class T, class Sum> DEVICE void deliver(const gpu_product &call, int64_t i, int64_t j, Sum sum) {
    T *c = at<T>(call.c, i, j);
    *c = blend(call, sum, reads_output(call) ? *c : T{}, i == j);
}
