#include "device/loader/vendor.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CUBLAS_FILE, CUSOLVER_FILE, FILE_COUNT };

typedef struct {
    int cuda;
    const char *files[FILE_COUNT];
} release;

static const release releases[] = {{13, {"libcublas.so.13", "libcusolver.so.12"}},
                                   {12, {"libcublas.so.12", "libcusolver.so.11"}}};

static bool is_loaded(const char *file) { return dlopen(file, RTLD_LAZY | RTLD_NOLOAD) != NULL; }

/* A library does not start on the driver of an earlier major release. */
static bool suits_driver(const release *wanted) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*get_version)(int *) = driver ? dlsym(driver, "cuDriverGetVersion") : NULL, version = 0;
    return !get_version || get_version(&version) != 0 || version / 1000 >= wanted->cuda;
}

/* The place of the first folder in XBLAS_CUBLAS_PATH that has the file, or INT_MAX with the bare name as the path. */
static int locate(const char *file, char path[PATH_MAX]) {
    const char *folders = secure_getenv("XBLAS_CUBLAS_PATH");
    for (int place = 0; folders && *folders; place++) {
        int letters = (int)strcspn(folders, ":");
        if (letters > 0 && snprintf(path, PATH_MAX, "%.*s/%s", letters, folders, file) < PATH_MAX &&
            access(path, R_OK) == 0)
            return place;
        folders += letters + (folders[letters] == ':');
    }
    snprintf(path, PATH_MAX, "%s", file);
    return INT_MAX;
}

/* The lowest goes first. Another copy beside one that the program has loaded would cost up to a gigabyte. */
static int rank_of(const release *each) {
    char path[PATH_MAX];
    return is_loaded(each->files[CUBLAS_FILE]) ? -1 : locate(each->files[CUBLAS_FILE], path);
}

/* Neither becomes global unless both have opened. */
static bool open_release(const release *wanted) {
    char paths[FILE_COUNT][PATH_MAX];
    for (int i = 0; i < FILE_COUNT; i++) {
        locate(wanted->files[i], paths[i]);
        if (!is_loaded(wanted->files[i]) && !dlopen(paths[i], RTLD_LAZY | RTLD_LOCAL))
            return false;
    }
    for (int i = 0; i < FILE_COUNT; i++)
        dlopen(wanted->files[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    return true;
}

bool open_vendor_libraries(char reason[MESSAGE_BYTES]) {
    const release *first = &releases[0], *second = &releases[1];
    if (!suits_driver(first) || rank_of(second) < rank_of(first))
        SWAP(first, second);
    if (open_release(first))
        return true;
    snprintf(reason, MESSAGE_BYTES, "`pip install xblas[cu%d]` brings what it needs: %s", first->cuda, dlerror());
    return suits_driver(second) && open_release(second);
}
