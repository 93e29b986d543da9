/* One queue runs as early as it can and the other as late as it may, and they swap roles after each task graph. So an
 * event that is missing in either direction gives a wrong result. */
#include "inside.h"

#include <stdlib.h>

enum { CAPACITY = 4096 };

typedef struct {
    fake_work *work; /* NULL: wait until the other queue has done so many entries */
    long awaited;
    operation *op;
    any_record record;
} entry;

static struct {
    long added, done;
    entry entries[CAPACITY];
} queues[COMPUTE_QUEUES];

static struct {
    int queue;
    long position;
} events[EVENTS];

static int eager_queue;
static bool has_used_events;

static void run_until(int queue, long end) {
    while (queues[queue].done < end) {
        const entry *next = &queues[queue].entries[queues[queue].done++ % CAPACITY];
        next->work ? next->work(next->op, &next->record) : run_until(!queue, next->awaited);
    }
}

static entry *add_entry(int queue) {
    run_until(queue, queues[queue].added - CAPACITY + 1);
    return &queues[queue].entries[queues[queue].added++ % CAPACITY];
}

void enqueue(int queue, fake_work *work, operation *op, const any_record *record) {
    entry *last = add_entry(queue);
    last->work = work, last->op = op;
    last->record = *record;
    if (queue == eager_queue)
        run_until(queue, queues[queue].added);
}

void drain(int queue) {
    run_until(queue, queues[queue].added);
    eager_queue ^= has_used_events;
    has_used_events = false;
}

device_status record_event(device_context *context, int queue, int event) {
    events[event].queue = queue, events[event].position = queues[queue].added;
    has_used_events = true;
    return (void)context, next_status() == DEVICE_LOST ? DEVICE_LOST : DEVICE_OK;
}

device_status wait_for_event(device_context *context, int queue, int event) {
    if (events[event].queue == queue)
        abort();
    *add_entry(queue) = (entry){.awaited = events[event].position};
    return (void)context, DEVICE_OK;
}
