/* Random numbers that follow from a seed and a position alone, so that any thread, on the CPU or a GPU, can make any
 * of them. The bits are those of SplitMix64 (Steele, Lea and Flood, 2014). Programs rely on the values. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define RANDOM_FUNCTION static inline __device__
#else
#define RANDOM_FUNCTION static inline
#endif

RANDOM_FUNCTION uint64_t scrambled(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Uniform in [0, 1), with no more bits than the type holds, or else standard normal by Box and Muller's method. */
RANDOM_FUNCTION double random_number(uint64_t seed, int64_t position, bool is_normal, bool is_double) {
    const uint64_t golden = 0x9e3779b97f4a7c15U, counter = scrambled(seed) + (2 * (uint64_t)position + 1) * golden;
    uint64_t bits = scrambled(counter);
    if (!is_normal)
        return is_double ? (double)(bits >> 11) * 0x1p-53 : (double)(bits >> 40) * 0x1p-24;
    double above_zero = (double)((bits >> 11) + 1) * 0x1p-53,
           turn = (double)(scrambled(counter + golden) >> 11) * 0x1p-53;
    return sqrt(-2 * log(above_zero)) * cos(6.283185307179586 * turn);
}
