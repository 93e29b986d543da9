/* The program's own data on the device of resident_backend: allocating, copying and filling it, and calls that need no
 * more. */
#pragma once

#include "device/device.h"
#include "runtime/blocks.h"

/* While this is set, work on resident data alone is not waited for. */
extern atomic_bool is_asynchronous INTERNAL;

device_status allocate_on_device(memory_block *block);
void release_on_device(memory_block block);

bool pin_on_host(memory_block block);
void unpin_on_host(memory_block block);

/* Either side may be resident, or neither. */
device_status copy_anywhere(byte_copy copy);

enum { MERGED_BYTES = MIB };

typedef struct {
    char *resident;
    const char *before, *after; /* on the host */
    index_t bytes;
    char *room; /* for MERGED_BYTES */
} byte_changes;

/* Writes the bytes that differ. The others keep whatever another thread has put there since. */
device_status merge_on_device(byte_changes changes);

device_status fill_on_device(random_fill fill);
device_status wait_for_device(void);

/* Every operand is resident, or is one that the plug-in takes on the host. */
device_status run_resident(device_backend *backend, operation *op, const void *record);

/* Stops the process if the call has failed with the program's data half written. */
outcome outcome_in_place(const operation *op, device_status status);

/* For a BLAS or LAPACK call, which has no way to report that its data is gone. */
_Noreturn void stop_for_lost_data(void);
void copy_or_stop(byte_copy copy);
