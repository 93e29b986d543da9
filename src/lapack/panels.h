/* A right-looking factorization that goes through its columns panel by panel, as a task graph. The next panel's update
 * and factoring are urgent, so they overlap the rest of the update, and panels hardly keep a thread waiting. */
#pragma once

#include "core/executor.h"

/* So many panels may be in use at once. Each keeps what its updates need in buffer number `step` % PANEL_BUFFERS. */
enum { PANEL_BUFFERS = 3 };

typedef struct {
    index_t n, rank;                 /* the first `rank` of the n columns make up the panels */
    index_t panel_width, task_width; /* one is a multiple of the other */
    int threads;
    void *context;
    /* A task's `rows` are the panel's columns, and its `columns` those that it changes. */
    void (*factor)(void *context, const task *panel), (*update)(void *context, const task *block);
} panel_schedule;

void factor_by_panels(const executor *on, const panel_schedule *schedule);

/* The same where a panel changes only the next `reach` columns, which are at least a panel. */
void factor_band_by_panels(const executor *on, const panel_schedule *schedule, index_t reach);

/* The same steps on the CPU, for a band whose updates are too short to pass between threads. It looks left: a thread
 * keeps `task_width` columns in its cache while the earlier panels update them, and then factors them. Panels are
 * factored one at a time, and their width divides the tasks'. */
void factor_band_in_pipeline(const panel_schedule *schedule, index_t reach);

/* So many panels may be in use at once in a pipeline, whatever the number of threads. */
INLINE index_t pipeline_buffers(index_t reach, index_t panel_width) { return divide_up(reach, panel_width) + 1; }
