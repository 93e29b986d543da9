/* The thread pool. Work is a set of chunks that the caller drains too, so nobody waits for a sleeping thread. */
#pragma once

#include "runtime/team.h"

/* `worker` is below the loop's width, and no two chunks that run at the same time share it. */
typedef void pool_task(void *context, index_t chunk, int worker);

/* Runs chunks 0 to count - 1 on at most `width` threads, the caller among them. A thread tends to get the same
 * chunks each time, which keeps its cache warm. While the pool is taken, other loops run on their callers alone. */
void parallel_for(int width, index_t count, pool_task *task, void *context);

/* While this is on, the calling thread's loops run on it alone. Returns the earlier setting, to be restored. */
bool work_alone(bool wanted);

/* While this is not 0, all but the shortest of the calling thread's loops get this width, so that each thread meets the
 * same rows from step to step and finds them in its cache. Returns the earlier setting, to be restored. */
int keep_team(int width);

bool is_in_parallel_loop(void);

/* Whether a loop has lately had to run alone because the pool was taken. */
bool is_pool_contended(void);

/* How many threads a loop could have now. */
int pool_width(void);

/* Of the cores that the process could use when it first shared work. */
const topology *own_topology(void);

int width_for_long_work(index_t serial_nanoseconds);

/* How many threads pay for work that would take one thread this long. */
INLINE int width_for(index_t serial_nanoseconds) {
    return serial_nanoseconds < 2 * (index_t)SHARE_NANOSECONDS ? 1 : width_for_long_work(serial_nanoseconds);
}
