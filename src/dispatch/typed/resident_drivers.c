#include "dispatch/typed/resident_drivers.h"

#include "device/resident.h"
#include "dispatch/model.h"

/* Runs a driver on the CPU, and each of its steps where that step's data is. */
typedef struct {
    executor on;
    request call;
    placement ran; /* on the device, once that has taken a step */
} reaching_executor;

/* A kernel has no list of arrays, so is only for a driver that knows its matrices to be resident. */
static outcome run_kernel(reaching_executor *driver, operation *op, const void *record) {
    driver->ran = (placement){(uint8_t)id_of(resident_backend), NO_REASON};
    return outcome_in_place(op, run_resident(resident_backend, op, record));
}

static outcome place_step(const executor *on, operation *op, const void *record) {
    reaching_executor *driver = (reaching_executor *)on;
    if (!op->list_arrays)
        return run_kernel(driver, op, record);
    placement ran = run_on_any_data((request){op, record, driver->call.work, driver->call.caller});
    if (op->count && device_backend_of(ran.where) && ran.where > driver->ran.where)
        driver->ran = ran;
    return DONE;
}

/* To the first back end of the data's device that has what the operation needs. */
static outcome offer(const executor *on, operation *op, const void *record) {
    backend_id forced = settings()->backend;
    EACH_DEVICE_BACKEND (backend) {
        if (backend->device != resident_backend->device || op->cost->needs > backend->supplies ||
            (forced != AUTO && forced != id_of(backend)))
            continue;
        if (start_device(backend) || try_on(&backend->streaming, op, record) == DECLINED)
            break;
        ((reaching_executor *)on)->ran = (placement){(uint8_t)id_of(backend), NO_REASON};
        return DONE;
    }
    return DECLINED;
}

/* Under `auto`, a small problem is copied, solved and copied back before a device's solver has got going. */
static bool is_for_device(request call, const array_list *list) {
    backend_id forced = settings()->backend;
    const device_backend *chosen = forced == AUTO ? resident_backend : device_backend_of(forced);
    if (!chosen || chosen->device != resident_backend->device || !can_compute(resident_backend, PRECISION) ||
        (forced == AUTO && call.op->level == 0 && call.work < LEAST_WORK_TO_WEIGH))
        return false;
    EACH_ARRAY (array, list)
        if (is_resident(*array->at.data) && (uintptr_t)*array->at.data % SCALAR_BYTES != 0)
            return false;
    return true;
}

placement try_resident_driver(request call, const array_list *list) {
    operation *op = call.op;
    reaching_executor driver = {
        {CPU, {place_step, place_step, place_step, place_step}, .fallback = &cpu_executor, .offer = offer},
        call,
        {CPU, COPIED_TO_HOST}};
    bool is_done = op->needs_host_memory && (op->on_resident_data || op->cost) && is_for_device(call, list) &&
                   ((op->on_resident_data && op->on_resident_data(&driver.on, call.record) == DONE) ||
                    (op->cost && offer(&driver.on, op, call.record) == DONE));
    return is_done ? driver.ran : (placement){CPU, NO_REASON};
}
