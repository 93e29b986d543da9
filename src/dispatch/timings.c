#include "dispatch/timings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cache_kind tuning_file = {"tuning", 1};

const struct timed_routine timed_routines[TIMED_ROUTINES] = {{"gemm"},  {"trsm"},  {"gesv"}, {"potrf"},
                                                             {"geqrf"}, {"gesdd"}, {"syevd"}};

const char *place_name(int where) { return where == LONE_THREAD ? "cpu1" : backend_names[where]; }

void begin_timings(timings *times, const gpu_survey *gpu) {
    memset(times, 0, sizeof *times);
    name_hardware(times->hardware, gpu);
    snprintf(times->driver, sizeof times->driver, "%s", *gpu->driver ? gpu->driver : "unknown");
    find_cache_file(times->path, tuning_file, times->hardware);
}

bool add_timing(timing_curve *curve, index_t order, index_t nanoseconds) {
    index_t last = curve->count > 0 ? curve->points[curve->count - 1].order : 0;
    if (curve->count == MOST_TIMED_SIZES || order <= last || order > INT32_MAX || nanoseconds <= 0)
        return false;
    curve->points[curve->count++] = (struct timing){order, nanoseconds};
    return true;
}

/* A later release may time routines and back ends that this one does not know. */
static bool parse_timing(timings *times, char *line) {
    const char *routine = strsep(&line, " "), *backend_name = strsep(&line, " ");
    if (!line)
        return false;
    index_t order = strtoll(line, &line, 10), nanoseconds = strtoll(line, &line, 10);
    int where = strcmp(backend_name, place_name(LONE_THREAD)) == 0
                    ? LONE_THREAD
                    : find_name(backend_name, backend_names, BACKEND_COUNT);
    for (int i = 0; i < TIMED_ROUTINES && where >= 0 && !*line; i++)
        if ((*routine == 's' || *routine == 'd') && strcmp(routine + 1, timed_routines[i].name) == 0)
            return add_timing(&times->curves[where][i][*routine == 'd'], order, nanoseconds);
    return !*line;
}

static const char *parse_timings(timings *times, char *text) {
    static const char garbled[] = "it is garbled";
    const char *hardware = take_line(&text, "hardware "), *driver = take_line(&text, "driver "),
               *threads = take_line(&text, "threads ");
    if (!hardware || !driver || !threads)
        return garbled;
    if (strcmp(hardware, times->hardware) != 0)
        return "it is from other hardware";
    if (strcmp(driver, times->driver) != 0)
        return "it is stale: the GPU's driver has changed";
    times->threads = (int)clamp(strtol(threads, NULL, 10), 1, MAX_THREADS);
    while (text)
        if (!parse_timing(times, strsep(&text, "\n")))
            return garbled;
    return NULL;
}

const char *read_timings(timings *times) {
    char *lines;
    const char *problem = read_cache_file(times->path, tuning_file, &lines);
    if (problem || (problem = parse_timings(times, lines)))
        memset(times->curves, 0, sizeof times->curves);
    free(lines);
    return problem;
}

static void print_timings(FILE *to, const timings *times) {
    fprintf(to, "hardware %s\ndriver %s\nthreads %d\n", times->hardware, times->driver, times->threads);
    for (int where = 0; where < TIMED_PLACES; where++) {
        for (int i = 0; i < 2 * TIMED_ROUTINES; i++) {
            const timing_curve *curve = &times->curves[where][i / 2][i % 2];
            for (const struct timing *point = curve->points; point < curve->points + curve->count; point++)
                fprintf(to, "%c%s %s %" PRId64 " %" PRId64 "\n", "sd"[i % 2], timed_routines[i / 2].name,
                        place_name(where), point->order, point->nanoseconds);
        }
    }
}

bool write_timings(const timings *times) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        return false;
    print_timings(memory, times);
    bool is_written = fclose(memory) == 0 && write_cache_file(times->path, tuning_file, text);
    free(text);
    return is_written;
}
