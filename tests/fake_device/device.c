/* Copies happen only when they are waited for, and fresh memory is NaN, so the engine gets away with nothing. */
#include "device/device.h"
#include "backends/cpu/tuning.h"
#include "device/loader/plugin.h"
#include "inside.h"
#include "runtime/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>

#pragma GCC visibility push(default)
#include "fake_device.h"
#pragma GCC visibility pop

static _Atomic long operations, failing_number, allocated_bytes, peak_bytes, copied_bytes, unstaged_bytes, waits;
static char *staging;
atomic_bool has_unfinished_work;
static atomic_bool failure_is_fatal;

void fake_device_fail_now(void) { fake_device_fail_at(operations + 1, true); }

void fake_device_fail_at(long number, int is_fatal) {
    failing_number = number;
    failure_is_fatal = is_fatal;
}
int fake_device_has_failed(void) { return failing_number > 0 && operations >= failing_number; }
long fake_device_peak_bytes(void) { return peak_bytes; }
long fake_device_copied_bytes(void) { return copied_bytes; }

long fake_device_unstaged_bytes(void) { return unstaged_bytes; }
long fake_device_waits(void) { return waits; }
int fake_device_is_busy(void) { return has_unfinished_work; }

device_status next_status(void) {
    long number = ++operations;
    if (failing_number == 0 || number < failing_number)
        return DEVICE_OK;
    return failure_is_fatal ? DEVICE_LOST : number == failing_number ? DEVICE_REFUSED : DEVICE_OK;
}

static atomic_bool is_start_held, is_starting;

void fake_device_hold_start(int is_held) { is_start_held = is_held; }
int fake_device_is_starting(void) { return is_starting; }

/* Stands for a vendor's handler, which takes its library apart. */
static void leave_at_exit(void) {
    if (is_starting)
        abort();
}

static device_status open_fake(device_context *context, device_choice wanted) {
    prepare_cpu(), atexit(leave_at_exit);
    for (is_starting = true; is_start_held;)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    is_starting = false;
    context->facts = (device_facts){"fake", 1024 * MIB,   {MOST_ROWS, MOST_ROWS, MOST_ROWS, MOST_ROWS},
                                    true,   {1e13, 1e13}, .siblings = 1};
    context->facts.can_emulate = context->base && getenv("FAKE_EMULATION");
    (void)LOST_BECAUSE(context, "the test made it fail");
    return wanted.number == 0 || wanted.is_rank ? next_status() : DEVICE_LOST;
}

/* $FAKE_RATES has cuBLAS's TFLOP/s in single, double and emulated precision, and the link's GB/s. */
static device_status measure(device_context *context, const void *pinned, device_rates *found) {
    char *text = getenv("FAKE_RATES");
    double rates[4] = {10, 10, 5, 40}, share = context->base ? 1e12 : 0.95e12;
    for (int i = 0; text && i < 4; i++)
        rates[i] = strtod(text, &text);
    *found = (device_rates){{share * rates[0], share * rates[context->emulation_gain > 0 ? 2 : 1]}, 0, 1e9 * rates[3]};
    return (void)pinned, next_status();
}

static device_status take(index_t bytes, void **memory) {
    device_status status = next_status();
    *memory = status == DEVICE_OK ? malloc((size_t)bytes) : NULL;
    return status;
}

static device_status allocate_pinned(device_context *context, index_t bytes, void **memory) {
    (void)context;
    device_status status = take(bytes, memory);
    staging = *memory;
    return status;
}

/* Blocks stay on a list, since a leak checker does not recognize the addresses that the engine keeps. */
typedef struct header {
    index_t bytes;
    LIST_ENTRY(header) others;
} header;

static LIST_HEAD(, header) blocks;

static device_status allocate(device_context *context, index_t bytes, void **memory) {
    (void)context;
    header *block;
    device_status status = take(bytes + CACHE_LINE, (void **)&block);
    if (status == DEVICE_OK) {
        block->bytes = bytes;
        LIST_INSERT_HEAD(&blocks, block, others);
        *memory = (void *)((uintptr_t)memset((char *)block + CACHE_LINE, 0xff, (size_t)bytes) | DEVICE_BIT);
        allocated_bytes += bytes;
        peak_bytes = max(peak_bytes, allocated_bytes);
    }
    return status;
}

