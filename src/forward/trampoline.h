/* libblastrampoline, through which Julia calls BLAS and LAPACK. */
#pragma once

#include "runtime/imports.h"

#include <string.h>

INLINE bool is_trampoline(const loaded_file *file) {
    const char *name = strrchr(file->dlpi_name, '/');
    return name && strstr(name, "libblastrampoline");
}

/* For one that is being loaded while we are preloaded. Whichever OpenBLAS it is given, our routines then go on top. */
void adopt_trampoline(const loaded_file *file);
