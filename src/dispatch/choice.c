#include "dispatch/choice.h"

#include "backends/cpu/tuning.h"
#include "backends/offload/offloader.h"
#include "backends/offload/plugin.h"
#include "runtime/clock.h"
#include "runtime/pool.h"

#include <errno.h>
#include <math.h>

enum { SHY_FACTOR = 20 }; /* so finding a device slow again costs a twentieth of the time at most */

static findings found;

static struct device_load {
    _Atomic int64_t queued_nanoseconds, slow_until;
    _Atomic double last_ratio, slowdown; /* of a call's time to its prediction */
} loads[BACKEND_COUNT];

static struct device_load *load_of(backend_id id) { return &loads[id == CUBLAS ? CUDA : id]; }

static int64_t in_nanoseconds(double seconds) { return (int64_t)(1e9 * fmin(seconds, 1e6)); }

static gpu_vendor vendor(void) {
    static _Atomic int known = -1;
    if (known < 0) {
        int saved_errno = errno;
        known = (int)find_gpu_vendor(machine_root());
        errno = saved_errno;
    }
    return (gpu_vendor)known;
}

static void read_findings(void) {
    int saved_errno = errno, device = settings()->device;
    found.gpu = survey_gpu(machine_root(), device == DEVICE_BY_RANK ? settings()->job.local_rank : device);
    begin_timings(&found.measured, &found.gpu);
    found.why_not_measured = read_timings(&found.measured);
    errno = saved_errno;
}

const findings *survey_machine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_findings);
    return &found;
}

static bool is_ready_gpu(backend_id id) {
    const offloader *device = offload_backend(id)->offloader;
    return device->state == READY && device->facts.is_gpu;
}

static bool was_any_gpu_woken(void) {
    for (backend_id id = CUDA; id < BACKEND_COUNT; id++) {
        const offloader *device = offload_backend(id)->offloader;
        if (device->has_started && device->facts.is_gpu)
            return true;
    }
    return false;
}

/* Once one device has woken the others are left asleep, so that no program pays for two starts. `cublas` is not
 * another. */
machine machine_as_it_is(void) {
    prepare_cpu();
    machine here = describe_machine(tuning.isa, pool_width(), &survey_machine()->gpu, &found.measured);
    for (backend_id id = CUDA; id < BACKEND_COUNT; id++) {
        const offloader *device = offload_backend(id)->offloader;
        const struct device_load *load = load_of(id);
        if (is_ready_gpu(id))
            here.devices[id] = (device_speed){{device->facts.flops[0], device->facts.flops[1]},
                                              1e-9 * (double)load->queued_nanoseconds,
                                              nanoseconds() < load->slow_until ? load->slowdown : 1};
        else if (device->state < READY && device->base && is_ready_gpu(device->base->id))
            here.devices[id] = here.devices[device->base->id];
        else if (device->state >= READY || was_any_gpu_woken() || (device->base && device->base->state == CLOSED))
            here.devices[id] = (device_speed){0};
    }
    if (here.devices[CUDA].flops[0] > 0) /* CLBlast is slower on the same card, whatever an untimed guess says */
        here.devices[CLBLAST] = (device_speed){0};
    return here;
}

/* Why the call would stay on the CPU even if every device were awake and idle, if it would. */
static reason lasting_objection(precision p, operation op, demand need) {
    machine here = machine_as_it_is();
    bool has_device = false;
    for (device_speed *device = here.devices; device < here.devices + BACKEND_COUNT; device++) {
        has_device |= device->flops[0] > 0 || device->flops[1] > 0;
        device->waiting_seconds = device->slowdown = 0;
    }
    return !has_device ? GPU_UNUSABLE : fastest_backend(&here, p, op, need).where == CPU ? CPU_IS_FASTER : NO_REASON;
}

static bool reaches(_Atomic int64_t *total, double seconds, double wanted) {
    return atomic_fetch_add(total, in_nanoseconds(seconds)) + in_nanoseconds(seconds) >= in_nanoseconds(wanted);
}

static bool is_worth_a_survey(precision p, operation op, demand need) {
    static _Atomic int64_t spent;
    machine bare = {.isa = tuning.isa, .threads = pool_width()};
    return spent >= in_nanoseconds(SECONDS_BEFORE_SURVEY) || was_any_gpu_woken() ||
           reaches(&spent, predict_seconds(&bare, CPU, p, op, need), SECONDS_BEFORE_SURVEY);
}

/* A back end is woken once the time that it would have saved so far, this call included, covers waking it. So a short
 * program never loads a GPU library, and no program loses more than one start of each. */
