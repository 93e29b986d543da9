/* For enable.c: a BLAS whose answers show that it ran, a library that calls one, or both in one file. xblas owns ddot_
 * and zdotu_, and forwards dlamch_. */
#include <stdint.h>

#ifndef INTEGER
#define INTEGER int32_t
#endif

#pragma GCC visibility push(default)
double ddot_(const INTEGER *n, const double *x, const INTEGER *incx, const double *y, const INTEGER *incy);
void zdotu_(double *dot, const INTEGER *n, const double *x, const INTEGER *incx, const double *y, const INTEGER *incy);
double dlamch_(const char *which);

#ifdef AS_BLAS
double ddot_(const INTEGER *n, const double *x, const INTEGER *incx, const double *y, const INTEGER *incy) {
    return -1;
}
void zdotu_(double *dot, const INTEGER *n, const double *x, const INTEGER *incx, const double *y, const INTEGER *incy) {
    dot[0] = dot[1] = *n > 0 ? -1 : 0;
}
void dcopy_(const INTEGER *n, const double *x, const INTEGER *incx, double *y, const INTEGER *incy) {
    if (*n > 0)
        *y = *x;
}
double dlamch_(const char *which) { return -1; }
#endif

#ifdef AS_MKL
void MKL_Get_Version_String(char *text, int size) { *text = '\0'; }
#endif

#ifdef AS_CLIENT
static const INTEGER one = 1, two = 2;
static const double x[] = {3, 4};
__typeof__(ddot_) *pointer_in_data = ddot_;

double dot(void) { return ddot_(&two, x, &one, x, &one); }
double dot_by_pointer(void) { return pointer_in_data(&two, x, &one, x, &one); }
double forwarded(void) { return dlamch_("E"); }

double complex_dot(void) {
    double result[2];
    zdotu_(result, &one, x, &one, x, &one);
    return result[1];
}
#endif
