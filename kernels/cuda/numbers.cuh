/* The four number types, under one arithmetic. */
#pragma once

#include "cuda/kernels.h"

#include <cuda_runtime.h>
#include <type_traits>

#define DEVICE __device__ __forceinline__
#define ANYWHERE __host__ __device__ __forceinline__

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;

template <class Real> struct alignas(2 * sizeof(Real)) Complex { Real re, im; };

template <class T> struct Traits {
    using Real = T;
    using Wide = double;
};
template <class R> struct Traits<Complex<R>> {
    using Real = R;
    using Wide = Complex<double>;
};
template <class T> using RealOf = typename Traits<T>::Real;
template <class T> using WideOf = typename Traits<T>::Wide;
template <class T> constexpr bool HAS_TWO_PARTS = !std::is_same_v<T, RealOf<T>>;

/* Calls `function` with a zero of the type. */
template <class Function> auto in_type(gpu_type type, Function function) {
    return type == GPU_FLOAT           ? function(float{})
           : type == GPU_DOUBLE        ? function(double{})
           : type == GPU_COMPLEX_FLOAT ? function(Complex<float>{})
                                       : function(Complex<double>{});
}

template <class R> ANYWHERE R re(R x) { return x; }
template <class R> ANYWHERE R im(R) { return 0; }
template <class R> ANYWHERE R re(Complex<R> x) { return x.re; }
template <class R> ANYWHERE R im(Complex<R> x) { return x.im; }

template <class T> ANYWHERE T make(RealOf<T> real_part, RealOf<T> imaginary_part = 0) {
    if constexpr (HAS_TWO_PARTS<T>)
        return {real_part, imaginary_part};
    else
        return real_part;
}

template <class To, class From> ANYWHERE To as(From x) { return make<To>(re(x), im(x)); }
template <class To> ANYWHERE To as(gpu_scalar x) { return make<To>(x.re, x.im); }

template <class R> DEVICE Complex<R> operator+(Complex<R> a, Complex<R> b) { return {a.re + b.re, a.im + b.im}; }
template <class R> DEVICE Complex<R> operator-(Complex<R> a) { return {-a.re, -a.im}; }
template <class R> DEVICE Complex<R> operator*(R a, Complex<R> b) { return {a * b.re, a * b.im}; }
template <class R> DEVICE Complex<R> operator*(Complex<R> a, Complex<R> b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* sum + a b */
template <class R> DEVICE R add_product(R sum, R a, R b) { return fma(a, b, sum); }
template <class R> DEVICE Complex<R> add_product(Complex<R> sum, Complex<R> a, Complex<R> b) {
    return {fma(-a.im, b.im, fma(a.re, b.re, sum.re)), fma(a.im, b.re, fma(a.re, b.im, sum.im))};
}

template <class T> ANYWHERE bool is_zero(T x) { return re(x) == 0 && im(x) == 0; }

/* Negating a double takes the unit that the tensor cores work on, and stalls them. Flipping a bit does not. */
DEVICE float negate_if(bool wanted, float x) { return wanted ? -x : x; }
DEVICE double negate_if(bool wanted, double x) {
    return __hiloint2double(int(unsigned(__double2hiint(x)) ^ unsigned(wanted) << 31), __double2loint(x));
}
template <class T> DEVICE T conjugate_if(bool wanted, T x) { return make<T>(re(x), negate_if(wanted, im(x))); }

template <class T> DEVICE RealOf<T> abs1(T x) { return HAS_TWO_PARTS<T> ? fabs(re(x)) + fabs(im(x)) : fabs(re(x)); }

/* A factor without an imaginary part must not turn an infinite x into NaN by way of 0 * Inf. */
template <class T> DEVICE T times(T factor, T x) { return im(factor) == 0 ? re(factor) * x : factor * x; }

/* Smith's method for complex numbers, which overflows only where the quotient nearly does. */
template <class R> DEVICE R quotient(R a, R b) { return a / b; }
template <class R> __device__ __noinline__ Complex<R> quotient(Complex<R> a, Complex<R> b) {
    if (fabs(b.re) < fabs(b.im))
        a = {a.im, -a.re}, b = {b.im, -b.re};
    R ratio = b.im / b.re, scale = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
}

/* Whether the squared modulus and the reciprocal are both normal numbers. */
template <class T> DEVICE bool is_moderate(T x) {
    constexpr RealOf<T> LIMIT = sizeof(RealOf<T>) == 4 ? 0x1p60 : 0x1p500;
    return abs1(x) > 1 / LIMIT && abs1(x) < LIMIT;
}

/* Of a moderate number. */
template <class R> DEVICE R reciprocal(R x) { return 1 / x; }
template <class R> DEVICE Complex<R> reciprocal(Complex<R> x) {
    return 1 / (x.re * x.re + x.im * x.im) * conjugate_if(true, x);
}

/* Any plain value, a word at a time. */
template <class T, class Shuffle> DEVICE T shuffled(T x, Shuffle shuffle) {
    int words[sizeof(T) / 4];
    memcpy(words, &x, sizeof x);
#pragma unroll
    for (int &word : words)
        word = shuffle(word);
    memcpy(&x, words, sizeof x);
    return x;
}
template <class T> DEVICE T from_lane(T x, int lane) {
    return shuffled(x, [=](int word) { return __shfl_sync(ALL_LANES, word, lane); });
}

/* Every lane gets the result. `combine` must be commutative. */
template <class T, class Combine> DEVICE T over_warp(T x, Combine combine) {
#pragma unroll
    for (int apart = WARP / 2; apart > 0; apart /= 2)
        x = combine(x, shuffled(x, [=](int word) { return __shfl_xor_sync(ALL_LANES, word, apart); }));
    return x;
}

ANYWHERE constexpr int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
ANYWHERE constexpr int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
ANYWHERE constexpr int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
