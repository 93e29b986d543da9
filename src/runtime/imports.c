#include "runtime/imports.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, POINTER_IN_DATA = R_X86_64_64 };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT, POINTER_IN_DATA = R_AARCH64_ABS64 };
#endif

static void *at(const loaded_file *file, uintptr_t offset) {
    return (void *)(file->dlpi_addr + offset); /* NOLINT(performance-no-int-to-ptr): the loader gives a number */
}

/* The first segment of this type, around `address` unless that is NULL. */
static const Elf64_Phdr *segment(const loaded_file *file, uint32_t type, const void *address) {
    for (const Elf64_Phdr *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
        if (part->p_type == type && (!address || (uintptr_t)address - file->dlpi_addr - part->p_vaddr < part->p_memsz))
            return part;
    return NULL;
}

typedef struct {
    const void *address;
    int to_skip;
    loaded_file *found;
} file_search;

static int keep_if_wanted(loaded_file *file, size_t size, void *context) {
    (void)size;
    file_search *search = context;
    *search->found = *file;
    return search->address ? segment(file, PT_LOAD, search->address) != NULL : search->to_skip-- == 0;
}

bool file_holding(const void *address, loaded_file *file) {
    return address && dl_iterate_phdr(keep_if_wanted, &(file_search){address, 0, file});
}

bool file_numbered(int number, loaded_file *file) {
    return dl_iterate_phdr(keep_if_wanted, &(file_search){NULL, number, file});
}

static const Elf64_Dyn *dynamic_section(const loaded_file *file) {
    static const Elf64_Dyn empty = {DT_NULL, {0}};
    const Elf64_Phdr *part = segment(file, PT_DYNAMIC, NULL);
    return part ? at(file, part->p_vaddr) : &empty;
}

static uintptr_t value_of(const loaded_file *file, int64_t tag) {
    const Elf64_Dyn *entry = dynamic_section(file);
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has already added the file's address wherever it could write to the section. */
static const void *table_of(const loaded_file *file, int64_t tag) {
    uintptr_t value = value_of(file, tag);
    return at(file, value < file->dlpi_addr ? value : value - file->dlpi_addr);
}

bool is_linked_with(const loaded_file *file, const char *name) {
    const char *strings = table_of(file, DT_STRTAB);
    bool is_found = false;
    for (const Elf64_Dyn *entry = dynamic_section(file); entry->d_tag != DT_NULL && !is_found; entry++) {
        void *library = entry->d_tag == DT_NEEDED ? dlopen(strings + entry->d_un.d_val, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (library)
            is_found = dlsym(library, name) != NULL, dlclose(library);
    }
    return is_found;
}

/* Of the pages that the loader has made read-only after filling them. */
static bool set_protection(const loaded_file *file, int protection) {
    const Elf64_Phdr *part = segment(file, PT_GNU_RELRO, NULL);
    uintptr_t page_mask = -(uintptr_t)getpagesize(), first = part ? part->p_vaddr & page_mask : 0;
    return !part || mprotect(at(file, first), ((part->p_vaddr + part->p_memsz) & page_mask) - first, protection) == 0;
}

void rebind_imports(const loaded_file *file, import_chooser *choose, void *context) {
    const Elf64_Sym *symbols = table_of(file, DT_SYMTAB);
    const char *strings = table_of(file, DT_STRTAB);
    bool is_writable = false;
    for (int of_calls = 0; of_calls < 2; of_calls++) {
        const Elf64_Rela *relocations = table_of(file, of_calls ? DT_JMPREL : DT_RELA);
        size_t count = value_of(file, of_calls ? DT_PLTRELSZ : DT_RELASZ) / sizeof *relocations;
        for (size_t i = of_calls ? 0 : value_of(file, DT_RELACOUNT); i < count; i++) { /* those before have no name */
            uint32_t type = ELF64_R_TYPE(relocations[i].r_info);
            if ((type != CALL_SLOT && type != ADDRESS_SLOT && type != POINTER_IN_DATA) || relocations[i].r_addend != 0)
                continue;
            const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
            void **slot = at(file, relocations[i].r_offset);
import each = {strings + symbol->st_name, slot, symbol->st_shndx != SHN_UNDEF };
            void *target = ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT ? NULL : choose(context, each);
            if (target && !is_writable)
                is_writable = set_protection(file, PROT_READ | PROT_WRITE);
            if (target && is_writable && (segment(file, PT_LOAD, slot)->p_flags & PF_W))
                *slot = target;
        }
    }
    if (is_writable)
        set_protection(file, PROT_READ);
}
