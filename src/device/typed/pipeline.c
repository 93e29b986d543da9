#include "device/typed/pipeline.h"

#include "device/executor.h"
#include "device/transit.h"
#include "runtime/blocks.h"
#include "runtime/clock.h"
#include "runtime/fpu.h"
#include "runtime/pool.h"

#include <sched.h>

/* The threads wait so long for a step before they leave the pool. Waking them again costs, so they are in no hurry
 * unless another caller wants it. */
enum { PAUSE_NANOSECONDS = 5000000, CONTENDED_PAUSE_NANOSECONDS = 300000 };
enum { UNCACHED_BYTES = 24 * MIB };
enum { SMALLEST_CHUNK = 128 * KIB, DIRECT_CHUNK = 8 * MIB, PATIENCE_NANOSECONDS = 2000000, NAP_NANOSECONDS = 50000 };

/* Operands are aligned on the device, and so are their columns unless they are short. */
enum { OPERAND_ALIGNMENT = 256, COLUMN_ALIGNMENT = 128, SHORT_COLUMN = 64 };

/* Returns the bytes that they take. Without memory it only counts. */
static index_t place_operands(char *memory, const device_operand *operands, int count) {
    index_t bytes = 0;
    for (const device_operand *next = operands; next < operands + count; next++) {
        transfer stored = transfer_of(next->m, next->n, *next->a, *next->a);
        next->a->ld = stored.m < SHORT_COLUMN ? stored.m : round_up(stored.m, COLUMN_ALIGNMENT / SCALAR_BYTES);
        next->a->data = memory ? (scalar *)(memory + bytes) : NULL;
        bytes += round_up(next->a->ld * stored.n * SCALAR_BYTES, OPERAND_ALIGNMENT);
    }
    return bytes;
}

bool begin_offload(pipeline *plan, device_backend *backend, admission admits, const device_operand *operands, int count,
                   bool *is_too_large) {
    if (*is_too_large || !lock_idle_device(backend))
        return false;
    device_status status = reserve_operands(backend->device, place_operands(NULL, operands, count));
    *is_too_large = status == DEVICE_REFUSED;
    if (status != DEVICE_OK)
        return unlock_device(backend, status), false;
    place_operands(backend->device->buffers[OPERANDS].memory, operands, count);
    return begin_pipeline(plan, backend, admits), true;
}

typedef struct {
    _Alignas(CACHE_LINE) _Atomic index_t next_upload;
    pipeline *plan;
    const device_state *device;
    index_t upload_chunks, download_chunks;
    int width;
    _Alignas(CACHE_LINE) _Atomic index_t next_download;
    _Alignas(CACHE_LINE) _Atomic index_t downloads_arrived;
    _Alignas(CACHE_LINE) _Atomic index_t steps_done;
    _Atomic device_status status;
    atomic_bool saw_moderate_value;
    atomic_bool pauses; /* the threads have left the pool to others, while the device is at a long step */
    _Atomic index_t bytes_moved;
    int64_t compute_nanoseconds;
} pipeline_run;

/* The worst news stands. */
static bool succeeds(pipeline_run *run, device_status status) {
    for (device_status seen = run->status; status > seen && !atomic_compare_exchange_weak(&run->status, &seen, status);)
        continue;
    return status == DEVICE_OK;
}

