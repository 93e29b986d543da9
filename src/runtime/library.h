/* Where libxblas itself lives in the process, and what is loaded beside it. */
#pragma once

#include "runtime/base.h"

bool is_own_address(const void *address);

/* The folder that holds the library's file, or NULL if the loader cannot tell. */
const char *own_folder(void);

/* Of the loaded file around an address. Empty if that is the program, or there is none. */
const char *path_of(const void *address);

/* Our function of this name, if that is the one to which the loader binds it; or NULL. */
void *own_symbol_in_force(const char *name);

/* Lets libraries that we open bind to our names, even if we were opened with RTLD_LOCAL. */
void become_global(void);

/* From now on become_global does nothing, since it could not be undone. */
void stay_local(void);

/* Whether every library that is loaded from now on can bind to our names. */
bool is_global(void);

/* NULL if the library and its dependencies lack the name, or lead to ours. */
void *foreign_symbol(void *handle, const char *name);

bool are_in_one_file(const void *address, const void *other);

typedef void *library_probe(void *handle, const char *name);

/* Tries the libraries that are already loaded, in the loader's order, until one gives an answer; that one then stays
 * loaded. It may keep to those whose file names suggest a BLAS or LAPACK. */
void *probe_loaded(library_probe *probe, const char *name, bool only_likely);

/* From now on it passes over the libraries in which this name leads to this address. */
void hide_from_probes(const char *name, void *address);

typedef struct {
    uintptr_t first, end;
} code_range;

INLINE bool lies_in(const void *address, code_range code) {
    return code.first <= (uintptr_t)address && (uintptr_t)address < code.end;
}

/* The loaded segment around an address. Empty if there is none. */
code_range segment_of(const void *address);

/* What the name would mean to the library at `address` and its dependencies if we were not there; or NULL. */
void *symbol_seen_from(const void *address, const char *name);
