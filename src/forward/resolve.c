/* Binds a forwarded name to the host library on its first call. */
#include "runtime/host.h"

#include <stdatomic.h>

/* As stubs.S lays it out. */
typedef struct {
    _Atomic(void *) target;
    char name[];
} forwarding;

INTERNAL void *resolve_forwarded(forwarding *entry) {
    void *target = host_symbol(entry->name);
    if (!target)
        stop_for_missing_host(entry->name);
    entry->target = target;
    return target;
}
