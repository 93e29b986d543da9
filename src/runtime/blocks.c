#include "runtime/blocks.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

_Atomic index_t resident_block_count;

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

/* Around all blocks there have been, so that most other addresses are told apart without the lock. */
static _Atomic uintptr_t lowest = UINTPTR_MAX, highest;

static void lock(void) { pthread_mutex_lock(&guard); }
static void unlock(void) { pthread_mutex_unlock(&guard); }

__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(lock, unlock, unlock); }

static uintptr_t end_of(const memory_block *block) { return (uintptr_t)block->start + (uintptr_t)block->bytes; }

/* Blocks that overlap count as equal. */
static int compare(const void *left, const void *right) {
    const memory_block *a = left, *b = right;
    return end_of(a) <= (uintptr_t)b->start ? -1 : end_of(b) <= (uintptr_t)a->start;
}

bool add_block(memory_block block) {
    memory_block *kept = malloc(sizeof *kept);
    if (!kept)
        return false;
    *kept = block;
    lock();
    bool is_added = tsearch(kept, &tree, compare) != NULL;
    lowest = (uintptr_t)block.start < lowest ? (uintptr_t)block.start : lowest;
    highest = end_of(&block) > highest ? end_of(&block) : highest;
    resident_block_count += is_added && block.kind == RESIDENT;
    unlock();
    if (!is_added)
        free(kept);
    return is_added;
}

static memory_block *find(memory_block key) {
    memory_block **node = tfind(&key, &tree, compare);
    return node ? *node : NULL;
}

bool remove_block(memory_block block) {
    lock();
    memory_block *kept = find(block);
    bool is_there = kept != NULL;
    tdelete(&block, &tree, compare);
    resident_block_count -= is_there && block.kind == RESIDENT;
    unlock();
    free(kept);
    return is_there;
}

memory_block block_holding(const void *address) {
    if ((uintptr_t)address < lowest || (uintptr_t)address >= highest)
        return (memory_block){0};
    lock();
    const memory_block *kept = find((memory_block){(char *)address, .bytes = 1});
    memory_block found = kept ? *kept : (memory_block){0};
    unlock();
    return found;
}
