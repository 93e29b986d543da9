#include "dispatch/tally.h"

#include "runtime/message.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const reason_texts[REASON_COUNT] = {
    [NO_REASON] = "",
    [NO_GPU] = "no GPU found",
    [NEVER_OFFLOADED] = "this routine gains nothing from a GPU",
    [CPU_IS_FASTER] = "the CPU is predicted to be faster",
    [GPU_ASLEEP] = "waking the GPU would not have paid yet",
    [GPU_STARTING] = "the GPU is starting",
    [GPU_BUSY] = "the GPU is busy",
    [GPU_UNUSABLE] = "no GPU back end works (see xblas info)",
    [WAS_DECLINED] = "the chosen back end lacks or declined the call",
    [INNER_CALL] = "inner call of the host library",
    [COPIED_TO_HOST] = "resident data was copied to the host for it",
    [FORWARDED] = "forwarded",
};

tally *join_tally(const char *path) {
    int saved_errno = errno, file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    struct stat facts;
    tally *table = file >= 0 && fstat(file, &facts) == 0 && facts.st_size == sizeof *table
                       ? mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (table != MAP_FAILED)
        table->processes++;
    if (file >= 0)
        close(file);
    errno = saved_errno;
    return table == MAP_FAILED ? NULL : table;
}

int rows_in_use(const tally *table) { return (int)min(table->row_count, TALLY_ROWS); }

/* A row that loses the race for its place stays empty. NULL when the table is full. */
static struct tally_row *row_of(tally *table, const tally_key *key) {
    int most_rows = key->thread ? ROWS_FOR_THREADS : TALLY_ROWS;
    uint32_t hash = hash_of(key->routine, strlen(key->routine)) + 16U * key->size_class + key->where;
    for (hash += 521U * (uint32_t)key->thread;; hash++) {
        _Atomic uint16_t *place = &table->places[hash % TALLY_PLACES];
        uint16_t holder = *place;
        if (holder == 0) {
            int fresh = table->row_count < most_rows ? table->row_count++ : TALLY_ROWS;
            if (fresh >= TALLY_ROWS)
                return NULL;
            table->rows[fresh].key = *key;
            if (atomic_compare_exchange_strong(place, &holder, (uint16_t)(fresh + 1)))
                return &table->rows[fresh];
        }
        if (memcmp(&table->rows[holder - 1].key, key, sizeof *key) == 0)
            return &table->rows[holder - 1];
    }
}

void add_to_tally(tally *table, const tally_key *key, const int64_t figures[FIGURE_COUNT]) {
    struct tally_row *row = row_of(table, key);
    for (int i = 0; row && i < FIGURE_COUNT; i++)
        if (figures[i] != 0)
            row->figures[i] += figures[i];
}

_Atomic int64_t *figures_in_tally(tally *table, const tally_key *key) {
    struct tally_row *row = row_of(table, key);
    return row ? row->figures : NULL;
}

int64_t calls_in_tally(const tally *table, const char *routine, backend_id where) {
    int64_t calls = 0;
    for (const struct tally_row *row = table->rows; row < table->rows + rows_in_use(table); row++)
        if (row->figures[CALLS] > 0 && (where == AUTO || where == row->key.where) &&
            (!routine || strcmp(routine, row->key.routine) == 0))
            calls += row->figures[CALLS];
    return calls;
}

static int slowest_first(const void *a, const void *b) {
    int64_t x = ((const struct tally_row *)a)->figures[NANOSECONDS],
            y = ((const struct tally_row *)b)->figures[NANOSECONDS];
    return (x < y) - (x > y);
}

/* A copy with the threads summed and the rows in order. It stands still, while other threads may go on counting. */
static const tally *summary_of(const tally *table) {
    static tally summary;
    for (const struct tally_row *row = table->rows, *end = row + rows_in_use(table); row < end; row++) {
        int64_t figures[FIGURE_COUNT];
        for (int i = 0; i < FIGURE_COUNT; i++)
            figures[i] = row->figures[i];
        if (figures[CALLS] == 0)
            continue;
        tally_key key = row->key;
        key.thread = 0;
        add_to_tally(&summary, &key, figures);
    }
    qsort(summary.rows, (size_t)summary.row_count, sizeof *summary.rows, slowest_first);
    return &summary;
}

/* What is left of a call's time after an estimate for those nested in it may be below zero. */
double seconds_in(const struct tally_row *row, figure which) { return 1e-9 * (double)max(0, row->figures[which]); }
static double gigaflops(const struct tally_row *row) {
    return (double)row->figures[FLOPS] / (double)max(1, row->figures[NANOSECONDS]);
}
int64_t least_size(const struct tally_row *row) {
    return row->key.why == FORWARDED ? 0 : INT64_C(1) << 2 * row->key.size_class;
}

