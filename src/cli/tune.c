#include "cli/commands.h"
#include "dispatch/timings.h"
#include "report/contender.h"
#include "report/progress.h"
#include "runtime/ranks.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int64_t orders[] = {128, 256, 384, 512, 768, 1024, 1536, 2048, 3072};

/* A curve ends at the first call that takes this long. The model carries on from there. */
static const double long_call_seconds = 0.03, repeated_below_seconds = 0.01, sampling_seconds = 0.005,
                    timeout_seconds = 60;

enum { MOST_CONTENDERS = 4, ROUNDS = 3, LARGEST_REPEATED_ORDER = 1024 };

typedef struct {
    int count;
    contender each[MOST_CONTENDERS];
    int places[MOST_CONTENDERS]; /* in the tuning file */
    double *memory, share_done;
} field;

static trial trial_for(int curve, int64_t order, double *memory) {
    trial call = {.in = curve % 2 ? IN_D : IN_S, .size = square(order)};
    while (strcmp(workloads[call.routine].name, timed_routines[curve / 2].name) != 0)
        call.routine++;
    lay_out(&call, memory);
    return call;
}

/* 0 if the call could not be timed. */
static index_t time_call(const field *race, contender *who, int curve, int64_t order) {
    trial call = trial_for(curve, order, race->memory);
    show_progress(race->share_done, "%s %" PRId64 " on %s", name_of(call.routine, call.in), order, who->name);
    reply answer = ask(who, &(request){call, false, sampling_seconds}, timeout_seconds);
    return answer.verdict == TIMED ? (index_t)(1e9 * quantile(answer.samples, answer.sample_count, 0.5)) : 0;
}

static bool wants_time(const timing_curve *times, int point, int round) {
    if (round > 0)
        return point < times->count && orders[point] <= LARGEST_REPEATED_ORDER &&
               1e-9 * (double)times->points[point].nanoseconds < repeated_below_seconds;
    return point == times->count &&
           (point == 0 || 1e-9 * (double)times->points[point - 1].nanoseconds < long_call_seconds);
}

/* Only the ratios between the back ends matter. So they take turns at each size, and meet the same disturbances. One of
 * those can cover all the samples of a short call, which therefore keeps its best time of several rounds. */
static void measure_curves(field *race, int curve, int round, timings *all) {
    for (int point = 0; point < COUNT_OF(orders); point++) {
        bool has_inputs = false;
        for (int i = 0; i < race->count && !is_interrupted; i++) {
            timing_curve *times = &all->curves[race->places[i]][curve / 2][curve % 2];
            if (!wants_time(times, point, round))
                continue;
            trial call = trial_for(curve, orders[point], race->memory);
            if (!has_inputs)
                fill_inputs(&call), has_inputs = true;
            index_t took = time_call(race, &race->each[i], curve, orders[point]);
            if (took > 0 && round > 0)
                times->points[point].nanoseconds = min(times->points[point].nanoseconds, took);
            else if (took > 0)
                add_timing(times, orders[point], took);
        }
    }
}

static void print_summary(const timings *times, int where) {
    printf("%-8s", place_name(where));
    for (int is_double = 0; is_double < 2; is_double++) {
        const timing_curve *gemm = &times->curves[where][0][is_double];
        if (gemm->count == 0)
            continue;
        struct timing last = gemm->points[gemm->count - 1];
        printf("  %cgemm %" PRId64 ": %.0f GFLOP/s", "sd"[is_double], last.order,
               work_of(GEMM, IN_D, square(last.order)) / (double)last.nanoseconds);
    }
    putchar('\n');
}

/* Starts a back end's process with one small product. */
static contender start_contender(const field *race, backend_id where) {
    contender who = {backend_names[where], .backend = backend_names[where]};
    trial call = trial_for(0, orders[0], race->memory);
    fill_inputs(&call);
    time_call(race, &who, 0, orders[0]);
    return who;
}

