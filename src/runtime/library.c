#include "runtime/library.h"

#include "runtime/imports.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];

static Dl_info own_object(void) {
    Dl_info object = {0};
    dladdr(folder, &object);
    return object;
}

/* At load time, because the loader may know us by a relative path and the program may change directory. */
__attribute__((constructor)) static void find_own_folder(void) {
    const char *path = own_object().dli_fname;
    char *last_slash = path && realpath(path, folder) ? strrchr(folder, '/') : NULL;
    *(last_slash ? last_slash : folder) = '\0';
}

const char *own_folder(void) { return *folder ? folder : NULL; }

/* Not by dladdr, which reads through all of a file's names. */
bool are_in_one_file(const void *address, const void *other) {
    loaded_file first, second;
    return file_holding(address, &first) && file_holding(other, &second) && first.dlpi_phdr == second.dlpi_phdr;
}

bool is_own_address(const void *address) { return are_in_one_file(address, folder); }

const char *path_of(const void *address) {
    loaded_file file;
    return file_holding(address, &file) ? file.dlpi_name : "";
}

/* A program that takes a function's address may list the name without defining it, and then only jumps on. */
void *own_symbol_in_force(const char *name) {
    loaded_file file;
    void *address = dlsym(RTLD_DEFAULT, name);
    if (!file_holding(address, &file))
        return NULL;
    if (!is_the_program(&file))
        return is_own_address(address) ? address : NULL;
    const Elf64_Sym *symbol = NULL;
    dladdr1(address, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT);
    return symbol && symbol->st_shndx != SHN_UNDEF ? NULL
                                                   : dlsym(dlopen(path_of(folder), RTLD_LAZY | RTLD_NOLOAD), name);
}

static atomic_bool must_stay_local;

void stay_local(void) { must_stay_local = true; }

void become_global(void) {
    if (!must_stay_local)
        dlopen(own_object().dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

bool is_global(void) { return is_own_address(dlsym(dlopen(NULL, RTLD_LAZY), "xblas_version")); }

void *foreign_symbol(void *handle, const char *name) {
    void *address = handle ? dlsym(handle, name) : NULL;
    return address && !is_own_address(address) ? address : NULL;
}

typedef struct {
    int to_skip;
    bool only_likely;
    char path[PATH_MAX];
} library_search;

static int copy_next_path(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    library_search *search = context;
    const char *file = strrchr(object->dlpi_name, '/');
    bool is_wanted = file && !strstr(file, "xblas") &&
                     (!search->only_likely || strstr(file, "blas") || strstr(file, "lapack") || strstr(file, "mkl_rt"));
    return is_wanted && search->to_skip-- == 0 &&
           snprintf(search->path, sizeof search->path, "%s", object->dlpi_name) > 0;
}

static _Atomic(const char *) hiding_name;
static _Atomic(void *) hiding_address;

void hide_from_probes(const char *name, void *address) {
    hiding_name = name;
    hiding_address = address;
}

static bool is_hidden(void *handle) { return hiding_address && dlsym(handle, hiding_name) == hiding_address; }

/* The list is walked anew for each, because dlopen must not be called from inside the walk. */
void *probe_loaded(library_probe *probe, const char *name, bool only_likely) {
    library_search search = {.only_likely = only_likely};
    for (int number = 0; search.to_skip = number, dl_iterate_phdr(copy_next_path, &search); number++) {
        void *handle = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD),
             *answer = handle && !is_hidden(handle) ? probe(handle, name) : NULL;
        if (answer)
            return answer;
        if (handle)
            dlclose(handle);
    }
    return NULL;
}

/* `code` comes in as the address alone. */
static int widen_to_segment(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    code_range *code = context;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t first = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && code->first - first < segment->p_memsz)
            return *code = (code_range){first, first + segment->p_memsz}, 1;
    }
    return 0;
}

code_range segment_of(const void *address) {
    code_range code = {(uintptr_t)address, (uintptr_t)address};
    dl_iterate_phdr(widen_to_segment, &code);
    return code;
}

/* The handle is kept, so that the answer stays valid. */
void *symbol_seen_from(const void *address, const char *name) {
    Dl_info object;
    return dladdr(address, &object) ? foreign_symbol(dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name) : NULL;
}