static bool is_worth_waking(backend_id id, double seconds_saved) {
    static _Atomic int64_t forgone[BACKEND_COUNT];
    const offloader *base = offload_backend(id)->offloader->base;
    return reaches(&forgone[id], seconds_saved,
                   waking_seconds(id) + (base && base->state != READY ? waking_seconds(base->id) : 0));
}

/* Credits each sleeper with what it would gain on the back ends before it, and leaves it out of `here`. Returns whether
 * one has been started, which settles its state. */
static bool wakes_one(machine *here, precision p, operation op, demand need, bool *would_gain) {
    machine all = *here;
    for (backend_id id = CUDA; id < BACKEND_COUNT; id++)
        if (!is_ready_gpu(id))
            here->devices[id] = (device_speed){0};
    machine growing = *here;
    for (backend_id id = CUDA; id < BACKEND_COUNT; id++) {
        if (is_ready_gpu(id) || all.devices[id].flops[0] == 0)
            continue;
        double without = fastest_backend(&growing, p, op, need).seconds;
        growing.devices[id] = all.devices[id];
        prediction with = fastest_backend(&growing, p, op, need);
        *would_gain |= with.where == id;
        if (with.where == id && is_worth_waking(id, without - with.seconds))
            return start_offloader(offload_backend(id)->offloader), true;
    }
    return false;
}

/* Another process on the device shows as calls that run late. It takes two in a row, since a routine's first is slow
 * anyway. */
static void note_time(struct device_load *load, double predicted, double seconds) {
    double ratio = seconds / predicted, lasting = fmin(ratio, atomic_exchange(&load->last_ratio, ratio));
    if (lasting > 2) {
        load->slowdown = lasting;
        load->slow_until = nanoseconds() + SHY_FACTOR * in_nanoseconds(predicted * lasting);
    }
}

static outcome run_on_device(const machine *here, prediction best, precision p, operation op, const void *record) {
    const device_speed *speed = &here->devices[best.where];
    struct device_load *load = load_of(best.where);
    double own_seconds = best.seconds - speed->waiting_seconds;
    int64_t began = nanoseconds(), ahead = atomic_fetch_add(&load->queued_nanoseconds, in_nanoseconds(own_seconds));
    outcome result = try_on(offload_backend(best.where), p, op, record);
    load->queued_nanoseconds -= in_nanoseconds(own_seconds);
    if (result == DONE && ahead == 0)
        note_time(load, own_seconds / fmax(1, speed->slowdown), 1e-9 * (double)(nanoseconds() - began));
    return result;
}

backend_id try_fastest_device(precision p, operation op, const void *record, reason *why_not) {
    if (vendor() == NO_VENDOR && !was_any_gpu_woken())
        return *why_not = NO_GPU, CPU;
    if (!is_ever_offloaded(op))
        return *why_not = NEVER_OFFLOADED, CPU;
    demand need = demand_of(p, op, record);
    if (!is_worth_a_survey(p, op, need))
        return *why_not = GPU_ASLEEP, CPU;
    reason objection = lasting_objection(p, op, need); /* first, since the shortest calls end here */
    if (objection != NO_REASON)
        return *why_not = objection, CPU;
    machine here;
    bool would_gain = false;
    do
        here = machine_as_it_is(), would_gain = false;
    while (wakes_one(&here, p, op, need, &would_gain));
    prediction best = fastest_backend(&here, p, op, need);
    if (best.where == CPU) {
        objection = would_gain ? GPU_ASLEEP : lasting_objection(p, op, need); /* a device may have failed to wake */
        return *why_not = objection != NO_REASON ? objection : GPU_BUSY, CPU;
    }
    return run_on_device(&here, best, p, op, record) == DONE ? best.where : (*why_not = WAS_DECLINED, CPU);
}

/* Small calls and the routines that gain nothing from a GPU are bound by moving bytes, so go where most of them are. */
backend_id best_for_resident_data(precision p, operation op, const void *record, index_t resident_bytes,
                                  index_t host_bytes) {
    backend_id nearest = resident_bytes >= host_bytes ? CUDA : CPU;
    demand need = is_ever_offloaded(op) ? demand_of(p, op, record) : (demand){0};
    if (need.flops < LEAST_WORK_TO_WEIGH)
        return nearest;
    need.bytes = (double)host_bytes;
    machine here = machine_as_it_is();
    if (nearest == CPU && fastest_backend(&here, p, op, need).where == CPU)
        return CPU;
    double gain =
        op != OP_GEMM ? 0 : predict_seconds(&here, CUDA, p, op, need) - predict_seconds(&here, CUBLAS, p, op, need);
    return gain > 0 && (is_ready_gpu(CUBLAS) || is_worth_waking(CUBLAS, gain)) ? CUBLAS : CUDA;
}
