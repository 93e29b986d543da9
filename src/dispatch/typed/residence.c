#include "dispatch/residence.h"

#include "device/resident.h"
#include "device/typed/whole.h"
#include "dispatch/choice.h"
#include "dispatch/typed/resident_drivers.h"
#include "runtime/message.h"

#include <stdlib.h>

/* A resident array and its copy on the host, each from its lowest address. */
typedef struct {
    const array_field *array;
    char *device, *host;
    index_t runs, run_bytes, device_pitch;
} host_copy;

typedef struct {
    int count;
    host_copy each[MAX_ARRAYS];
} copy_list;

/* Only the stored triangle goes back, since another thread may be at work on the other. */
static void copy_back(const host_copy *copy) {
    const array_field *array = copy->array;
    if (array->stored == WHOLE) {
        copy_or_stop(
            (byte_copy){copy->device, copy->host, copy->run_bytes, copy->runs, copy->device_pitch, copy->run_bytes});
        return;
    }
    for (index_t j = 0; j < copy->runs; j++) {
        range own = rows_in(array->stored, array->rows, j);
        index_t skipped = own.first * array->element_bytes, bytes = length(own) * array->element_bytes;
        copy_or_stop((byte_copy){copy->device + j * copy->device_pitch + skipped,
                                 copy->host + j * copy->run_bytes + skipped, bytes, 1, bytes, bytes});
    }
}

/* syevr's outputs are listed at the most that they could hold, which may be more than the program has allocated. */
static void keep_within_block(host_copy *copy) {
    memory_block block = block_holding(copy->device);
    index_t room = block.start + block.bytes - copy->device;
    copy->run_bytes = min(copy->run_bytes, room);
    copy->runs = min(copy->runs, (room - copy->run_bytes) / copy->device_pitch + 1);
}

static host_copy copy_to_host(const array_field *array) {
    index_t step = step_of(array), runs = step == 0 ? 1 : array->columns, bytes = array->element_bytes;
    char *lowest = (char *)*array->at.data + min(0, (runs - 1) * step * bytes);
    host_copy copy = {
        array, lowest, scratch_take(runs * array->rows * bytes), runs, array->rows * bytes, max(1, labs(step)) * bytes};
    if (!copy.host)
        stop("a call on data from xblas_device_malloc needs %lld bytes of host memory for a copy, and there are not so "
             "many",
             (long long)bytes_of(array));
    point_to(array, copy.host + (step < 0 ? (runs - 1) * bytes : 0),
             array->is_vector ? (step > 0) - (step < 0) : array->rows);
    keep_within_block(&copy);
    if (array->use & INPUT)
        copy_or_stop((byte_copy){copy.host, copy.device, copy.run_bytes, copy.runs, copy.run_bytes, copy.device_pitch});
    return copy;
}

static void copy_all_to_host(copy_list *copies, const array_list *list, bool is_for_host) {
    EACH_ARRAY (array, list)
        if (array->is_for_host == is_for_host && is_resident(*array->at.data))
            copies->each[copies->count++] = copy_to_host(array);
}

/* Returns the back end that has run the call, or CPU. A step that is no routine runs where its data is, whatever is
 * forced. The back end that keeps the data stands in for one that may not work on it in place. */
static backend_id try_in_place(request call, index_t resident_bytes, index_t host_bytes) {
    backend_id id = settings()->backend;
    device_backend *chosen = !call.op->count ? resident_backend
                             : id == AUTO    ? best_for_resident_data(call.op, call.record, resident_bytes, host_bytes)
                                             : device_backend_of(id);
    if (!chosen || chosen->device != resident_backend->device)
        return CPU;
    for (; chosen; chosen = chosen->base)
        if (!start_device(chosen) && run_in_place(chosen, call.op, call.record) == DONE)
            return id_of(chosen);
    return CPU;
}

static placement run_on_copies(request call) {
    if (!call.op->count)
        return run_on_cpu(&cpu_executor, call.op, call.record), (placement){CPU, NO_REASON};
    placement result = run_on_host_data(call);
    return (placement){result.where, result.where == CPU ? COPIED_TO_HOST : result.why};
}

static bool has_run(placement result) { return result.where != CPU || result.why != NO_REASON; }

static placement run_single(request call) {
    array_list list;
    list_arrays(&list, call.op, call.record);
    bool has_resident_array = false;
    index_t resident_bytes = 0, host_bytes = 0;
    EACH_ARRAY (array, &list) {
        bool is_there = is_resident(*array->at.data);
        has_resident_array |= is_there;
        *(is_there ? &resident_bytes : &host_bytes) += array->is_for_host ? 0 : bytes_of(array);
    }
    if (!has_resident_array)
        return run_on_host_data(call);
    call.record = &list.record;
    copy_list copies = {0};
    copy_all_to_host(&copies, &list, true);
    placement result = {CPU, NO_REASON};
    if (resident_bytes > 0)
        result = try_resident_driver(call, &list);
    if (resident_bytes > 0 && !has_run(result))
        result.where = (uint8_t)try_in_place(call, resident_bytes, host_bytes);
    if (!has_run(result)) {
        if (resident_backend->state != READY) /* and outputs may be half written */
            stop_for_lost_data();
        copy_all_to_host(&copies, &list, false);
        result = run_on_copies(call);
    }
    for (const host_copy *copy = copies.each; copy < copies.each + copies.count; copy++)
        if (copy->array->use & OUTPUT)
            copy_back(copy);
    scratch_release(copies.each[0].host);
    return result;
}

static int resident_operands(product_call call) {
    return is_resident(call.c.data) + (call.k > 0 ? is_resident(call.a.data) + is_resident(call.b.data) : 0);
}

/* An evenly spaced batch that is all resident is one launch. Any other that has resident data goes one by one. */
static placement run_batch(request call) {
    const batch_call *batch = call.record;
    int resident = 0;
    for (index_t i = 0; i < (batch->c.list ? batch->count : 1) && resident == 0; i++)
        resident = resident_operands(batch_member(batch, i));
    if (resident == 0)
        return run_on_host_data(call);
    placement result = {(uint8_t)(!batch->c.list && resident == 3 ? try_in_place(call, 1, 0) : CPU), NO_REASON};
    for (index_t i = result.where == CPU ? 0 : batch->count; i < batch->count; i++) {
        product_call member = batch_member(batch, i);
        result = run_single((request){call.op->member, &member, call.work, call.caller});
    }
    return result;
}

placement JOIN(run_on_any_data_, PREFIX)(request call) { return call.op->member ? run_batch(call) : run_single(call); }