/* False if the run fails first. */
static bool await(pipeline_run *run, _Atomic index_t *counter, range wanted) {
    for (int64_t began = nanoseconds(); run->status == DEVICE_OK;) {
        for (int i = 0; i < 64; i++, spin_pause()) {
            index_t value = *counter;
            if (wanted.first <= value && value < wanted.end)
                return true;
        }
        if (nanoseconds() - began < PATIENCE_NANOSECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    return false;
}

static index_t chunks_down(const transfer *block) { return divide_up(block->m, block->chunk_rows); }

static bool can_go_directly(const pipeline *plan, const transfer *block) {
    return plan->backend->device == resident_backend->device && block->host.stored == WHOLE && block->host_inc == 1 &&
           block_holding(block->host.data).kind == PINNED;
}

static index_t cut_into_chunks(const pipeline *plan, transfer *blocks, int count, index_t chunk_bytes) {
    index_t chunks = 0;
    for (transfer *block = blocks; block < blocks + count; block++) {
        block->is_direct = (blocks == plan->uploads || block->is_disposable) && can_go_directly(plan, block);
        block->chunk_rows = min(block->m, TALLEST_COLUMN);
        block->chunk_columns =
            max(1, (block->is_direct ? DIRECT_CHUNK : chunk_bytes) / SCALAR_BYTES / block->chunk_rows);
        block->first_chunk = chunks;
        block->chunks_left = chunks_down(block) * divide_up(block->n - block->first_column, block->chunk_columns);
        chunks += block->chunks_left;
    }
    return chunks;
}

typedef struct {
    transfer *block;
    range rows, columns;
} chunk;

static index_t bytes_in(chunk piece) { return length(piece.rows) * length(piece.columns) * SCALAR_BYTES; }

static chunk find_chunk(transfer *blocks, int count, index_t number) {
    transfer *block = blocks + count - 1;
    while (block->first_chunk > number)
        block--;
    number -= block->first_chunk;
    index_t first = block->first_column + number / chunks_down(block) * block->chunk_columns;
    range columns = {first, min(block->n, first + block->chunk_columns)};
    if (block->from_last_column)
        columns = (range){block->n - columns.end, block->n - columns.first};
    range stored = rows_in(block->host.stored, block->m, block->host.stored == LOWER ? columns.first : columns.end - 1);
    return (chunk){block, intersect(stored, piece_of(block->m, block->chunk_rows, number % chunks_down(block))),
                   columns};
}

static scalar *staging_of(const pipeline_run *run, int queue) {
    return (scalar *)(run->device->staging + (index_t)(queue - COMPUTE_QUEUES) * STAGING_BYTES);
}

static scalar *host_element(const transfer *block, index_t i, index_t j) {
    return block->host.data + i * block->host_inc + j * block->host.ld;
}

/* Where the chunk is in pinned memory. */
static matrix pinned_place(const pipeline_run *run, int queue, chunk piece) {
    const transfer *block = piece.block;
    return block->is_direct ? general(host_element(block, piece.rows.first, piece.columns.first), block->host.ld)
                            : general(staging_of(run, queue), length(piece.rows));
}

static bool start_copy(pipeline_run *run, int queue, chunk piece, bool is_upload) {
    matrix to = general(at(piece.block->device, piece.rows.first, piece.columns.first), piece.block->device.ld),
           from = pinned_place(run, queue, piece);
    if (!is_upload)
        SWAP(to, from);
    byte_copy copy = {to.data,
                      from.data,
                      length(piece.rows) * SCALAR_BYTES,
                      length(piece.columns),
                      to.ld * SCALAR_BYTES,
                      from.ld * SCALAR_BYTES};
    return succeeds(run, run->device->plugin->copy(run->device->context, queue, &copy));
}

/* What netlib never reads is not read here either, and reaches the device as the value that it stands for. */
static void stage(chunk piece, scalar *to) {
    const transfer *block = piece.block;
    if (block->host.stored != WHOLE)
        memset(to, 0, (size_t)(length(piece.rows) * length(piece.columns)) * sizeof *to);
    for (index_t j = piece.columns.first; j < piece.columns.end; j++, to += length(piece.rows)) {
        range own = intersect(piece.rows, rows_in(block->host.stored, block->m, j));
        if (block->host_inc != 1)
            gather(length(own), (vector){host_element(block, own.first, j), block->host_inc}, to);
        else if (length(own) > 0)
            memcpy(to + (own.first - piece.rows.first), host_element(block, own.first, j),
                   (size_t)length(own) * sizeof *to);
        if (block->host.stored != WHOLE && own.first <= j && j < own.end)
            to[j - piece.rows.first] = element(block->host, j, j);
    }
}

void unstage(const transfer *block, range rows, range columns, const scalar *from) {
    for (index_t j = columns.first; j < columns.end; j++, from += length(rows)) {
        index_t diagonal = block->host.kind != UNIT_TRIANGULAR ? j : block->host.stored == LOWER ? j + 1 : j - 1;
        range own = intersect(rows, rows_in(block->host.stored, block->m, diagonal));
        if (block->host_inc != 1)
            for (index_t i = own.first; i < own.end; i++)
                *host_element(block, i, j) = from[i - rows.first];
        else if (block->passes_caches && length(own) * SCALAR_BYTES >= KIB)
            copy_past_caches(host_element(block, own.first, j), from + (own.first - rows.first),
                             length(own) * SCALAR_BYTES);
        else if (length(own) > 0)
            memcpy(host_element(block, own.first, j), from + (own.first - rows.first),
                   (size_t)length(own) * sizeof *from);
        if (block->host.kind == HERMITIAN && own.first <= j && j < own.end)
            *host_element(block, j, j) = re(from[j - rows.first]);
    }
}

static bool is_admitted(pipeline_run *run, chunk piece, matrix pinned) {
    magnitude_call scan = {length(piece.rows), length(piece.columns), pinned, &(real){0}};
    if (run->plan->admits == ANY_VALUES)
        return true;
    if (pinned.ld == scan.m)
        scan.a.ld = scan.m *= scan.n, scan.n = 1;
    run_step(run->plan->backend->streaming.fallback, OP(magnitude), &scan);
    if (isgreaterequal(*scan.magnitude, SMALLEST_ADMITTED))
        run->saw_moderate_value = true;
    return islessequal(*scan.magnitude, run->plan->admits == MODERATE_VALUES ? LARGEST_ADMITTED : REAL_MAX);
}

/* Whether threads that stage at this rate have time to spare for making the link's work easier. */
static bool outruns_link(const pipeline_run *run, index_t bytes, int64_t nanoseconds) {
    const double least_lead = 1.1;
    return 1e9 * (double)(run->width * bytes) > least_lead * run->plan->backend->rates.link_bytes * (double)nanoseconds;
}

/* A chunk on its way. */
typedef struct {
    enum { IDLE, GOING_UP, COMING_DOWN } way;
    index_t number;
    chunk piece;
} pending_copy;

static pending_copy start_upload(pipeline_run *run, int queue) {
    for (index_t number; run->status == DEVICE_OK && (number = run->next_upload++) < run->upload_chunks;) {
        chunk piece = find_chunk(run->plan->uploads, run->plan->upload_count, number);
        if (length(piece.rows) <= 0) { /* outside the triangle */
            piece.block->chunks_left--;
            continue;
        }
        matrix pinned = pinned_place(run, queue, piece);
        int64_t began = nanoseconds();
        if (!piece.block->is_direct)
            stage(piece, pinned.data);
        if (!is_admitted(run, piece, pinned))
            return succeeds(run, DEVICE_REFUSED), (pending_copy){.way = IDLE};
        if (!piece.block->is_direct && outruns_link(run, bytes_in(piece), nanoseconds() - began))
            demote_lines(pinned.data, bytes_in(piece));
        if (start_copy(run, queue, piece, true))
            return (pending_copy){GOING_UP, number, piece};
    }
    return (pending_copy){.way = IDLE};
}

static bool is_computed_soon(pipeline_run *run, index_t steps) {
    for (int64_t began = nanoseconds(); run->steps_done < steps; sched_yield()) {
        if (nanoseconds() - began > (is_pool_contended() ? CONTENDED_PAUSE_NANOSECONDS : PAUSE_NANOSECONDS))
            run->pauses = true;
        if (run->pauses || run->status != DEVICE_OK)
            return false;
    }
    return true;
}

/* Only if the next chunk has been computed, unless the thread has nothing else to do and so `may_wait`. */
static pending_copy start_download(pipeline_run *run, int queue, bool may_wait) {
    for (index_t number;
         run->status == DEVICE_OK && !run->pauses && (number = run->next_download) < run->download_chunks;) {
        chunk piece = find_chunk(run->plan->downloads, run->plan->download_count, number);
        index_t needed = piece.block->steps_needed;
        if (run->steps_done < needed && !(may_wait && is_computed_soon(run, needed)))
            break;
        if (!atomic_compare_exchange_strong(&run->next_download, &number, number + 1))
            continue;
        if (length(piece.rows) <= 0 || start_copy(run, queue, piece, false))
            return (pending_copy){COMING_DOWN, number, piece};
    }
    return (pending_copy){.way = IDLE};
}

static void finish_copy(pipeline_run *run, int queue, pending_copy *done) {
    chunk piece = done->piece;
    bool has_arrived = done->way != IDLE && (length(piece.rows) <= 0 ||
                                             succeeds(run, run->device->plugin->finish(run->device->context, queue)));
    if (has_arrived && length(piece.rows) > 0)
        run->bytes_moved += bytes_in(piece);
    if (has_arrived && done->way == GOING_UP) {
        piece.block->chunks_left--;
    } else if (has_arrived && await(run, &run->downloads_arrived, (range){done->number, done->number + 1})) {
        run->downloads_arrived++;
        if (!piece.block->is_direct)
            unstage(piece.block, piece.rows, piece.columns, staging_of(run, queue));
    }
    done->way = IDLE;
}

/* A thread fills one of its two buffers while the other goes up. A download is finished at once, because later ones
 * wait for it. Uploads come first, to feed the device, but every third thread keeps the link busy the other way. */
static void copy_task(void *run, index_t task, int worker) {
    (void)task;
    pending_copy earlier = {.way = IDLE};
    for (int queue = COMPUTE_QUEUES + 2 * worker, other = queue + 1;;) {
        pending_copy next = worker % 3 == 2 ? start_download(run, queue, false) : (pending_copy){.way = IDLE};
        if (next.way == IDLE)
            next = start_upload(run, queue);
        if (next.way == IDLE)
            next = start_download(run, queue, earlier.way == IDLE);
        if (next.way == IDLE && earlier.way == IDLE)
            return;
        finish_copy(run, other, &earlier);
        if (next.way == COMING_DOWN)
            finish_copy(run, queue, &next);
        earlier = next;
        SWAP(queue, other);
    }
}

/* False if none is left, or the run fails first. */
static bool await_next_download(pipeline_run *run) {
    if (run->next_download >= run->download_chunks)
        return false;
    const transfer *next = find_chunk(run->plan->downloads, run->plan->download_count, run->next_download).block;
    return await(run, &run->steps_done, (range){next->steps_needed, INT64_MAX});
}

static device_status run_steps(void *context) {
    pipeline_run *run = context;
    pipeline *plan = run->plan;
    int arrived = 0;
    for (const step *next = plan->steps; next < plan->steps + plan->step_count; next++) {
        for (; arrived < next->uploads_needed; arrived++)
            if (!await(run, &plan->uploads[arrived].chunks_left, (range){0, 1}))
                return run->status;
        bool is_too_small = plan->admits == MODERATE_VALUES && !run->saw_moderate_value;
        int64_t began = nanoseconds();
        device_status status =
            is_too_small ? DEVICE_REFUSED : run_on_device(plan->backend, next->op, &next->record, plan->is_staged);
        if (status != DEVICE_LOST && finish_routines(plan->backend->device) != DEVICE_OK)
            status = DEVICE_LOST;
        run->compute_nanoseconds += nanoseconds() - began;
        if (!succeeds(run, status))
            return status;
        run->steps_done++;
    }
    return DEVICE_OK;
}

static index_t total_bytes(const transfer *blocks, int count) {
    index_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += blocks[i].m * (blocks[i].n - blocks[i].first_column) * SCALAR_BYTES;
    return bytes;
}

device_status run_pipeline(pipeline *plan) {
    index_t download_bytes = total_bytes(plan->downloads, plan->download_count),
            bytes = max(total_bytes(plan->uploads, plan->upload_count), download_bytes);
    int width = pool_width();

    if (width > 4 && plan->step_count > 0) /* the device's thread spins while it waits, so it needs a core */
        width--;
    width = (int)min(min(width, COPY_QUEUES / 2), divide_up(bytes, SMALLEST_CHUNK));
    /* Each copy costs the link about 13 microseconds, but the first and last chunks overlap with nothing. */
    index_t share = bytes / max(1, width);
    index_t chunk_bytes = clamp(max(min(share / 2, MIB), share / 16), SMALLEST_CHUNK, STAGING_BYTES);

    pipeline_run run = {.plan = plan,
                        .device = plan->backend->device,
                        .width = width,
                        .upload_chunks = cut_into_chunks(plan, plan->uploads, plan->upload_count, chunk_bytes),
                        .download_chunks = cut_into_chunks(plan, plan->downloads, plan->download_count, chunk_bytes)};
    for (int i = 0; i < plan->download_count; i++)
        plan->downloads[i].passes_caches = download_bytes >= UNCACHED_BYTES;
    int64_t began = nanoseconds();
    if (plan->step_count > 0)
        start_job(&plan->backend->device->worker, run_steps, &run);
    do {
        run.pauses = false;
        parallel_for(width, width, copy_task, &run);
    } while (run.pauses && await_next_download(&run));
    finish_job(&plan->backend->device->worker);
    thread_traffic.bytes += run.bytes_moved, thread_traffic.compute_nanoseconds += run.compute_nanoseconds;
    thread_traffic.copy_nanoseconds += nanoseconds() - began - run.compute_nanoseconds;

    plan->downloads_done = plan->download_count, plan->columns_done = 0;
    if (run.downloads_arrived < run.download_chunks) {
        const transfer *block = find_chunk(plan->downloads, plan->download_count, run.downloads_arrived).block;
        plan->downloads_done = (int)(block - plan->downloads);
        plan->columns_done = block->first_column +
                             (run.downloads_arrived - block->first_chunk) / chunks_down(block) * block->chunk_columns;
    }
    return run.status;
}

device_status copy_through_staging(device_backend *backend, byte_copy copy, bool is_upload) {
    if (!lock_idle_device(backend))
        return DEVICE_LOST;
    matrix to = general(copy.to, copy.to_pitch / SCALAR_BYTES),
           from = general(copy.from, copy.from_pitch / SCALAR_BYTES);
    pipeline plan;
    begin_pipeline(&plan, backend, ANY_VALUES);
    if (is_upload)
        add_upload(&plan, transfer_of(copy.bytes / SCALAR_BYTES, copy.count, from, to));
    else
        add_download(&plan, transfer_of(copy.bytes / SCALAR_BYTES, copy.count, to, from));
    device_status status = run_pipeline(&plan) == DEVICE_OK ? DEVICE_OK : DEVICE_LOST;
    unlock_device(backend, status);
    return status;
}
