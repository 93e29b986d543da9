/* Overlaps uploads, computing and downloads. The pool's threads stage small chunks through pinned buffers while
 * the device's thread runs each step as soon as its inputs have arrived.
 *
 * Chunks reach the caller's memory strictly in order. So whatever fails, and whenever, what has been written is a
 * run of whole downloads and then whole columns, from which the CPU can go on. */
#pragma once

#include "backends/calls.h"
#include "backends/offload/device_memory.h"

enum { MAX_TRANSFERS = 40, MAX_STEPS = 36, TALLEST_COLUMN = STAGING_BYTES / sizeof(scalar) };

/* An m by n block as it is stored. If `host` names a triangle, only that moves. */
typedef struct {
    index_t m, n;
    matrix host, device;
    index_t host_inc; /* between rows: 1 except for vectors */
    bool from_last_column;
    bool is_disposable; /* the host's block holds nothing that the CPU would need, should a download fail half-way */

    bool is_direct; /* the program's memory is pinned, and is not staged */
    int steps_needed;
    index_t chunk_rows, chunk_columns, first_chunk;
    _Atomic index_t chunks_left;
} transfer;

typedef struct {
    operation op;
    any_call call;
    int uploads_needed;
} step;

/* What the device may be given. Anything else is refused while it is staged, before a step can see it. */
typedef enum {
    ANY_VALUES,
    FINITE_VALUES,   /* the vendor's routine may multiply by zeros that netlib's never touches, or loop for ever */
    MODERATE_VALUES, /* it may also square them without scaling */
} admission;

typedef struct {
    offloader *owner;
    admission admits;
    int upload_count, step_count, download_count;
    transfer uploads[MAX_TRANSFERS], downloads[MAX_TRANSFERS];
    step steps[MAX_STEPS];

    /* After a run: the downloads that are complete, and the columns written of the next. */
    int downloads_done;
    index_t columns_done;
} pipeline;

INLINE void begin_pipeline(pipeline *plan, offloader *owner, admission admits) {
    plan->owner = owner, plan->admits = admits;
    plan->upload_count = plan->step_count = plan->download_count = plan->downloads_done = 0;
    plan->columns_done = 0;
}

/* For an m by n operand, which is turned back if it is transposed. */
INLINE transfer transfer_of(index_t m, index_t n, matrix host, matrix device) {
    bool is_turned = is_transposed(host);
    host.trans = device.trans = AS_STORED;
    return (transfer){is_turned ? n : m, is_turned ? m : n, host, device, .host_inc = 1};
}

/* A step waits for all uploads added before it, and a download for all steps added before it. */
INLINE void add_upload(pipeline *plan, transfer upload) { plan->uploads[plan->upload_count++] = upload; }

INLINE void add_step(pipeline *plan, operation op, any_call call) {
    plan->steps[plan->step_count++] = (step){op, call, plan->upload_count};
}

INLINE void add_download(pipeline *plan, transfer download) {
    download.steps_needed = plan->step_count;
    plan->downloads[plan->download_count++] = download;
}

INLINE bool wrote_nothing(const pipeline *plan) { return plan->downloads_done == 0 && plan->columns_done == 0; }

device_status run_pipeline(pipeline *plan) PER_PRECISION(run_pipeline);

/* Copies the stored part of a block from adjacent columns to the host's own. */
void unstage(const transfer *block, range rows, range columns, const scalar *from) PER_PRECISION(unstage);

/* Where the operands of a call go in the device's memory. Lay them out twice: once without memory, to learn the
 * size, and once more after reserving that. */
typedef struct {
    char *memory;
    index_t bytes;
} device_layout;

/* The same m by n operand on the device, with its columns aligned unless they are short. */
INLINE matrix place(device_layout *layout, index_t m, index_t n, matrix like) {
    index_t rows = is_transposed(like) ? n : m, columns = is_transposed(like) ? m : n;
    like.ld = rows < 64 ? rows : round_up(rows, 128 / SCALAR_BYTES);
    like.data = layout->memory ? (scalar *)(layout->memory + layout->bytes) : NULL;
    layout->bytes += round_up(like.ld * columns * SCALAR_BYTES, 256);
    return like;
}

INLINE device_status reserve_layout(offloader *owner, device_layout *layout) {
    device_status status = reserve_operands(owner->station, layout->bytes);
    *layout = (device_layout){owner->station->operands.memory, 0};
    return status;
}

/* Squares of these, and long sums of the squares, stay well within range. */
#define SMALLEST_MODERATE ((real)(IS_SINGLE ? 0x1p-40 : 0x1p-400))
#define LARGEST_MODERATE ((real)(IS_SINGLE ? 0x1p40 : 0x1p400))
