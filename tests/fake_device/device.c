/* Copies happen only when they are waited for, and fresh memory is NaN, so the engine gets away with nothing. */
#include "backends/offload/plugin.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include "fake_device.h"
#pragma GCC visibility pop

static _Atomic long operations, failing_number, allocated_bytes, peak_bytes, copied_bytes;
static atomic_bool failure_is_fatal;

void fake_device_fail_at(long number, int is_fatal) {
    failing_number = number;
    failure_is_fatal = is_fatal;
}
int fake_device_has_failed(void) { return failing_number > 0 && operations >= failing_number; }
long fake_device_peak_bytes(void) { return peak_bytes; }
long fake_device_copied_bytes(void) { return copied_bytes; }

device_status next_status(void) {
    long number = ++operations;
    if (failing_number == 0 || number < failing_number)
        return DEVICE_OK;
    return failure_is_fatal ? DEVICE_LOST : number == failing_number ? DEVICE_REFUSED : DEVICE_OK;
}

static device_status open_fake(device_choice wanted, device_facts *facts) {
    *facts = (device_facts){"fake", 1024 * MIB, true, {1e13, 1e13}, 1};
    return wanted.number == 0 || wanted.is_rank ? next_status() : DEVICE_LOST;
}

static const char *last_error(void) { return "the test made it fail"; }

static device_status allocate_pinned(index_t bytes, void **memory) {
    device_status status = next_status();
    *memory = status == DEVICE_OK ? malloc((size_t)bytes) : NULL;
    return status;
}

static device_status allocate(index_t bytes, void **memory) {
    index_t *block;
    device_status status = allocate_pinned(bytes + CACHE_LINE, (void **)&block);
    if (status == DEVICE_OK) {
        *block = bytes;
        *memory = memset((char *)block + CACHE_LINE, 0xff, (size_t)bytes);
        allocated_bytes += bytes;
        peak_bytes = max(peak_bytes, allocated_bytes);
    }
    return status;
}

static void release(void *memory) {
    index_t *block = (index_t *)((char *)memory - CACHE_LINE);
    allocated_bytes -= *block;
    free(block);
}

static struct {
    device_copy copy;
    bool is_upload;
} pending[COPY_QUEUES];

static device_status start(int queue, const device_copy *copy, bool is_upload) {
    pending[queue].copy = *copy, pending[queue].is_upload = is_upload;
    return next_status();
}

static device_status start_upload(int queue, const device_copy *copy) { return start(queue, copy, true); }
static device_status start_download(int queue, const device_copy *copy) { return start(queue, copy, false); }

/* A failed copy leaves rubbish. */
static device_status finish_copy(int queue) {
    device_status status = next_status();
    device_copy copy = pending[queue].copy;
    for (index_t i = 0; i < copy.count; i++) {
        char *pinned = (char *)copy.pinned + i * copy.bytes, *device = (char *)copy.device + i * copy.pitch;
        char *to = pending[queue].is_upload ? device : pinned;
        status == DEVICE_OK ? memcpy(to, to == device ? pinned : device, (size_t)copy.bytes)
                            : memset(to, 0xff, (size_t)copy.bytes);
    }
    copied_bytes += copy.bytes * copy.count;
    return status;
}

DECLARE_ROUTINE_TABLES(fake_routines);
DECLARE_ROUTINE_TABLES(fake_blas_routines);

#define FAKE_DEVICE(tables)                                                                                \
    {                                                                                                      \
        DEVICE_INTERFACE_VERSION, open_fake, last_error, allocate, release, allocate_pinned, start_upload, \
            start_download, finish_copy, SLOT_TABLES(tables)                                               \
    }

/* As `clblast` it has no LAPACK, like the real one. */
const device_interface *load_plugin(backend_id id, char reason[MESSAGE_BYTES]) {
    static const device_interface complete = FAKE_DEVICE(fake_routines), blas_only = FAKE_DEVICE(fake_blas_routines);
    *reason = '\0';
    return id == CLBLAST ? &blas_only : &complete;
}

const char *machine_root(void) { return getenv("FAKE_MACHINE") ? getenv("FAKE_MACHINE") : "/nowhere"; }
