/* The host library: the BLAS/LAPACK installed beside us, opened on first need. */
#pragma once

#include "runtime/base.h"

/* The host's own definition of a name, never ours. NULL if no installed library has it. */
void *host_symbol(const char *name);

/* A wheel's OpenBLAS renames its routines, but misses a few inner ones, and calls those by their standard names. Each
 * wheel has its own, and their integers differ in width, so none can be anybody else's host. */
bool is_leaked_by_a_wheel(const char *name);

/* Whether the library is libblastrampoline or depends on it. Its names only jump on: to nothing, or back to us. */
bool leads_to_trampoline(void *handle);

/* After a name was not found: what may have kept an installed library from loading, or NULL. */
const char *obstacle_to_hosts(void);

/* Ends the process with a message that says how to get `name`. */
_Noreturn void stop_for_missing_host(const char *name);

bool host_is_open(void);

/* Whether this is code of a host library, which tells the host's inner calls from the program's. */
bool is_host_address(const void *address);
