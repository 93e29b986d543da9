/* Counts calls and time by routine and back end, and reports them at exit. */
#pragma once

#include "runtime/settings.h"

typedef struct {
    int64_t began, nested_before;
} stopwatch;

stopwatch profile_begin(void);

/* `routine` must last as long as the process. Time in calls nested inside this one is left to them. */
void profile_end(stopwatch watch, const char *routine, backend_id where);

/* NULL for `routine`, or AUTO for `where`, sums over all. */
int64_t profile_calls(const char *routine, backend_id where);
