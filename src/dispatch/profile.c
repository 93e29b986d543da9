#include "dispatch/profile.h"

#include "runtime/clock.h"
#include "runtime/message.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CAPACITY = 512 }; /* twice the routines that we own */

/* An insert-only hash table without locks, so that neither fork nor exit can catch it half-changed. */
static struct tally {
    _Atomic(const char *) routine;
    _Atomic int64_t calls[BACKEND_COUNT], nanoseconds[BACKEND_COUNT];
} tallies[CAPACITY];

static atomic_bool anything_counted;

/* Only ever grows, so a longjmp out of a call cannot leave it wrong. */
static THREAD_LOCAL int64_t counted_on_thread;

static struct tally *tally_of(const char *routine) {
    unsigned hash = 0;
    for (const char *letter = routine; *letter; letter++)
        hash = hash * 31 + (unsigned char)*letter;
    for (;; hash++) {
        struct tally *entry = &tallies[hash % CAPACITY];
        const char *holder = entry->routine;
        if ((!holder && atomic_compare_exchange_strong(&entry->routine, &holder, routine)) ||
            strcmp(holder, routine) == 0)
            return entry;
    }
}

stopwatch profile_begin(void) { return (stopwatch){nanoseconds(), counted_on_thread}; }

void profile_end(stopwatch watch, const char *routine, backend_id where) {
    int64_t own_time = nanoseconds() - watch.began - (counted_on_thread - watch.nested_before);
    counted_on_thread += own_time;
    struct tally *entry = tally_of(routine);
    entry->calls[where]++;
    entry->nanoseconds[where] += own_time;
    anything_counted = true;
}

typedef struct {
    const char *routine;
    backend_id where;
    int64_t calls, nanoseconds;
} row;

/* Steps through the rows that have calls. `position` starts at 0. */
static bool next_row(int *position, row *found) {
    while (*position < CAPACITY * BACKEND_COUNT) {
        struct tally *entry = &tallies[*position / BACKEND_COUNT];
        backend_id where = (backend_id)((*position)++ % BACKEND_COUNT);
        if (entry->calls[where] > 0) {
            *found = (row){entry->routine, where, entry->calls[where], entry->nanoseconds[where]};
            return true;
        }
    }
    return false;
}

int64_t profile_calls(const char *routine, backend_id where) {
    int64_t calls = 0;
    row each;
    for (int position = 0; next_row(&position, &each);)
        if ((where == AUTO || where == each.where) && (!routine || strcmp(routine, each.routine) == 0))
            calls += each.calls;
    return calls;
}

static int longest_first(const void *a, const void *b) {
    int64_t x = ((const row *)a)->nanoseconds, y = ((const row *)b)->nanoseconds;
    return (x < y) - (x > y);
}

/* Prints seconds from integers, because the program's locale may write a decimal comma. */
static void write_rows(FILE *file, bool as_csv) {
    static row rows[CAPACITY * BACKEND_COUNT];
    int count = 0;
    for (int position = 0; next_row(&position, &rows[count]);)
        count++;
    qsort(rows, (size_t)count, sizeof *rows, longest_first);
    fputs(as_csv ? "routine,backend,calls,seconds\n"
                 : "xblas profile\nroutine      backend         calls      seconds\n",
          file);
    for (const row *each = rows; each < rows + count; each++) {
        const char *where = backend_names[each->where];
        int64_t seconds = each->nanoseconds / 1000000000, rest = each->nanoseconds % 1000000000;
        if (as_csv)
            fprintf(file, "%s,%s,%" PRId64 ",%" PRId64 ".%09" PRId64 "\n", each->routine, where, each->calls, seconds,
                    rest);
        else
            fprintf(file, "%-12s %-10s %10" PRId64 " %5" PRId64 ".%06" PRId64 "\n", each->routine, where, each->calls,
                    seconds, rest / 1000);
    }
}

static void expand_process_id(const char *pattern, char *path, size_t size) {
    size_t used = 0;
    for (const char *mark; used < size && (mark = strstr(pattern, "%p")); pattern = mark + 2)
        used += (size_t)snprintf(path + used, size - used, "%.*s%d", (int)(mark - pattern), pattern, (int)getpid());
    if (used < size)
        snprintf(path + used, size - used, "%s", pattern);
}

/* A process that made no call stays silent, so that a shell or helper does not overwrite its parent's file. */
__attribute__((destructor)) static void report(void) {
    const char *target = anything_counted ? settings()->profile : NULL;
    if (!target || !*target)
        return;
    if (strcmp(target, "1") == 0) {
        fflush(stdout); /* the table belongs after the program's own output */
        write_rows(stderr, false);
        return;
    }
    char path[PATH_MAX];
    expand_process_id(target, path, sizeof path);
    FILE *file = fopen(path, "we");
    if (file)
        write_rows(file, true);
    if (!file || fclose(file) != 0)
        warn("cannot write the profile to %s: %s", path, strerror(errno));
}

static void forget_parents_calls(void) {
    if (atomic_exchange(&anything_counted, false))
        memset(tallies, 0, sizeof tallies);
}

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, forget_parents_calls); }
