#include "runtime/signals.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

void save_handlers(signal_handlers *saved) {
    for (int number = 1; number < STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &saved->actions[number]);
}

static const struct link_map *object_at(const void *address) {
    Dl_info info;
    struct link_map *object = NULL;
    return dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

void restore_handlers(const signal_handlers *saved, const void *in_library) {
    for (int number = 1; number < STANDARD_SIGNALS; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) != 0 || now.sa_handler == saved->actions[number].sa_handler)
            continue;
        const struct link_map *owner = object_at((void *)now.sa_handler), *later = object_at(in_library);
        while (later && later != owner)
            later = later->l_next;
        if (later)
            sigaction(number, &saved->actions[number], NULL);
    }
}
