/* libblas.so.3 and its kin in the compat folder hold no code. They list libxblas's functions so that a linker accepts
 * them, and each is a filter on libxblas, so the loader takes every name from there. */

    .macro listed name
    .globl \name
    .type \name, %function
\name:
    .endm

#if IS_FILTER
    .text
#include "listed_names.inc"
#if defined(__x86_64__)
    ud2
#else
    brk 0
#endif
#endif

    .section .note.GNU-stack, "", %progbits
