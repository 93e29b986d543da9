#include "backends/offload/offloader.h"

#include "backends/offload/plugin.h"
#include "runtime/message.h"
#include "runtime/signals.h"
#include "runtime/thread.h"

#include <fenv.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { OFFLOADERS = BACKEND_COUNT - CUDA, DEVICE_STACK_BYTES = 16 * MIB, FORK_PATIENCE_SECONDS = 20 };

DECLARE_SLOT_TABLES(offload_slots);

#define OFFLOADER(name)                                                                        \
    {                                                                                          \
        .id = (name), .turn = PTHREAD_MUTEX_INITIALIZER, .mailbox = PTHREAD_MUTEX_INITIALIZER, \
        .mail = PTHREAD_COND_INITIALIZER                                                       \
    }

static offloader offloaders[OFFLOADERS] = {OFFLOADER(CUDA), OFFLOADER(CUBLAS), OFFLOADER(CLBLAST)};

static const backend backends[OFFLOADERS] = {
    {CUDA, SLOT_TABLES(offload_slots), &offloaders[0]},
    {CUBLAS, SLOT_TABLES(offload_slots), &offloaders[1]},
    {CLBLAST, SLOT_TABLES(offload_slots), &offloaders[2]},
};

/* On a device's own thread, and on the thread whose turn it is. */
static THREAD_LOCAL offloader *held;

THREAD_LOCAL traffic thread_traffic;

const backend *offload_backend(backend_id id) { return &backends[id - CUDA]; }

bool any_offloader_started(void) {
    for (int i = 0; i < OFFLOADERS; i++)
        if (offloaders[i].state == STARTING || offloaders[i].state == READY)
            return true;
    return false;
}

static void close_because(offloader *owner, const char *reason) {
    if (reason != owner->problem)
        snprintf(owner->problem, sizeof owner->problem, "%s", reason);
    owner->state = CLOSED;
}

/* OpenCL drivers compile with LLVM, which installs signal handlers as if the process were its own. */
static void run_job(offloader *owner) {
    signal_handlers handlers;
    bool compiles = owner->id == CLBLAST;
    if (compiles)
        save_handlers(&handlers);
    owner->job(owner->job_context);
    if (compiles && owner->device)
        restore_handlers(&handlers, owner->device);
}

static void *serve(void *context) {
    offloader *owner = held = context;
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&owner->mailbox);
    for (;;) {
        while (!owner->job)
            pthread_cond_wait(&owner->mail, &owner->mailbox);
        pthread_mutex_unlock(&owner->mailbox);
        run_job(owner);
        pthread_mutex_lock(&owner->mailbox);
        owner->job = NULL;
        pthread_cond_broadcast(&owner->mail);
    }
    return NULL;
}

void start_job(offloader *owner, device_job *job, void *context) {
    pthread_mutex_lock(&owner->mailbox);
    owner->job = job, owner->job_context = context;
    pthread_cond_broadcast(&owner->mail);
    pthread_mutex_unlock(&owner->mailbox);
}

void finish_job(offloader *owner) {
    pthread_mutex_lock(&owner->mailbox);
    while (owner->job)
        pthread_cond_wait(&owner->mail, &owner->mailbox);
    pthread_mutex_unlock(&owner->mailbox);
}

/* Cancellation would unwind a stack that the device's thread is still reading. */
static void lock(offloader *owner) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    while (owner->forks_waiting > 0) /* a mutex is not fair, and a busy caller would keep a fork out */
        sched_yield();
    pthread_mutex_lock(&owner->turn);
    owner->callers_cancel_state = cancel_state;
    held = owner;
}

static void unlock(offloader *owner) {
    int cancel_state = owner->callers_cancel_state;
    held = NULL;
    pthread_mutex_unlock(&owner->turn);
    pthread_setcancelstate(cancel_state, NULL);
}

/* Runs before the vendor libraries' own exit handlers, and lets a call that is under way finish first. */
static void close_at_exit(void) {
    for (offloader *owner = offloaders; owner < offloaders + OFFLOADERS; owner++) {
        bool must_wait = !held && (owner->state == STARTING || owner->state == READY);
        if (must_wait)
            lock(owner);
        if (owner->state != CLOSED)
            close_because(owner, "the process is exiting");
        if (must_wait)
            unlock(owner);
    }
}

/* A child forked in the middle of a vendor's call inherits its locks, and may hang on them when it exits. So a fork
 * waits for the device's turn, but not for ever: it may be the vendor's own, on which that call is waiting. */
static THREAD_LOCAL unsigned turns_held_for_fork;

static void before_fork(void) {
    struct timespec deadline = {time(NULL) + FORK_PATIENCE_SECONDS, 0};
    for (int i = 0; i < OFFLOADERS && !held; i++) {
        offloaders[i].forks_waiting++;
        if (offloaders[i].state != CLOSED && pthread_mutex_timedlock(&offloaders[i].turn, &deadline) == 0)
            turns_held_for_fork |= 1U << i;
        offloaders[i].forks_waiting--;
    }
}

