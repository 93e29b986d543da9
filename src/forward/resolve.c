/* Binds a forwarded name to the host library on its first call. While profiling it stays unbound, and is counted. */
#include "forward/resolve.h"

#include "dispatch/profile.h"
#include "runtime/host.h"

/* As stubs.S lays it out. */
typedef struct forwarding {
    _Atomic(void *) target, in_host;
    struct forwarding *next;
    char name[];
} forwarding;

static _Atomic(forwarding *) resolved;

extern char first_forwarded_call[] INTERNAL;

INTERNAL void *resolve_forwarded(forwarding *entry, const void *caller) {
    void *target = entry->in_host;
    if (!target) {
        if (!(target = host_symbol(entry->name)))
            stop_for_missing_host(entry->name);
        if (!atomic_exchange(&entry->in_host, target))
            for (entry->next = resolved; !atomic_compare_exchange_weak(&resolved, &entry->next, entry);)
                continue;
    }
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
