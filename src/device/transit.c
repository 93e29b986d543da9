#include "device/transit.h"

#include <string.h>

#if defined(__x86_64__)
#include <emmintrin.h>

/* Processors without this instruction take it for a no-op. */
void demote_lines(const void *memory, index_t bytes) {
    for (const char *line = memory; line < (const char *)memory + bytes; line += CACHE_LINE)
        __asm__ volatile("cldemote %0" : : "m"(*line));
}

void copy_past_caches(void *to, const void *from, index_t bytes) {
    char *target = to;
    const char *source = from;
    index_t head = min(bytes, (index_t)(-(uintptr_t)to % CACHE_LINE)),
            end = head + (bytes - head) / CACHE_LINE * CACHE_LINE;
    memcpy(target, source, (size_t)head);
    for (index_t i = head; i < end; i += CACHE_LINE)
        for (index_t j = 0; j < CACHE_LINE; j += (index_t)sizeof(__m128i))
            _mm_stream_si128((__m128i *)(target + i + j), _mm_loadu_si128((const __m128i *)(source + i + j)));
    memcpy(target + end, source + end, (size_t)(bytes - end));
    _mm_sfence();
}

#else

void demote_lines(const void *memory, index_t bytes) { (void)memory, (void)bytes; }
void copy_past_caches(void *to, const void *from, index_t bytes) { memcpy(to, from, (size_t)bytes); }

#endif
