#include "runtime/pool.h"

#include "runtime/budget.h"
#include "runtime/clock.h"
#include "runtime/fpu.h"
#include "runtime/openmp.h"
#include "runtime/settings.h"
#include "runtime/thread.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SPIN_NANOSECONDS = 300000, /* bridges the serial steps between a program's calls */
    LONGEST_SPIN_NANOSECONDS = 3000000,
    WAKE_NANOSECONDS = 40000,    /* shorter work is over before a sleeper arrives */
    STALL_NANOSECONDS = 1000000, /* a wait this long means that somebody lost a core */
    BACKOFF_FACTOR = 20,         /* so stalls cost a twentieth of the time at most */
    LEAST_TEAM_NANOSECONDS = 4000,
    CONTENTION_NANOSECONDS = 2000000000,
    PAUSES_PER_YIELD = 256,
    MAX_TICKETS = 0xffff,
    WIDTH_BITS = 9,
    CONTEXT_PREFETCH_BYTES = 2 * CACHE_LINE,
    WORKER_STACK_BYTES = MIB,
};

/* One thread's share of the tickets: announcement << 32 | end << 16 | next. Holding the announcement keeps a
 * worker that has overslept one loop from claiming in the next, whose width may exclude it. */
typedef struct {
    _Alignas(2 * CACHE_LINE) _Atomic uint64_t tickets;
} lane;

static struct {
    /* Written by the caller, and read by a worker only while it holds a ticket. */
    _Alignas(2 * CACHE_LINE) _Atomic uint32_t announcement; /* loop number << WIDTH_BITS | width */
    pool_task *task;
    _Atomic(void *) context; /* also read without a ticket, as a hint */
    index_t count, chunks_per_ticket;
    uint64_t fpu_mode;
    _Atomic int callers_core;

    _Alignas(2 * CACHE_LINE) _Atomic uint32_t unfinished;
    _Atomic int raised;
    atomic_bool caller_sleeps;

    _Alignas(2 * CACHE_LINE) atomic_bool taken;
    int workers;
    _Atomic int sleepers, awake;
    _Atomic int64_t last_short_request, last_stall, backoff_until, last_refusal;

    lane lanes[MAX_THREADS];
} pool;

static THREAD_LOCAL bool inside_loop;
static THREAD_LOCAL int team;

static topology machine;

static void read_own_topology(void) {
    int saved_errno = errno;
    cpu_set_t allowed;
    if (!is_bound_by_openmp(&allowed) && sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        memset(&allowed, 0xff, sizeof allowed); /* there are more than a set holds */
    read_topology("", &allowed, &machine);
    errno = saved_errno;
}

const topology *own_topology(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own_topology);
    return &machine;
}

static void futex(_Atomic uint32_t *word, int operation, uint32_t value) {
    int saved_errno = errno;
    syscall(SYS_futex, word, operation, value, NULL, NULL, 0);
    errno = saved_errno;
}

/* Yields now and then, so that on a busy machine the core is lost here and not in the middle of a chunk. */
static bool changes_within(int64_t patience, _Atomic uint32_t *word, uint32_t value) {
    for (int64_t deadline = 0;;) {
        for (int i = 0; i < PAUSES_PER_YIELD; i++) {
            if (atomic_load_explicit(word, memory_order_acquire) != value)
                return true;
            spin_pause();
        }
        if (deadline == 0)
            deadline = nanoseconds() + patience;
        else if (nanoseconds() > deadline)
            return false;
        sched_yield();
    }
}

static int width_of(uint32_t announcement) { return (int)(announcement & ((1U << WIDTH_BITS) - 1)); }

static index_t claim(lane *from, uint32_t announcement) {
    uint64_t seen = atomic_load_explicit(&from->tickets, memory_order_relaxed);
    while (seen >> 32 == announcement && (seen & MAX_TICKETS) < (seen >> 16 & MAX_TICKETS))
        if (atomic_compare_exchange_weak(&from->tickets, &seen, seen + 1))
            return (index_t)(seen & MAX_TICKETS);
    return -1;
}

static void report_done(int worker, uint32_t done) {
    int flags = worker > 0 ? fetestexcept(FE_ALL_EXCEPT) : 0;
    if (flags)
        pool.raised |= flags;
    if (atomic_fetch_sub(&pool.unfinished, done) == done && worker > 0 && pool.caller_sleeps)
        futex(&pool.unfinished, FUTEX_WAKE_PRIVATE, 1);
}

/* Runs the thread's own lane, then what is left in the others. Each lane is reported as soon as it is empty, so that
 * the caller need not wait while a worker looks through the rest. */
