/* What the fake device's files share. */
#pragma once

#include "core/operation.h"
#include "device/plugin.h"

enum { MOST_ROWS = 65536 }; /* of an LU */

device_status next_status(void);

/* Its addresses have a bit set that no mapping has, so the host faults if it reads through one. */
#define DEVICE_BIT ((uintptr_t)1 << 52)

INLINE char *readable(const void *address) { return (char *)((uintptr_t)address & ~DEVICE_BIT); }
INLINE bool is_on_device(const void *address) { return (uintptr_t)address & DEVICE_BIT; }

/* Work on the two queues for routines. It is put off for as long as the events allow. */
typedef void fake_work(operation *op, const void *record);

void enqueue(int queue, fake_work *work, operation *op, const any_record *record);
void drain(int queue);
device_status record_event(device_context *context, int queue, int event);
device_status wait_for_event(device_context *context, int queue, int event);

/* Work counts as running until it has been waited for. */
extern atomic_bool has_unfinished_work;
