/* The memory that the program has had from xblas_device_malloc and xblas_host_malloc, by address. */
#pragma once

#include "runtime/base.h"

#include <stdatomic.h>

typedef enum {
    NOT_OURS,
    RESIDENT, /* on a device, where the CPU cannot read it */
    STAND_IN, /* for that, where no device is in use */
    PINNED,
    PAGEABLE, /* for want of pinning */
} block_kind;

typedef struct {
    char *start;
    index_t bytes;
    block_kind kind;
} memory_block;

/* False without memory to note it in. */
bool add_block(memory_block block);

/* False if another thread has removed it first. */
bool remove_block(memory_block block);

memory_block block_holding(const void *address);

extern _Atomic index_t resident_block_count INTERNAL;

INLINE bool has_resident_blocks(void) { return UNLIKELY(resident_block_count > 0); }
INLINE bool is_resident(const void *address) {
    return has_resident_blocks() && block_holding(address).kind == RESIDENT;
}
