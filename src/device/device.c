#include "device/device.h"

#include "device/emulation.h"
#include "device/loader/plugin.h"
#include "device/rates.h"
#include "runtime/address_space.h"
#include "runtime/message.h"
#include "runtime/signals.h"
#include "runtime/thread.h"

#include <fenv.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum { DEVICE_STACK_BYTES = 16 * MIB, FORK_PATIENCE_SECONDS = 20 };

/* With less, a driver fails halfway through loading, and what it has taken by then is lost to the program. */
enum { DRIVER_ADDRESS_SPACE = 512 * MIB };

/* On a device's own thread, and on the thread that holds its lock. */
static THREAD_LOCAL device_state *held;

static atomic_bool is_exiting;
static THREAD_LOCAL bool is_exiting_here;

THREAD_LOCAL traffic thread_traffic;

static bool is_open(const device_backend *backend) { return backend->state == STARTING || backend->state == READY; }

bool any_device_started(void) {
    EACH_DEVICE_BACKEND (backend)
        if (is_open(backend))
            return true;
    return false;
}

static void close_because(device_backend *backend, const char *reason) {
    if (backend->state == CLOSED)
        return;
    if (reason != backend->problem)
        snprintf(backend->problem, sizeof backend->problem, "%s", reason);
    backend->state = CLOSED;
}

static void *serve(void *argument) {
    device_state *device = held = argument;
    device_worker *worker = &device->worker;
    fesetenv(FE_DFL_ENV);
    for (signal_handlers handlers;; report_job_done(worker)) {
        await_job(worker);
        if (device->has_compiler)
            save_handlers(&handlers);
        worker->status = worker->job(worker->argument);
        if (device->has_compiler && device->plugin)
            restore_handlers(&handlers, device->plugin);
    }
    return NULL;
}

/* Cancellation would unwind a stack that the device's thread is still reading. */
static void lock(device_state *device) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    while (device->forks_waiting > 0) /* a mutex is not fair, and a busy caller would keep a fork out */
        sched_yield();
    pthread_mutex_lock(&device->lock);
    device->callers_cancel_state = cancel_state;
    held = device;
}

static void unlock(device_state *device) {
    int cancel_state = device->callers_cancel_state;
    held = NULL;
    pthread_mutex_unlock(&device->lock);
    pthread_setcancelstate(cancel_state, NULL);
}

/* Runs before the vendor libraries' own exit handlers, and lets a call that is under way finish first. */
static void close_at_exit(void) {
    is_exiting = is_exiting_here = true;
    EACH_DEVICE_BACKEND (backend) {
        bool must_wait = !held && is_open(backend);
        if (must_wait)
            lock(backend->device);
        close_because(backend, "the process is exiting");
        if (must_wait)
            unlock(backend->device);
    }
}

void watch_for_exit(void) { atexit(close_at_exit); }

bool is_exiting_elsewhere(void) { return is_exiting && !is_exiting_here; }

/* A child forked in the middle of a vendor's call inherits its locks, and may hang on them when it exits. So a fork
 * waits for the device's lock, but not for ever: it may be the vendor's own, on which that call is waiting. */
static THREAD_LOCAL bool is_locked_for_fork[BACKEND_COUNT];

static void before_fork(void) {
    struct timespec deadline = {time(NULL) + FORK_PATIENCE_SECONDS, 0};
    EACH_DEVICE_BACKEND (backend) {
        backend->device->forks_waiting++;
        is_locked_for_fork[id_of(backend)] = !held && !backend->base && backend->state != CLOSED &&
                                             pthread_mutex_timedlock(&backend->device->lock, &deadline) == 0;
        backend->device->forks_waiting--;
    }
}

static void after_fork(void) {
    EACH_DEVICE_BACKEND (backend)
        if (is_locked_for_fork[id_of(backend)])
            pthread_mutex_unlock(&backend->device->lock);
}

