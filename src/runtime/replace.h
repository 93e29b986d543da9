/* Writing a file so that readers see the old one or the whole new one, and a failure leaves the old. */
#pragma once

#include "runtime/base.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char path[PATH_MAX], draft[PATH_MAX + 32]; /* no draft for a device or pipe, which is written directly */
} replacement;

/* On failure each of these leaves the cause in errno. */
bool begin_replacing(replacement *file, const char *path);

/* Closes the files. They take their places only if that is wanted and all were written whole. */
bool finish_replacing(replacement *files, int count, bool is_wanted);

bool make_folders_above(const char *path);
