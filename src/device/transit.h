/* How the bytes that pass between the host and a device are kept out of the cores' own caches. */
#pragma once

#include "runtime/base.h"

/* A hint to move them to the shared cache. A device reads a core's own at half the speed of the link. */
void demote_lines(const void *memory, index_t bytes);

/* memcpy, without first reading what it overwrites. For results that are too large to stay in a cache. */
void copy_past_caches(void *to, const void *from, index_t bytes);
