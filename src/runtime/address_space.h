/* Address space, which batch systems ration with `ulimit -v`. */
#pragma once

#include "runtime/base.h"

enum { HUGE_PAGE = 2 * MIB };

/* Zeroed pages, or NULL. Unlike malloc, for which glibc reserves 64 MiB on each thread that calls it, this takes only
 * what is asked for. A multiple of HUGE_PAGE comes in huge pages where the kernel allows. */
void *map_pages(index_t bytes);

void unmap_pages(void *memory, index_t bytes);

/* Bytes that the process may still map. */
index_t spare_address_space(void);
