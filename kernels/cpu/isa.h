/* All that differs between instruction sets: the vector type, the tile shape and a few primitives. */
#pragma once

#include "runtime/scalar.h"

#include <string.h>

/* A tile of C is TILE_VECTORS registers high and TILE_WIDTH wide. A complex column takes two of the latter. */
#if defined(ISA_IS_avx512)
#define REGISTER_BYTES 64
#define TILE_VECTORS 3
#define TILE_WIDTH 8
#elif defined(ISA_IS_avx2)
#define REGISTER_BYTES 32
#define TILE_VECTORS 2
#define TILE_WIDTH 6
#elif defined(ISA_IS_neon)
#define REGISTER_BYTES 16
#define TILE_VECTORS 3
#define TILE_WIDTH 8
#else
#define REGISTER_BYTES 16
#define TILE_VECTORS 2
#define TILE_WIDTH 4
#endif

/* A file whose runs are short defines this before all else, and gets narrower vectors. */
#if defined(MOST_VECTOR_BYTES) && MOST_VECTOR_BYTES < REGISTER_BYTES
#define VECTOR_BYTES MOST_VECTOR_BYTES
#else
#define VECTOR_BYTES REGISTER_BYTES
#endif

#define LANES (VECTOR_BYTES / (IS_SINGLE ? 4 : 8))

typedef real vec __attribute__((vector_size(VECTOR_BYTES)));
#if IS_SINGLE
typedef int32_t lane_bits;
#else
typedef int64_t lane_bits;
#endif
typedef lane_bits lane_mask __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t long_words __attribute__((vector_size(VECTOR_BYTES)));

/* f(0), f(1), ... for each lane, and a permutation of two vectors that takes lane f(i) of the pair for lane i. */
#define LANES_2(f, at) f(at), f((at) + 1)
#define LANES_4(f, at) LANES_2(f, at), LANES_2(f, (at) + 2)
#define LANES_8(f, at) LANES_4(f, at), LANES_4(f, (at) + 4)
#if LANES == 16
#define EACH_LANE(f) LANES_8(f, 0), LANES_8(f, 8)
#elif LANES == 8
#define EACH_LANE(f) LANES_8(f, 0)
#elif LANES == 4
#define EACH_LANE(f) LANES_4(f, 0)
#else
#define EACH_LANE(f) LANES_2(f, 0)
#endif
#define LANE_NUMBER(i) (i)

#if defined(__clang__)
#define SHUFFLE(a, b, f) __builtin_shufflevector(a, b, EACH_LANE(f))
#define UNROLL _Pragma("clang loop unroll(full)") /* "unroll" alone leaves a tile on the stack */
#define UNROLL_TWICE _Pragma("unroll 2")
#define KEEP_LOOP _Pragma("unroll 1")
#else
#define SHUFFLE(a, b, f) __builtin_shuffle(a, b, (lane_mask){EACH_LANE(f)})
#define UNROLL _Pragma("GCC unroll 16")
#define UNROLL_TWICE _Pragma("GCC unroll 2")
#define KEEP_LOOP _Pragma("GCC unroll 1")
#endif

INLINE lane_mask lanes_below(index_t count) { return (lane_mask){EACH_LANE(LANE_NUMBER)} < (lane_bits)count; }

#if defined(ISA_IS_avx512) || defined(ISA_IS_avx2)
#include <immintrin.h>
#if IS_SINGLE
#define X86(name) JOIN(X86_PREFIX, name##_ps)
#else
#define X86(name) JOIN(X86_PREFIX, name##_pd)
#endif
#if VECTOR_BYTES == 64
#define X86_PREFIX _mm512_
typedef __m512i x86_integers;
#elif VECTOR_BYTES == 32
#define X86_PREFIX _mm256_
typedef __m256i x86_integers;
#else
#define X86_PREFIX _mm_
typedef __m128i x86_integers;
#endif

INLINE vec multiply_add(vec a, vec b, vec c) { return X86(fmadd)(a, b, c); }
INLINE vec larger_or_second(vec a, vec b) { return X86(max)(a, b); }
INLINE vec square_roots(vec v) { return X86(sqrt)(v); }
INLINE words min_words(words a, words b) {
    return (words)JOIN(X86_PREFIX, min_epi32)((x86_integers)a, (x86_integers)b);
}
INLINE words max_words(words a, words b) {
    return (words)JOIN(X86_PREFIX, max_epi32)((x86_integers)a, (x86_integers)b);
}
#endif

#if defined(ISA_IS_avx512)
INLINE unsigned equal_lanes(vec a, vec b) { return JOIN(X86(cmp), _mask)(a, b, _CMP_EQ_OQ); } /* a bit for each */
INLINE vec load_lanes(const void *from, index_t count) { return X86(maskz_loadu)((1U << count) - 1, from); }
INLINE vec load_into_last_lanes(const void *from, index_t count) {
    return X86(maskz_loadu)(~0U << (LANES - count), (const real *)from + count - LANES);
}
INLINE void store_lanes(void *to, index_t count, vec v) { X86(mask_storeu)(to, (1U << count) - 1, v); }

#else
#if defined(ISA_IS_avx2)
INLINE unsigned equal_lanes(vec a, vec b) { return (unsigned)X86(movemask)((vec)(a == b)); }
INLINE vec load_lanes(const void *from, index_t count) { return X86(maskload)(from, (x86_integers)lanes_below(count)); }
INLINE vec load_into_last_lanes(const void *from, index_t count) {
    return X86(maskload)((const real *)from + count - LANES, (x86_integers)~lanes_below(LANES - count));
}

