/* Declares what it needs of the driver's interface, so that it builds without the toolkit. */
#include "backends/cuda/inventory.h"

#include "runtime/gpu.h"

#include <dlfcn.h>

enum { MULTIPROCESSOR_COUNT = 16, COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };

int print_nvidia_gpus(FILE *to) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!driver)
        return 0;
    int (*start)(unsigned flags) = dlsym(driver, "cuInit");
    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion"),
                           (*get_count)(int *) = dlsym(driver, "cuDeviceGetCount");
    int (*get_device)(int *, int number) = dlsym(driver, "cuDeviceGet");
    int (*get_name)(char *, int size, int device) = dlsym(driver, "cuDeviceGetName");
    int (*get_attribute)(int *, int which, int device) = dlsym(driver, "cuDeviceGetAttribute");
    int (*get_memory)(size_t *, int device) = dlsym(driver, "cuDeviceTotalMem_v2");
    int version = 0, count = 0;
    if (!start || !get_version || !get_count || !get_device || !get_name || !get_attribute || !get_memory || start(0) ||
        get_version(&version) || get_count(&count))
        return 0;
    gpu_survey survey = survey_gpu("", 0);
    for (int number = 0, device; number < count && get_device(&device, number) == 0; number++) {
        char name[NAME_BYTES] = "";
        int major = 0, minor = 0, multiprocessors = 0;
        size_t bytes = 0;
        get_name(name, sizeof name - 1, device), get_memory(&bytes, device);
        get_attribute(&major, COMPUTE_CAPABILITY_MAJOR, device),
            get_attribute(&minor, COMPUTE_CAPABILITY_MINOR, device);
        get_attribute(&multiprocessors, MULTIPROCESSOR_COUNT, device);
        fprintf(to, "  %d: %s, compute capability %d.%d, %d multiprocessors, %zu MiB, driver %s%sfor CUDA %d.%d\n",
                number, name, major, minor, multiprocessors, bytes / MIB, survey.driver, *survey.driver ? " " : "",
                version / 1000, version % 1000 / 10);
    }
    return count;
}
