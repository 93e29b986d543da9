/* The slots through which a loaded file calls functions by name, and which the loader has filled or will fill. */
#pragma once

#include "runtime/base.h"

#include <link.h>

typedef struct dl_phdr_info loaded_file;

/* Each is false if there is no such file. They are numbered in the loader's order, from the program at 0. */
bool file_holding(const void *address, loaded_file *file);
bool file_numbered(int number, loaded_file *file);

INLINE bool is_the_program(const loaded_file *file) { return !*file->dlpi_name; }

/* Whether a library that the file was linked with, or a dependency of one, defines the name. */
bool is_linked_with(const loaded_file *file, const char *name);

typedef struct {
    const char *name;
    void *const *slot;
    bool is_its_own; /* a file also calls its own functions by name */
} import;

/* Answers where calls of the name are to go, or NULL to leave them. */
typedef void *import_chooser(void *context, import each);

/* A file's imports always come in the same order. */
void rebind_imports(const loaded_file *file, import_chooser *choose, void *context);
