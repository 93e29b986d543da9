#include "runtime/scratch.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    MAX_DEPTH = 16,
    PAGE = 4 * KIB,
    HUGE_PAGE = 2 * MIB,
    HUGE_FROM = 128 * KIB, /* in small pages, a packed block maps unevenly onto the sets of the level-2 cache */
    KEEP_UP_TO = 64 * MIB,
};

typedef struct {
    void *memory;
    index_t bytes;
} buffer;

typedef struct {
    int depth;
    buffer buffers[MAX_DEPTH];
} scratch_stack;

static THREAD_LOCAL scratch_stack *own_stack;
static pthread_key_t cleanup_key;
static bool have_key;

static void discard(buffer *old) {
    free(old->memory);
    *old = (buffer){0};
}

static void free_stack(void *stack) {
    for (int i = 0; i < MAX_DEPTH; i++)
        discard(&own_stack->buffers[i]);
    own_stack = NULL;
    free(stack);
}

static void create_key(void) { have_key = pthread_key_create(&cleanup_key, free_stack) == 0; }

static bool create_stack(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    scratch_stack *stack = have_key ? calloc(1, sizeof *stack) : NULL;
    if (stack && pthread_setspecific(cleanup_key, stack) == 0)
        own_stack = stack;
    else
        free(stack);
    return own_stack != NULL;
}

static bool grow(buffer *small, index_t bytes) {
    discard(small);
    index_t page = bytes >= HUGE_FROM ? HUGE_PAGE : PAGE;
    bytes = round_up(max(bytes, 1), page);
    void *memory;
    if (posix_memalign(&memory, (size_t)page, (size_t)bytes) != 0)
        return false;
    if (page == HUGE_PAGE)
        madvise(memory, (size_t)bytes, MADV_HUGEPAGE);
    *small = (buffer){memory, bytes};
    return true;
}

void *scratch_take(index_t bytes) {
    if ((!own_stack && !create_stack()) || own_stack->depth == MAX_DEPTH)
        return NULL;
    buffer *top = &own_stack->buffers[own_stack->depth];
    if ((!top->memory || top->bytes < bytes) && !grow(top, bytes))
        return NULL;
    own_stack->depth++;
    return top->memory;
}

void scratch_release(const void *memory) {
    if (!own_stack)
        return;
    int level = own_stack->depth - 1;
    while (level >= 0 && own_stack->buffers[level].memory != memory)
        level--;
    while (level >= 0 && own_stack->depth > level) {
        buffer *top = &own_stack->buffers[--own_stack->depth];
        if (top->bytes > KEEP_UP_TO)
            discard(top);
    }
}
