/* The schedule of a factorization that goes through its columns panel by panel. While most threads bring the trailing
 * columns up to date, one does so for the next panel and factors it. So panels hardly keep a thread waiting. */
#pragma once

#include "backends/cpu/cpu.h"

typedef struct {
    index_t n, factored, panel_width; /* the first `factored` of the n columns make up the panels */
    index_t task_width;
    int width;
    void *context;
    /* A panel's results must outlast the factoring of the next one, so each is told which of two places is its own. */
    void (*factor)(void *context, range panel, int place);
    void (*update)(void *context, range panel, int place, range columns);
} panel_schedule;

void run_with_look_ahead(const panel_schedule *schedule) PER_PRECISION(run_with_look_ahead);
