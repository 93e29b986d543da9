#include "libraries.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern complaint noted_complaint;

static void *oracle_files[8];

static void *need(void *found, const char *what) {
    if (!found) {
        printf("cannot find %s: %s\n", what, dlerror());
        exit(1);
    }
    return found;
}

static void *open_in(Lmid_t space, const char *file) {
    const char *folders = getenv("XBLAS_ORACLE_PATH");
    folders = folders ? folders : DEFAULT_ORACLE_PATH;
    for (size_t length; *folders; folders += length + (folders[length] == ':')) {
        char path[PATH_MAX];
        length = strcspn(folders, ":");
        snprintf(path, sizeof path, "%.*s/%s", (int)length, folders, file);
        if (access(path, F_OK) == 0)
            return need(dlmopen(space, path, RTLD_LAZY), path);
    }
    printf("%s of netlib's LAPACK is missing: install it, or set XBLAS_ORACLE_PATH\n", file);
    exit(1);
}

/* Each file is opened before those that depend on it, which would otherwise get the system's default. */
static void open_oracle(void) {
    static const char *const files[] = {"libblas.so.3", "liblapack.so.3", "libtmglib.so.3", "liblapacke.so.3"};
    char program[PATH_MAX] = "", handlers[PATH_MAX + 32];
    snprintf(handlers, sizeof handlers, "%s/../tests/liboracle_handlers.so",
             dirname(need(realpath("/proc/self/exe", program), "this program")));
    Lmid_t space;
    oracle_files[0] = need(dlmopen(LM_ID_NEWLM, handlers, RTLD_NOW), handlers);
    dlinfo(oracle_files[0], RTLD_DI_LMID, &space);
    for (int i = 0; i < 4; i++)
        oracle_files[i + 1] = open_in(space, files[i]);
}

void *find_symbol(library where, const char *name) {
    if (where == XBLAS)
        return need(dlsym(RTLD_DEFAULT, name), name);
    if (!oracle_files[0])
        open_oracle();
    void *found = NULL;
    for (int i = 0; oracle_files[i] && !found; i++)
        found = dlsym(oracle_files[i], name);
    return need(found, name);
}

complaint *last_complaint(library where) {
    return where == XBLAS ? &noted_complaint : find_symbol(ORACLE, "noted_complaint");
}
