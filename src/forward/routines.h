/* Which of another file's imports are BLAS or LAPACK, and what kind of library they were meant for. */
#pragma once

#include "runtime/library.h"

/* Error handlers do not count: ours suit either width, and know how to find the program's. */
bool looks_like_a_routine(const char *name);

/* Whether it is a wheel's name, or says that it takes 64-bit integers. Such a name has only one convention. */
bool has_affix(const char *name);

/* Whether this function of ours only jumps to the host library. */
bool is_forwarding_stub(const void *function);

/* Only a library that calls may be diverted to has a handle, and so stays loaded. */
typedef struct {
    code_range code;
    void *handle;
    bool may_differ, has_mkl, is_wheel;
} provider;

typedef struct {
    bool wants_wheels; /* or else none counts as one */
    provider known[8];
    int known_count;
} provider_cache;

provider provider_of(provider_cache *cache, const void *function);
