#include "device/loader/plugin.h"

#include "device/loader/vendor.h"
#include "runtime/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static bool is_installed(const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/xblas/libxblas_%s.so", own_folder() ? own_folder() : "", name);
    return own_folder() && access(path, F_OK) == 0;
}

static bool is_unlinked(backend_id id, char path[PATH_MAX]) {
    return id == CUBLAS && !is_installed("cublas", path) && is_installed("cublas_unlinked", path);
}

bool has_plugin(backend_id id) {
    char path[PATH_MAX];
    return is_unlinked(id, path) || is_installed(backend_names[id], path);
}

const device_plugin *load_plugin(backend_id id, char reason[MESSAGE_BYTES]) {
    char path[PATH_MAX];
    if (is_unlinked(id, path)) {
        if (!open_vendor_libraries(reason))
            return NULL;
    } else if (!is_installed(backend_names[id], path)) {
        snprintf(reason, MESSAGE_BYTES, "its plug-in is not installed (no %.200s)", path);
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const device_plugin *device = library ? dlsym(library, "xblas_device") : NULL;
    if (!device)
        snprintf(reason, MESSAGE_BYTES, "%s", dlerror());
    else if (device->version != DEVICE_INTERFACE_VERSION)
        snprintf(reason, MESSAGE_BYTES, "%.200s belongs to another version of xblas", path);
    return device && device->version == DEVICE_INTERFACE_VERSION ? device : NULL;
}

const char *machine_root(void) { return ""; }
