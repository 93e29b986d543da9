#include "device/executor.h"

#include "device/memory.h"

#include <string.h>

typedef struct {
    executor on;
    launch next;
    const operation *whole;
    bool is_staged, has_queued, is_in_graph;
    int workspaces;       /* how many are taken */
    device_status status; /* once it is bad, all later steps are passed over */
} device_call;

static device_call *call_of(const executor *on) { return (device_call *)on; }

static void note_status(device_call *call, device_status status) {
    call->status = (device_status)max(call->status, status);
}

const named_routine *find_routine(const device_backend *backend, const operation *op) {
    for (const named_routine *row = backend->plugin->routines[op->precision]; row->name; row++)
        if (*row->name == *op->name && strcmp(row->name, op->name) == 0)
            return row;
    return NULL;
}

static void *take_scratch(const launch *on, index_t bytes) {
    const device_call *call = (const device_call *)((const char *)on - offsetof(device_call, next));
    return reserve_buffer(call->on.backend->device, FIRST_SCRATCH + on->queue, bytes);
}

/* Other routines than those that work in place are for staged copies. Of levels 1 and 2 they take only the forms that
 * the engine lets through as whole calls. */
static bool may_use(const device_call *call, const named_routine *routine, const operation *op) {
    return routine && (routine->works_in_place || (call->is_staged && (op == call->whole || op->cost)));
}

static device_status queue_routine(device_call *call, device_backend *backend, operation *op, const void *record) {
    const named_routine *routine = find_routine(backend, op);
    if (!may_use(call, routine, op))
        return DEVICE_REFUSED;
    call->next.context = backend->context, call->next.routine = routine;
    backend->device->is_busy = true;
    device_status status = routine->run(&call->next, record);
    bool *has_run = &backend->has_run[op->precision][(uint8_t)(routine - backend->plugin->routines[op->precision])];
    if (!*has_run) /* a routine's first use may register more exit handlers, and ours must precede them */
        watch_for_exit();
    *has_run = true;
    return status;
}

/* A graph has many short steps, and a vendor's routines are slower to start. Emulating the updates is worth that. */
static device_backend *first_to_ask(const device_call *call, const operation *op) {
    device_backend *backend = call->on.backend;
    bool is_emulated = backend->context->emulation_gain > 0 && is_double(op->precision) &&
                       call->next.queue == MAIN_QUEUE && strcmp(op->name, "gemm") == 0;
    return call->is_in_graph && backend->base && !is_emulated ? backend->base : backend;
}

static outcome run(const executor *on, operation *op, const void *record) {
    device_call *call = call_of(on);
    if (call->status != DEVICE_OK)
        return DONE;
    for (device_backend *backend = first_to_ask(call, op); backend; backend = backend->base) {
        device_status status = queue_routine(call, backend, op, record);
        if (status != DEVICE_REFUSED)
            return call->has_queued = true, call->status = status, DONE;
    }
    return is_portable(op) ? op->algorithm(on, record) : DECLINED;
}

static void refuse(const executor *on) {
    note_status(call_of(on), call_of(on)->has_queued ? DEVICE_FAILED : DEVICE_REFUSED);
}

static void *take_workspace_on_device(const executor *on, index_t bytes) {
    int which = FIRST_WORKSPACE + call_of(on)->workspaces;
    void *memory = which < BUFFER_COUNT ? reserve_buffer(on->backend->device, which, bytes) : NULL;
    call_of(on)->workspaces += memory != NULL;
    return memory;
}

static void release_workspace_on_device(const executor *on) { call_of(on)->workspaces--; }

static void transfer(const executor *on, void *to, const void *from, index_t bytes) {
    device_call *call = call_of(on);
    const device_state *device = on->backend->device;
    if (call->status == DEVICE_OK &&
        (device->plugin->copy(device->context, call->next.queue, &(byte_copy){to, from, bytes, 1, bytes, bytes}) ||
         device->plugin->finish(device->context, call->next.queue)))
        call->status = DEVICE_LOST;
}

/* Each queue goes round its own share of the events. Waiting for one that has since been used again is merely late. */
static int event_for(int queue, int task) { return task % (EVENTS / COMPUTE_QUEUES) * COMPUTE_QUEUES + queue; }

static void mark(device_call *call, int queue, int task) {
    const device_state *device = call->on.backend->device;
    note_status(call, device->plugin->record_event(device->context, queue, event_for(queue, task)));
}

/* Holds up `queue` until the other has passed its mark for this task. */
static void await_mark(device_call *call, int queue, int task) {
    const device_state *device = call->on.backend->device;
    int other = queue == MAIN_QUEUE ? URGENT_QUEUE : MAIN_QUEUE;
    note_status(call, device->plugin->wait_for_event(device->context, queue, event_for(other, task)));
}

/* The urgent queue starts behind all earlier work, and the main one ends behind it. A graph within an urgent task stays
 * on its queue. */
static void run_graph(const void *on, const task_graph *graph) {
    device_call *call = call_of(on);
    bool is_nested = call->next.queue != MAIN_QUEUE;
    call->is_in_graph = true;
    if (!is_nested)
        mark(call, MAIN_QUEUE, 0), await_mark(call, URGENT_QUEUE, 0);
    for (int number = 0; number < graph->count && call->status == DEVICE_OK; number++) {
        const graph_node *node = &graph->nodes[number];
        int queue = call->next.queue = is_nested || node->task.is_urgent ? URGENT_QUEUE : MAIN_QUEUE;
        if (!is_nested && node->follows >= 0)
            await_mark(call, queue, node->follows);
        node->task.run(graph->context, &node->task);
        mark(call, queue, number);
    }
    if (!is_nested)
        mark(call, URGENT_QUEUE, 0), await_mark(call, MAIN_QUEUE, 0), call->next.queue = MAIN_QUEUE;
    call->is_in_graph = is_nested;
}

device_status run_on_device(device_backend *backend, operation *op, const void *record, bool is_staged) {
    static const device_services services = {take_workspace_on_device, release_workspace_on_device, run_graph, transfer,
                                             refuse};
    device_call call = {{id_of(backend), {run, run, run, run}, .on_device = &services, .backend = backend},
                        {.queue = MAIN_QUEUE, .scratch = take_scratch},
                        op,
                        .is_staged = is_staged};
    if (run(&call.on, op, record) == DECLINED)
        note_status(&call, DEVICE_REFUSED);
    return call.status;
}
