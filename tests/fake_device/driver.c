/* As much of libcuda.so.1 as `xblas info` asks for, with two cards. */
#include <stdio.h>

#pragma GCC visibility push(default)
int cuInit(unsigned flags) { return (int)flags; }
int cuDriverGetVersion(int *version) { return *version = 12040, 0; }
int cuDeviceGetCount(int *count) { return *count = 2, 0; }
int cuDeviceGet(int *device, int number) { return *device = 10 + number, 0; }
int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, (size_t)size, "Card %d", device) < 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = (size_t)device << 30, 0; }
int cuDeviceGetAttribute(int *value, int which, int device) {
    return *value = which == 75 ? 8 : which == 76 ? 6 : which == 16 ? 4 * device : -1, 0;
}
#pragma GCC visibility pop
