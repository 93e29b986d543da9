/* The trampoline fills a table for 32-bit integers or one for 64-bit integers, by asking dlsym for every name that it
 * knows. Unless it is told to look for the suffix 64_, it takes us for a library of the first kind. But Julia uses the
 * second table, in which we have only the routines that we own. So its calls of dlsym come here, and
 * - a name with that suffix that we lack is answered from Julia's own OpenBLAS;
 * - as it ends a pass over our plain names, it is told to make a second one with the suffix. */
#include "forward/trampoline.h"

#include "forward/divert.h"
#include "runtime/budget.h"
#include "runtime/host.h"
#include "runtime/library.h"
#include "runtime/settings.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <xblas/xblas.h>

#define SUFFIX "64_"
#define SET_THREADS "openblas_set_num_threads" SUFFIX

/* As libblastrampoline.h has them. */
typedef struct {
    void *libraries;
    uint32_t build_flags;
    const char **names;
    uint32_t name_count;
} lbt_config;
typedef int32_t lbt_forward_function(const char *path, int32_t clear, int32_t verbose, const char *suffix_hint);

/* A process has one trampoline, and fills its tables from one thread at a time. */
static struct {
    const char *path;
    void *wide_host;
    bool is_adopted, awaits_default_threads;
} trampoline;

static void *trampoline_function(const char *name) { return dlsym(handle_meant(RTLD_DEFAULT, trampoline.path), name); }

static bool is_last_name(const char *name, const char *suffix) {
    static const lbt_config *config;
    const lbt_config *(*get_config)(void) = config ? NULL : trampoline_function("lbt_get_config");
    config = get_config ? get_config() : config;
    const char *last = config && config->name_count > 0 ? config->names[config->name_count - 1] : NULL;
    return last && strncmp(name, last, strlen(last)) == 0 && strcmp(name + strlen(last), suffix) == 0;
}

static void *handle_if_wide_host(void *handle, const char *name) {
    return foreign_symbol(handle, name) && !leads_to_trampoline(handle) ? handle : NULL;
}

/* Julia gives its BLAS half the cores as it starts, unless one of OpenBLAS's variables is set. Ours has that right too.
 */
static bool overrules_default_threads(void) { return secure_getenv("XBLAS_NUM_THREADS") && !threads_asked_of_others(); }

static void set_threads(int threads) {
    if (trampoline.awaits_default_threads)
        share_threads_with_all();
    else
        xblas_set_num_threads((int)max(threads, 0));
    trampoline.awaits_default_threads = false;
}

static void forward_wide_names(void) {
    lbt_forward_function *forward = trampoline_function("lbt_forward");
    if (forward)
        forward(path_of(&trampoline), false, false, SUFFIX);
}

/* Our C names end in _64, where the trampoline's end in 64_. */
static void *own_wide_symbol(void *own_handle, const char *name, int stem) {
    char renamed[64];
    snprintf(renamed, sizeof renamed, "%.*s_64", stem, name);
    void *address = dlsym(own_handle, name[stem - 1] == '_' ? name : renamed);
    return address && is_own_address(address) ? address : NULL;
}

static void *wide_symbol(void *own_handle, const char *name, int stem) {
    if (strcmp(name, SET_THREADS) == 0)
        return set_threads;
    if (strcmp(name, "openblas_get_num_threads" SUFFIX) == 0)
        return xblas_get_num_threads;
    void *ours = own_wide_symbol(own_handle, name, stem);
    if (ours)
        return ours;
    if (!trampoline.wide_host)
        trampoline.wide_host = probe_loaded(handle_if_wide_host, "dgeev_" SUFFIX, true);
    void *theirs = foreign_symbol(trampoline.wide_host, name);
    return theirs && settings()->profile ? stub_for(name, NULL, theirs, NULL) : theirs;
}

static void *look_up(void *handle, const char *name) {
    handle = handle_meant(handle, trampoline.path);
    int stem = (int)strlen(name) - (int)strlen(SUFFIX);
    bool is_wide = stem > 0 && strcmp(name + stem, SUFFIX) == 0;
    void *version = dlsym(handle, "xblas_version");
    if (version && is_own_address(version)) {
        if (is_wide)
            return wide_symbol(handle, name, stem);
        if (is_last_name(name, "") && probe_loaded(handle_if_wide_host, "dgeev_" SUFFIX, true)) {
            forward_wide_names();
            if (overrules_default_threads())
                share_threads_with_all();
        }
    } else if (trampoline.is_adopted && handle == trampoline.wide_host && strcmp(name, SET_THREADS) == 0) {
        return NULL; /* it has its count from us */
    } else if (trampoline.is_adopted && is_wide && is_last_name(name, SUFFIX) && !leads_to_trampoline(handle)) {
        trampoline.wide_host = dlsym(handle, "dgeev_" SUFFIX) ? handle : trampoline.wide_host;
        forward_wide_names();
    }
    return dlsym(handle, name);
}

static void *choose_look_up(void *context, import each) {
    (void)context;
    return strcmp(each.name, "dlsym") == 0 ? look_up : NULL;
}

static void answer_look_ups(const loaded_file *file) {
    trampoline.path = file->dlpi_name;
    rebind_imports(file, choose_look_up, NULL);
}

void adopt_trampoline(const loaded_file *file) {
    trampoline.is_adopted = true;
    trampoline.awaits_default_threads = dlsym(RTLD_DEFAULT, "jl_effective_threads") && overrules_default_threads();
    answer_look_ups(file);
}

/* It may be the trampoline that is loading us. */
__attribute__((constructor)) static void find_trampoline(void) {
    loaded_file file;
    for (int number = 0; !trampoline.path && file_numbered(number, &file); number++)
        if (is_trampoline(&file))
            answer_look_ups(&file);
}
