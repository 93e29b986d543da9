/* The program's own data on the device of `cuda`: allocating, copying and filling it, and routines that need no more.
 */
#pragma once

#include "backends/offload/offloader.h"
#include "runtime/blocks.h"

INLINE offloader *resident_keeper(void) { return offload_backend(CUDA)->offloader; }

/* While this is set, work on resident data alone is not waited for. */
extern atomic_bool is_asynchronous INTERNAL;

device_status allocate_on_device(memory_block *block);
void release_on_device(memory_block block);

bool pin_on_host(memory_block block);
void unpin_on_host(memory_block block);

/* Either side may be resident, or neither. */
device_status copy_anywhere(byte_copy copy);

device_status fill_on_device(random_fill fill);
device_status wait_for_device(void);

/* Every operand is resident, or is one that the plug-in takes on the host. */
outcome run_resident(offloader *owner, precision p, operation op, const void *record);

/* For a BLAS or LAPACK call, which has no way to report that its data is gone. */
_Noreturn void stop_for_lost_data(void);
void copy_or_stop(byte_copy copy);
