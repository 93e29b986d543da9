/* Binds a forwarded name to the host library on its first call. It stays unbound while the profile times it, and while
 * it may be given resident data. */
#include "forward/resolve.h"

#include "forward/divert.h"
#include "forward/host_copies.h"
#include "runtime/blocks.h"
#include "runtime/host.h"
#include "runtime/library.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* The meaning of a name for the callers in one library. */
typedef struct meaning {
    code_range callers;
    void *target;
    struct meaning *next;
} meaning;

/* As stubs.S lays it out. A name that a wheel leaks has `meanings` instead of `in_host`, and is never bound. */
typedef struct forwarding {
    _Atomic(void *) target, in_host;
    _Atomic(meaning *) meanings;
    struct forwarding *next;
    char name[]; /* and after it the signature */
} forwarding;

static _Atomic(forwarding *) resolved;

/* Threads that may have seen no reason to leave a name unbound, and be about to bind it. */
static _Atomic int binders;

static void forget_binders(void) { binders = 0; }

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, forget_binders); }

/* The code of the host's LAPACK, from which stubs.S lets calls through unseen. It is set once, the size last. */
INTERNAL struct { _Atomic uintptr_t first, bytes; } inner_callers;

static void note_inner_caller(const forwarding *entry, const void *caller) {
    if (inner_callers.first || caller == timed_return || strncmp(entry->name, "LAPACKE", strlen("LAPACKE")) == 0)
        return;
    code_range code = segment_of(caller);
    if (lies_in(entry->in_host, code) &&
        atomic_compare_exchange_strong(&inner_callers.first, &(uintptr_t){0}, code.first))
        inner_callers.bytes = code.end - code.first;
}

static void *needed_from_host(const char *name) {
    void *target = host_symbol(name);
    if (!target)
        stop_for_missing_host(name);
    return target;
}

static void *meaning_for(forwarding *entry, const void *caller) {
    for (const meaning *known = entry->meanings; known; known = known->next)
        if (lies_in(caller, known->callers))
            return known->target;
    void *target = symbol_seen_from(caller, entry->name);
    meaning found = {segment_of(caller), target ? target : needed_from_host(entry->name), entry->meanings},
            *kept = lies_in(caller, found.callers) ? malloc(sizeof *kept) : NULL;
    if (kept)
        for (*kept = found; !atomic_compare_exchange_weak(&entry->meanings, &kept->next, kept);)
            continue;
    return found.target;
}

static bool may_bind(void) { return !has_resident_blocks() && !settings()->profile; }

static void remember(forwarding *entry, void *target) {
    binders++;
    if (!atomic_exchange(&entry->in_host, target))
        for (entry->next = resolved; !atomic_compare_exchange_weak(&resolved, &entry->next, entry);)
            continue;
    if (may_bind())
        entry->target = target;
    binders--;
}

INTERNAL void *resolve_forwarded(forwarding *entry, const void *caller, timed_call *call) {
    if (has_resident_blocks())
        lend_host_copies(frame_around(call), entry->name, entry->name + strlen(entry->name) + 1);
    void *target = entry->in_host;
    if (!target && (entry->meanings || is_leaked_by_a_wheel(entry->name)))
        return meaning_for(entry, caller);
    if (!target || may_bind())
        remember(entry, target = target ? target : needed_from_host(entry->name));
    if (entry->target == target)
        return target;
    if (caller == timed_return || is_host_address(caller))
        note_inner_caller(entry, caller);
    else if (settings()->profile)
        profile_forwarded(call, entry->name);
    return target;
}

void call_returned(timed_call *call) {
    if (call->symbol)
        profile_returned(call);
    if (frame_around(call)->copies)
        return_host_copies(frame_around(call)->copies);
}

void unbind_forwarded(void) {
    if (settings()->profile)
        divert_wheels();
    while (binders > 0)
        sched_yield();
    for (forwarding *entry = resolved; entry; entry = entry->next)
        entry->target = first_forwarded_call;
}
