#include "device/resident.h"

#include "device/executor.h"
#include "device/memory.h"
#include "runtime/clock.h"
#include "runtime/message.h"

#include <string.h>
#include <unistd.h>

/* The driver stages pageable memory on one thread, at a fifth of the link's speed, but starts sooner than we do. */
enum { LEAST_BYTES_TO_STAGE = MIB, EXIT_PATIENCE_SECONDS = 10 };

atomic_bool is_asynchronous;

/* The pipeline moves any words as floats. */
device_status copy_through_staging_s(device_backend *backend, byte_copy copy, bool is_upload);

static device_state *home(void) { return resident_backend->device; }

static device_status run_locked(device_backend *backend, device_job *job, void *argument) {
    if (!lock_device(backend))
        return DEVICE_LOST;
    device_status status = run_job(backend->device, job, argument);
    unlock_device(backend, status);
    return status;
}

static device_status after_queueing(device_status status, bool must_finish) {
    home()->is_busy = true;
    return status == DEVICE_OK && (must_finish || !is_asynchronous) ? finish_routines(home()) : status;
}

static device_status allocate(void *wanted) { return allocate_resident(home(), wanted); }

device_status allocate_on_device(memory_block *block) {
    device_buffer wanted = {NULL, block->bytes};
    device_status status = run_locked(resident_backend, allocate, &wanted);
    block->start = wanted.memory;
    return status;
}

static device_status release(void *block) {
    device_status status = finish_routines(home());
    release_resident(home(), *(const device_buffer *)block);
    return status;
}

void release_on_device(memory_block block) {
    run_locked(resident_backend, release, &(device_buffer){block.start, block.bytes});
}

static device_status pin(void *argument) {
    const memory_block *block = argument;
    return home()->plugin->pin(home()->context, block->start, block->bytes);
}

static device_status unpin(void *start) { return home()->plugin->unpin(home()->context, start), DEVICE_OK; }

bool pin_on_host(memory_block block) { return run_locked(resident_backend, pin, &block) == DEVICE_OK; }
void unpin_on_host(memory_block block) { run_locked(resident_backend, unpin, block.start); }

/* The program may use its host memory as soon as we return. */
static device_status queue_copy(void *argument) {
    const byte_copy *copy = argument;
    return after_queueing(home()->plugin->copy(home()->context, MAIN_QUEUE, copy),
                          !is_resident(copy->to) || !is_resident(copy->from));
}

static bool is_worth_staging(byte_copy copy, const void *host) {
    index_t all =
        copy.bytes | copy.to_pitch | copy.from_pitch | (index_t)(uintptr_t)copy.to | (index_t)(uintptr_t)copy.from;
    return copy.bytes * copy.count >= LEAST_BYTES_TO_STAGE && all % sizeof(float) == 0 &&
           block_holding(host).kind != PINNED && min(copy.to_pitch, copy.from_pitch) >= copy.bytes;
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
        return copy_through_staging_s(resident_backend, copy, is_to_device);
    int64_t began = nanoseconds();
    device_status status = run_locked(resident_backend, queue_copy, &copy);
    thread_traffic.bytes += is_to_device != is_from_device ? copy.bytes * copy.count : 0;
    thread_traffic.copy_nanoseconds += nanoseconds() - began;
    return status;
}

static device_status merge_piece(void *argument) {
    const byte_changes *piece = argument;
    index_t bytes = piece->bytes;
    device_status status = queue_copy(&(byte_copy){piece->room, piece->resident, bytes, 1, bytes, bytes});
    for (index_t i = 0; i < bytes; i++)
        if (piece->after[i] != piece->before[i])
            piece->room[i] = piece->after[i];
    return status == DEVICE_OK ? queue_copy(&(byte_copy){piece->resident, piece->room, bytes, 1, bytes, bytes})
                               : status;
}

device_status merge_on_device(byte_changes changes) {
    device_status status = DEVICE_OK;
    for (index_t done = 0; done < changes.bytes && status == DEVICE_OK; done += MERGED_BYTES) {
        byte_changes piece = {changes.resident + done, changes.before + done, changes.after + done,
                              min(MERGED_BYTES, changes.bytes - done), changes.room};
        if (memcmp(piece.before, piece.after, (size_t)piece.bytes) != 0)
            status = run_locked(resident_backend, merge_piece, &piece);
    }
    return status;
}

static device_status queue_fill(void *fill) {
    return after_queueing(home()->plugin->fill(home()->context, fill), false);
}

device_status fill_on_device(random_fill fill) { return run_locked(resident_backend, queue_fill, &fill); }

static device_status finish(void *device) { return finish_routines(device); }

device_status wait_for_device(void) { return run_locked(resident_backend, finish, home()); }

typedef struct {
    device_backend *backend;
    operation *op;
    const void *record;
} resident_call;

static device_status queue_call(void *argument) {
    const resident_call *call = argument;
    return after_queueing(run_on_device(call->backend, call->op, call->record, false), false);
}

device_status run_resident(device_backend *backend, operation *op, const void *record) {
    int64_t began = nanoseconds();
    device_status status = run_locked(backend, queue_call, &(resident_call){backend, op, record});
    thread_traffic.compute_nanoseconds += nanoseconds() - began;
    return status;
}

outcome outcome_in_place(const operation *op, device_status status) {
    if (status == DEVICE_FAILED)
        stop("%s ran out of GPU memory halfway through data from xblas_device_malloc. Leave more of it free, or set "
             "XBLAS_BACKEND=cpu.",
             op->name);
    return status == DEVICE_OK ? DONE : DECLINED;
}

/* A thread that another's exit has overtaken must not turn that exit into an abort. */
void stop_for_lost_data(void) {
    for (int i = 0; i < EXIT_PATIENCE_SECONDS && is_exiting_elsewhere(); i++)
        sleep(1);
    stop("a call needs data from xblas_device_malloc, and its GPU is gone: %s. XBLAS_BACKEND=cpu keeps such data in "
         "host memory.",
         resident_backend->problem);
}

void copy_or_stop(byte_copy copy) {
    if (copy_anywhere(copy) != DEVICE_OK)
        stop_for_lost_data();
}
