/* What `xblas compare` has measured, and how that is told. */
#pragma once

#include "dispatch/tally.h"

enum { WITHOUT, WITH, SIDES, MOST_RUNS = 100 };

typedef struct {
    double seconds;
    const tally *calls;
} program_run;

typedef struct {
    const char *program;
    int count;
    program_run runs[SIDES][MOST_RUNS];
} comparison;

/* Sorts the runs. False if there is no memory. */
bool print_comparison(comparison *found);
