/* What a plug-in gives the offload engine: memory, copies, and routines on data that is already on the device.
 * A plug-in exports one device_interface under the name xblas_device, and links to nothing of ours. */
#pragma once

#include "backends/backend.h"

enum {
    DEVICE_INTERFACE_VERSION = 2, /* also covers the operations and call records */
    COPY_QUEUES = 32,
    MESSAGE_BYTES = 256,
};

typedef enum {
    DEVICE_OK,
    DEVICE_REFUSED, /* out of memory, or a call that it cannot do well: nothing is wrong with the device */
    DEVICE_LOST,
} device_status;

typedef struct {
    char name[MESSAGE_BYTES];
    index_t memory_bytes; /* the most that it makes sense to ask for */
    bool is_gpu;
    double flops[2]; /* a second, in a large single and double product; 0 if it lacks the precision */
    int siblings;    /* the devices among which ranks take turns, this one included */
} device_facts;

typedef struct {
    int number;
    bool is_rank; /* which counts round the devices, so is never too high */
} device_choice;

/* `count` runs of `bytes`, adjacent in pinned memory and `pitch` apart on the device. */
typedef struct {
    void *pinned, *device;
    index_t bytes, count, pitch;
} device_copy;

/* Device memory that lasts until the routine returns or asks again. NULL if there is none. */
typedef void *device_scratch(index_t bytes);

/* Matrices and vectors in the record are on the device, with unit increments. Pivots (64-bit), tau, singular values,
 * eigenvalues and reductions are on the host. SVD jobs are never VECTORS_OVER_A. The routine has finished when it
 * returns. It refuses wherever LAPACK would set info, except that the engine finds LU's zero pivots itself. */
typedef device_status device_routine(const void *record, device_scratch *scratch);
typedef device_routine *const device_routine_table[OP_COUNT];

/* Copies come from any thread, one at a time for each queue. All else comes from one thread with a large stack. */
typedef struct {
    int version;
    device_status (*open)(device_choice wanted, device_facts *facts);
    const char *(*last_error)(void);

    device_status (*allocate)(index_t bytes, void **memory);
    void (*release)(void *memory);
    device_status (*allocate_pinned)(index_t bytes, void **memory);

    device_status (*start_upload)(int queue, const device_copy *copy);
    device_status (*start_download)(int queue, const device_copy *copy);
    device_status (*finish_copy)(int queue);

    device_routine *const *routines[PRECISION_COUNT];
} device_interface;

#define DECLARE_ROUTINE_TABLES(name) extern device_routine_table name##_s, name##_d, name##_c, name##_z
