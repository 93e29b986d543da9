#include "backends/offload/device_memory.h"

/* What resident data leaves for the buffers. */
static index_t memory_allowed(const station *place) {
    size_t cap = settings()->device_memory;
    return (cap && cap < (size_t)place->memory_bytes ? (index_t)cap : place->memory_bytes) - place->resident_bytes;
}

/* Queued routines may still be using it. Should they fail, whatever comes next on the device says so. */
static void discard(station *place, device_buffer *buffer) {
    if (buffer->memory && place->is_busy)
        place->device->finish();
    if (buffer->memory)
        place->device->release(buffer->memory);
    *buffer = (device_buffer){0};
}

static device_status replace(station *place, device_buffer *buffer, index_t bytes) {
    discard(place, buffer);
    device_status status = place->device->allocate(bytes, &buffer->memory);
    *buffer = status == DEVICE_OK ? (device_buffer){buffer->memory, bytes} : (device_buffer){0};
    return status;
}

static device_status replace_operands(station *place, void *context) {
    index_t bytes = *(const index_t *)context;
    if (bytes + place->workspace.bytes > memory_allowed(place))
        discard(place, &place->workspace);
    return replace(place, &place->operands, bytes);
}

/* A buffer that is much too large is given back if it leaves little room for a routine's workspace. */
device_status reserve_operands(station *place, index_t bytes) {
    index_t allowed = memory_allowed(place), have = place->operands.bytes;
    if (bytes > allowed)
        return DEVICE_REFUSED;
    if (bytes <= have && have + place->workspace.bytes <= allowed && (have <= allowed / 2 || have <= 4 * bytes))
        return DEVICE_OK;
    return run_task(place, replace_operands, &bytes);
}

void *take_workspace(station *place, index_t bytes) {
    if (bytes <= place->workspace.bytes)
        return place->workspace.memory;
    if (place->operands.bytes + bytes > memory_allowed(place) || replace(place, &place->workspace, bytes) != DEVICE_OK)
        return NULL;
    return place->workspace.memory;
}

/* The buffers make way if they must. */
device_status allocate_resident(station *place, device_buffer *wanted) {
    index_t spare = memory_allowed(place) - wanted->bytes;
    if (spare < 0)
        return DEVICE_REFUSED;
    device_status status = place->operands.bytes + place->workspace.bytes <= spare
                               ? place->device->allocate(wanted->bytes, &wanted->memory)
                               : DEVICE_REFUSED;
    if (status == DEVICE_REFUSED) {
        discard(place, &place->operands);
        discard(place, &place->workspace);
        status = place->device->allocate(wanted->bytes, &wanted->memory);
    }
    place->resident_bytes += status == DEVICE_OK ? wanted->bytes : 0;
    return status;
}

void release_resident(station *place, device_buffer block) {
    place->resident_bytes -= block.bytes;
    discard(place, &block);
}
