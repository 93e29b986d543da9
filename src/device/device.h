/* The life of a device: starting it, locking it for one call at a time, and giving it up. */
#pragma once

#include "core/executor.h"
#include "device/worker.h"
#include "runtime/gpu.h"

enum { STAGING_BYTES = 2 * MIB };

typedef struct {
    void *memory;
    index_t bytes;
} device_buffer;

/* The buffers that are kept between calls: the copies of a call's operands, scratch for the routines of each queue, and
 * a stack of workspaces for algorithms that call each other. */
enum { OPERANDS, FIRST_SCRATCH, FIRST_WORKSPACE = FIRST_SCRATCH + COMPUTE_QUEUES, BUFFER_COUNT = FIRST_WORKSPACE + 4 };

/* An open device. `cuda` and `cublas` share one. */
typedef struct {
    pthread_mutex_t lock;
    device_worker worker;
    bool has_compiler; /* LLVM, which installs signal handlers as if the process were its own */
    _Atomic int forks_waiting;

    /* The lock guards the rest. */
    const device_plugin *plugin;
    device_context *context;
    int callers_cancel_state;
    char *staging; /* pinned: STAGING_BYTES for each copy queue */
    device_buffer buffers[BUFFER_COUNT];
    index_t memory_bytes, resident_bytes;
    bool is_busy; /* with routines that nobody has waited for */
} device_state;

#define UNOPENED_DEVICE \
    .lock = PTHREAD_MUTEX_INITIALIZER, .worker = {PTHREAD_MUTEX_INITIALIZER, .change = PTHREAD_COND_INITIALIZER}

typedef enum { UNSTARTED, STARTING, READY, CLOSED } readiness;

/* A back end that works on a device. */
typedef struct device_backend {
    executor streaming; /* takes calls whose data is in host memory */
    device_state *device;
    struct device_backend *base; /* opens the device if this one does not, and takes the steps that this one lacks */
    const char *remedy;          /* for when it cannot start */
    const char *toolkit;         /* what its plug-in is built with */
    capability supplies;

    /* What dispatch knows of it. */
    gpu_vendor only_for;                    /* if it is not for any vendor's cards */
    const struct device_backend *yields_to; /* one that is faster on the same card, whatever an untimed guess says */
    double waking_seconds;                  /* once its base is awake */
    double guessed_flops;                   /* until it has been timed on this card; high enough that it will be */
    const char *gains_in_place;             /* the operation that its base may do more slowly */
    bool is_vendor_library;

    atomic_bool has_started; /* then it has a plug-in and a context */
    _Atomic readiness state;
    const device_plugin *plugin;
    device_context *context;
    device_rates rates;                    /* as they were found when it started */
    _Atomic double emulated_flops;         /* 0 until emulation has passed its tests */
    _Atomic(const char *) emulation_fault; /* why it has not, once it has been tried */
    char problem[MESSAGE_BYTES];           /* why it is CLOSED */
    bool has_run[PRECISION_COUNT][256];    /* by the row of the plug-in's table */
} device_backend;

/* backends/registry.c has the table, in which a base comes before those that build on it. */
extern device_backend device_backends[] INTERNAL, *const device_backends_end INTERNAL, *const resident_backend INTERNAL;

#define EACH_DEVICE_BACKEND(backend) \
    for (device_backend *backend = device_backends; backend < device_backends_end; backend++)

INLINE backend_id id_of(const device_backend *backend) { return backend->streaming.id; }

typedef struct {
    int64_t bytes, compute_nanoseconds;
    int64_t copy_nanoseconds; /* those that computing did not hide */
} traffic;

/* Every pipeline that this thread runs adds to it. */
extern THREAD_LOCAL traffic thread_traffic INTERNAL;

/* Returns NULL if the device is ready, and otherwise the reason why not. */
const char *start_device(device_backend *backend);

/* Says that someone is about to call start_device. False if the back end is past that. */
bool announce_start(device_backend *backend);

bool any_device_started(void);

/* Whether another thread has begun the process's exit, which closes all devices. */
bool is_exiting_elsewhere(void);

/* Whether the device is there, and computes as the caller expects. */
bool can_compute(const device_backend *backend, precision p);

/* False if the device is gone. The second also waits for the routines that are still running, as copy queues must. */
bool lock_device(device_backend *backend);
bool lock_idle_device(device_backend *backend);

/* Drops the device for good if the status says that it is lost. */
void unlock_device(device_backend *backend, device_status status);

/* For the thread that holds the lock. Runs the job on the device's thread. */
INLINE device_status run_job(device_state *device, device_job *job, void *argument) {
    return start_job(&device->worker, job, argument), finish_job(&device->worker);
}

/* For the device's thread. */
device_status finish_routines(device_state *device);

/* Puts our exit handler ahead of all that have been registered so far. */
void watch_for_exit(void);
