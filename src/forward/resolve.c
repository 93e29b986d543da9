/* Binds a forwarded name to the host library on its first call. While profiling it stays unbound, and is counted. */
#include "forward/resolve.h"

#include "dispatch/profile.h"
#include "runtime/host.h"
#include "runtime/library.h"

#include <stdlib.h>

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
    char name[];
} forwarding;

static _Atomic(forwarding *) resolved;

extern char first_forwarded_call[] INTERNAL;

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

INTERNAL void *resolve_forwarded(forwarding *entry, const void *caller) {
    void *target = entry->in_host;
    if (!target && (entry->meanings || is_leaked_by_a_wheel(entry->name)))
        return meaning_for(entry, caller);
    if (!target && !atomic_exchange(&entry->in_host, target = needed_from_host(entry->name)))
        for (entry->next = resolved; !atomic_compare_exchange_weak(&resolved, &entry->next, entry);)
            continue;
    if (!settings()->profile)
        entry->target = target;
    else if (!is_host_address(caller))
        profile_forwarded(entry->name);
    return target;
}

void unbind_forwarded(void) {
    for (forwarding *entry = resolved; entry; entry = entry->next)
        entry->target = first_forwarded_call;
}
