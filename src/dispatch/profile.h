/* Counts calls and their time, and reports them at exit. */
#pragma once

#include "device/device.h"
#include "dispatch/reason.h"

typedef struct {
    int64_t began, nested_before;
} stopwatch;

stopwatch profile_begin(void);

typedef struct {
    const char *routine;
    const operation *op;
    uint64_t work;
    double flops;
    backend_id where;
    reason why;
    traffic moved;
} finished_call;

/* Time in calls nested inside this one is left to them. */
void profile_end(stopwatch watch, const finished_call *call);

/* A forwarded call is counted as it begins, since its error handler may never return. */
typedef struct {
    const char *symbol;
    stopwatch watch;
} timed_call;

void profile_forwarded(timed_call *call, const char *symbol);
void profile_returned(const timed_call *call) INTERNAL;

/* A thread's short cut to its own rows for one routine and power of two of work. Reading the clock takes longer than
 * a tiny call, so after a timed one the next few are only counted. */
typedef struct {
    uint64_t stamp;
    uint32_t to_skip, skipped;     /* calls still to go untimed, and how many the next sample stands for */
    _Atomic int64_t *own, *shared; /* the figures of its rows, which start with the calls */
} counter;

enum { COUNTER_BITS = 9 };

extern THREAD_LOCAL counter *thread_counters INTERNAL;

INLINE uint64_t stamp_of(const char *routine, uint64_t work) {
    return (uintptr_t)routine << 8 | (uint64_t)(63 ^ __builtin_clzll(work | 1));
}

INLINE counter *counter_for(uint64_t stamp) {
    return &thread_counters[stamp * UINT64_C(0x9E3779B97F4A7C15) >> (64 - COUNTER_BITS)];
}

/* Only one thread writes it, so this needs no locked instruction. */
INLINE void add_alone(_Atomic int64_t *sum, int64_t amount) {
    atomic_store_explicit(sum, atomic_load_explicit(sum, memory_order_relaxed) + amount, memory_order_relaxed);
}

/* For a call that goes straight to `cpu`. If it is false, the call must be timed and given to profile_end_sample. */
INLINE bool count_untimed(const char *routine, uint64_t work) {
    uint64_t stamp = stamp_of(routine, work);
    counter *mine = thread_counters ? counter_for(stamp) : NULL;
    if (UNLIKELY(!mine || mine->stamp != stamp || mine->to_skip == 0))
        return false;
    mine->to_skip--;
    add_alone(mine->own, 1);
    if (mine->shared)
        add_alone(mine->shared, 1);
    return true;
}

void profile_end_sample(stopwatch watch, const finished_call *call);

/* The calls of this process. */
const struct tally *process_tally(void);