static void drain(int worker, uint32_t announcement) {
    int width = width_of(announcement);
    for (int i = 0, own = worker; i < width && (i == 0 || pool.unfinished != 0);
         i++, own = own + 1 < width ? own + 1 : 0) {
        uint32_t done = 0;
        for (index_t ticket; (ticket = claim(&pool.lanes[own], announcement)) >= 0; done++) {
            if (worker > 0 && done == 0)
                fpu_adopt(pool.fpu_mode);
            range chunks = piece_of(pool.count, pool.chunks_per_ticket, ticket);
            for (index_t chunk = chunks.first; chunk < chunks.end; chunk++)
                pool.task(pool.context, chunk, worker);
        }
        if (done > 0)
            report_done(worker, done);
    }
}

/* While others are still at work on this loop, the same call's next one may follow it at once. */
static bool is_announced_soon(uint32_t seen) {
    for (int64_t spun = 0; spun < LONGEST_SPIN_NANOSECONDS; spun += SPIN_NANOSECONDS) {
        if (changes_within(SPIN_NANOSECONDS, &pool.announcement, seen))
            return true;
        if (pool.unfinished == 0)
            break;
    }
    return false;
}

/* A worker moves to one of these cores, but is not bound to them: on a busy machine the scheduler knows better. */
static void move_among(cpu_set_t cores, int least) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    CPU_AND(&cores, &cores, &allowed);
    if (CPU_COUNT(&cores) >= least && sched_setaffinity(0, sizeof cores, &cores) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static int cluster_at(int core) { return core >= 0 && core < CPU_SETSIZE ? machine.cluster_of[core] : NO_CLUSTER; }

/* Neighbouring workers take neighbouring chunks, so should share a cache. A process with fewer threads than cores may
 * have neighbours of its own, and is left where the scheduler puts it. */
static void go_home(int worker) {
    int callers = cluster_at(atomic_load_explicit(&pool.callers_core, memory_order_relaxed));
    if (machine.cluster_count == 1 || callers == NO_CLUSTER || settings()->threads < machine.cores)
        return;
    int home = home_cluster(&machine, callers, worker);
    if (home == NO_CLUSTER || home == cluster_at(sched_getcpu()))
        return;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (cluster_at(core) == home)
            CPU_SET(core, &cores);
    move_among(cores, 1);
}

/* The scheduler often starts or wakes a worker on its caller's core, and is slow to part two threads that yield. */
static void leave_callers_core(void) {
    int core = atomic_load_explicit(&pool.callers_core, memory_order_relaxed);
    if (LIKELY(core != sched_getcpu()) || core < 0)
        return;
    cpu_set_t others;
    memset(&others, 0xff, sizeof others);
    CPU_CLR(core, &others);
    move_among(others, width_of(pool.announcement) - 1);
}

static uint32_t next_announcement(int worker, uint32_t seen) {
    if (!is_announced_soon(seen)) {
        pool.awake--;
        pool.sleepers++;
        while (pool.announcement == seen)
            futex(&pool.announcement, FUTEX_WAIT_PRIVATE, seen);
        pool.sleepers--;
        pool.awake++;
        go_home(worker);
    }
    return pool.announcement;
}

static void *work(void *own_lane) {
    int worker = (int)((lane *)own_lane - pool.lanes);
    inside_loop = true;
    pthread_setname_np(pthread_self(), "xblas");
    pool.awake++;
    go_home(worker);
    for (uint32_t seen = pool.announcement;; seen = next_announcement(worker, seen)) {
        if (worker >= width_of(seen))
            continue;
        /* These lines are all in the caller's cache, and fetching them one after the other takes several times as long.
         */
        __builtin_prefetch(own_lane, 1);
        for (index_t offset = 0; offset < CONTEXT_PREFETCH_BYTES; offset += CACHE_LINE)
            __builtin_prefetch((char *)atomic_load_explicit(&pool.context, memory_order_relaxed) + offset);
        leave_callers_core();
        drain(worker, seen);
    }
    return NULL;
}

/* The child has none of our threads, and perhaps half a loop of a thread that it has lost too. */
static void forget_workers(void) { memset(&pool, 0, sizeof pool); }

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, forget_workers); }

/* On a busy machine a worker may lose its core in the middle of a chunk. Work shorter than such a stall then stays on
 * its caller for a while. */
static void note_wait(int64_t worked, int64_t waited) {
    if (waited > STALL_NANOSECONDS && waited > worked) {
        pool.last_stall = waited;
        pool.backoff_until = nanoseconds() + BACKOFF_FACTOR * min(waited, 10 * (int64_t)STALL_NANOSECONDS);
    }
}

static bool backs_off_from(index_t serial_nanoseconds) {
    if (serial_nanoseconds >= pool.last_stall)
        return false;
    if (nanoseconds() >= pool.backoff_until)
        pool.last_stall = 0;
    return pool.last_stall != 0;
}

