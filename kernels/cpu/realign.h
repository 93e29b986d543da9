/* Reads consecutive vectors from any address. Where a vector is a cache line, each misaligned load would touch two, so
 * whole lines are loaded and shifted instead. One more vector must follow the last that is read. */
#pragma once

#include "cpu/simd.h"

enum { REALIGN_FROM = 64 * SPAN };

INLINE bool is_worth_realigning(index_t n, const scalar *from) {
    return VECTOR_BYTES == CACHE_LINE && !IS_COMPLEX && n >= REALIGN_FROM && (uintptr_t)from % VECTOR_BYTES != 0;
}

#if VECTOR_BYTES == 64
typedef struct {
    const real *line;
    vec held;
    lane_mask order;
} vector_reader;

INLINE vector_reader reader_at(const scalar *from) {
    unsigned skipped = (uintptr_t)from % VECTOR_BYTES / sizeof(real);
    const real *line = (const real *)from - skipped;
    return (vector_reader){line, X86(maskz_loadu)(~0U << skipped, line),
                           (lane_mask){EACH_LANE(LANE_NUMBER)} + (lane_bits)skipped};
}

INLINE vec read_next(vector_reader *reader) {
    vec earlier = reader->held;
    reader->held = load(reader->line += LANES);
    __asm__("" : "+v"(reader->held)); /* or it is loaded for each use */
    return X86(permutex2var)(earlier, (x86_integers)reader->order, reader->held);
}

#else
typedef const scalar *vector_reader;

INLINE vector_reader reader_at(const scalar *from) { return from; }
INLINE vec read_next(vector_reader *reader) { return load((*reader += SPAN) - SPAN); }
#endif
