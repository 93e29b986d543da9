#include "dispatch/tally.h"

#include "runtime/message.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const reason_texts[REASON_COUNT] = {
    [NO_REASON] = "",
    [NO_GPU] = "no GPU found",
    [NEVER_OFFLOADED] = "this routine gains nothing from a GPU",
    [CPU_IS_FASTER] = "the CPU is predicted to be faster",
    [GPU_ASLEEP] = "waking the GPU would not have paid yet",
    [GPU_BUSY] = "the GPU is busy",
    [GPU_UNUSABLE] = "no GPU back end works (see xblas info)",
    [WAS_DECLINED] = "the chosen back end lacks or declined the call",
    [INNER_CALL] = "inner call of the host library",
    [COPIED_TO_HOST] = "resident data was copied to the host for it",
    [FORWARDED] = "forwarded and not timed",
};

static int rows_in_use(const tally *table) { return (int)min(table->row_count, TALLY_ROWS); }

/* A row that loses the race for its place stays empty. NULL when the table is full. */
static struct tally_row *row_of(tally *table, const tally_key *key) {
    for (uint32_t hash = hash_of(key->routine, strlen(key->routine)) + 16U * key->size_class + key->where;; hash++) {
        _Atomic uint16_t *place = &table->places[hash % TALLY_PLACES];
        uint16_t holder = *place;
        if (holder == 0) {
            int fresh = table->row_count < TALLY_ROWS ? table->row_count++ : TALLY_ROWS;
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

int64_t calls_in_tally(const tally *table, const char *routine, backend_id where) {
    int64_t calls = 0;
    for (const struct tally_row *row = table->rows; row < table->rows + rows_in_use(table); row++)
        if (row->figures[CALLS] > 0 && (where == AUTO || where == row->key.where) &&
            (!routine || strcmp(routine, row->key.routine) == 0))
            calls += row->figures[CALLS];
    return calls;
}

typedef struct {
    const struct tally_row *row;
    int64_t weight; /* fixed, since other threads may still be counting */
} ranked_row;

static int heaviest_first(const void *a, const void *b) {
    int64_t x = ((const ranked_row *)a)->weight, y = ((const ranked_row *)b)->weight;
    return (x < y) - (x > y);
}

static double seconds_in(const struct tally_row *row, figure which) { return 1e-9 * (double)row->figures[which]; }
static double gigaflops(const struct tally_row *row) {
    return (double)row->figures[FLOPS] / (double)max(1, row->figures[NANOSECONDS]);
}
static int64_t least_size(const struct tally_row *row) {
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
    fprintf(file, "%-14s %-9s %10" PRId64, row->key.routine, backend_names[row->key.where], row->figures[CALLS]);
    if (row->key.why == FORWARDED)
        fprintf(file, "%39s", "");
    else
        fprintf(file, " %12.6f %15s %9.1f", seconds_in(row, NANOSECONDS), sizes, gigaflops(row));
    if (row->figures[BYTES_MOVED] > 0)
        fprintf(file, "  %.1f MB moved; %.4f s copying, %.4f s computing", 1e-6 * (double)row->figures[BYTES_MOVED],
                seconds_in(row, COPY_NANOSECONDS), seconds_in(row, COMPUTE_NANOSECONDS));
    fprintf(file, "%s%s\n", row->key.why ? "  " : "", reason_texts[row->key.why]);
}

/* In the C locale, because the program's may write a decimal comma. */
static void print_rows(FILE *file, const tally *table, void (*print_row)(FILE *, const struct tally_row *)) {
    static ranked_row ranking[TALLY_ROWS];
    int count = 0, in_use = rows_in_use(table);
    for (const struct tally_row *row = table->rows; row < table->rows + in_use; row++)
        if (row->figures[CALLS] > 0)
            ranking[count++] = (ranked_row){row, row->key.why == FORWARDED ? row->figures[CALLS] - INT64_MAX
                                                                           : row->figures[NANOSECONDS]};
    qsort(ranking, (size_t)count, sizeof *ranking, heaviest_first);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), programs = uselocale(plain);
    for (int i = 0; i < count; i++)
        print_row(file, ranking[i].row);
    uselocale(programs);
    if (plain)
        freelocale(plain);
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
static void print_table(const tally *table, job_place job) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size), *file = memory ? memory : stderr;
    fflush(stdout); /* the table belongs after the program's own output */
    job.rank >= 0 ? fprintf(file, "xblas profile of rank %d\n", job.rank) : fputs("xblas profile\n", file);
    fprintf(file, "%-14s %-9s %10s %12s %15s %9s  %s\n", "routine", "backend", "calls", "seconds", "size", "GFLOP/s",
            "note");
    print_rows(file, table, print_table_row);
    if (memory && fclose(memory) == 0)
        fputs(text, stderr);
    free(text);
}

void report_tally(const tally *table, const char *target, job_place job) {
    if (strcmp(target, "1") == 0) {
        print_table(table, job);
        return;
    }
    char path[PATH_MAX];
    name_file(target, job, path, sizeof path);
    FILE *file = fopen(path, "we");
    if (file) {
        fputs("routine,backend,calls,seconds,size_from,gflops,bytes_moved,copy_seconds,compute_seconds,note\n", file);
        print_rows(file, table, print_csv_row);
    }
    if (!file || fclose(file) != 0)
        warn("cannot write the profile to %s: %s", path, strerror(errno));
}