static void wait_for_workers(int64_t worked) {
    for (uint32_t left; (left = pool.unfinished) != 0;) {
        if (changes_within(clamp(worked, SPIN_NANOSECONDS, LONGEST_SPIN_NANOSECONDS), &pool.unfinished, left))
            continue;
        pool.caller_sleeps = true;
        futex(&pool.unfinished, FUTEX_WAIT_PRIVATE, left);
        pool.caller_sleeps = false;
    }
}

static void share_out(int width, index_t count, pool_task *task, void *context) {
    pool.task = task;
    atomic_store_explicit(&pool.context, context, memory_order_relaxed);
    pool.count = count;
    pool.chunks_per_ticket = count <= MAX_TICKETS ? 1 : divide_up(count, MAX_TICKETS);
    pool.fpu_mode = fpu_mode();
    uint32_t tickets = (uint32_t)(count <= MAX_TICKETS ? count : divide_up(count, pool.chunks_per_ticket));
    atomic_store_explicit(&pool.unfinished, tickets, memory_order_relaxed);
    atomic_store_explicit(&pool.raised, 0, memory_order_relaxed);

    uint32_t last = atomic_load_explicit(&pool.announcement, memory_order_relaxed);
    uint32_t announcement = ((last >> WIDTH_BITS) + 1) << WIDTH_BITS | (uint32_t)width;
    for (uint32_t i = 0, first = 0; i < (uint32_t)width; i++) {
        uint32_t end = tickets * (i + 1) / (uint32_t)width;
        atomic_store_explicit(&pool.lanes[i].tickets, (uint64_t)announcement << 32 | end << 16 | first,
                              memory_order_release);
        first = end;
    }
    pool.announcement = announcement;
    if (pool.sleepers > 0)
        futex(&pool.announcement, FUTEX_WAKE_PRIVATE, INT_MAX);

    int64_t began = nanoseconds();
    inside_loop = true;
    drain(0, announcement);
    inside_loop = false;
    if (pool.unfinished != 0) {
        int64_t drained = nanoseconds();
        wait_for_workers(drained - began);
        note_wait(drained - began, nanoseconds() - drained);
    }
}

static bool takes_pool(void) {
    if (!atomic_exchange(&pool.taken, true))
        return true;
    atomic_store_explicit(&pool.last_refusal, nanoseconds(), memory_order_relaxed);
    return false;
}

bool is_pool_contended(void) {
    return pool.last_refusal != 0 && nanoseconds() - pool.last_refusal < CONTENTION_NANOSECONDS;
}

void parallel_for(int width, index_t count, pool_task *task, void *context) {
    width = (int)min(width, count);
    if (width < 2 || inside_loop || !takes_pool()) {
        for (index_t chunk = 0; chunk < count; chunk++)
            task(context, chunk, 0);
        return;
    }
    if (pool.workers == 0)
        own_topology(); /* a worker that read it would get an arena of malloc's */
    atomic_store_explicit(&pool.callers_core, sched_getcpu(), memory_order_relaxed);
    while (pool.workers < width - 1 && start_thread(work, &pool.lanes[pool.workers + 1], WORKER_STACK_BYTES))
        pool.workers++;
    share_out((int)min(width, pool.workers + 1), count, task, context);
    int raised = pool.raised;
    atomic_store_explicit(&pool.taken, false, memory_order_release);
    fpu_raise(raised); /* last, because a trap's handler may never return */
}

bool work_alone(bool wanted) {
    bool before = inside_loop;
    inside_loop = wanted;
    return before;
}

int keep_team(int width) {
    int before = team;
    team = width;
    return before;
}

bool is_in_parallel_loop(void) { return inside_loop; }

int pool_width(void) { return inside_loop ? 1 : (int)min(settings()->threads, outside_thread_limit()); }

/* A lone short call is not worth a system call, but a run of them is. The earlier one lies between the two requests,
 * and out of the caches takes several times its estimate. */
static bool follows_another_short_request(index_t serial_nanoseconds) {
    int64_t now = nanoseconds();
    return now - atomic_exchange(&pool.last_short_request, now) < WAKE_NANOSECONDS + 8 * serial_nanoseconds;
}

int width_for_long_work(index_t serial_nanoseconds) {
    if (serial_nanoseconds >= WAKE_NANOSECONDS && !inside_loop) /* shorter work would feel the cost */
        find_openmp();
    int width = pool_width();
    if (width == 1 || backs_off_from(serial_nanoseconds) ||
        (serial_nanoseconds < WAKE_NANOSECONDS && pool.awake == 0 &&
         !follows_another_short_request(serial_nanoseconds)))
        return 1;
    if (team > 0 && serial_nanoseconds >= LEAST_TEAM_NANOSECONDS)
        return (int)min(team, width);
    return team_width(own_topology(), width, serial_nanoseconds);
}
