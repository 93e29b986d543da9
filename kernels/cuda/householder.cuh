/* Making a reflector I - tau v v^H from sums that the lanes of a warp hold: lane j has the square of the column's tail,
 * and the others that tail's products with their own columns. No entry is so large that its square would overflow. */
#pragma once

#include "cuda/numbers.cuh"

/* 0, or the power of two to multiply the tail by before the sums are taken again, since one may have underflowed. The
 * first retry makes the square a normal number, and the second brings it to about 1. */
constexpr int MOST_RETRIES = 2;

template <class T> DEVICE int shift_for_tail(T sums, int j, int width, int retries) {
    using Real = RealOf<T>;
    constexpr Real TINY = sizeof(Real) == 4 ? 0x1p-100 : 0x1p-960;
    const Real square = from_lane(re(sums), j);
    if (!__any_sync(ALL_LANES, threadIdx.x % WARP < width && abs1(sums) < TINY) || square >= Real(0.25) ||
        retries == MOST_RETRIES || (retries > 0 && square == 0))
        return 0;
    return square >= TINY || retries > 0 ? -ilogb(square) / 2 : sizeof(Real) == 4 ? 90 : 600;
}

/* v is (1, factor times the tail as it stands), and the reflector's adjoint takes the column to (beta, 0, ...). */
template <class T> struct Reflector {
    T tau, factor;
    RealOf<T> beta;
};

/* The tail has been multiplied by 2^shift. Alpha follows it as far as it can still be squared. */
template <class T> DEVICE Reflector<T> reflector_for(T alpha, RealOf<T> square, int shift) {
    using Real = RealOf<T>;
    constexpr int LARGEST_EXPONENT = sizeof(Real) == 4 ? 50 : 480;
    if (square == 0 && im(alpha) == 0)
        return {{}, {}, re(alpha)};
    Real of_tail = 1;
    int own = shift;
    if (shift != 0) {
        own = is_zero(alpha) ? shift : min(shift, LARGEST_EXPONENT - ilogb(abs1(alpha)));
        alpha = make<T>(scalbn(re(alpha), own), scalbn(im(alpha), own)), of_tail = scalbn(of_tail, own - shift);
    }
    const Real beta =
        -copysign(sqrt(re(alpha) * re(alpha) + im(alpha) * im(alpha) + square * of_tail * of_tail), re(alpha));
    const T gap = make<T>(re(alpha) - beta, im(alpha));
    return {make<T>(-re(gap) / beta, -im(gap) / beta), of_tail * reciprocal(gap),
            shift == 0 ? beta : scalbn(beta, -own)};
}
