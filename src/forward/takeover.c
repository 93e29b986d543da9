/* A file is surveyed once, which gives a plan of the slots to change, and then stays loaded. Surveys ask the loader, so
 * take no lock of ours: a thread that is loading a library holds the loader's when it comes here. */
#include "forward/takeover.h"

#include "forward/divert.h"
#include "forward/notice/notice.h"
#include "forward/routines.h"
#include "runtime/imports.h"
#include "runtime/settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    void *const *slot;
    void *before, *after;
    bool is_for_profile;
} change;

typedef struct plan {
    loaded_file file;
    change *changes; /* in the order of the imports */
    int count;
    struct plan *next;
} plan;

/* The lock is for adding a plan, and for writing to slots. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(plan *) plans;
static atomic_bool is_in_force, is_timing;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(lock, unlock, unlock); }

static void *own_function(const char *name) {
    static _Atomic(void *) own_handle;
    if (!own_handle)
        own_handle = dlopen(path_of(&own_handle), RTLD_LAZY | RTLD_NOLOAD);
    return own_handle ? dlsym(own_handle, name) : NULL;
}

typedef struct {
    plan found;
    void *handle;
    bool is_ours, is_a_blas, lacks_memory;
    provider_cache providers;
} survey;

static void add_change(survey *look, import each, void *after, bool is_for_profile) {
    enum { GROWTH = 256 };
    plan *found = &look->found;
    change *changes = found->count % GROWTH ? found->changes
                                            : realloc(found->changes, (size_t)(found->count + GROWTH) * sizeof(change));
    if (!changes) {
        look->lacks_memory = true;
        return;
    }
    changes[found->count++] = (change){each.slot, *each.slot, after, is_for_profile};
    found->changes = changes;
}

/* A slot that leads into its own file may be one that the loader fills on the first call. */
static void *bound_to(const survey *look, import each) {
    loaded_file holder;
    if (!file_holding(*each.slot, &holder) || holder.dlpi_phdr != look->found.file.dlpi_phdr)
        return *each.slot;
    void *global = dlsym(dlopen(NULL, RTLD_LAZY), each.name);
    return global ? global : dlsym(look->handle, each.name);
}

static void *survey_import(void *context, import each) {
    survey *look = context;
    if (!looks_like_a_routine(each.name))
        return NULL;
    void *ours = own_function(each.name), *theirs = ours || has_affix(each.name) ? bound_to(look, each) : NULL;
    if (look->is_ours && ours) /* our names call each other, and a BLAS in the global scope would come between */
        add_change(look, each, ours, false);
    if (look->is_ours || !theirs || is_own_address(theirs))
        return NULL;
    provider library = provider_of(&look->providers, theirs);
    if (ours && !is_forwarding_stub(ours)) {
        bool may_differ = library.may_differ && !has_affix(each.name);
        add_change(look, each, may_differ ? stub_for(each.name, ours, theirs, library.handle) : ours, false);
    } else if ((ours || library.is_wheel) && (library.has_mkl || !(each.is_its_own || look->is_a_blas))) {
        /* The profile leaves out a LAPACK's inner calls. Those by name in a file with MKL built in are a program's. */
        add_change(look, each, stub_for(each.name, NULL, theirs, library.handle), true);
    }
    return NULL;
}

typedef struct {
    const change *next, *end;
} changes_left;

static void *planned_target(void *context, import each) {
    changes_left *left = context;
    if (left->next == left->end || left->next->slot != each.slot)
        return NULL;
    const change *own = left->next++;
    void *wanted = is_in_force && (is_timing || !own->is_for_profile) ? own->after : own->before;
    return wanted == *each.slot ? NULL : wanted;
}

static void carry_out(const plan *each) {
    rebind_imports(&each->file, planned_target, &(changes_left){each->changes, each->changes + each->count});
}

