/* libxblas_watch.so times a program's calls of BLAS and LAPACK, whichever library serves them. `xblas compare` preloads
 * it, alone and after libxblas. It defines none of their names, so each call goes where it would have gone. */
#pragma once

/* Names the file in which all the program's processes count. Calls that went to xblas count under CPU, and the others
 * under OPENBLAS. */
#define WATCH_TALLY_VARIABLE "XBLAS_COMPARE_TALLY"

/* Is given an address in a file that is being loaded, once libxblas has diverted what it wants of its calls. */
__attribute__((weak)) void xblas_watch_file(const void *code);
