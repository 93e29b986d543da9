/* A back end of ours or another library, in a process of its own that is stopped while the others are timed. */
#pragma once

#include "report/runner.h"

#include <signal.h>
#include <sys/types.h>

typedef struct {
    const char *name, *label; /* in the CSV, and for a reader: "cpu" and "xblas (cpu)" */
    const char *backend;      /* or else: */
    const char *files[2];     /* the library, after one that it must find loaded */
    char problem[TEXT_BYTES]; /* why it is absent, once that is known */
    char version[TEXT_BYTES]; /* as another library tells it */
    double seconds_spent;
    pid_t process;
    int channel;
} contender;

/* Memory that is shared with the contenders that start later. NULL if there is none. */
double *take_shared_memory(double bytes);

/* Starts the process if need be. One that takes longer than `timeout` seconds is ended, as one is on an interrupt. */
reply ask(contender *who, const request *wanted, double timeout);

/* Ends its process, if it has one, and returns the wait status. */
int stop_contender(contender *who);

/* In this process, starts the device that `auto` would. */
void wake_gpu(void);

/* From now on, Ctrl-C and SIGTERM only set this. */
void catch_interrupts(void);
extern volatile sig_atomic_t is_interrupted;

/* Sorts the samples. */
double quantile(double *samples, int count, double share);