static void release(device_context *context, void *memory) {
    (void)context;
    if (has_unfinished_work)
        abort();
    header *block = (header *)(readable(memory) - CACHE_LINE);
    allocated_bytes -= block->bytes;
    LIST_REMOVE(block, others);
    free(block);
}

static byte_copy pending[QUEUES];

/* A failed copy leaves rubbish. */
static device_status carry_out(const byte_copy *copy, device_status status) {
    for (index_t i = 0; i < copy->count; i++) {
        char *to = readable(copy->to) + i * copy->to_pitch;
        status == DEVICE_OK ? memcpy(to, readable(copy->from) + i * copy->from_pitch, (size_t)copy->bytes)
                            : memset(to, 0xff, (size_t)copy->bytes);
    }
    copied_bytes += is_on_device(copy->to) != is_on_device(copy->from) ? copy->bytes * copy->count : 0;
    return status;
}

static device_status start_copy(device_context *context, int queue, const byte_copy *copy) {
    (void)context;
    if (queue >= COMPUTE_QUEUES)
        return pending[queue] = *copy, next_status();
    drain(queue);
    has_unfinished_work = true;
    return next_status() == DEVICE_LOST ? DEVICE_LOST : carry_out(copy, DEVICE_OK);
}

static device_status finish(device_context *context, int queue) {
    (void)context;
    if (queue < COMPUTE_QUEUES) {
        drain(queue);
        waits++;
        has_unfinished_work = false;
        return DEVICE_OK;
    }
    const byte_copy *copy = &pending[queue];
    const char *own_staging = staging + (index_t)(queue - COMPUTE_QUEUES) * STAGING_BYTES;
    unstaged_bytes += copy->to == own_staging || copy->from == own_staging ? 0 : copy->bytes * copy->count;
    return carry_out(copy, next_status());
}

static device_status fill(device_context *context, const random_fill *call) {
    (void)context, drain(MAIN_QUEUE);
    for (index_t i = 0; i < call->n; i++) {
        double value = random_number(call->seed, i, call->is_normal, call->is_double);
        if (call->is_double)
            ((double *)readable(call->x))[i] = value;
        else
            ((float *)readable(call->x))[i] = (float)value;
    }
    has_unfinished_work = true;
    return next_status();
}

static device_status pin(device_context *context, void *memory, index_t bytes) {
    return (void)context, (void)memory, (void)bytes, next_status();
}
static void unpin(device_context *context, void *memory) { (void)context, (void)memory; }

static device_status verify(device_context *context) {
    return (void)context, getenv("FAKE_RESET") ? DEVICE_LOST : DEVICE_OK;
}

#define DECLARE_TABLES(name) extern const named_routine name##_s[], name##_d[], name##_c[], name##_z[]
DECLARE_TABLES(fake_cuda_routines);
DECLARE_TABLES(fake_cublas_routines);
DECLARE_TABLES(fake_clblast_routines);

#define FAKE_PLUGIN(tables) \
    DEVICE_INTERFACE_VERSION, sizeof(device_context), open_fake, .routines = {ALL_PRECISIONS(tables)}
#define MEMORY_AND_QUEUES allocate, release, allocate_pinned, start_copy, finish

/* $FAKE_MISSING names a plug-in that is not installed. */
bool has_plugin(backend_id id) {
    const char *missing = getenv("FAKE_MISSING");
    return !missing || strcmp(missing, backend_names[id]) != 0;
}

const device_plugin *load_plugin(backend_id id, char reason[MESSAGE_BYTES]) {
    static const device_plugin plugins[BACKEND_COUNT] = {
        [CUDA] = {FAKE_PLUGIN(fake_cuda_routines), MEMORY_AND_QUEUES, record_event, wait_for_event, fill, pin, unpin,
                  verify, measure},
        [CUBLAS] = {FAKE_PLUGIN(fake_cublas_routines), .measure = measure},
        [CLBLAST] = {FAKE_PLUGIN(fake_clblast_routines), MEMORY_AND_QUEUES}};
    snprintf(reason, MESSAGE_BYTES, "the test has removed it");
    return has_plugin(id) ? &plugins[id] : NULL;
}

const char *machine_root(void) { return getenv("FAKE_MACHINE") ? getenv("FAKE_MACHINE") : "/nowhere"; }
