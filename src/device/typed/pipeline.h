/* Overlaps uploads, computing and downloads. The pool's threads stage small chunks through pinned buffers while
 * the device's thread runs each step as soon as its inputs have arrived.
 *
 * Chunks reach the caller's memory strictly in order. So whatever fails, and whenever, what has been written is a
 * run of whole downloads and then whole columns, from which the CPU can go on. */
#pragma once

#include "core/arrays.h"
#include "core/lapack_calls.h"
#include "core/operations.h"
#include "device/memory.h"

#include <string.h>

enum { MAX_TRANSFERS = 40, MAX_STEPS = 36, TALLEST_COLUMN = STAGING_BYTES / sizeof(scalar) };

/* An m by n block as it is stored. If `host` names a triangle, only that moves. */
typedef struct {
    index_t m, n;
    matrix host, device;
    index_t host_inc;     /* between rows: 1 except for vectors */
    index_t first_column; /* those before it do not move */
    bool from_last_column;
    bool is_disposable; /* the host's block holds nothing that the CPU would need, should a download fail half-way */

    bool is_direct; /* the program's memory is pinned, and is not staged */
    bool passes_caches;
    int steps_needed;
    index_t chunk_rows, chunk_columns, first_chunk;
    _Atomic index_t chunks_left;
} transfer;

typedef struct {
    operation *op;
    any_record record;
    int uploads_needed;
} step;

typedef struct {
    device_backend *backend;
    admission admits;
    bool is_staged; /* false if steps also work on the program's resident data */
    int upload_count, step_count, download_count;
    transfer uploads[MAX_TRANSFERS], downloads[MAX_TRANSFERS];
    step steps[MAX_STEPS];

    /* After a run: the downloads that are complete, and the end of the columns written of the next. */
    int downloads_done;
    index_t columns_done;
} pipeline;

INLINE void begin_pipeline(pipeline *plan, device_backend *backend, admission admits) {
    plan->backend = backend, plan->admits = admits, plan->is_staged = true;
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

INLINE void add_step(pipeline *plan, operation *op, const void *record) {
    step *next = &plan->steps[plan->step_count++];
    next->op = op, next->uploads_needed = plan->upload_count;
    memcpy(&next->record, record, op->record_bytes);
}

INLINE void add_download(pipeline *plan, transfer download) {
    download.steps_needed = plan->step_count;
    plan->downloads[plan->download_count++] = download;
}

INLINE bool wrote_nothing(const pipeline *plan) { return plan->downloads_done == 0 && plan->columns_done == 0; }

/* An m by n operand of the record that the device gets. */
typedef struct {
    matrix *a;
    index_t m, n;
} device_operand;

/* Locks the device, points the operands to places in its memory, and begins a pipeline. False, with the device not
 * locked, if it is gone, or if they are too large, which the caller may know beforehand. */
bool begin_offload(pipeline *plan, device_backend *backend, admission admits, const device_operand *operands, int count,
                   bool *is_too_large) PER_PRECISION(begin_offload);

device_status run_pipeline(pipeline *plan) PER_PRECISION(run_pipeline);

/* Between pageable memory and resident data, in whole scalars. It takes the device's lock itself. */
device_status copy_through_staging(device_backend *backend, byte_copy copy, bool is_upload)
    PER_PRECISION(copy_through_staging);

/* Copies the stored part of a block from adjacent columns to the host's own. */
void unstage(const transfer *block, range rows, range columns, const scalar *from) PER_PRECISION(unstage);
