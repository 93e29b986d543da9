/* An executor says where the steps of an algorithm run: on the CPU's threads, in plain loops, in the host library, or
 * on a device, with the data there or sent along with each step. */
#pragma once

#include "core/operation.h"
#include "runtime/graph.h"
#include "runtime/scratch.h"

typedef outcome runner(const executor *on, operation *op, const void *record);

/* What an executor does for data in a device's memory, which the host cannot read. */
typedef struct {
    void *(*take_workspace)(const executor *on, index_t bytes);
    void (*release_workspace)(const executor *on); /* the last that was taken */
    graph_runner *run_graph;                       /* takes the executor as its argument */
    void (*transfer)(const executor *on, void *to, const void *from, index_t bytes); /* to or from the host; waits */
    void (*refuse)(const executor *on); /* a step that it lacks, and with it the whole call */
} device_services;

struct executor {
    backend_id id;
    runner *run[PRECISION_COUNT];
    const executor *fallback;         /* takes the steps that this one declines */
    index_t least_order;              /* the steps of a smaller factorization are not worth sending to this one */
    const device_services *on_device; /* NULL for data in host memory */
    struct device_backend *backend;   /* of one that works with a device */
    runner *offer;                    /* of one that runs a driver on the CPU, and has a device beside it */
};

/* A back end's table ends with an empty row. */
typedef struct {
    const char *name;
    slot *run;
} named_slot;

typedef const named_slot *const slot_table;

slot *find_slot(const named_slot *table, const char *name);

/* The CPU's executors are those that share tasks among threads. */
INLINE bool is_cpu(const executor *on) { return on->id == CPU; }

/* The plain one has no runner, so that a step is one indirect call. Dispatch has another, which weighs large steps. */
INLINE bool is_direct(const executor *on) { return !on->run[0]; }

INLINE void run_on_cpu(const executor *cpu, operation *op, const void *record) {
    if (UNLIKELY(atomic_load_explicit(&op->on_cpu, memory_order_relaxed)(cpu, record) == DECLINED))
        op->algorithm(cpu, record);
}

/* Offers a whole call or a panel kernel. */
INLINE outcome try_on(const executor *on, operation *op, const void *record) {
    return is_direct(on) ? atomic_load_explicit(&op->on_cpu, memory_order_relaxed)(on, record)
                         : on->run[op->precision](on, op, record);
}

void run_step_elsewhere(const executor *on, operation *op, const void *record);

/* Runs one step of an algorithm, which may be in any precision. On a device it is only queued. */
INLINE void run_step(const executor *on, operation *op, const void *record) {
    LIKELY(is_direct(on)) ? run_on_cpu(on, op, record) : run_step_elsewhere(on, op, record);
}

/* For a step that only a device takes. Where this declines, the algorithm goes on in a way of its own. */
INLINE outcome offer_to_device(const executor *on, operation *op, const void *record) {
    return UNLIKELY(on->offer) ? on->offer(on, op, record) : DECLINED;
}

/* Memory where the executor's operands are, or NULL. An algorithm asks once, before it has written anything. */
INLINE void *take_workspace(const executor *on, index_t bytes) {
    return on->on_device ? on->on_device->take_workspace(on, bytes) : scratch_take(bytes);
}

/* needs_placing, for such memory. */
INLINE bool needs_placing_on(const executor *on, layout_cursor *memory) {
    if (memory->base)
        return false;
    *memory = (layout_cursor){take_workspace(on, memory->used), 0};
    return memory->base != NULL;
}

INLINE void release_workspace(const executor *on, const void *memory) {
    if (memory)
        on->on_device ? on->on_device->release_workspace(on) : scratch_release(memory);
}

/* A graph whose tasks run on so many threads of the CPU, on a device's queues, or else one after the other. */
INLINE void open_graph_on(const executor *on, task_graph *graph, int threads, index_t rows, index_t columns,
                          void *context) {
    open_graph(graph, rows, columns, context, is_cpu(on) ? threads : 1, on->on_device ? on->on_device->run_graph : NULL,
               on);
}
