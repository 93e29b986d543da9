/* Exports xblas_watch_file and __gmon_start__. */
#include "forward/watch/watch.h"

#include "dispatch/tally.h"
#include "forward/routines.h"
#include "forward/stubs.h"
#include "forward/trampoline.h"
#include "runtime/clock.h"
#include "runtime/convention.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

typedef struct {
    _Atomic(void *) target, routine;
    _Atomic(_Atomic int64_t *) figures;
    tally_key key;
    char padding[DIVERSION_BYTES - 3 * sizeof(void *) - sizeof(tally_key)];
} watched;

INTERNAL watched diversions[DIVERSION_COUNT];
static tally *table;

/* Of libblastrampoline, whose own calls only probe a library. */
static code_range trampoline_code;

/* The outermost call on this thread, to which the time of those inside it belongs. If its error handler jumps out, it
 * is forgotten at the next call that is no deeper in the stack. */
static THREAD_LOCAL struct {
    uintptr_t frame;
    _Atomic int64_t *figures;
} outermost;

INTERNAL void *resolve_diverted(watched *entry, const void *caller, timed_call *call) {
    if ((uintptr_t)call < outermost.frame || lies_in(caller, trampoline_code))
        return entry->routine;
    if (!entry->figures)
        entry->figures = figures_in_tally(table, &entry->key);
    if (entry->figures) {
        outermost.frame = (uintptr_t)call, outermost.figures = entry->figures;
        outermost.figures[CALLS]++;
        *call = (timed_call){entry->key.routine, .watch.began = nanoseconds()};
    }
    return entry->routine;
}

void call_returned(timed_call *call) {
    outermost.figures[NANOSECONDS] += nanoseconds() - call->watch.began;
    outermost.frame = 0;
}

