/* Sends a call record to a back end. The hot path is one compare and one indirect call. */
#pragma once

#include "backends/backend.h"
#include "dispatch/reason.h"

/* Calls with less work than the limit go straight to `cpu`. A limit of zero sends every call down the cold path:
 * before first use, while profiling, while another back end is forced, and while there is resident data. */
typedef struct {
    _Atomic uint64_t limit;
    _Atomic(slot *) direct;
} route;

extern route routes[PRECISION_COUNT][OP_COUNT] INTERNAL;

/* Small enough for one store. */
typedef struct {
    uint8_t where; /* a backend_id */
    reason why;
} placement;

extern THREAD_LOCAL placement last_call INTERNAL;

/* `caller` is the entry point's return address. */
void dispatch_slowly(precision p, operation op, const void *record, uint64_t work, const char *routine,
                     const void *caller);

/* `work` is the product of the call's dimensions: n, m n or m n k. */
INLINE void dispatch_in(precision p, operation op, const void *record, uint64_t work, const char *routine) {
    route *way = &routes[p][op];
    if (LIKELY(work < atomic_load_explicit(&way->limit, memory_order_acquire))) {
        last_call = (placement){CPU, NO_REASON};
        atomic_load_explicit(&way->direct, memory_order_relaxed)(&cpu_backend, record);
    } else {
        dispatch_slowly(p, op, record, work, routine, __builtin_return_address(0));
    }
}

/* To be called after a setting has changed. */
void reset_routes(void);

/* Starts a back end if it needs starting. If it cannot be used, returns NULL and says why. */
const backend *start_backend(backend_id id, const char **reason);
