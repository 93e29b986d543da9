#include "dispatch/profile.h"

#include "dispatch/tally.h"
#include "runtime/address_space.h"
#include "runtime/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static tally own, *shared;
static int64_t process_began;

/* Is never wound back, so a longjmp out of a call cannot leave it wrong. */
static THREAD_LOCAL int64_t counted_on_thread;

THREAD_LOCAL counter *thread_counters;
static pthread_key_t counters_key;
static bool has_counters_key;

enum { COUNTERS_BYTES = sizeof(counter) << COUNTER_BITS };

/* Calls this short and small are timed only now and then. */
enum { TINY_NANOSECONDS = 5000, TINY_WORK = 1 << 16, MOST_SKIPPED = 2048 };

/* dgeev for dgeev_, scipy_dgeev_ and scipy_dgeev_64_. */
static tally_key key_for(const char *symbol, backend_id where, uint8_t size_class, reason why) {
    tally_key key = {.where = (uint8_t)where, .size_class = size_class, .why = why};
    symbol += strncmp(symbol, "scipy_", strlen("scipy_")) == 0 ? strlen("scipy_") : 0;
    const char *suffix = strstr(symbol, "64_");
    size_t letters = suffix ? (size_t)(suffix - symbol) : strlen(symbol);
    letters -= symbol[letters - 1] == '_';
    memcpy(key.routine, symbol, (size_t)min((index_t)letters, sizeof key.routine - 1));
    return key;
}

static void count(tally_key key, const int64_t figures[FIGURE_COUNT]) {
    add_to_tally(&own, &key, figures);
    if (shared)
        add_to_tally(shared, &key, figures);
}

static void count_alone(const counter *mine, figure which, int64_t amount) {
    add_alone(&mine->own[which], amount);
    if (mine->shared)
        add_alone(&mine->shared[which], amount);
}

static void drop_counters(void *counters) {
    thread_counters = NULL;
    unmap_pages(counters, COUNTERS_BYTES);
}

static counter *known_counter(uint64_t stamp) {
    return thread_counters && counter_for(stamp)->stamp == stamp ? counter_for(stamp) : NULL;
}

/* NULL without memory, or when the table has no more rows for single threads. */
static counter *new_counter(uint64_t stamp, tally_key key) {
    static THREAD_LOCAL pid_t thread;
    if (!thread_counters && has_counters_key && (thread_counters = map_pages(COUNTERS_BYTES)))
        pthread_setspecific(counters_key, thread_counters), thread = (pid_t)syscall(SYS_gettid);
    key.thread = thread;
    counter fresh = {stamp, .own = thread_counters ? figures_in_tally(&own, &key) : NULL};
    fresh.shared = shared && fresh.own ? figures_in_tally(shared, &key) : NULL;
    if (!fresh.own || (shared && !fresh.shared))
        return NULL;
    *counter_for(stamp) = fresh;
    return counter_for(stamp);
}

/* A call's size is the geometric mean of its dimensions. */
static uint8_t size_class(const operation *op, uint64_t work) {
    int dimensions = op->level ? op->level : 3;
    return (uint8_t)min(30, (63 - __builtin_clzll(work | 1)) / (2 * dimensions));
}

stopwatch profile_begin(void) { return (stopwatch){nanoseconds(), counted_on_thread}; }

static int64_t own_time_since(stopwatch watch) {
    int64_t own_time = nanoseconds() - watch.began - (counted_on_thread - watch.nested_before);
    counted_on_thread += own_time;
    return own_time;
}

static tally_key key_of(const finished_call *call) {
    return key_for(call->routine, call->where, size_class(call->op, call->work), call->why);
}

static int64_t flops_of(const finished_call *call) { return call->flops < 1e18 ? (int64_t)call->flops : 0; }

static void count_finished(const finished_call *call, int64_t time) {
    count(key_of(call), (int64_t[]){1, time, flops_of(call), call->moved.bytes, call->moved.copy_nanoseconds,
                                    call->moved.compute_nanoseconds});
}

void profile_end(stopwatch watch, const finished_call *call) { count_finished(call, own_time_since(watch)); }

void profile_end_sample(stopwatch watch, const finished_call *call) {
    int64_t time = own_time_since(watch);
    uint64_t stamp = stamp_of(call->routine, call->work);
    counter *mine = known_counter(stamp);
    if (!mine && !(mine = new_counter(stamp, key_of(call)))) {
        count_finished(call, time);
        return;
    }
    /* The untimed calls did not read the clock, nor were they all interrupted if this one was. */
    int64_t clock_time = mine->skipped ? -nanoseconds() : 0;
    clock_time += mine->skipped ? nanoseconds() : 0;
    int64_t untimed = mine->skipped * clamp(time - clock_time, 1, 4 * (index_t)TINY_NANOSECONDS);
    counted_on_thread += untimed;
    count_alone(mine, CALLS, 1);
    count_alone(mine, NANOSECONDS, time + untimed);
    count_alone(mine, FLOPS, flops_of(call) * (1 + mine->skipped));
    /* The gaps are irregular, so as not to fall in step with the program, and short while there have been few calls. */
    uint32_t longest_gap = (uint32_t)min(mine->own[CALLS] / 64, MOST_SKIPPED);
    bool is_tiny = time < TINY_NANOSECONDS && call->work < TINY_WORK;
    mine->skipped = mine->to_skip = is_tiny ? hash_of((char *)&watch.began, sizeof watch.began) % (longest_gap + 1) : 0;
}

/* Nothing tells how long a forwarded call will take, so each is timed. */
static void count_forwarded(const char *symbol, figure which, int64_t amount) {
    uint64_t stamp = stamp_of(symbol, UINT64_MAX);
    counter *mine = known_counter(stamp);
    if (mine || (mine = new_counter(stamp, key_for(symbol, OPENBLAS, 0, FORWARDED)))) {
        count_alone(mine, which, amount);
        return;
    }
    int64_t figures[FIGURE_COUNT] = {0};
    figures[which] = amount;
    count(key_for(symbol, OPENBLAS, 0, FORWARDED), figures);
}

void profile_forwarded(timed_call *call, const char *symbol) {
    count_forwarded(symbol, CALLS, 1);
    *call = (timed_call){symbol, profile_begin()};
}

void profile_returned(const timed_call *call) {
    count_forwarded(call->symbol, NANOSECONDS, own_time_since(call->watch));
}

const tally *process_tally(void) { return &own; }

/* A process that made no call stays silent, so that a shell or helper does not overwrite its parent's file. */
__attribute__((destructor)) static void report(void) {
    const char *target = own.row_count > 0 ? settings()->profile : NULL;
    if (target && *target)
        report_tally(&own, target, settings()->job, nanoseconds() - process_began);
}

static void forget_parents_calls(void) {
    if (own.row_count > 0)
        memset(&own, 0, sizeof own);
    if (thread_counters)
        pthread_setspecific(counters_key, NULL), drop_counters(thread_counters);
    process_began = nanoseconds();
}

__attribute__((constructor)) static void prepare_profile(void) {
    process_began = nanoseconds();
    has_counters_key = pthread_key_create(&counters_key, drop_counters) == 0;
    pthread_atfork(NULL, NULL, forget_parents_calls);
    /* Now, so that `xblas run` can tell a program that made no call from one that never loaded us. */
    shared = join_tally(secure_getenv(SHARED_TALLY_VARIABLE));
}