/* The back ends may share a driver, so none may start in the child of a process that has used one. */
static void after_fork_in_child(void) {
    bool has_driver = any_device_started();
    EACH_DEVICE_BACKEND (backend) {
        backend->device->forks_waiting = 0;
        if (has_driver)
            close_because(backend, "a forked child cannot use its parent's device");
    }
    after_fork();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

/* The ranks on this node that use the same GPU have equal shares of its memory. */
static device_status set_up_memory(device_state *device) {
    int ranks = settings()->device == DEVICE_BY_RANK ? settings()->job.local_count : 1;
    index_t gpus = max(device->context->facts.siblings, ranks > 1 ? gpus_of_job(machine_root()) : 1);
    device->memory_bytes = device->context->facts.memory_bytes / divide_up(ranks, gpus);
    return device->plugin->allocate_pinned(device->context, (index_t)COPY_QUEUES * STAGING_BYTES,
                                           (void **)&device->staging);
}

static device_status open_plugin(void *argument) {
    device_backend *backend = argument;
    if (!(backend->plugin = load_plugin(id_of(backend), backend->problem)))
        return close_because(backend, backend->problem), DEVICE_REFUSED;
    watch_for_exit();
    device_context *context = backend->context = calloc(1, backend->plugin->context_bytes);
    if (!context)
        return close_because(backend, "there is no memory for it"), DEVICE_REFUSED;
    if (backend->base)
        context->base = backend->base->context, context->facts = context->base->facts;
    else
        backend->device->plugin = backend->plugin, backend->device->context = context;
    int number = settings()->device;
    device_choice wanted = {number == DEVICE_BY_RANK ? settings()->job.local_rank : number, number == DEVICE_BY_RANK};
    if (backend->plugin->open(context, wanted) != DEVICE_OK ||
        (!backend->base && set_up_memory(backend->device) != DEVICE_OK))
        return close_because(backend, context->error), DEVICE_REFUSED;
    watch_for_exit();
    if (find_rates(backend) == DEVICE_LOST || settle_emulation(backend) == DEVICE_LOST)
        return close_because(backend, backend->device->context->error), DEVICE_REFUSED;
    watch_for_exit();
    backend->has_started = true;
    backend->state = READY;
    return DEVICE_OK;
}

/* This comes before the lock is taken, so that a child forked meanwhile never waits for that lock. */
bool announce_start(device_backend *backend) {
    return atomic_compare_exchange_strong(&backend->state, &(readiness){UNSTARTED}, STARTING);
}

const char *start_device(device_backend *backend) {
    announce_start(backend);
    if (backend->base && backend->state == STARTING)
        start_device(backend->base);
    if (backend->state == STARTING) {
        lock(backend->device);
        if (backend->base && backend->base->state != READY)
            close_because(backend, backend->base->problem);
        if (backend->state == STARTING && spare_address_space() < DRIVER_ADDRESS_SPACE)
            close_because(backend, "the limit on address space (ulimit -v) leaves too little for it");
        if (!backend->base && backend->state == STARTING && !start_thread(serve, backend->device, DEVICE_STACK_BYTES))
            close_because(backend, "no thread could be started for it");
        if (backend->state == STARTING)
            run_job(backend->device, open_plugin, backend);
        unlock(backend->device);
    }
    return backend->state == READY ? NULL : backend->problem;
}

bool can_compute(const device_backend *backend, precision p) {
    return backend->state == READY && backend->context->facts.flops[is_double(p)] > 0 && fegetround() == FE_TONEAREST;
}

bool lock_device(device_backend *backend) {
    if (backend->state != READY || held)
        return false;
    device_state *device = backend->device;
    lock(device);
    device_status status = backend->state != READY  ? DEVICE_REFUSED
                           : device->plugin->verify ? device->plugin->verify(device->context)
                                                    : DEVICE_OK;
    if (status == DEVICE_OK && !is_emulation_settled(backend))
        status = run_job(device, settle_emulation, backend);
    if (status != DEVICE_OK)
        unlock_device(backend, status);
    return status == DEVICE_OK;
}

/* A task graph ends with the main queue waiting for the other. */
device_status finish_routines(device_state *device) {
    device->is_busy = false;
    return device->plugin->finish(device->context, MAIN_QUEUE) == DEVICE_OK ? DEVICE_OK : DEVICE_LOST;
}

static device_status become_idle(void *device) { return finish_routines(device); }

bool lock_idle_device(device_backend *backend) {
    if (!lock_device(backend))
        return false;
    if (!backend->device->is_busy || run_job(backend->device, become_idle, backend->device) == DEVICE_OK)
        return true;
    unlock_device(backend, DEVICE_LOST);
    return false;
}

void unlock_device(device_backend *backend, device_status status) {
    device_state *device = backend->device;
    if (status == DEVICE_LOST) {
        EACH_DEVICE_BACKEND (other)
            if (other->device == device)
                close_because(other, device->context->error);
        warn("giving up the %s back end%s: %s", backend_names[id_of(backend)],
             device->resident_bytes > 0 ? "" : ", and finishing its work on the CPU", backend->problem);
    }
    unlock(device);
}
