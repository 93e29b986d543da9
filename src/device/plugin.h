/* What a plug-in gives the engine: memory, queues, and routines on data that is already on the device.
 * A plug-in exports one device_plugin under the name xblas_device, and links to nothing of ours. */
#pragma once

#include "runtime/base.h"

#include <stdatomic.h>
#include <stdio.h>

enum {
    DEVICE_INTERFACE_VERSION = 7, /* also covers the call records */
    MESSAGE_BYTES = 256,
    EVENTS = 32,
    TRIAL_BYTES = 64 * MIB,
};

/* Work on one queue runs in order. Routines run on the first two, and the others copy. */
enum { MAIN_QUEUE, URGENT_QUEUE, COMPUTE_QUEUES, COPY_QUEUES = 32, QUEUES = COMPUTE_QUEUES + COPY_QUEUES };

/* From the best news to the worst. */
typedef enum {
    DEVICE_OK,
    DEVICE_REFUSED, /* out of memory, or a call that it cannot do well: nothing has been written */
    DEVICE_FAILED,  /* the operands may be spoilt, but nothing is wrong with the device */
    DEVICE_LOST,
} device_status;

/* Each is for one second, and 0 if unknown. */
typedef struct {
    double flops[2];       /* in a large single and double product; 0 if it lacks the precision */
    double emulated_flops; /* in a double one that is made of products of integers */
    double link_bytes;     /* from pinned memory */
} device_rates;

typedef struct {
    char name[MESSAGE_BYTES];
    index_t memory_bytes;                /* the most that it makes sense to ask for */
    index_t panel_rows[PRECISION_COUNT]; /* the most that its LU takes */
    bool is_gpu;
    double flops[2];  /* as in device_rates, but estimated from the size and the clock */
    int siblings;     /* the devices that ranks share out, this one included */
    bool can_emulate; /* double-precision products */
} device_facts;

typedef struct {
    int number;
    bool is_rank; /* which counts round the devices, so is never too high */
} device_choice;

/* The first member of a plug-in's state, for which the engine provides zeroed memory. */
typedef struct device_context {
    struct device_context *base; /* of the plug-in that has opened the device, if that is another */
    device_facts facts;
    double emulation_gain; /* in a large product, as the engine has found it. 0: never emulate. Infinite: always. */
    atomic_bool has_error;
    char error[MESSAGE_BYTES];
} device_context;

/* Keeps the first reason, which is the cause of the others, and gives DEVICE_LOST. */
#define LOST_BECAUSE(context, ...)                                                                                   \
    ((void)(atomic_exchange(&(context)->has_error, true) || snprintf((context)->error, MESSAGE_BYTES, __VA_ARGS__)), \
     DEVICE_LOST)

/* `count` runs of `bytes` between any two places. */
typedef struct {
    void *to;
    const void *from;
    index_t bytes, count, to_pitch, from_pitch;
} byte_copy;

typedef struct {
    void *x;
    index_t n;
    bool is_double, is_normal;
    uint64_t seed;
} random_fill;

typedef struct launch launch;

/* Queues one operation, and may return before it has finished. Matrices and vectors in the record are on the device.
 * Pivots, tau, singular values, eigenvalues and reductions are on the host, and are final when the routine returns. */
typedef device_status device_routine(const launch *on, const void *record);

/* A plug-in's table ends with an empty row. */
typedef struct {
    const char *name; /* as in the operation's descriptor */
    device_routine *run;
    bool works_in_place; /* it takes any values and follows netlib in what it touches, so may have a program's own data
                          */
    int variant;         /* for a function that serves several rows */
} named_routine;

struct launch {
    device_context *context;
    int queue;
    const named_routine *routine;
    /* Device memory that lasts until the next request on this queue, or NULL. */
    void *(*scratch)(const launch *on, index_t bytes);
};

/* Each copy queue is used from any thread, for one copy at a time. All else comes from one thread with a large stack.
 * A plug-in that adds routines to another's device fills only the first four members, and the last. */
typedef struct {
    int version;
    size_t context_bytes;
    device_status (*open)(device_context *context, device_choice wanted);
    const named_routine *routines[PRECISION_COUNT];

    device_status (*allocate)(device_context *context, index_t bytes, void **memory);
    void (*release)(device_context *context, void *memory);
    device_status (*allocate_pinned)(device_context *context, index_t bytes, void **memory);

    /* On a copy queue, one side is pinned memory. */
    device_status (*copy)(device_context *context, int queue, const byte_copy *copy);
    device_status (*finish)(device_context *context, int queue);

    /* The rest is for a device that runs whole algorithms, and keeps a program's data. */
    device_status (*record_event)(device_context *context, int queue, int event);
    device_status (*wait_for_event)(device_context *context, int queue, int event); /* the queue waits, not the host */
    device_status (*fill)(device_context *context, const random_fill *fill);        /* on the main queue */
    device_status (*pin)(device_context *context, void *memory, index_t bytes);
    void (*unpin)(device_context *context, void *memory);
    device_status (*verify)(device_context *context); /* whether its memory is still there; from any thread */

    /* Times its gemm as things stand, in TRIAL_BYTES of its own, and the link from a quarter as much pinned memory. */
    device_status (*measure)(device_context *context, const void *pinned, device_rates *found);
} device_plugin;
