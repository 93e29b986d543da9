/* Makes the program that it is linked into see a machine with many cores, on which some factorizations take other
 * ways. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

atomic_int core_count_requests;

__attribute__((visibility("default"))) long sysconf(int name) {
    if (name == _SC_NPROCESSORS_CONF)
        return core_count_requests++, 64;
    long (*real_sysconf)(int) = dlsym(RTLD_NEXT, "sysconf");
    return real_sysconf(name);
}
