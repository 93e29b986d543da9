#include "runtime/scratch.h"

#include "runtime/address_space.h"

#include <pthread.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum {
    MAX_DEPTH = 16,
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

/* AddressSanitizer knows no bounds within a mapping unless it is told. */
static void allow_access(const buffer *whole, index_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    ASAN_UNPOISON_MEMORY_REGION(whole->memory, (size_t)bytes);
    ASAN_POISON_MEMORY_REGION((char *)whole->memory + bytes, (size_t)(whole->bytes - bytes));
#endif
    (void)whole, (void)bytes;
}

static void discard(buffer *old) {
    if (!old->memory)
        return;
    allow_access(old, old->bytes);
    unmap_pages(old->memory, old->bytes);
    *old = (buffer){0};
}

static void free_stack(void *stack) {
    for (int i = 0; i < MAX_DEPTH; i++)
        discard(&own_stack->buffers[i]);
    own_stack = NULL;
    unmap_pages(stack, sizeof(scratch_stack));
}

static void create_key(void) { have_key = pthread_key_create(&cleanup_key, free_stack) == 0; }

static bool create_stack(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    scratch_stack *stack = have_key ? map_pages(sizeof *stack) : NULL;
    if (stack && pthread_setspecific(cleanup_key, stack) == 0)
        own_stack = stack;
    else if (stack)
        unmap_pages(stack, sizeof *stack);
    return own_stack != NULL;
}

static bool grow(buffer *small, index_t bytes) {
    discard(small);
    bytes = bytes < HUGE_FROM ? HUGE_FROM : round_up(bytes, HUGE_PAGE);
    *small = (buffer){map_pages(bytes), bytes};
    return small->memory != NULL;
}

void *scratch_take(index_t bytes) {
    if ((!own_stack && !create_stack()) || own_stack->depth == MAX_DEPTH)
        return NULL;
    buffer *top = &own_stack->buffers[own_stack->depth];
    if ((!top->memory || top->bytes < bytes) && !grow(top, bytes))
        return NULL;
    allow_access(top, bytes);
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