static void after_fork(void) {
    for (int i = 0; i < OFFLOADERS; i++)
        if (turns_held_for_fork & 1U << i)
            pthread_mutex_unlock(&offloaders[i].turn);
    turns_held_for_fork = 0;
}

/* The back ends may share a driver, so none may start in the child of a process that has used one. */
static void after_fork_in_child(void) {
    bool has_driver = any_offloader_started();
    for (offloader *owner = offloaders; owner < offloaders + OFFLOADERS; owner++) {
        owner->forks_waiting = 0;
        if (has_driver && owner->state != CLOSED)
            close_because(owner, "a forked child cannot use its parent's device");
    }
    after_fork();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static void open_device(void *context) {
    offloader *owner = context;
    owner->device = load_plugin(owner->id, owner->problem);
    if (!owner->device) {
        close_because(owner, owner->problem);
        return;
    }
    void *staging = NULL;
    int number = settings()->device;
    job_place job = settings()->job;
    if (owner->device->open(number == DEVICE_BY_RANK ? (device_choice){job.local_rank, true}
                                                     : (device_choice){number, false},
                            &owner->facts) != DEVICE_OK ||
        owner->device->allocate_pinned((index_t)COPY_QUEUES * STAGING_BYTES, &staging) != DEVICE_OK) {
        close_because(owner, owner->device->last_error());
        return;
    }
    if (number == DEVICE_BY_RANK)
        owner->facts.memory_bytes /= divide_up(job.local_count, owner->facts.siblings);
    owner->staging = staging;
    atexit(close_at_exit);
    owner->state = READY;
}

const char *start_offloader(offloader *owner) {
    /* Marked before the lock is taken, so that a child forked meanwhile never waits for that lock. */
    device_state unstarted = UNSTARTED;
    atomic_compare_exchange_strong(&owner->state, &unstarted, STARTING);
    if (owner->state == STARTING) {
        lock(owner);
        if (owner->state == STARTING && !start_thread(serve, owner, DEVICE_STACK_BYTES))
            close_because(owner, "no thread could be started for it");
        if (owner->state == STARTING) {
            start_job(owner, open_device, owner);
            finish_job(owner);
        }
        unlock(owner);
    }
    return owner->state == READY ? NULL : owner->problem;
}

bool take_turn(offloader *owner, precision p) {
    bool is_double = p == DOUBLE || p == DOUBLE_COMPLEX;
    if (owner->state != READY || held || owner->facts.flops[is_double] == 0 || fegetround() != FE_TONEAREST)
        return false;
    lock(owner);
    if (owner->state == READY)
        return true;
    unlock(owner);
    return false;
}

void end_turn(offloader *owner, device_status status) {
    if (status == DEVICE_LOST) {
        close_because(owner, owner->device->last_error());
        warn("giving up the %s back end, and finishing its work on the CPU: %s", backend_names[owner->id],
             owner->problem);
    }
    unlock(owner);
}

static index_t memory_allowed(const offloader *owner) {
    size_t cap = settings()->device_memory;
    return cap && cap < (size_t)owner->facts.memory_bytes ? (index_t)cap : owner->facts.memory_bytes;
}

static void discard(offloader *owner, device_buffer *buffer) {
    if (buffer->memory)
        owner->device->release(buffer->memory);
    *buffer = (device_buffer){0};
}

static device_status replace(offloader *owner, device_buffer *buffer, index_t bytes) {
    discard(owner, buffer);
    device_status status = owner->device->allocate(bytes, &buffer->memory);
    *buffer = status == DEVICE_OK ? (device_buffer){buffer->memory, bytes} : (device_buffer){0};
    return status;
}

typedef struct {
    index_t bytes;
    device_status status;
} reservation;

static void replace_operands(void *context) {
    reservation *wanted = context;
    if (wanted->bytes + held->workspace.bytes > memory_allowed(held))
        discard(held, &held->workspace);
    wanted->status = replace(held, &held->operands, wanted->bytes);
}

/* A buffer that is much too large is given back if it leaves little room for a routine's workspace. */
device_status reserve_operands(offloader *owner, index_t bytes) {
    index_t allowed = memory_allowed(owner), have = owner->operands.bytes;
    if (bytes > allowed)
        return DEVICE_REFUSED;
    if (bytes <= have && have + owner->workspace.bytes <= allowed && (have <= allowed / 2 || have <= 4 * bytes))
        return DEVICE_OK;
    reservation wanted = {bytes, DEVICE_OK};
    start_job(owner, replace_operands, &wanted);
    finish_job(owner);
    return wanted.status;
}

static void *take_workspace(index_t bytes) {
    if (bytes <= held->workspace.bytes)
        return held->workspace.memory;
    if (held->operands.bytes + bytes > memory_allowed(held) || replace(held, &held->workspace, bytes) != DEVICE_OK)
        return NULL;
    return held->workspace.memory;
}

device_status run_routine(offloader *owner, precision p, operation op, const void *record) {
    device_status status = owner->device->routines[p][op](record, take_workspace);
    if (!owner->has_run[p][op]) /* a routine's first use may register more exit handlers, and ours must precede them */
        atexit(close_at_exit);
    owner->has_run[p][op] = true;
    return status;
}
