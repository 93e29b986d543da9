#include "runtime/convention.h"

#include "runtime/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

bool has_mkl(void *handle) { return dlsym(handle, "MKL_Get_Version_String") || dlsym(handle, "MKL_Get_Max_Threads"); }

bool may_have_other_convention(void *handle) {
    struct link_map *file;
    const char *name = dlinfo(handle, RTLD_DI_LINKMAP, &file) == 0 ? strrchr(file->l_name, '/') : NULL;
    const char *(*get_config)(void) = foreign_symbol(handle, "openblas_get_config");
    return (name && strstr(name, "64")) || (get_config && strstr(get_config(), "USE64BITINT")) || has_mkl(handle);
}

int integer_bits(void *handle) {
    void (*copy)(const int64_t *, const double *, const int64_t *, double *, const int64_t *) =
        foreign_symbol(handle, "dcopy_");
    if (!copy)
        return 0;
    const int64_t one_or_negative = INT64_MIN + 1, step = 1;
    double copied = 0;
    copy(&one_or_negative, &(double){1}, &step, &copied, &step);
    return copied == 1 ? 32 : 64;
}

/* Either way n is 0. If the first argument is not n, the result overwrites it. */
bool returns_through_argument(void *dot) {
    _Alignas(16) int32_t first[4] = {0, 1}, zero[4] = {0};
    ((void (*)(void *, void *, void *, void *, void *, void *))dot)(first, zero, zero, zero, zero, zero);
    return first[1] == 0;
}

bool has_renamed_routines(void *handle) {
    return !foreign_symbol(handle, "dgemm_") &&
           (foreign_symbol(handle, "scipy_dgemm_") || foreign_symbol(handle, "scipy_dgemm_64_") ||
            foreign_symbol(handle, "dgemm_64_"));
}
