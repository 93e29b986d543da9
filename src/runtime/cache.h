/* The files in the user's cache folder. Each is text that begins with its kind and version, and ends with a hash. */
#pragma once

#include "runtime/gpu.h"

#include <limits.h>

enum { HARDWARE_BYTES = 3 * NAME_BYTES };

typedef struct {
    const char *name;
    int version;
} cache_kind;

void name_hardware(char line[HARDWARE_BYTES], const gpu_survey *gpu);

/* Each key has a file of its own. The path is empty for a user without a cache folder. */
void find_cache_file(char path[PATH_MAX], cache_kind kind, const char *key);

/* Returns NULL and gives the lines between the first and the last, to be freed. Or else says why they are of no use. */
const char *read_cache_file(const char *path, cache_kind kind, char **lines);

/* The next line's text after `key`. NULL if it starts with something else. */
const char *take_line(char **lines, const char *key);

/* Replaces the file at one stroke, and makes its folder. On failure errno says why. */
bool write_cache_file(const char *path, cache_kind kind, const char *lines);
