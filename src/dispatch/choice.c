#include "dispatch/choice.h"

#include "backends/cpu/tuning.h"
#include "device/background.h"
#include "device/emulation.h"
#include "device/loader/plugin.h"
#include "device/rates.h"
#include "runtime/clock.h"
#include "runtime/pool.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    LATE_RATIO = 2,      /* a call is late if it takes over so many times its prediction */
    BACKOFF_FACTOR = 20, /* so finding a device slow again costs a twentieth of the time at most */
};

/* Guesses, for what has never been timed here. */
static const double share_of_rated_link = 0.8, gain_on_base = 1.05, emulated_share_of_single = 0.125;

/* A start in the background costs only a program that ends before it does, so it is risked for this share of its time.
 */
static const double background_share = 0.25;

static findings found;

typedef struct {
    _Atomic int64_t queued_nanoseconds, slow_until, ready_at;
    _Atomic double last_ratio, slowdown; /* of a call's time to its prediction */
} device_load;

static device_load *load_of(const device_backend *backend) {
    static device_load loads[BACKEND_COUNT];
    return &loads[id_of(backend->base ? backend->base : backend)];
}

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
    int saved_errno = errno;
    found.gpu = survey_chosen_gpu();
    EACH_DEVICE_BACKEND (backend)
        found.remembered[id_of(backend)] = remembered_rates(backend, &found.gpu);
    begin_timings(&found.measured, &found.gpu);
    found.why_not_measured = read_timings(&found.measured);
    errno = saved_errno;
}

const findings *survey_machine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_findings);
    return &found;
}

static bool is_woken_gpu(const device_backend *backend) {
    return backend->has_started && backend->context->facts.is_gpu;
}
static bool is_ready_gpu(const device_backend *backend) { return backend->state == READY && is_woken_gpu(backend); }

static bool was_any_gpu_woken(void) {
    EACH_DEVICE_BACKEND (backend)
        if (is_woken_gpu(backend))
            return true;
    return false;
}

/* Once one device has woken the others are left asleep, so that no program pays for two starts. A back end that builds
 * on a woken one is not another. */
static device_rates expected_rates(const device_backend *backend) {
    readiness state = backend->state;
    if (state == READY || state == CLOSED)
        return is_ready_gpu(backend) ? present_rates(backend) : (device_rates){0};
    device_rates remembered = found.remembered[id_of(backend)];
    if (backend->base) {
        device_rates base = expected_rates(backend->base);
        if (base.flops[0] > 0 && remembered.flops[0] > 0)
            return remembered;
        return (device_rates){{gain_on_base * base.flops[0], gain_on_base * base.flops[1]},
                              has_slow_doubles(base) ? emulated_share_of_single * base.flops[0] : 0,
                              base.link_bytes};
    }
    if ((state == UNSTARTED && was_any_gpu_woken()) || found.gpu.vendor == NO_VENDOR ||
        (backend->only_for && backend->only_for != found.gpu.vendor))
        return (device_rates){0};
    return remembered.flops[0] > 0 ? remembered
                                   : (device_rates){.flops = {backend->guessed_flops, backend->guessed_flops}};
}

/* A start holds up all the back ends of its device. One that is overdue may take a good while longer. */
static double seconds_until_ready(const device_backend *backend) {
    int64_t expected = load_of(backend)->ready_at; /* 0 if it was not started in the background */
    EACH_DEVICE_BACKEND (other)
        if (other->device == backend->device && other->state == STARTING)
            return fmax(other->waking_seconds / 4,
                        expected ? 1e-9 * fabs((double)(expected - nanoseconds())) : other->waking_seconds);
    return 0;
}

