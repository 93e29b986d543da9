/* Nothing here takes a lock: dlopen gives racing threads the same handle, and a host's constructor may call us. */
#include "runtime/host.h"

#include "runtime/address_space.h"
#include "runtime/budget.h"
#include "runtime/convention.h"
#include "runtime/library.h"
#include "runtime/message.h"
#include "runtime/settings.h"

#include <dlfcn.h>
#include <fenv.h>
#include <sched.h>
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
enum { CHOSEN, OPEN_BLAS, LAPACK, BLAS };
static candidate candidates[] = {
    [CHOSEN] = {.file = NULL},
    [OPEN_BLAS] = {.file = "libopenblas.so.0", .sample = "dgemm_"},
    [LAPACK] = {.file = "liblapack.so.3", .sample = "dgeev_"},
    [BLAS] = {.file = "libblas.so.3", .sample = "dgemm_"},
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

/* OpenBLAS starts a thread for each core as it loads. Each of those maps a buffer, as does a caller, and one that
 * cannot tries again for ever. */
enum { OPENBLAS_BUFFER = 132 * MIB, OPENBLAS_FILES = 64 * MIB };

/* Once it has been so, hosts stay on one thread. */
static atomic_bool was_cramped;

static bool is_cramped(void) {
    index_t threads = max(usable_cores(), settings()->threads);
    if (spare_address_space() < 2 * (OPENBLAS_FILES + threads * OPENBLAS_BUFFER))
        was_cramped = true;
    return was_cramped;
}

/* Under a limit, has OpenBLAS map its caller's buffer while there is room. It keeps that for later calls. */
static bool secure_buffer(void *handle) {
    void *(*take)(int) = dlsym(handle, "blas_memory_alloc");
    void (*give_back)(void *) = dlsym(handle, "blas_memory_free");
    static _Atomic(void *) secured;
    index_t spare = take && give_back && secured != take ? spare_address_space() : INT64_MAX;
    if (spare >= OPENBLAS_BUFFER && spare < INT64_MAX)
        give_back(take(0)), secured = take;
    if (take && secured == take && was_cramped) /* or it would be given our thread count */
        hide_from_probes("blas_memory_alloc", take);
    return spare >= OPENBLAS_BUFFER;
}

/* A library that sees one core as it loads starts no thread. */
static void *open_on_one_core(const char *path, int mode) {
    cpu_set_t cores[8], one[COUNT_OF(cores)] = {0};
    CPU_SET_S((size_t)sched_getcpu(), sizeof one, one);
    bool is_pinned = sched_getaffinity(0, sizeof cores, cores) == 0 && sched_setaffinity(0, sizeof one, one) == 0;
    void *handle = dlopen(path, mode);
    if (is_pinned)
        sched_setaffinity(0, sizeof cores, cores);
    return handle;
}

static bool takes_wide_integers(void *handle) {
    return may_have_other_convention(handle) && integer_bits(handle) == 64;
}

/* RTLD_LOCAL without RTLD_DEEPBIND: the host's inner calls then reach us, and the program's xerbla_ is honoured. */
static void *open_library(const char *path, const char **problem) {
    fenv_t environment;
    feholdexcept(&environment); /* a constructor may raise flags, or turn on flush-to-zero */
    void *handle = (is_cramped() ? open_on_one_core : dlopen)(path, RTLD_LAZY | RTLD_LOCAL);
    fesetenv(&environment);
    *problem = !handle                       ? dlerror()
               : !secure_buffer(handle)      ? "the limit on address space (ulimit -v) leaves no room for its buffer"
               : takes_wide_integers(handle) ? "it takes 64-bit integers"
                                             : NULL;
    if (handle && *problem)
        dlclose(handle), handle = NULL;
    return handle;
}

static void *open_chosen(void) {
    static atomic_bool warned;
    const char *path = settings()->host_library, *problem;
    void *handle = path ? open_library(path, &problem) : NULL;
    if (path && !handle && !atomic_exchange(&warned, true))
        warn("ignoring XBLAS_HOST_LIBRARY: %s; use the path of a BLAS or LAPACK shared library", problem);
    return handle;
}

static void *search_folders(const candidate *wanted) {
    for (int i = 0; i < COUNT_OF(folders); i++) {
        char path[128];
        snprintf(path, sizeof path, "%s%s", folders[i], wanted->file);
        void *handle = open_library(path, &(const char *){NULL});
        if (foreign_symbol(handle, wanted->sample))
            return handle;
    }
    return NULL;
}

static void *handle_of(candidate *library) {
    if (!library->tried) {
        if (library == &candidates[LAPACK] && is_cramped()) /* or netlib's LAPACK may bring in OpenBLAS as its BLAS */
            search_folders(&candidates[BLAS]);
        library->handle = library->file ? search_folders(library) : open_chosen();
        if (library->handle && !was_cramped)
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

static void *symbol_of_wheel(void *handle, const char *name) {
    return has_renamed_routines(handle) ? foreign_symbol(handle, name) : NULL;
}

bool is_leaked_by_a_wheel(const char *name) { return probe_loaded(symbol_of_wheel, name, true); }

bool leads_to_trampoline(void *handle) { return dlsym(handle, "lbt_forward") != NULL; }

static void *symbol_of_programs(void *handle, const char *name) {
    void *address = has_renamed_routines(handle) || leads_to_trampoline(handle) ? NULL : foreign_symbol(handle, name);
    if (!address || is_host_address(address))
        return address;
    if (takes_wide_integers(handle))
        return NULL;
    if (!was_cramped)
        share_threads_with(handle, true);
    return address;
}

/* What the program has loaded comes before what is installed: it is what would have served the name without us. */
static void *find_in_hosts(const char *name) {
    void *address = foreign_symbol(handle_of(&candidates[CHOSEN]), name);
    address = address ? address : probe_loaded(symbol_of_programs, name, true);
    bool is_lapacke = strncasecmp(name, "lapack", strlen("lapack")) == 0;
    for (candidate *library = candidates + 1; library < candidates + COUNT_OF(candidates) && !address; library++)
        if (!is_lapacke || (library != &candidates[LAPACK] && library != &candidates[BLAS]))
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

const char *obstacle_to_hosts(void) {
    return was_cramped && !candidates[OPEN_BLAS].handle && !candidates[LAPACK].handle
               ? "the limit on address space (ulimit -v) leaves too little room to load a host library; OpenBLAS needs "
                 "about 200 MB, and netlib's LAPACK 15"
               : NULL;
}

void stop_for_missing_host(const char *name) {
    if (obstacle_to_hosts())
        stop("%s cannot run, because %s.", name, obstacle_to_hosts());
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
