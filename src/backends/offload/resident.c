/* Compiled once, with the scalar float, as which the pipeline moves any words. */
#include "backends/offload/resident.h"

#include "backends/offload/pipeline.h"
#include "runtime/clock.h"
#include "runtime/message.h"

#include <string.h>
#include <unistd.h>

/* The driver stages pageable memory on one thread, at a fifth of the link's speed, but starts sooner than we do. */
enum { LEAST_BYTES_TO_STAGE = MIB, EXIT_PATIENCE_SECONDS = 10 };

atomic_bool is_asynchronous;

static device_status in_turn(station_task *task, void *context) {
    offloader *keeper = resident_keeper();
    if (!take_turn_to_queue(keeper))
        return DEVICE_LOST;
    device_status status = run_task(keeper->station, task, context);
    end_turn(keeper, status);
    return status;
}

static device_status after_queueing(station *place, device_status status, bool must_finish) {
    place->is_busy = true;
    return status == DEVICE_OK && (must_finish || !is_asynchronous) ? finish_routines(place) : status;
}

static device_status allocate(station *place, void *wanted) { return allocate_resident(place, wanted); }

device_status allocate_on_device(memory_block *block) {
    device_buffer wanted = {NULL, block->bytes};
    device_status status = in_turn(allocate, &wanted);
    block->start = wanted.memory;
    return status;
}

static device_status release(station *place, void *block) {
    device_status status = finish_routines(place);
    release_resident(place, *(const device_buffer *)block);
    return status;
}

void release_on_device(memory_block block) { in_turn(release, &(device_buffer){block.start, block.bytes}); }

static device_status pin(station *place, void *context) {
    const memory_block *block = context;
    return place->device->residence->pin(block->start, block->bytes);
}

static device_status unpin(station *place, void *start) { return place->device->residence->unpin(start), DEVICE_OK; }

bool pin_on_host(memory_block block) { return in_turn(pin, &block) == DEVICE_OK; }
void unpin_on_host(memory_block block) { in_turn(unpin, block.start); }

/* The program may use its host memory as soon as we return. */
static device_status queue_copy(station *place, void *context) {
    const byte_copy *copy = context;
    return after_queueing(place, place->device->residence->copy(copy),
                          !is_resident(copy->to) || !is_resident(copy->from));
}

static bool is_worth_staging(byte_copy copy, const void *host) {
    index_t all =
        copy.bytes | copy.to_pitch | copy.from_pitch | (index_t)(uintptr_t)copy.to | (index_t)(uintptr_t)copy.from;
    return copy.bytes * copy.count >= LEAST_BYTES_TO_STAGE && all % SCALAR_BYTES == 0 &&
           block_holding(host).kind != PINNED && min(copy.to_pitch, copy.from_pitch) >= copy.bytes;
}

static NOINLINE device_status copy_through_staging(byte_copy copy, bool is_upload) {
    if (!take_turn_to_copy(resident_keeper()))
        return DEVICE_LOST;
    matrix to = general(copy.to, copy.to_pitch / SCALAR_BYTES),
           from = general(copy.from, copy.from_pitch / SCALAR_BYTES);
    pipeline plan;
    begin_pipeline(&plan, resident_keeper(), ANY_VALUES);
    if (is_upload)
        add_upload(&plan, transfer_of(copy.bytes / SCALAR_BYTES, copy.count, from, to));
    else
        add_download(&plan, transfer_of(copy.bytes / SCALAR_BYTES, copy.count, to, from));
    device_status status = run_pipeline(&plan) == DEVICE_OK ? DEVICE_OK : DEVICE_LOST;
    end_turn(resident_keeper(), status);
    return status;
}

device_status copy_anywhere(byte_copy copy) {
    bool is_to_device = is_resident(copy.to), is_from_device = is_resident(copy.from);
    if (!is_to_device && !is_from_device) {
        for (index_t j = 0; j < copy.count; j++)
            memmove((char *)copy.to + j * copy.to_pitch, (const char *)copy.from + j * copy.from_pitch,
                    (size_t)copy.bytes);
        return DEVICE_OK;
    }
    if (is_to_device != is_from_device && is_worth_staging(copy, is_to_device ? copy.from : copy.to))
        return copy_through_staging(copy, is_to_device);
    int64_t began = nanoseconds();
    device_status status = in_turn(queue_copy, &copy);
    thread_traffic.bytes += is_to_device != is_from_device ? copy.bytes * copy.count : 0;
    thread_traffic.copy_nanoseconds += nanoseconds() - began;
    return status;
}

static device_status queue_fill(station *place, void *fill) {
    return after_queueing(place, place->device->residence->fill(fill), false);
}

device_status fill_on_device(random_fill fill) { return in_turn(queue_fill, &fill); }

static device_status finish(station *place, void *context) { return (void)context, finish_routines(place); }

device_status wait_for_device(void) { return in_turn(finish, NULL); }

typedef struct {
    offloader *owner;
    precision p;
    operation op;
    const void *record;
} resident_call;

static device_status queue_call(station *place, void *context) {
    const resident_call *call = context;
    return after_queueing(place, queue_routine(call->owner, call->p, call->op, call->record), false);
}

outcome run_resident(offloader *owner, precision p, operation op, const void *record) {
    if (!can_compute(owner, p) || !take_turn_to_queue(owner))
        return DECLINED;
    int64_t began = nanoseconds();
    device_status status = run_task(owner->station, queue_call, &(resident_call){owner, p, op, record});
    thread_traffic.compute_nanoseconds += nanoseconds() - began;
    end_turn(owner, status);
    return status == DEVICE_OK ? DONE : DECLINED;
}

/* A thread that another's exit has overtaken must not turn that exit into an abort. */
void stop_for_lost_data(void) {
    for (int i = 0; i < EXIT_PATIENCE_SECONDS && is_exiting_elsewhere(); i++)
        sleep(1);
    stop("a call needs data from xblas_device_malloc, and its GPU is gone: %s. XBLAS_BACKEND=cpu keeps such data in "
         "host memory.",
         resident_keeper()->problem);
}

void copy_or_stop(byte_copy copy) {
    if (copy_anywhere(copy) != DEVICE_OK)
        stop_for_lost_data();
}