static bool has_plan(const loaded_file *file) {
    for (const plan *each = plans; each; each = each->next)
        if (each->file.dlpi_phdr == file->dlpi_phdr)
            return true;
    return false;
}

/* False if another thread was first. Its plan is the true one, as it saw the slots unchanged. */
static bool adopt(plan *fresh) {
    lock();
    bool is_first = !has_plan(&fresh->file);
    if (is_first) {
        fresh->next = plans;
        plans = fresh;
        carry_out(fresh);
    }
    unlock();
    return is_first;
}

static bool defines(const survey *look, const char *name) {
    return are_in_one_file(dlsym(look->handle, name), look->found.file.dlpi_phdr);
}

/* False without memory. Opening the file also waits until any other thread has finished loading it. */
static bool make_plan(loaded_file file) {
    survey look = {.found.file = file, .is_ours = is_own_address(file.dlpi_phdr), .providers.wants_wheels = true};
    if (has_plan(&file) ||
        !(look.handle = dlopen(is_the_program(&file) ? NULL : file.dlpi_name, RTLD_LAZY | RTLD_NOLOAD)))
        return true;
    look.is_a_blas = defines(&look, "dgemm_") || defines(&look, "dgeev_");
    rebind_imports(&file, survey_import, &look);
    plan *kept = look.found.count > 0 && !look.lacks_memory ? malloc(sizeof *kept) : NULL;
    bool is_complete = kept || (look.found.count == 0 && !look.lacks_memory);
    if (kept)
        *kept = look.found;
    if (!kept || !adopt(kept))
        free(kept), free(look.found.changes), dlclose(look.handle);
    return is_complete;
}

static void switch_all(atomic_bool *state, bool is_on) {
    lock();
    *state = is_on;
    for (const plan *each = plans; each; each = each->next)
        carry_out(each);
    unlock();
}

static void on_load(const void *code) {
    int saved_errno = errno;
    loaded_file file;
    if (is_in_force && file_holding(code, &file)) {
        make_plan(file);
        dlerror(); /* the names that were not found are no error of the program's */
    }
    errno = saved_errno;
}

bool is_load_hook_taken(void) {
    void *program = dlopen(NULL, RTLD_LAZY), *hook = dlsym(program, "__gmon_start__");
    return hook && !is_own_address(hook) && !are_in_one_file(hook, dlsym(program, "xblas_listen_for_loads"));
}

bool listen_for_loads(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/xblas/libxblas_notice.so", own_folder() ? own_folder() : "");
    void *notice = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    __typeof__(xblas_listen_for_loads) *listen = notice ? dlsym(notice, "xblas_listen_for_loads") : NULL;
    if (listen)
        listen(on_load);
    return listen != NULL;
}

/* It is in force before the walk, so that a library that is loaded meanwhile is not missed. Our own file goes first,
 * since the others may call it at once. */
bool take_over(void) {
    bool was_in_force = is_in_force;
    loaded_file file;
    bool is_complete = file_holding(&plans, &file) && make_plan(file);
    refresh_takeover();
    switch_all(&is_in_force, true);
    for (int number = 0; is_complete && file_numbered(number, &file); number++)
        is_complete = make_plan(file);
    if (!is_complete)
        switch_all(&is_in_force, was_in_force);
    dlerror();
    return is_complete;
}

void hand_back(void) { switch_all(&is_in_force, false); }

void refresh_takeover(void) { switch_all(&is_timing, settings()->profile != NULL); }

static void *note_if_served(void *is_found, import each) {
    void *ours = looks_like_a_routine(each.name) && is_own_address(*each.slot) ? own_function(each.name) : NULL;
    *(bool *)is_found |= ours && !is_forwarding_stub(ours);
    return NULL;
}

bool is_served(const char *path) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *loaded;
    loaded_file file;
    bool is_found = false;
    if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0 && file_holding(loaded->l_ld, &file))
        rebind_imports(&file, note_if_served, &is_found);
    if (handle)
        dlclose(handle);
    return is_found;
}
