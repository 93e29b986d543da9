#include "dispatch/dispatch.h"

#include "backends/cpu/tuning.h"
#include "dispatch/choice.h"
#include "dispatch/profile.h"
#include "dispatch/residence.h"
#include "runtime/blocks.h"
#include "runtime/host.h"
#include "runtime/message.h"
#include "runtime/pool.h"

#include <sched.h>

THREAD_LOCAL placement last_call;

/* Threads that may have read the old settings and be about to open a hot path. Once all are closed, none may. */
static _Atomic int openers;

static void forget_openers(void) { openers = 0; }

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, forget_openers); }

void close_hot_paths(void) {
    while (openers > 0)
        sched_yield();
    EACH_OPERATION (entry)
        (*entry)->limit = (*entry)->profiled_limit = 0;
}

static uint64_t hot_path_limit(void) {
    backend_id forced = settings()->backend;
    if (has_resident_blocks())
        return 0;
    return forced == CPU ? UINT64_MAX : forced == AUTO ? LEAST_WORK_TO_WEIGH : 0;
}

static _Atomic uint64_t *limit_in_force(operation *op) {
    return settings()->profile ? &op->profiled_limit : &op->limit;
}

static void open_hot_path(operation *op) {
    if (*limit_in_force(op) != 0 || hot_path_limit() == 0)
        return;
    openers++;
    *limit_in_force(op) = hot_path_limit();
    openers--;
}

/* A device that started and was lost later has said so itself. */
static const executor *forced_backend(backend_id id) {
    const char *problem;
    const executor *forced = start_backend(id, &problem);
    if (!forced && atomic_compare_exchange_strong(&settings()->backend, &(backend_id){id}, AUTO) &&
        !(device_backend_of(id) && device_backend_of(id)->has_started))
        warn("using auto, because the %s back end cannot start: %s", backend_names[id], problem);
    return forced;
}

/* Gives the back end that has run the call, or the CPU if none has yet. */
static placement try_elsewhere(request call) {
    backend_id id = settings()->backend;
    if (id == CPU)
        return (placement){CPU, NO_REASON};
    if (id != AUTO && is_host_address(call.caller)) /* forcing is for the program's own calls */
        return (placement){CPU, INNER_CALL};
    const executor *forced = id == AUTO ? NULL : forced_backend(id);
    if (forced)
        return try_on(forced, call.op, call.record) == DONE ? (placement){(uint8_t)id, NO_REASON}
                                                            : (placement){CPU, WAS_DECLINED};
    return call.work >= LEAST_WORK_TO_WEIGH ? try_fastest_device(call.op, call.record) : (placement){CPU, NO_REASON};
}

/* A device that has moved no bytes has left every step of an algorithm to the CPU. */
static placement where_it_ran(placement taken, int64_t moved_before) {
    bool was_idle = thread_traffic.bytes == moved_before && device_backend_of(taken.where);
    return was_idle ? (placement){CPU, WAS_DECLINED} : taken;
}

static placement place_whole(request call) {
    int64_t moved_before = thread_traffic.bytes;
    placement ran = try_elsewhere(call);
    if (ran.where == CPU)
        run_on_cpu(&cpu_executor, call.op, call.record);
    return where_it_ran(ran, moved_before);
}

/* Runs a driver on the CPU, and places each of its large steps as if the program had called that. */
typedef struct {
    executor on;
    const void *caller;
    double most_flops;
    placement ran; /* of a step that a device took, or else of the largest */
} weighing_executor;

/* In flops for each element that travels. A thinner step is one of many updates of the same matrix, and the panels
 * between them slow down by more than the model knows once that has left the caches. */
enum { LEAST_STEP_INTENSITY = 200 };

static bool goes_by_steps(const operation *op, const void *record) {
    return op->cost ? op->prefers_steps && op->prefers_steps(record) : op->needs_host_memory;
}

static outcome offer_step(const executor *on, operation *op, const void *record) {
    weighing_executor *driver = (weighing_executor *)on;
    if (is_in_parallel_loop())
        return DECLINED;
    demand need = op->count(record);
    if (need.flops < 2 * LEAST_WORK_TO_WEIGH ||
        (settings()->backend == AUTO && need.flops < LEAST_STEP_INTENSITY * need.elements))
        return DECLINED;
    int64_t moved_before = thread_traffic.bytes;
    placement ran = try_elsewhere((request){op, record, LEAST_WORK_TO_WEIGH, driver->caller});
    outcome result = ran.where == CPU ? DECLINED : DONE;
    ran = where_it_ran(ran, moved_before);
    if (ran.where != CPU || (driver->ran.where == CPU && need.flops > driver->most_flops))
        driver->ran = ran, driver->most_flops = need.flops;
    return result;
}

static outcome weigh_step(const executor *on, operation *op, const void *record) {
    if (!op->cost || goes_by_steps(op, record))
        return op->on_cpu(is_in_parallel_loop() ? &cpu_executor : on, record);
    if (offer_step(on, op, record) == DECLINED)
        run_on_cpu(&cpu_executor, op, record);
    return DONE;
}

placement run_on_host_data(request call) {
    backend_id id = settings()->backend;
    if (call.work < LEAST_WORK_TO_WEIGH || !(id == AUTO ? may_have_gpu() : device_backend_of(id) != NULL) ||
        !goes_by_steps(call.op, call.record))
        return place_whole(call);
    weighing_executor driver = {
        {CPU, {weigh_step, weigh_step, weigh_step, weigh_step}, .fallback = &cpu_executor, .offer = offer_step},
        call.caller,
        .ran = {CPU, NEVER_OFFLOADED}};
    run_on_cpu(&driver.on, call.op, call.record);
    return driver.ran;
}

static double flops_of(const operation *op, const void *record) { return size_of(op, op->count(record)).flops; }

static NOINLINE void place_and_run(operation *op, const void *record, uint64_t work, const char *routine,
                                   const void *caller) {
    prepare_cpu();
    open_hot_path(op);
    bool is_profiled = settings()->profile != NULL;
    stopwatch watch = is_profiled ? profile_begin() : (stopwatch){0};
    thread_traffic = (traffic){0};
    request call = {op, record, work, caller};
    placement ran = last_call = has_resident_blocks() ? run_on_any_data(call) : run_on_host_data(call);
    if (is_profiled)
        profile_end(watch,
                    &(finished_call){routine, op, work, flops_of(op, record), ran.where, ran.why, thread_traffic});
}

static NOINLINE void run_as_sample(operation *op, const void *record, uint64_t work, const char *routine) {
    finished_call call = {routine, op, work, flops_of(op, record), .where = CPU};
    stopwatch watch = profile_begin();
    run_on_cpu(&cpu_executor, op, record);
    profile_end_sample(watch, &call);
}

void dispatch_slowly(operation *op, const void *record, uint64_t work, const char *routine, const void *caller) {
    if (work >= atomic_load_explicit(&op->profiled_limit, memory_order_acquire)) {
        place_and_run(op, record, work, routine, caller);
        return;
    }
    last_call = (placement){CPU, NO_REASON};
    if (LIKELY(count_untimed(routine, work)))
        run_on_cpu(&cpu_executor, op, record);
    else
        run_as_sample(op, record, work, routine);
}
