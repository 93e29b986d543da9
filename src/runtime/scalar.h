/* The number types of a file that is compiled once per precision, with PREFIX set to s, d, c or z. */
#pragma once

#include "runtime/base.h"

#include <float.h>
#include <tgmath.h>

#if IS_SINGLE
typedef float real;
typedef double wide_real; /* holds the square of any real, and sums of them */
#define REAL_PREFIX s
#define REAL_EPSILON FLT_EPSILON
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#else
typedef double real;
typedef long double wide_real;
#define REAL_PREFIX d
#define REAL_EPSILON DBL_EPSILON
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX
#endif

#if IS_COMPLEX && IS_SINGLE
typedef float _Complex scalar;
typedef double _Complex wide_scalar;
#elif IS_COMPLEX
typedef double _Complex scalar;
typedef long double _Complex wide_scalar;
#else
typedef real scalar;
typedef wide_real wide_scalar;
#endif

#define PRECISION ((precision)(2 * IS_COMPLEX + !IS_SINGLE))
enum { PARTS = 1 + IS_COMPLEX }; /* reals in a scalar */
#define SCALAR_BYTES ((index_t)sizeof(scalar))

/* After a declaration, gives each precision's copy its own link name: `multiply` becomes `multiply_d`. */
#define PER_PRECISION(name) __asm__(#name "_" QUOTE(PREFIX)) INTERNAL

/* The same for real code that complex code calls too. */
#define PER_REAL_PRECISION(name) __asm__(#name "_" QUOTE(REAL_PREFIX)) INTERNAL

/* IF_COMPLEX and AND_IF_COMPLEX hold arguments that only complex routines have, with a comma after or before. */
#if IS_COMPLEX
#define REAL_OR_COMPLEX(for_real, for_complex) for_complex
#define IF_COMPLEX(...) __VA_ARGS__,
#define AND_IF_COMPLEX(...) , __VA_ARGS__
INLINE scalar make_scalar(real real_part, real imaginary_part) { return __builtin_complex(real_part, imaginary_part); }
#else
#define REAL_OR_COMPLEX(for_real, for_complex) for_real
#define IF_COMPLEX(...)
#define AND_IF_COMPLEX(...)
INLINE scalar make_scalar(real real_part, real imaginary_part) { return (void)imaginary_part, real_part; }
#endif

INLINE real re(scalar x) { return __real__ x; }
INLINE real im(scalar x) { return REAL_OR_COMPLEX(((void)x, 0), __imag__ x); }
INLINE scalar conjugate(scalar x) { return make_scalar(re(x), -im(x)); }
INLINE scalar conjugate_if(bool wanted, scalar x) { return wanted ? conjugate(x) : x; }

/* For numbers that are not NaN, where fmax would be a call. */
INLINE real larger(real a, real b) { return a > b ? a : b; }

/* BLAS's cheap stand-in for the modulus. */
INLINE real abs1(scalar x) { return IS_COMPLEX ? fabs(re(x)) + fabs(im(x)) : fabs(re(x)); }

INLINE wide_real wide_square(scalar x) {
    wide_real square = (wide_real)re(x) * re(x);
    return IS_COMPLEX ? square + (wide_real)im(x) * im(x) : square;
}

/* A factor without an imaginary part must not turn an infinite x into NaN by way of 0 * Inf. */
INLINE scalar times(scalar factor, scalar x) { return im(factor) == 0 ? re(factor) * x : factor * x; }

/* BLAS's rule for beta: at zero, the old value is not even read. */
INLINE scalar scaled_output(scalar beta, const scalar *old) { return beta == 0 ? 0 : times(beta, *old); }
