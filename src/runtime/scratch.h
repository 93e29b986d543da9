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