machine machine_as_it_is(void) {
    prepare_cpu();
    machine here = {tuning.isa, pool_width(), .measured = &survey_machine()->measured};
    EACH_DEVICE_BACKEND (backend) {
        const device_load *load = load_of(backend);
        device_rates rates = expected_rates(backend);
        if (!backend->yields_to || here.devices[id_of(backend->yields_to)].flops[0] == 0)
            here.devices[id_of(backend)] =
                (device_speed){{rates.flops[0], rates.flops[1]},
                               emulated_flops_in_use(rates),
                               rates.link_bytes > 0 ? rates.link_bytes : share_of_rated_link * found.gpu.link_bytes,
                               1e-9 * (double)load->queued_nanoseconds + seconds_until_ready(backend),
                               nanoseconds() < load->slow_until ? load->slowdown : 1};
    }
    return here;
}

/* Why the call would stay on the CPU even if every device were awake and idle, if it would. */
static reason lasting_objection(call_size size) {
    machine here = machine_as_it_is();
    bool has_device = false;
    for (device_speed *device = here.devices; device < here.devices + BACKEND_COUNT; device++) {
        has_device |= device->flops[0] > 0 || device->flops[1] > 0;
        device->waiting_seconds = device->slowdown = 0;
    }
    return !has_device ? GPU_UNUSABLE : !fastest_backend(&here, size).where ? CPU_IS_FASTER : NO_REASON;
}

static bool reaches(_Atomic int64_t *total, double seconds, double wanted) {
    return atomic_fetch_add(total, in_nanoseconds(seconds)) + in_nanoseconds(seconds) >= in_nanoseconds(wanted);
}

static bool is_worth_a_survey(call_size size) {
    static _Atomic int64_t spent;
    machine bare = {.isa = tuning.isa, .threads = pool_width()};
    return spent >= in_nanoseconds(SECONDS_BEFORE_SURVEY) || was_any_gpu_woken() ||
           reaches(&spent, predict_seconds(&bare, NULL, size), SECONDS_BEFORE_SURVEY);
}

static double seconds_to_wake(const device_backend *backend) {
    const device_backend *base = backend->base;
    return backend->waking_seconds + (base && base->state == UNSTARTED ? base->waking_seconds : 0);
}

/* A back end is woken once the time that it would have saved so far, this call included, covers a share of waking it.
 * So a short program never loads a GPU library, and no program loses more than one start of each. */
static bool is_worth_waking(const device_backend *backend, double seconds_saved, double share) {
    static _Atomic int64_t forgone[BACKEND_COUNT];
    return reaches(&forgone[id_of(backend)], seconds_saved, share * seconds_to_wake(backend));
}

static bool wakes(device_backend *backend, double seconds_saved) {
    if (!is_worth_waking(backend, seconds_saved, background_share))
        return false;
    if (!can_start_in_background(backend))
        return is_worth_waking(backend, 0, 1) && (start_device(backend), true);
    device_load *load = load_of(backend);
    load->ready_at = max(load->ready_at, nanoseconds()) + in_nanoseconds(seconds_to_wake(backend));
    return start_in_background(backend), true;
}

/* Credits each sleeper with what it would gain on the back ends before it if all were ready, and leaves it out of
 * `here`. Returns whether one is no longer asleep. */
static bool wakes_one(machine *here, call_size size, bool *would_gain) {
    machine all = *here, growing = *here;
    bool is_asleep[BACKEND_COUNT] = {false};
    EACH_DEVICE_BACKEND (backend) {
        backend_id id = id_of(backend);
        if (seconds_until_ready(backend) > 0)
            all.devices[id].waiting_seconds = growing.devices[id].waiting_seconds = 0;
        if ((is_asleep[id] = backend->state == UNSTARTED))
            here->devices[id] = growing.devices[id] = (device_speed){0};
    }
    EACH_DEVICE_BACKEND (backend) {
        backend_id id = id_of(backend);
        if (!is_asleep[id] || all.devices[id].flops[0] == 0)
            continue;
        double without = fastest_backend(&growing, size).seconds;
        growing.devices[id] = all.devices[id];
        prediction with = fastest_backend(&growing, size);
        *would_gain |= with.where == backend;
        if (with.where == backend && wakes(backend, without - with.seconds))
            return true;
    }
    return false;
}

