/* Exports xblas_device_malloc xblas_device_free xblas_is_resident xblas_device_copy xblas_device_random
 * xblas_set_asynchronous xblas_synchronize xblas_host_malloc xblas_host_free */
#include "backends/cpu/tuning.h"
#include "backends/registry.h"
#include "device/loader/plugin.h"
#include "device/resident.h"
#include "dispatch/dispatch.h"
#include "forward/resolve.h"
#include "runtime/gpu.h"
#include "runtime/pool.h"
#include "runtime/random.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xblas/xblas.h>

enum { ALIGNMENT = 256, RANDOM_CHUNK = 4096, RANDOM_NANOSECONDS = 5 };

#define MOST_BYTES ((size_t)1 << 60) /* so that sums of sizes cannot overflow */

static xblas_status status_for(device_status status) {
    return status == DEVICE_OK ? XBLAS_OK : status == DEVICE_REFUSED ? XBLAS_OUT_OF_MEMORY : XBLAS_DEVICE_LOST;
}

static bool has_gpu(void) {
    int saved_errno = errno;
    backend_id forced = settings()->backend;
    bool is_wanted =
        (device_backend_of(forced) && device_backend_of(forced)->device == resident_backend->device) ||
        (forced == AUTO && (resident_backend->state == READY || find_gpu_vendor(machine_root()) == NVIDIA));
    bool is_ready = is_wanted && !start_device(resident_backend);
    errno = saved_errno;
    return is_ready;
}

/* A forked child lacks the pinned blocks, and may have mapped something else in their place. */
static _Atomic pid_t pinning_process;

static void release(memory_block block) {
    if (block.kind == RESIDENT) {
        release_on_device(block);
    } else if (block.kind != PINNED) {
        free(block.start);
    } else if (getpid() == pinning_process) {
        unpin_on_host(block);
        munmap(block.start, (size_t)block.bytes);
    }
}

/* If a child shared the pages, the parent's next write could move them away from where the GPU looks. */
static bool map_and_pin(memory_block *block) {
    block->start = mmap(NULL, (size_t)block->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block->start == MAP_FAILED)
        return false;
    pinning_process = getpid();
    if (madvise(block->start, (size_t)block->bytes, MADV_DONTFORK) == 0 && pin_on_host(*block))
        return true;
    munmap(block->start, (size_t)block->bytes);
    return false;
}

static xblas_status allocate(memory_block *block) {
    if (block->kind == RESIDENT)
        return status_for(allocate_on_device(block));
    if (block->kind == PINNED && map_and_pin(block))
        return XBLAS_OK;
    block->kind = block->kind == PINNED ? PAGEABLE : block->kind;
    block->start = aligned_alloc(ALIGNMENT, (size_t)round_up(block->bytes, ALIGNMENT));
    return block->start ? XBLAS_OK : XBLAS_OUT_OF_MEMORY;
}

static xblas_status hand_out(void **pointer, size_t bytes, block_kind with_gpu, block_kind without) {
    if (!pointer)
        return XBLAS_BAD_VALUE;
    *pointer = NULL;
    if (bytes == 0 || bytes > MOST_BYTES)
        return bytes == 0 ? XBLAS_OK : XBLAS_OUT_OF_MEMORY;
    memory_block block = {NULL, (index_t)bytes, has_gpu() ? with_gpu : without};
    xblas_status status = allocate(&block);
    if (status != XBLAS_OK)
        return status;
    if (!add_block(block))
        return release(block), XBLAS_OUT_OF_MEMORY;
    if (block.kind == RESIDENT)
        close_hot_paths(), unbind_forwarded();
    *pointer = block.start;
    return XBLAS_OK;
}

static xblas_status take_back(void *pointer, block_kind with_gpu, block_kind without) {
    if (!pointer)
        return XBLAS_OK;
    memory_block block = block_holding(pointer);
    if (block.start != pointer || (block.kind != with_gpu && block.kind != without) || !remove_block(block))
        return XBLAS_BAD_VALUE;
    release(block);
    return XBLAS_OK;
}

