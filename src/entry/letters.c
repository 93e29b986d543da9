/* Exports lsame_ and lsame_64_. */
#include "entry/names.h"

EXPORT blas_int FORTRAN_NAME(lsame)(const char *a, const char *b) { return upper_case(*a) == upper_case(*b); }