/* dgemm for dgemm_, cblas_dgemm and scipy_cblas_dgemm64_; dgesv for LAPACKE_dgesv_work. */
static tally_key key_for(const char *symbol, backend_id where) {
    static const char *const prefixes[] = {"scipy_", "cblas_", "LAPACKE_"}, *const suffixes[] = {"_", "64", "_",
                                                                                                 "_work", "_sub"};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        symbol += strncmp(symbol, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
    size_t letters = strlen(symbol);
    for (int i = 0; i < COUNT_OF(suffixes); i++) {
        size_t length = strlen(suffixes[i]);
        letters -= letters > length && strncmp(symbol + letters - length, suffixes[i], length) == 0 ? length : 0;
    }
    tally_key key = {.where = (uint8_t)where};
    memcpy(key.routine, symbol, (size_t)min((index_t)letters, sizeof key.routine - 1));
    return key;
}

/* When the stubs run out, the routine goes untimed. */
static void *timing_stub(const char *name, void *routine, backend_id where) {
    uint32_t place = hash_of((const char *)&routine, sizeof routine);
    for (int tried = 0; tried < DIVERSION_COUNT; tried++, place++) {
        watched *entry = &diversions[place % DIVERSION_COUNT];
        void *holder = NULL;
        if (atomic_compare_exchange_strong(&entry->routine, &holder, routine))
            entry->key = key_for(name, where), entry->target = first_diverted_call;
        if ((!holder || holder == routine) && entry->target)
            return diversion_stubs[place % DIVERSION_COUNT];
    }
    return routine;
}

typedef struct {
    code_range code;
    bool has_routines, has_mkl, is_xblas;
} library_kind;

static bool defines(void *handle, const void *code, const char *name) {
    return are_in_one_file(dlsym(handle, name), code);
}

static library_kind kind_around(const void *code) {
    static const char *const samples[] = {"dgemm_",       "dgeev_",          "cblas_dgemm", "LAPACKE_dgeev",
                                          "scipy_dgemm_", "scipy_dgemm_64_", "dgemm_64_"};
    library_kind kind = {.code = segment_of(code)};
    void *handle = *path_of(code) ? dlopen(path_of(code), RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle)
        return kind;
    for (int i = 0; i < COUNT_OF(samples); i++)
        kind.has_routines |= defines(handle, code, samples[i]);
    kind.has_mkl = has_mkl(handle), kind.is_xblas = defines(handle, code, "xblas_version");
    dlclose(handle);
    return kind;
}

/* NULL if it is none of a BLAS or LAPACK. `latest` spares most of the asking. */
static void *timed(const char *name, void *function, library_kind *latest) {
    if (!function || !looks_like_a_routine(name) || !strchr("sdcziL", *name))
        return NULL;
    if (!lies_in(function, latest->code))
        *latest = kind_around(function);
    return latest->has_routines ? timing_stub(name, function, latest->is_xblas ? CPU : OPENBLAS) : NULL;
}

typedef struct {
    const void *code;
    void *handle;
    library_kind own, latest;
} inspection;

/* A slot that the loader has yet to fill leads into the file itself. A library's calls of its own functions count only
 * if it has MKL built in, as PyTorch's has. */
static void *choose_timed(void *context, import each) {
    inspection *look = context;
    if (!looks_like_a_routine(each.name) || (each.is_its_own && !look->own.has_mkl))
        return NULL;
    void *function = *each.slot;
    if (are_in_one_file(function, look->code) && !(function = dlsym(RTLD_DEFAULT, each.name)) && look->handle)
        function = dlsym(look->handle, each.name);
    return timed(each.name, function, &look->latest);
}

/* Julia's calls go through a table that libblastrampoline fills by dlsym. */
static void *(*trampolines_dlsym)(void *handle, const char *name);
static const char *trampolines_path;

static void *look_up_timed(void *handle, const char *name) {
    static THREAD_LOCAL library_kind latest;
    void *function = trampolines_dlsym(handle_meant(handle, trampolines_path), name),
         *stub = lies_in(function, trampoline_code) ? NULL : timed(name, function, &latest);
    return stub ? stub : function;
}

static void *choose_timed_look_up(void *context, import each) {
    (void)context;
    if (strcmp(each.name, "dlsym") != 0 || trampolines_dlsym)
        return NULL;
    trampolines_dlsym = lies_in(*each.slot, trampoline_code) ? (void *)dlsym : *each.slot;
    return look_up_timed;
}

static bool has_name_of_a_blas(const loaded_file *file) {
    const char *name = strrchr(file->dlpi_name, '/');
    return name && (strstr(name, "blas") || strstr(name, "lapack") || strstr(name, "mkl") || strstr(name, "blis"));
}

/* The inner calls of a BLAS or LAPACK are left alone, since there are many. */
static void inspect(const loaded_file *file, const void *code) {
    inspection look = {code, .own = kind_around(code)};
    if (is_trampoline(file)) {
        trampoline_code = look.own.code, trampolines_path = file->dlpi_name;
        rebind_imports(file, choose_timed_look_up, NULL);
    } else if (!(look.own.has_routines && has_name_of_a_blas(file))) {
        look.handle = is_the_program(file) ? NULL : dlopen(file->dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
        rebind_imports(file, choose_timed, &look);
    }
    if (look.handle)
        dlclose(look.handle);
    dlerror(); /* the names that were not found are no error of the program's */
}

/* The loader's lock lets only one thread in. */
EXPORT void xblas_watch_file(const void *code) {
    static bool has_started;
    int saved_errno = errno;
    if (!has_started)
        has_started = true, table = join_tally(secure_getenv(WATCH_TALLY_VARIABLE));
    loaded_file file;
    if (table && !is_own_address(code) && file_holding(code, &file))
        inspect(&file, code);
    errno = saved_errno;
}

/* See divert.c, whose own takes the place of this one. */
EXPORT void __gmon_start__(void) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    xblas_watch_file(__builtin_return_address(0));
}
