#include "runtime/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];

static Dl_info own_object(void) {
    Dl_info object = {0};
    dladdr(folder, &object);
    return object;
}

/* At load time, because the loader may know us by a relative path and the program may change directory. */
__attribute__((constructor)) static void find_own_folder(void) {
    const char *path = own_object().dli_fname;
    char *last_slash = path && realpath(path, folder) ? strrchr(folder, '/') : NULL;
    *(last_slash ? last_slash : folder) = '\0';
}

const char *own_folder(void) { return *folder ? folder : NULL; }

bool is_own_address(const void *address) {
    Dl_info object;
    return dladdr(address, &object) && object.dli_fbase == own_object().dli_fbase;
}

void become_global(void) { dlopen(own_object().dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL); }
