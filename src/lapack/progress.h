/* How far a stage of a pipeline has come. Stages are claimed in order, so a thread only ever waits for one that is at
 * work. */
#pragma once

#include "runtime/base.h"
#include "runtime/fpu.h"

#include <sched.h>
#include <stdatomic.h>

/* All steps before this time are done. */
typedef struct {
    _Alignas(CACHE_LINE) _Atomic index_t time;
} stage_progress;

INLINE void advance_to(stage_progress *own, index_t time) {
    atomic_store_explicit(&own->time, time, memory_order_release);
}

INLINE void wait_until_past(const stage_progress *earlier, index_t time) {
    enum { PAUSES_PER_YIELD = 256 };
    for (unsigned pauses = 1; atomic_load_explicit(&earlier->time, memory_order_acquire) <= time; pauses++)
        pauses % PAUSES_PER_YIELD ? spin_pause() : (void)sched_yield();
}
