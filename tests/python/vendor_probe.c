/* Opens the libraries that its arguments name, and then says which cuBLAS and cuSOLVER the wheel's plug-in would get.
 */
#include "device/loader/vendor.h"

#include <dlfcn.h>
#include <stdio.h>

static const char *file_with(const char *name) {
    Dl_info file;
    return dladdr(dlsym(RTLD_DEFAULT, name), &file) ? file.dli_fname : "none";
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++)
        if (!dlopen(arguments[i], RTLD_NOW))
            return puts(dlerror()), 2;
    char reason[MESSAGE_BYTES];
    if (!open_vendor_libraries(reason))
        return puts(reason), 1;
    printf("%s\n%s\n", file_with("cublasCreate_v2"), file_with("cusolverDnCreate"));
}
