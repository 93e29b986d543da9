/* Working memory: a stack of buffers for each thread, kept between calls. */
#pragma once

#include "runtime/base.h"

/* At least `bytes`, aligned to a page. NULL when there is no memory: every caller has a way on without it. */
void *scratch_take(index_t bytes);

/* Gives back this buffer and all that the thread took after it. Ignores any other pointer, NULL included. */
void scratch_release(const void *buffer);

/* Room on the stack that spares a small call the scratch stack. Small enough for threads with 128 KiB. */
typedef struct {
    _Alignas(CACHE_LINE) char bytes[24 * KIB];
} stack_room;

INLINE void *room_or_scratch(stack_room *room, index_t bytes) {
    return bytes <= (index_t)sizeof *room ? room->bytes : scratch_take(bytes);
}

INLINE void release_unless_room(const stack_room *room, const void *buffer) {
    if (buffer != room->bytes)
        scratch_release(buffer);
}

/* Lays several arrays out in one piece of scratch. The same code runs twice, to measure and then to place:
 *
 *     layout_cursor memory = {0};
 *     do
 *         x = CARVE(&memory, double, n);
 *     while (needs_placing(&memory));
 *
 * Afterwards `base` is the piece to release, or NULL if there is no memory. */
typedef struct {
    char *base;
    index_t used;
} layout_cursor;

INLINE void *carve_bytes(layout_cursor *memory, index_t bytes) {
    index_t offset = memory->used;
    memory->used += round_up(bytes, CACHE_LINE);
    return memory->base ? memory->base + offset : NULL;
}

#define CARVE(memory, type, count) ((type *)carve_bytes(memory, (count) * (index_t)sizeof(type)))

INLINE bool needs_placing(layout_cursor *memory) {
    if (memory->base)
        return false;
    *memory = (layout_cursor){scratch_take(memory->used), 0};
    return memory->base != NULL;
}
