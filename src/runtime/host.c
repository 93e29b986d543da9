/* Nothing here takes a lock: dlopen gives racing threads the same handle, and a host's constructor may call us. */
#include "runtime/host.h"

#include "runtime/budget.h"
#include "runtime/library.h"
#include "runtime/message.h"
#include "runtime/settings.h"

#include <dlfcn.h>
#include <fenv.h>

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#define MULTIARCH "x86_64-linux-gnu"
#else
#define MULTIARCH "aarch64-linux-gnu"
#endif

typedef struct {
    const char *file;   /* NULL: the one that the settings name */
    const char *sample; /* a name that proves the file to be a library of its kind, and not our stand-in */
    _Atomic(void *) handle;
    atomic_bool tried;
} candidate;

/* In order of preference. Debian's OpenBLAS has no LAPACKE, and netlib's comes in three files. */
static candidate candidates[] = {
    {.file = NULL},
    {.file = "libopenblas.so.0", .sample = "dgemm_"},
    {.file = "liblapack.so.3", .sample = "dgeev_"},
    {.file = "libblas.so.3", .sample = "dgemm_"},
    {.file = "liblapacke.so.3", .sample = "LAPACKE_dgeev"},
};

/* Asked for by its bare name, a library may turn out to be our own stand-in from the compat folder. */
static const char *const folders[] = {
    "",
    "/usr/lib/" MULTIARCH "/",
    "/usr/lib/" MULTIARCH "/openblas-pthread/",
    "/usr/lib/" MULTIARCH "/lapack/",
    "/usr/lib/" MULTIARCH "/blas/",
    "/usr/lib64/",
    "/usr/lib/",
    "/usr/local/lib/",
};

enum { MAX_CODE_RANGES = 16 };

static struct { _Atomic uintptr_t first, end; } code_ranges[MAX_CODE_RANGES];
static _Atomic int code_range_count;

static atomic_bool opened;

/* RTLD_LOCAL without RTLD_DEEPBIND: the host's inner calls then reach us, and the program's xerbla_ is honoured. */
static void *open_library(const char *path) {
    fenv_t environment;
    feholdexcept(&environment); /* a constructor may raise flags, or turn on flush-to-zero */
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    fesetenv(&environment);
    return handle;
}

static void *open_chosen(void) {
    static atomic_bool warned;
    const char *path = settings()->host_library;
    void *handle = path ? open_library(path) : NULL;
    if (path && !handle && !atomic_exchange(&warned, true))
        warn("ignoring XBLAS_HOST_LIBRARY: %s; use the path of a BLAS or LAPACK shared library", dlerror());
    return handle;
}

static void *search_folders(const candidate *wanted) {
    for (int i = 0; i < COUNT_OF(folders); i++) {
        char path[128];
        snprintf(path, sizeof path, "%s%s", folders[i], wanted->file);
        void *handle = open_library(path);
        if (foreign_symbol(handle, wanted->sample))
            return handle;
    }
    return NULL;
}

static void *handle_of(candidate *library) {
    if (!library->tried) {

        library->handle = library->file ? search_folders(library) : open_chosen();
        if (library->handle)
            share_threads_with(library->handle, false);
        library->tried = true;
    }
    return library->handle;
}

static void note_host_code(const void *address) {
    int slot = code_range_count++;
    code_range code = segment_of(address);
    if (slot < MAX_CODE_RANGES) {
        code_ranges[slot].first = code.first;
        code_ranges[slot].end = code.end;
    }
}

static bool has_renamed_routines(void *handle) {
    return !foreign_symbol(handle, "dgemm_") &&
           (foreign_symbol(handle, "scipy_dgemm_") || foreign_symbol(handle, "scipy_dgemm_64_") ||
            foreign_symbol(handle, "dgemm_64_"));
}

static void *symbol_of_wheel(void *handle, const char *name) {
    return has_renamed_routines(handle) ? foreign_symbol(handle, name) : NULL;
}

bool is_leaked_by_a_wheel(const char *name) { return probe_loaded(symbol_of_wheel, name, true); }

static void *symbol_of_programs(void *handle, const char *name) {
    void *address = has_renamed_routines(handle) ? NULL : foreign_symbol(handle, name);
    if (address && !is_host_address(address))
        share_threads_with(handle, true);
    return address;
}

/* What the program has loaded comes before what is installed: it is what would have served the name without us. */
static void *find_in_hosts(const char *name) {
    void *address = foreign_symbol(handle_of(&candidates[0]), name);
    address = address ? address : probe_loaded(symbol_of_programs, name, true);
    bool is_lapacke = strncasecmp(name, "lapack", strlen("lapack")) == 0;
    for (candidate *library = candidates + 1; library < candidates + COUNT_OF(candidates) && !address; library++)
        if (!is_lapacke || (strcmp(library->file, "liblapack.so.3") != 0 && strcmp(library->file, "libblas.so.3") != 0))
            address = foreign_symbol(handle_of(library), name);
    return address ? address : probe_loaded(symbol_of_programs, name, false);
}

void *host_symbol(const char *name) {
    if (!opened)
        become_global();
    opened = true;
    void *address = find_in_hosts(name);
    if (address && !is_host_address(address))
        note_host_code(address);
    return address;
}

void stop_for_missing_host(const char *name) {
    stop("%s needs a host LAPACK, and no installed library has it. Install OpenBLAS and LAPACKE (on Debian and "
         "Ubuntu: apt install libopenblas0 liblapacke), or set XBLAS_HOST_LIBRARY to a library that has it.",
         name);
}

bool host_is_open(void) { return opened; }

bool is_host_address(const void *address) {
    for (int i = 0; i < min(code_range_count, MAX_CODE_RANGES); i++)
        if ((uintptr_t)address < code_ranges[i].end && (uintptr_t)address >= code_ranges[i].first)
            return true;
    return false;
}
