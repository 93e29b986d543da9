/* Exports __gmon_start__.
 *
 * The loader binds a name to us whatever its caller means by it. So each file is looked over as it is loaded, and
 * some of its calls are diverted through a stub of their own:
 * - those meant for a library that may have another convention, which is settled on the first call;
 * - for the profile, those to a wheel's routines that we do not own;
 * - those that we would only forward, in a library that has MKL built in, as PyTorch's has.
 * Any other file is left as it is, and pays nothing for each call. */
#include "forward/divert.h"

#include "forward/routines.h"
#include "forward/stubs.h"
#include "forward/trampoline.h"
#include "forward/watch/watch.h"
#include "runtime/convention.h"
#include "runtime/imports.h"
#include "runtime/library.h"
#include "runtime/message.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xblas/cblas.h>

typedef struct {
    _Atomic(void *) target, theirs;
    void *ours;    /* NULL for a routine that is only timed */
    void *library; /* the handle of theirs */
    char name[48];
} diversion;

_Static_assert(sizeof(diversion) == DIVERSION_BYTES, "as stubs.S lays it out");

INTERNAL diversion diversions[DIVERSION_COUNT];
static _Atomic int diversion_count;
static atomic_bool was_asked_for_wheels;

static void cdotu_by_argument(void *dot, const int *n, const void *x, const int *incx, const void *y, const int *incy) {
    cblas_cdotu_sub(*n, x, *incx, y, *incy, dot);
}
static void cdotc_by_argument(void *dot, const int *n, const void *x, const int *incx, const void *y, const int *incy) {
    cblas_cdotc_sub(*n, x, *incx, y, *incy, dot);
}
static void zdotu_by_argument(void *dot, const int *n, const void *x, const int *incx, const void *y, const int *incy) {
    cblas_zdotu_sub(*n, x, *incx, y, *incy, dot);
}
static void zdotc_by_argument(void *dot, const int *n, const void *x, const int *incx, const void *y, const int *incy) {
    cblas_zdotc_sub(*n, x, *incx, y, *incy, dot);
}

static void *in_callers_convention(const diversion *entry) {
    static const char *const dot_names[] = {"cdotu_", "cdotc_", "zdotu_", "zdotc_"};
    static void *const dots[] = {cdotu_by_argument, cdotc_by_argument, zdotu_by_argument, zdotc_by_argument};
    static atomic_bool warned;
    int bits = integer_bits(entry->library), dot = find_name(entry->name, dot_names, COUNT_OF(dot_names));
    if (bits == 64 && !atomic_exchange(&warned, true))
        warn("calls meant for %s stay with it, because it takes 64-bit integers under the plain names. xblas takes "
             "those under names such as dgemm_64_.",
             path_of(entry->theirs));
    return bits != 32 ? entry->theirs : dot >= 0 && returns_through_argument(entry->theirs) ? dots[dot] : entry->ours;
}

INTERNAL void *resolve_diverted(diversion *entry, const void *caller, timed_call *call) {
    (void)caller;
    if (entry->ours) {
        entry->target = in_callers_convention(entry);
        return entry->target;
    }
    if (settings()->profile)
        profile_forwarded(call, entry->name);
    return entry->theirs;
}

/* When the stubs run out, the caller keeps its own library, which is always right. */
void *stub_for(const char *name, void *ours, void *theirs, void *library) {
    for (int i = 0; i < min(diversion_count, DIVERSION_COUNT); i++)
        if (diversions[i].theirs == theirs && strcmp(diversions[i].name, name) == 0)
            return diversion_stubs[i];
    int number = strlen(name) < sizeof diversions->name ? diversion_count++ : DIVERSION_COUNT;
    if (number >= DIVERSION_COUNT)
        return theirs;
    diversion *entry = &diversions[number];
    memcpy(entry->name, name, strlen(name));
    entry->target = first_diverted_call;
    entry->ours = ours, entry->library = library;
    entry->theirs = theirs;
    return diversion_stubs[number];
}

typedef struct {
    loaded_file file;
    bool is_open, is_relinked;
    void *handle;
    provider_cache providers;
} inspection;

/* What the name would mean to the file if we had not been preloaded. */
static void *meant_by(inspection *look, const char *name) {
    if (!look->is_open && is_the_program(&look->file))
        look->is_relinked = is_linked_with(&look->file, "xblas_version");
    else if (!look->is_open)
        look->handle = dlopen(look->file.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
    look->is_open = true;
    void *meant = look->handle ? dlsym(look->handle, name) : NULL;
    return meant || look->is_relinked ? meant : dlsym(RTLD_NEXT, name);
}

static void *choose_target(void *context, import each) {
    inspection *look = context;
    if (!looks_like_a_routine(each.name))
        return NULL;
    bool is_renamed = has_affix(each.name);
    void *theirs = !is_renamed || (look->providers.wants_wheels && !each.is_its_own) ? meant_by(look, each.name) : NULL;
    provider library = theirs ? provider_of(&look->providers, theirs) : (provider){0};
    if (!(is_renamed ? library.is_wheel : library.may_differ))
        return NULL;
    void *ours = own_symbol_in_force(each.name);
    if (is_forwarding_stub(ours) && each.is_its_own && library.has_mkl)
        return stub_for(each.name, NULL, theirs, library.handle);
    bool is_diverted = is_renamed ? !ours : ours != NULL;
    return is_diverted ? stub_for(each.name, ours, theirs, library.handle) : NULL;
}

/* It does not ask for the settings, which the program may yet change in its environment. */
static void inspect(loaded_file file) {
    int saved_errno = errno;
    bool wants_wheels = was_asked_for_wheels || secure_getenv("XBLAS_PROFILE") || secure_getenv(SHARED_TALLY_VARIABLE);
    inspection look = {file, .providers.wants_wheels = wants_wheels};
    if (is_trampoline(&file))
        adopt_trampoline(&file);
    rebind_imports(&look.file, choose_target, &look);
    if (look.handle)
        dlclose(look.handle);
    if (look.is_open)
        dlerror(); /* the names that were not found are no error of the program's */
    errno = saved_errno;
}

static void inspect_all(void) {
    loaded_file file;
    for (int number = 0; file_numbered(number, &file); number++)
        inspect(file);
}

void divert_wheels(void) {
    if (is_global() && !atomic_exchange(&was_asked_for_wheels, true))
        inspect_all();
}

/* The C library's start-up code calls this in every program and shared library, once it has been relocated and before
 * its constructors. Nothing else tells of a later dlopen: a wrapper around that would change whose search path it uses.
 */
EXPORT void __gmon_start__(void) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    loaded_file file;
    if (file_holding(__builtin_return_address(0), &file))
        inspect(file);
    if (xblas_watch_file)
        xblas_watch_file(__builtin_return_address(0));
}

/* A program built for gprof has taken that name. */
__attribute__((constructor)) static void inspect_without_notice(void) {
    if (!own_symbol_in_force("__gmon_start__"))
        inspect_all();
}