static void print_csv_row(FILE *file, const struct tally_row *row) {
    fprintf(file, "%s,%s,%" PRId64 ",%.9f,%" PRId64 ",%.3f,%" PRId64 ",%.9f,%.9f,%s\n", row->key.routine,
            backend_names[row->key.where], row->figures[CALLS], seconds_in(row, NANOSECONDS), least_size(row),
            gigaflops(row), row->figures[BYTES_MOVED], seconds_in(row, COPY_NANOSECONDS),
            seconds_in(row, COMPUTE_NANOSECONDS), reason_texts[row->key.why]);
}

static void print_table_row(FILE *file, const struct tally_row *row) {
    char sizes[48];
    snprintf(sizes, sizeof sizes, "%" PRId64 "-%" PRId64, least_size(row), 4 * least_size(row) - 1);
    fprintf(file, "%-14s %-9s %10" PRId64 " %12.6f", row->key.routine, backend_names[row->key.where],
            row->figures[CALLS], seconds_in(row, NANOSECONDS));
    if (row->key.why == FORWARDED)
        fprintf(file, "%26s", "");
    else
        fprintf(file, " %15s %9.1f", sizes, gigaflops(row));
    if (row->figures[BYTES_MOVED] > 0)
        fprintf(file, "  %.1f MB moved; %.4f s copying, %.4f s computing", 1e-6 * (double)row->figures[BYTES_MOVED],
                seconds_in(row, COPY_NANOSECONDS), seconds_in(row, COMPUTE_NANOSECONDS));
    fprintf(file, "%s%s\n", row->key.why ? "  " : "", reason_texts[row->key.why]);
}

/* Without a process id in it, the name gets the rank before its extension, so that ranks never share a file. */
static void name_file(const char *pattern, job_place job, char *path, size_t size) {
    size_t used = 0;
    for (const char *mark; used < size && (mark = strstr(pattern, "%p")); pattern = mark + 2)
        used += (size_t)snprintf(path + used, size - used, "%.*s%d", (int)(mark - pattern), pattern, (int)getpid());
    const char *dot = strrchr(pattern, '.'), *extension = dot && !strchr(dot, '/') ? dot : pattern + strlen(pattern);
    if (used == 0 && job.rank >= 0 && strncmp(pattern, "/dev/", strlen("/dev/")) != 0)
        snprintf(path, size, "%.*s.%d%s", (int)(extension - pattern), pattern, job.rank, extension);
    else if (used < size)
        snprintf(path + used, size - used, "%s", pattern);
}

/* In one piece, so that the tables of several processes do not mingle. */
static void print_table(const tally *summary, job_place job, double wall_seconds) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size), *file = memory ? memory : stderr;
    fflush(stdout); /* the table belongs after the program's own output */
    job.rank >= 0 ? fprintf(file, "xblas profile of rank %d\n", job.rank) : fputs("xblas profile\n", file);
    fprintf(file, "%-14s %-9s %10s %12s %15s %9s  %s\n", "routine", "backend", "calls", "seconds", "size", "GFLOP/s",
            "note");
    double seconds = 0;
    for (int i = 0; i < summary->row_count; i++)
        print_table_row(file, &summary->rows[i]), seconds += seconds_in(&summary->rows[i], NANOSECONDS);
    fprintf(file, "%-24s %10" PRId64 " %12.6f  in %.6f s of wall time (%.0f%%)\n", "total",
            calls_in_tally(summary, NULL, AUTO), seconds, wall_seconds, 100 * seconds / wall_seconds);
    if (memory && fclose(memory) == 0)
        fputs(text, stderr);
    free(text);
}

static void write_csv(const tally *summary, const char *pattern, job_place job) {
    char path[PATH_MAX];
    name_file(pattern, job, path, sizeof path);
    FILE *file = fopen(path, "we");
    if (file)
        fputs("routine,backend,calls,seconds,size_from,gflops,bytes_moved,copy_seconds,compute_seconds,note\n", file);
    for (int i = 0; file && i < summary->row_count; i++)
        print_csv_row(file, &summary->rows[i]);
    if (!file || fclose(file) != 0)
        warn("cannot write the profile to %s: %s", path, strerror(errno));
}

/* In the C locale, because the program's may write a decimal comma. */
void report_tally(const tally *table, const char *target, job_place job, int64_t wall_nanoseconds) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), programs = uselocale(plain);
    if (strcmp(target, "1") == 0)
        print_table(summary_of(table), job, 1e-9 * (double)max(1, wall_nanoseconds));
    else
        write_csv(summary_of(table), target, job);
    uselocale(programs);
    if (plain)
        freelocale(plain);
}
