/* Nothing says how long a forwarded routine's arrays are, or which it writes. But an array ends within its block, so
 * each block is copied from the first pointer into it to its end, and a second copy shows what has changed. */
#include "forward/host_copies.h"

#include "backends/cpu/tuning.h"
#include "device/resident.h"
#include "runtime/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char *resident, *lent, *original;
    index_t bytes;
} block_tail;

typedef struct host_copies {
    char *memory, *room_to_merge;
    int count;
    block_tail tails[MOST_ARGUMENTS];
} host_copies;

static block_tail *tail_of(host_copies *copies, memory_block block) {
    for (block_tail *tail = copies->tails; tail < copies->tails + copies->count; tail++)
        if (tail->resident + tail->bytes == block.start + block.bytes)
            return tail;
    copies->tails[copies->count] = (block_tail){.resident = block.start + block.bytes};
    return &copies->tails[copies->count++];
}

/* A tail starts on a cache line, so that its copy has the same alignment. NULL if the pointer is not resident. */
static block_tail *cover(host_copies *copies, const char *pointer) {
    memory_block block = block_holding(pointer);
    if (block.kind != RESIDENT)
        return NULL;
    block_tail *tail = tail_of(copies, block);
    tail->bytes = max(tail->bytes, block.bytes - (pointer - block.start) / CACHE_LINE * CACHE_LINE);
    tail->resident = block.start + block.bytes - tail->bytes;
    return tail;
}

static _Noreturn void stop_for_memory(const char *symbol, index_t bytes) {
    stop("%s runs in the host library, and there is no room for %.0f MiB of copies of its data from "
         "xblas_device_malloc. Give each of its arrays an allocation of its own, or copy them to the host with "
         "xblas_device_copy first.",
         symbol, (double)bytes / MIB);
}

static host_copies *download(const host_copies *wanted, const char *symbol) {
    index_t bytes = MERGED_BYTES;
    for (int i = 0; i < wanted->count; i++)
        bytes += 2 * round_up(wanted->tails[i].bytes, CACHE_LINE);
    bool may_fit = bytes / getpagesize() < sysconf(_SC_PHYS_PAGES); /* the kernel may promise more than it has */
    host_copies *copies = malloc(sizeof *copies);
    char *memory = copies && may_fit ? aligned_alloc(CACHE_LINE, (size_t)bytes) : NULL;
    if (!memory)
        stop_for_memory(symbol, bytes);
    *copies = *wanted;
    copies->memory = memory;
    prepare_cpu();
    for (block_tail *tail = copies->tails; tail < copies->tails + copies->count; tail++) {
        index_t padded = round_up(tail->bytes, CACHE_LINE);
        tail->lent = memory, tail->original = memory + padded;
        memory += 2 * padded;
        copy_or_stop((byte_copy){tail->lent, tail->resident, tail->bytes, 1, tail->bytes, tail->bytes});
        memcpy(tail->original, tail->lent, (size_t)tail->bytes);
    }
    copies->room_to_merge = memory;
    return copies;
}

void lend_host_copies(call_frame *frame, const char *symbol, const char *signature) {
    host_copies wanted;
    wanted.count = 0;
    int count = (int)strlen(signature);
    const block_tail *homes[MOST_ARGUMENTS];
    for (int i = 0; i < count; i++)
        homes[i] = signature[i] == 'p' ? cover(&wanted, *argument_of(frame, i)) : NULL;
    if (wanted.count == 0)
        return;
    int saved_errno = errno;
    frame->copies = download(&wanted, symbol);
    for (int i = 0; i < count; i++) {
        const block_tail *tail = homes[i] ? &frame->copies->tails[homes[i] - wanted.tails] : NULL;
        if (tail)
            *argument_of(frame, i) = tail->lent + (*argument_of(frame, i) - tail->resident);
    }
    errno = saved_errno;
}

void return_host_copies(host_copies *copies) {
    int saved_errno = errno;
    for (const block_tail *tail = copies->tails; tail < copies->tails + copies->count; tail++)
        if (merge_on_device((byte_changes){tail->resident, tail->original, tail->lent, tail->bytes,
                                           copies->room_to_merge}) != DEVICE_OK)
            stop_for_lost_data();
    free(copies->memory);
    free(copies);
    errno = saved_errno;
}
