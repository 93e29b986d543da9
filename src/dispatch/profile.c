#include "dispatch/profile.h"

#include "dispatch/tally.h"
#include "runtime/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static tally own, *shared;

/* Only ever grows, so a longjmp out of a call cannot leave it wrong. */
static THREAD_LOCAL int64_t counted_on_thread;

static void count(const char *routine, size_t letters, tally_key key, const int64_t figures[FIGURE_COUNT]) {
    memcpy(key.routine, routine, (size_t)min((index_t)letters, sizeof key.routine - 1));
    add_to_tally(&own, &key, figures);
    if (shared)
        add_to_tally(shared, &key, figures);
}

/* A call's size is the geometric mean of its dimensions. */
static uint8_t size_class(operation op, uint64_t work) {
    bool is_square = (op >= OP_GEMV && op < OP_GEMM) || op == OP_OMATCOPY || op == OP_IMATCOPY || op == OP_GECON;
    int dimensions = op < OP_GEMV ? 1 : is_square ? 2 : 3;
    return (uint8_t)min(30, (63 - __builtin_clzll(work | 1)) / (2 * dimensions));
}

stopwatch profile_begin(void) { return (stopwatch){nanoseconds(), counted_on_thread}; }

void profile_end(stopwatch watch, const finished_call *call) {
    int64_t own_time = nanoseconds() - watch.began - (counted_on_thread - watch.nested_before);
    counted_on_thread += own_time;
    count(call->routine, strlen(call->routine),
          (tally_key){"", (uint8_t)call->where, size_class(call->op, call->work), call->why},
          (int64_t[]){1, own_time, call->flops < 1e18 ? (int64_t)call->flops : 0, call->moved.bytes,
                      call->moved.copy_nanoseconds, call->moved.compute_nanoseconds});
}

void profile_forwarded(const char *symbol) {
    size_t letters = strlen(symbol);
    count(symbol, letters - (symbol[letters - 1] == '_'), (tally_key){"", OPENBLAS, 0, FORWARDED},
          (int64_t[FIGURE_COUNT]){1});
}

int64_t profile_calls(const char *routine, backend_id where) { return calls_in_tally(&own, routine, where); }

/* A process that made no call stays silent, so that a shell or helper does not overwrite its parent's file. */
__attribute__((destructor)) static void report(void) {
    const char *target = own.row_count > 0 ? settings()->profile : NULL;
    if (target && *target)
        report_tally(&own, target, settings()->job);
}

static void forget_parents_calls(void) {
    if (own.row_count > 0)
        memset(&own, 0, sizeof own);
}

/* At load time, so that `xblas run` can tell a program that made no call from one that never loaded us. */
static void join_shared_tally(const char *path) {
    int saved_errno = errno, file = open(path, O_RDWR | O_CLOEXEC);
    struct stat facts;
    void *memory = file >= 0 && fstat(file, &facts) == 0 && facts.st_size == sizeof(tally)
                       ? mmap(NULL, sizeof(tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory != MAP_FAILED)
        (shared = memory)->processes++;
    if (file >= 0)
        close(file);
    errno = saved_errno;
}

__attribute__((constructor)) static void prepare_profile(void) {
    pthread_atfork(NULL, NULL, forget_parents_calls);
    const char *path = secure_getenv(SHARED_TALLY_VARIABLE);
    if (path)
        join_shared_tally(path);
}
