/* How another BLAS takes its calls. Ours are gfortran's: 32-bit integers, and complex results by value. */
#pragma once

#include "runtime/base.h"

/* Whether the library is MKL, depends on it, or has it built in. */
bool has_mkl(void *handle);

/* Whether the library is of a make that may differ. It need not have been initialized yet. */
bool may_have_other_convention(void *handle);

/* The next two make a harmless call. MKL settles its convention on its first, so they must wait for the program's. */

/* Under the plain names: 32, 64, or 0 if there is no telling. */
int integer_bits(void *handle);

/* Whether this complex dot product, which takes 32-bit integers, returns through a first argument. */
bool returns_through_argument(void *dot);

/* Whether it is a wheel's OpenBLAS. */
bool has_renamed_routines(void *handle);
