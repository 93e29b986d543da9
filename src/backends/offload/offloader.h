/* The life of a device: starting it, taking turns on it, its memory, and giving it up. */
#pragma once

#include "backends/offload/device.h"

#include <pthread.h>

enum { STAGING_BYTES = 2 * MIB };

typedef enum { UNSTARTED, STARTING, READY, CLOSED } device_state;

typedef struct {
    void *memory;
    index_t bytes;
} device_buffer;

typedef void device_job(void *context);

typedef struct offloader {
    _Atomic device_state state;
    backend_id id;
    char problem[MESSAGE_BYTES]; /* why it is CLOSED */
    const device_interface *device;
    device_facts facts;

    _Atomic int forks_waiting;
    pthread_mutex_t turn; /* guards all that follows */
    int callers_cancel_state;
    char *staging; /* pinned: STAGING_BYTES for each copy queue */
    device_buffer operands, workspace;
    bool has_run[PRECISION_COUNT][OP_COUNT];

    /* Vendor libraries run on a thread of their own. That gives them the stack they need, keeps their context and
     * floating-point state away from the program's threads, and lets computing overlap copying on any machine. */
    pthread_mutex_t mailbox;
    pthread_cond_t mail;
    device_job *job;
    void *job_context;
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

/* Waits for the device. False if it is gone, or cannot compute as the caller expects. */
bool take_turn(offloader *owner, precision p);

/* Drops the device for good if the turn's last status says that it is lost. */
void end_turn(offloader *owner, device_status status);

/* The rest is for the thread whose turn it is. */

/* Makes `operands` at least this large. */
device_status reserve_operands(offloader *owner, index_t bytes);

void start_job(offloader *owner, device_job *job, void *context);
void finish_job(offloader *owner);

/* From within a job. */
device_status run_routine(offloader *owner, precision p, operation op, const void *record);
