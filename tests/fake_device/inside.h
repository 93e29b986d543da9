/* What the fake device's files share. */
#pragma once

#include "backends/offload/device.h"

device_status next_status(void);

/* Its addresses have a bit set that no mapping has, so the host faults if it reads through one. */
#define DEVICE_BIT ((uintptr_t)1 << 52)

INLINE char *readable(const void *address) { return (char *)((uintptr_t)address & ~DEVICE_BIT); }
INLINE bool is_on_device(const void *address) { return (uintptr_t)address & DEVICE_BIT; }

/* Routines run at once, but count as running until they have been waited for. */
extern atomic_bool has_unfinished_work;