#else
#if defined(ISA_IS_neon)
#include <arm_neon.h>
#if IS_SINGLE
INLINE vec multiply_add(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }
#else
INLINE vec multiply_add(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }
#endif
#else
INLINE vec multiply_add(vec a, vec b, vec c) { return a * b + c; }
#endif

INLINE vec larger_or_second(vec a, vec b) { return (vec)(((a > b) & (lane_mask)a) | (~(a > b) & (lane_mask)b)); }
INLINE words min_words(words a, words b) { return ((a < b) & a) | (~(a < b) & b); }
INLINE words max_words(words a, words b) { return ((a > b) & a) | (~(a > b) & b); }

INLINE vec square_roots(vec v) {
    UNROLL
    for (int i = 0; i < LANES; i++)
        v[i] = sqrt(v[i]);
    return v;
}

INLINE unsigned equal_lanes(vec a, vec b) {
    unsigned bits = 0;
    UNROLL
    for (int i = 0; i < LANES; i++)
        bits |= (unsigned)(a[i] == b[i]) << i;
    return bits;
}

INLINE vec load_lanes(const void *from, index_t count) {
    vec v = {0};
    UNROLL
    for (int i = 0; i < LANES - 1; i++)
        if (i < count)
            v[i] = ((const real *)from)[i];
    return v;
}

INLINE vec load_into_last_lanes(const void *from, index_t count) {
    vec v = {0};
    memcpy((real *)&v + LANES - count, from, (size_t)count * sizeof(real));
    return v;
}
#endif

/* In pieces, because AVX2's masked store is slow on AMD's cores and defeats store forwarding. */
INLINE void store_lanes(void *to, index_t count, vec v) {
    typedef int64_t half __attribute__((vector_size(16)));
    size_t bytes = (size_t)count * sizeof(real);
    half rest[VECTOR_BYTES / 16];
    memcpy(rest, &v, sizeof rest);
    half next = rest[0];
    if (bytes & 16 & (VECTOR_BYTES - 1)) {
        memcpy(to, &next, 16);
        next = rest[COUNT_OF(rest) - 1], to = (char *)to + 16;
    }
    int64_t word = next[0];
    if (bytes & 8) {
        memcpy(to, &word, 8);
        word = next[1], to = (char *)to + 8;
    }
    if (bytes & 4)
        memcpy(to, &(int32_t){(int32_t)word}, 4);
}
#endif

/* Fills a vector with copies of so many bytes, a constant power of two. */
INLINE vec load_repeated(const void *from, int bytes) {
    int32_t word;
    int64_t long_word;
    vec v;
#if VECTOR_BYTES == 64
    if (bytes == 32)
        return (vec)_mm512_broadcast_f32x8(_mm256_loadu_ps(from));
    if (bytes == 16)
        return (vec)_mm512_broadcast_f32x4(_mm_loadu_ps(from));
#elif VECTOR_BYTES == 32
    if (bytes == 16)
        return (vec)_mm256_broadcast_ps(from);
#endif
    if (bytes == 4)
        return memcpy(&word, from, 4), (vec)((words){0} + word);
    if (bytes == 8)
        return memcpy(&long_word, from, 8), (vec)((long_words){0} + long_word);
    return memcpy(&v, from, sizeof v), v;
}

INLINE void store_leading(void *to, int bytes, vec v) {
#if VECTOR_BYTES == 64
    if (bytes == 32)
        _mm256_storeu_ps(to, _mm512_castps512_ps256((__m512)v));
    if (bytes == 16)
        _mm_storeu_ps(to, _mm512_castps512_ps128((__m512)v));
#elif VECTOR_BYTES == 32
    if (bytes == 16)
        _mm_storeu_ps(to, _mm256_castps256_ps128((__m256)v));
#endif
    if (bytes == 4)
        memcpy(to, &(int32_t){((words)v)[0]}, 4);
    if (bytes == 8)
        memcpy(to, &(int64_t){((long_words)v)[0]}, 8);
    if (bytes == VECTOR_BYTES)
        memcpy(to, &v, sizeof v);
}

/* Four reals, in as many pieces as narrower registers need. */
enum { QUAD_LANES = LANES < 4 ? LANES : 4, QUAD_PIECES = 4 / QUAD_LANES };
typedef real quad __attribute__((vector_size(QUAD_LANES * sizeof(real))));

#if LANES < 4
INLINE quad quad_of(const real *x) { return (quad){x[0], x[1]}; }
#else
INLINE quad quad_of(const real *x) { return (quad){x[0], x[1], x[2], x[3]}; }
#endif

/* multiply_add for one real, and for a quad times a real. */
#if defined(ISA_IS_generic)
INLINE real fused(real a, real b, real c) { return a * b + c; }
INLINE quad quad_multiply_add(quad a, real b, quad c) { return a * b + c; }
#else
INLINE real fused(real a, real b, real c) { return fma(a, b, c); }
#if VECTOR_BYTES == 16
INLINE quad quad_multiply_add(quad a, real b, quad c) { return multiply_add(a, b - (quad){0}, c); }
#elif IS_SINGLE
INLINE quad quad_multiply_add(quad a, real b, quad c) { return _mm_fmadd_ps(a, _mm_set1_ps(b), c); }
#else
INLINE quad quad_multiply_add(quad a, real b, quad c) { return _mm256_fmadd_pd(a, _mm256_set1_pd(b), c); }
#endif
#endif