/* Under this setting a back end tests and times emulation as it starts, on any card, and remembers the outcome. */
static void try_emulation(const field *race) {
    const char *choice = getenv("XBLAS_FP64_EMULATION");
    if (find_name(choice, emulation_names, EMULATION_CHOICES) > EMULATE_WHERE_FASTER)
        return;
    xblas_set_fp64_emulation("on");
    contender who = start_contender(race, CUBLAS);
    stop_contender(&who);
    xblas_set_fp64_emulation("auto");
}

/* CLBlast is timed only where `auto` would use it, which is where our CUDA kernels cannot run. */
static void line_up(field *race, const gpu_survey *gpu) {
    static const backend_id in_order[] = {CPU, CUDA, CUBLAS, CLBLAST};
    if (gpu->vendor == NVIDIA)
        try_emulation(race);
    for (int i = 0; i < (gpu->vendor == NO_VENDOR ? 1 : COUNT_OF(in_order)) && !is_interrupted; i++) {
        if (in_order[i] == CLBLAST && race->count > 1)
            break;
        contender who = start_contender(race, in_order[i]);
        if (*who.problem)
            clear_progress(), printf("%-8s  not timed: %s\n", who.name, who.problem);
        else
            race->places[race->count] = in_order[i], race->each[race->count++] = who;
    }
}

/* For programs that run on fewer threads, such as MPI ranks. The process keeps the count with which it starts. */
static void add_lone_thread(field *race, int threads) {
    xblas_set_num_threads(1);
    race->each[race->count] = start_contender(race, CPU);
    race->places[race->count++] = LONE_THREAD;
    xblas_set_num_threads(threads);
}

static void measure_all(timings *times, const gpu_survey *gpu, double *memory) {
    field race = {.memory = memory};
    line_up(&race, gpu);
    if (times->threads > 1 && !is_interrupted)
        add_lone_thread(&race, times->threads);
    for (int step = 0; step < ROUNDS * 2 * TIMED_ROUTINES; step++) {
        race.share_done = step / (ROUNDS * 2.0 * TIMED_ROUTINES);
        measure_curves(&race, step % (2 * TIMED_ROUTINES), step / (2 * TIMED_ROUTINES), times);
    }
    clear_progress();
    for (int i = 0; i < race.count; i++) {
        stop_contender(&race.each[i]);
        if (!is_interrupted)
            print_summary(times, race.places[i]);
    }
}

static int tune(int count, char **arguments) {
    if (next_option(count, arguments, ":", (struct option[]){{0}}) != -1 || optind < count)
        return WRONG_USAGE;
    static timings times;
    const char *device = getenv("XBLAS_DEVICE");
    gpu_survey gpu =
        survey_gpu("", device ? (int)clamp(strtol(device, NULL, 10), 0, INT_MAX) : place_in_job().local_rank);
    begin_timings(&times, &gpu);
    times.threads = xblas_get_num_threads();
    if (!*times.path)
        return complain(FAILURE, "there is no place for the tuning file: set HOME or XDG_CACHE_HOME");
    trial largest = {GEMM, IN_D, .size = square(orders[COUNT_OF(orders) - 1] + 1)};
    double *memory = take_shared_memory(lay_out(&largest, NULL));
    if (!memory)
        return complain(FAILURE, "there is not enough memory");
    catch_interrupts();
    measure_all(&times, &gpu, memory);
    if (is_interrupted)
        return complain(FAILURE, "interrupted, so the tuning file is as it was");
    if (!write_timings(&times))
        return complain(FAILURE, "cannot write %s: %s", times.path, strerror(errno));
    wake_gpu();
    char *crossovers = xblas_describe("crossovers");
    printf("%sSaved in %s\n", crossovers ? crossovers : "", times.path);
    free(crossovers);
    return SUCCESS;
}

const command tune_command = {"tune", "", "Measures this machine, so that auto chooses better.",
                              "It takes under a minute. Run nothing else meanwhile.\n", tune};
