/* libxblas_notice.so tells libxblas of each library that is loaded, as divert.c's __gmon_start__ does when that is
 * preloaded. It is a file of its own so that it can be in the global scope while the names of BLAS are not. */
#pragma once

/* Is given an address in the new library, which has been relocated but has not run its constructors. */
typedef void load_listener(const void *code);

void xblas_listen_for_loads(load_listener *listener);
