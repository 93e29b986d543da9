/* Counts calls and their time, and reports them at exit. */
#pragma once

#include "backends/offload/offloader.h"
#include "dispatch/reason.h"

typedef struct {
    int64_t began, nested_before;
} stopwatch;

stopwatch profile_begin(void);

typedef struct {
    const char *routine;
    operation op;
    uint64_t work;
    double flops;
    backend_id where;
    reason why;
    traffic moved;
} finished_call;

/* Time in calls nested inside this one is left to them. */
void profile_end(stopwatch watch, const finished_call *call);

void profile_forwarded(const char *symbol);

/* NULL for `routine`, or AUTO for `where`, sums over all. */
int64_t profile_calls(const char *routine, backend_id where);
