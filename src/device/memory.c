#include "device/memory.h"

/* What resident data leaves for the buffers. */
static index_t memory_allowed(const device_state *device) {
    size_t cap = settings()->device_memory;
    return (cap && cap < (size_t)device->memory_bytes ? (index_t)cap : device->memory_bytes) - device->resident_bytes;
}

/* Below zero if the cap has been lowered. */
static index_t memory_left(const device_state *device) {
    index_t left = memory_allowed(device);
    for (int i = 0; i < BUFFER_COUNT; i++)
        left -= device->buffers[i].bytes;
    return left;
}

bool has_room_for(const device_state *device, index_t bytes) { return bytes <= memory_left(device); }

/* Queued routines may still be using it. Should they fail, whatever comes next on the device says so. */
static void discard(device_state *device, device_buffer *buffer) {
    for (int queue = 0; buffer->memory && device->is_busy && queue < COMPUTE_QUEUES; queue++)
        device->plugin->finish(device->context, queue);
    if (buffer->memory)
        device->plugin->release(device->context, buffer->memory);
    *buffer = (device_buffer){0};
}

static void discard_all(device_state *device) {
    for (int i = 0; i < BUFFER_COUNT; i++)
        discard(device, &device->buffers[i]);
}

static device_status replace(device_state *device, device_buffer *buffer, index_t bytes) {
    discard(device, buffer);
    device_status status = device->plugin->allocate(device->context, bytes, &buffer->memory);
    *buffer = status == DEVICE_OK ? (device_buffer){buffer->memory, bytes} : (device_buffer){0};
    return status;
}

typedef struct {
    device_state *device;
    index_t bytes;
} reservation;

static device_status replace_operands(void *argument) {
    const reservation *wanted = argument;
    device_buffer *operands = &wanted->device->buffers[OPERANDS];
    if (wanted->bytes > operands->bytes + memory_left(wanted->device))
        discard_all(wanted->device);
    return replace(wanted->device, operands, wanted->bytes);
}

/* A buffer that is much too large is given back if it leaves little room for a routine's workspace. */
device_status reserve_operands(device_state *device, index_t bytes) {
    index_t allowed = memory_allowed(device), have = device->buffers[OPERANDS].bytes;
    if (bytes > allowed)
        return DEVICE_REFUSED;
    if (bytes <= have && memory_left(device) >= 0 && (have <= allowed / 2 || have <= 4 * bytes))
        return DEVICE_OK;
    return run_job(device, replace_operands, &(reservation){device, bytes});
}

void *reserve_buffer(device_state *device, int which, index_t bytes) {
    device_buffer *buffer = &device->buffers[which];
    if (bytes > buffer->bytes && bytes <= buffer->bytes + memory_left(device))
        replace(device, buffer, bytes);
    return bytes <= buffer->bytes ? buffer->memory : NULL;
}

/* The buffers make way if they must. */
device_status allocate_resident(device_state *device, device_buffer *wanted) {
    if (wanted->bytes > memory_allowed(device))
        return DEVICE_REFUSED;
    device_status status = wanted->bytes <= memory_left(device)
                               ? device->plugin->allocate(device->context, wanted->bytes, &wanted->memory)
                               : DEVICE_REFUSED;
    if (status == DEVICE_REFUSED) {
        discard_all(device);
        status = device->plugin->allocate(device->context, wanted->bytes, &wanted->memory);
    }
    device->resident_bytes += status == DEVICE_OK ? wanted->bytes : 0;
    return status;
}

void release_resident(device_state *device, device_buffer block) {
    device->resident_bytes -= block.bytes;
    discard(device, &block);
}
