/* Hands jobs, one at a time, to a device's own thread. That gives vendor libraries the stack they need, keeps their
 * context and floating-point state away from the program's threads, and lets computing overlap copying. */
#pragma once

#include "runtime/base.h"

#include <pthread.h>
#include <stdatomic.h>

typedef void device_job(void *context);

typedef struct {
    pthread_mutex_t guard;
    pthread_cond_t change;
    atomic_bool is_full;
    device_job *job;
    void *context;
} mailbox;

#define EMPTY_MAILBOX \
    { .guard = PTHREAD_MUTEX_INITIALIZER, .change = PTHREAD_COND_INITIALIZER }

/* For the device's thread. */
void await_job(mailbox *box);
void report_job_done(mailbox *box);

/* For the thread whose turn it is. */
void start_job(mailbox *box, device_job *job, void *context);
void finish_job(mailbox *box);
