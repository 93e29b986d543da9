/* libblastrampoline, through which Julia calls BLAS and LAPACK. */
#pragma once

#include "runtime/imports.h"

#include <dlfcn.h>
#include <string.h>

INLINE bool is_trampoline(const loaded_file *file) {
    const char *name = strrchr(file->dlpi_name, '/');
    return name && strstr(name, "libblastrampoline");
}

/* Some versions look for their own names with RTLD_DEFAULT, whose meaning depends on who asks. So whoever stands in for
 * their dlsym must ask with this. */
INLINE void *handle_meant(void *handle, const char *trampolines_path) {
    return handle == RTLD_DEFAULT ? dlopen(trampolines_path, RTLD_LAZY | RTLD_NOLOAD) : handle;
}

/* For one that is being loaded while we are preloaded. Whichever OpenBLAS it is given, our routines then go on top. */
void adopt_trampoline(const loaded_file *file);
