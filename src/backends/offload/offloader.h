/* The life of a device: starting it, taking turns on it, and giving it up. */
#pragma once

#include "backends/offload/device.h"
#include "backends/offload/mailbox.h"

enum { STAGING_BYTES = 2 * MIB };

typedef enum { UNSTARTED, STARTING, READY, CLOSED } device_state;

typedef struct {
    void *memory;
    index_t bytes;
} device_buffer;

/* An open device. `cuda` and `cublas` share one. */
typedef struct {
    const device_interface *device;
    index_t memory_bytes;

    _Atomic int forks_waiting;
    pthread_mutex_t turn; /* guards all that follows */
    int callers_cancel_state;
    mailbox mail;
    char *staging; /* pinned: STAGING_BYTES for each copy queue */
    device_buffer operands, workspace;
    index_t resident_bytes;
    bool is_busy; /* with routines that nobody has waited for */
} station;

/* A back end that works on a device. */
typedef struct offloader {
    _Atomic device_state state;
    backend_id id;
    station *station;
    struct offloader *base; /* opens the station, if this one does not */
    const device_interface *plugin;
    device_facts facts;
    atomic_bool has_started;
    char problem[MESSAGE_BYTES]; /* why it is CLOSED */
    bool has_run[PRECISION_COUNT][OP_MAGNITUDE + 1];
} offloader;

typedef struct {
    int64_t bytes, compute_nanoseconds;
    int64_t copy_nanoseconds; /* those that computing did not hide */
} traffic;

/* Every pipeline that this thread runs adds to it. */
extern THREAD_LOCAL traffic thread_traffic INTERNAL;

/* The back end for CUDA, CUBLAS or CLBLAST, started or not. */
const backend *offload_backend(backend_id id);

/* Returns NULL if the device is ready, and otherwise the reason why not. */
const char *start_offloader(offloader *owner);

bool any_offloader_started(void);

/* Whether another thread has begun the process's exit, which closes all devices. */
bool is_exiting_elsewhere(void);

/* Whether the device is there, and computes as the caller expects. */
bool can_compute(const offloader *owner, precision p);

/* Waits for the device. False if it is gone. */
bool take_turn_to_queue(offloader *owner);

/* Also waits for the routines that are still running, as copies on other queues must. */
bool take_turn_to_copy(offloader *owner);

INLINE bool take_turn(offloader *owner, precision p) { return can_compute(owner, p) && take_turn_to_copy(owner); }

/* Drops the device for good if the turn's last status says that it is lost. */
void end_turn(offloader *owner, device_status status);

/* The rest is for the thread whose turn it is. */

typedef device_status station_task(station *place, void *context);

/* Runs on the device's thread. */
device_status run_task(station *place, station_task *task, void *context);

/* These two are for that thread alone. */
device_status queue_routine(offloader *owner, precision p, operation op, const void *record);
device_status finish_routines(station *place);