/* A call waits for a start only if it will still end sooner than on the CPU. Returns whether it has. */
static bool awaits_start(const device_backend *chosen) {
    bool has_waited = false;
    EACH_DEVICE_BACKEND (backend)
        if (chosen && backend->device == chosen->device && backend->state == STARTING)
            start_device(backend), has_waited = true;
    return has_waited;
}

static bool is_any_starting(void) {
    EACH_DEVICE_BACKEND (backend)
        if (backend->state == STARTING)
            return true;
    return false;
}

/* Another process on the device shows as calls that run late. It takes two in a row, since a routine's first is slow
 * anyway. */
static void note_time(device_load *load, double predicted, double seconds) {
    double ratio = seconds / predicted, lasting = fmin(ratio, atomic_exchange(&load->last_ratio, ratio));
    if (lasting > LATE_RATIO) {
        load->slowdown = lasting;
        load->slow_until = nanoseconds() + BACKOFF_FACTOR * in_nanoseconds(predicted * lasting);
    }
}

static placement run_and_time(const machine *here, prediction best, operation *op, const void *record) {
    const device_speed *speed = &here->devices[id_of(best.where)];
    device_load *load = load_of(best.where);
    double own_seconds = best.seconds - speed->waiting_seconds;
    int64_t began = nanoseconds(), ahead = atomic_fetch_add(&load->queued_nanoseconds, in_nanoseconds(own_seconds));
    outcome result = try_on(&best.where->streaming, op, record);
    load->queued_nanoseconds -= in_nanoseconds(own_seconds);
    if (result == DONE && ahead == 0)
        note_time(load, own_seconds / fmax(1, speed->slowdown), 1e-9 * (double)(nanoseconds() - began));
    return result == DONE ? (placement){(uint8_t)id_of(best.where), NO_REASON} : (placement){CPU, WAS_DECLINED};
}

bool may_have_gpu(void) { return vendor() != NO_VENDOR || was_any_gpu_woken(); }

placement try_fastest_device(operation *op, const void *record) {
    if (!may_have_gpu())
        return (placement){CPU, NO_GPU};
    if (!op->cost)
        return (placement){CPU, NEVER_OFFLOADED};
    call_size size = size_of(op, op->count(record));
    /* Before anything is woken, since the shortest calls end here. */
    reason objection = is_worth_a_survey(size) ? lasting_objection(size) : GPU_ASLEEP;
    if (objection != NO_REASON)
        return (placement){CPU, objection};
    machine here;
    prediction best;
    bool would_gain, is_starting, has_changed;
    do {
        is_starting = is_any_starting();
        here = machine_as_it_is(), would_gain = false;
        has_changed = wakes_one(&here, size, &would_gain);
        best = fastest_backend(&here, size);
    } while (has_changed || awaits_start(best.where));
    if (best.where)
        return run_and_time(&here, best, op, record);
    objection = is_starting ? GPU_STARTING : would_gain ? GPU_ASLEEP : lasting_objection(size); /* a start may fail */
    return (placement){CPU, objection != NO_REASON ? objection : GPU_BUSY};
}

/* Small calls and the routines that gain nothing from a GPU are bound by moving bytes, so go where most of them are. */
device_backend *best_for_resident_data(operation *op, const void *record, index_t resident_bytes, index_t host_bytes) {
    device_backend *nearest = resident_bytes >= host_bytes ? resident_backend : NULL;
    call_size size = size_of(op, op->cost ? op->count(record) : (demand){0});
    if (size.flops < LEAST_WORK_TO_WEIGH)
        return nearest;
    size.bytes = (double)host_bytes;
    machine here = machine_as_it_is();
    if (!nearest && !fastest_backend(&here, size).where)
        return NULL;
    EACH_DEVICE_BACKEND (other) {
        if (!other->gains_in_place ||
            (strcmp(other->gains_in_place, op->name) != 0 && emulated_rate(&here.devices[id_of(other)], op) == 0))
            continue;
        double gain = predict_seconds(&here, resident_backend, size) - predict_seconds(&here, other, size);
        if (gain > 0 && (is_ready_gpu(other) || is_worth_waking(other, gain, 1)))
            return other;
    }
    return resident_backend;
}
