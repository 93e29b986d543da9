#include "backends/cublas/fixed_point.h"

#include <dlfcn.h>
#include <math.h>

/* Values of cuBLAS's enumerations. */
enum { EAGER_STRATEGY = 2, DYNAMIC_MANTISSA = 0, ALL_SPECIAL_VALUES = 0xffff };

/* Cutting the operands into integers, and joining the products, costs as much as so many more rows, columns or terms.
 * That and the time for starting all the kernels are an H200's. */
static const double overhead_order = 512, timed_order = 2048, start_seconds = 350e-6;

/* The functions are looked up, so that an older library loads. The program may have another cuBLAS of its own. */
bool prepare_fixed_point(cublasHandle_t handle) {
    static const struct {
        const char *function;
        int value;
    } choices[] = {{"cublasSetFixedPointEmulationMantissaControl", DYNAMIC_MANTISSA},
                   {"cublasSetEmulationSpecialValuesSupport", ALL_SPECIAL_VALUES},
                   {"cublasSetEmulationStrategy", EAGER_STRATEGY}};
    Dl_info ours;
    void *library = dladdr((void *)cublasSetMathMode, &ours) ? dlopen(ours.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    bool is_ready = library != NULL;
    for (int i = 0; i < COUNT_OF(choices) && is_ready; i++) {
        cublasStatus_t (*set)(cublasHandle_t, int) = dlsym(library, choices[i].function);
        is_ready = set && set(handle, choices[i].value) == CUBLAS_STATUS_SUCCESS;
    }
    return is_ready;
}

static double overhead(double m, double n, double k) { return 1 + overhead_order * (1 / m + 1 / n + 1 / k); }

bool gains_from_fixed_point(const device_context *context, index_t m, index_t n, index_t k) {
    double gain = context->emulation_gain;
    if (gain == 0 || isinf(gain))
        return gain > 0;
    double native = 2 * (double)m * (double)n * (double)k / context->facts.flops[1];
    double of_shape = overhead((double)m, (double)n, (double)k) / overhead(timed_order, timed_order, timed_order);
    return start_seconds + native * of_shape / gain < native;
}