EXPORT xblas_status xblas_device_malloc(void **pointer, size_t bytes) {
    return hand_out(pointer, bytes, RESIDENT, STAND_IN);
}
EXPORT xblas_status xblas_device_free(void *pointer) { return take_back(pointer, RESIDENT, STAND_IN); }
EXPORT xblas_status xblas_host_malloc(void **pointer, size_t bytes) {
    return hand_out(pointer, bytes, PINNED, PAGEABLE);
}
EXPORT xblas_status xblas_host_free(void *pointer) { return take_back(pointer, PINNED, PAGEABLE); }

EXPORT int xblas_is_resident(const void *pointer) { return is_resident(pointer); }

/* Whether a block of elements can be at this address, and stays within any allocation of ours that it starts in. */
static bool fits(const void *start, size_t ld, size_t rows, size_t columns, size_t element_bytes) {
    size_t extent;
    if (!start || (columns > 1 && ld < rows) || __builtin_mul_overflow(columns - 1, ld, &extent) ||
        __builtin_add_overflow(extent, rows, &extent) || __builtin_mul_overflow(extent, element_bytes, &extent) ||
        extent > MOST_BYTES)
        return false;
    memory_block block = block_holding(start);
    return block.kind == NOT_OURS || (index_t)extent <= block.start + block.bytes - (const char *)start;
}

EXPORT xblas_status xblas_device_copy(void *to, size_t to_ld, const void *from, size_t from_ld, size_t rows,
                                      size_t columns, size_t element_bytes) {
    if (rows == 0 || columns == 0)
        return XBLAS_OK;
    if (element_bytes == 0 || !fits(to, to_ld, rows, columns, element_bytes) ||
        !fits(from, from_ld, rows, columns, element_bytes))
        return XBLAS_BAD_VALUE;
    if (columns == 1)
        to_ld = from_ld = rows;
    prepare_cpu();
    return status_for(copy_anywhere((byte_copy){to, from, (index_t)(rows * element_bytes), (index_t)columns,
                                                (index_t)(to_ld * element_bytes), (index_t)(from_ld * element_bytes)}));
}

static void fill_chunk(void *context, index_t chunk, int worker) {
    (void)worker;
    const random_fill *fill = context;
    range own = piece_of(fill->n, RANDOM_CHUNK, chunk);
    for (index_t i = own.first; i < own.end; i++) {
        double value = random_number(fill->seed, i, fill->is_normal, fill->is_double);
        if (fill->is_double)
            ((double *)fill->x)[i] = value;
        else
            ((float *)fill->x)[i] = (float)value;
    }
}

EXPORT xblas_status xblas_device_random(void *x, size_t count, xblas_type type, xblas_distribution distribution,
                                        uint64_t seed) {
    if ((unsigned)type > XBLAS_COMPLEX_DOUBLE || (unsigned)distribution > XBLAS_NORMAL)
        return XBLAS_BAD_VALUE;
    if (count == 0)
        return XBLAS_OK;
    bool is_double = type == XBLAS_DOUBLE || type == XBLAS_COMPLEX_DOUBLE;
    size_t parts = type >= XBLAS_COMPLEX_FLOAT ? 2 : 1, part_bytes = is_double ? sizeof(double) : sizeof(float);
    if (!fits(x, count, count, 1, parts * part_bytes) || (uintptr_t)x % part_bytes != 0)
        return XBLAS_BAD_VALUE;
    random_fill fill = {x, (index_t)(count * parts), is_double, distribution == XBLAS_NORMAL, seed};
    if (is_resident(x))
        return status_for(fill_on_device(fill));
    parallel_for(width_for(fill.n * RANDOM_NANOSECONDS), divide_up(fill.n, RANDOM_CHUNK), fill_chunk, &fill);
    return XBLAS_OK;
}

EXPORT xblas_status xblas_synchronize(void) { return has_resident_blocks() ? status_for(wait_for_device()) : XBLAS_OK; }

EXPORT xblas_status xblas_set_asynchronous(int is_on) {
    is_asynchronous = is_on != 0;
    return is_on ? XBLAS_OK : xblas_synchronize();
}
