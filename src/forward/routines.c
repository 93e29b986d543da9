#include "forward/routines.h"

#include "forward/stubs.h"
#include "runtime/convention.h"

#include <dlfcn.h>
#include <string.h>

static bool starts_with(const char *name, const char *prefix) { return strncmp(name, prefix, strlen(prefix)) == 0; }

bool looks_like_a_routine(const char *name) {
    return *name && *name != '_' &&
           (name[strlen(name) - 1] == '_' || starts_with(name, "cblas_") || starts_with(name, "LAPACKE_") ||
            starts_with(name, "scipy_")) &&
           !strstr(name, "xerbla") && !strstr(name, "openblas");
}

bool has_affix(const char *name) { return starts_with(name, "scipy_") || strstr(name, "64"); }

bool is_forwarding_stub(const void *function) {
    return lies_in(function, (code_range){(uintptr_t)forwarding_stubs, (uintptr_t)diversion_stubs});
}

provider provider_of(provider_cache *cache, const void *function) {
    for (int i = 0; i < COUNT_OF(cache->known); i++)
        if (lies_in(function, cache->known[i].code))
            return cache->known[i];
    void *handle = is_own_address(function) ? NULL : dlopen(path_of(function), RTLD_LAZY | RTLD_NOLOAD);
    provider found = {segment_of(function), handle, handle && may_have_other_convention(handle),
                      handle && has_mkl(handle), handle && cache->wants_wheels && has_renamed_routines(handle)};
    if (handle && !found.may_differ && !found.is_wheel)
        dlclose(handle), found.handle = NULL;
    return cache->known[cache->known_count++ % COUNT_OF(cache->known)] = found;
}
