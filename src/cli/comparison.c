#include "cli/comparison.h"

#include "cli/launch.h"
#include "report/output/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS_SHOWN = 20 };

static const double least_change = 0.05;       /* that counts as a gain or a loss */
static const double least_share = 0.001;       /* of all routines' time, likewise */
static const double seconds_to_watch = 0.1e-6; /* for each call */

typedef struct {
    const char *name;
    int64_t calls[SIDES];
    double seconds[SIDES];
    bool reached_xblas;
} routine_times;

static int by_rising_time(const void *a, const void *b) {
    double x = ((const program_run *)a)->seconds, y = ((const program_run *)b)->seconds;
    return (x > y) - (x < y);
}

static double longer_time(const routine_times *routine) {
    return fmax(routine->seconds[WITHOUT], routine->seconds[WITH]);
}
static double seconds_saved(const routine_times *routine) { return routine->seconds[WITHOUT] - routine->seconds[WITH]; }

static int longest_first(const void *a, const void *b) {
    return (longer_time(a) < longer_time(b)) - (longer_time(a) > longer_time(b));
}

static int most_saved_first(const void *a, const void *b) {
    return (seconds_saved(a) < seconds_saved(b)) - (seconds_saved(a) > seconds_saved(b));
}

/* Returns how many routines there are now. */
static int gather(routine_times *routines, int count, const tally *table, int side) {
    for (const struct tally_row *row = table->rows; row < table->rows + rows_in_use(table); row++) {
        if (row->figures[CALLS] == 0)
            continue;
        routine_times *routine = routines;
        while (routine < routines + count && strcmp(routine->name, row->key.routine) != 0)
            routine++;
        count += routine == routines + count;
        routine->name = row->key.routine;
        routine->calls[side] += row->figures[CALLS], routine->seconds[side] += seconds_in(row, NANOSECONDS);
        routine->reached_xblas |= side == WITH && row->key.where == CPU;
    }
    return count;
}

static routine_times sum_of(const char *name, const routine_times *routines, int count) {
    routine_times sum = {.name = name};
    for (int i = 0; i < count; i++) {
        for (int side = 0; side < SIDES; side++)
            sum.calls[side] += routines[i].calls[side], sum.seconds[side] += routines[i].seconds[side];
        sum.reached_xblas |= routines[i].reached_xblas;
    }
    return sum;
}

static double speed_up_of(const double seconds[SIDES]) {
    return seconds[WITHOUT] > 0 && seconds[WITH] > 0 ? seconds[WITHOUT] / seconds[WITH] : NAN;
}

static void print_times(const char *title, const double seconds[SIDES]) {
    printf("%-28s %14s %12s %9s", title, time_text(seconds[WITHOUT]), time_text(seconds[WITH]),
           rounded_text(speed_up_of(seconds)));
}

static void print_routine(const routine_times *routine, double all_seconds) {
    double speed_up = speed_up_of(routine->seconds);
    char title[64];
    snprintf(title, sizeof title, "%-16s %11" PRId64, routine->name,
             routine->calls[routine->calls[WITH] > 0 ? WITH : WITHOUT]);
    print_times(title, routine->seconds);
    if (routine->calls[WITH] > 0 && !routine->reached_xblas)
        fputs("  stayed with the program's library", stdout);
    else if (fabs(log(speed_up)) > least_change && fabs(seconds_saved(routine)) > least_share * all_seconds)
        printf("  %s %s", speed_up > 1 ? "gained" : "lost", time_text(fabs(seconds_saved(routine))));
    if (routine->calls[WITH] != routine->calls[WITHOUT])
        printf("  (%" PRId64 " calls without, %" PRId64 " with)", routine->calls[WITHOUT], routine->calls[WITH]);
    putchar('\n');
}

static void print_routines(routine_times *routines, int count, double all_seconds) {
    int shown = (int)min(count, MOST_ROWS_SHOWN);
    qsort(routines, (size_t)count, sizeof *routines, longest_first);
    qsort(routines, (size_t)shown, sizeof *routines, most_saved_first);
    printf("\n%-16s %11s %14s %12s %9s\n", "routine", "calls", "without xblas", "with xblas", "speed-up");
    for (int i = 0; i < shown; i++)
        print_routine(&routines[i], all_seconds);
    routine_times others = sum_of("all others", routines + shown, count - shown);
    if (count > shown)
        print_routine(&others, all_seconds);
}

static void print_totals(const comparison *found, const double wall[SIDES], const routine_times *all) {
    printf("\n%-28s %14s %12s %9s\n", "", "without xblas", "with xblas", "speed-up");
    print_times(found->count > 1 ? "whole program, median" : "whole program", wall), putchar('\n');
    for (int i = 0; i < 2 && found->count > 1; i++)
        printf("%-28s %14s %12s\n", i ? "  slowest run" : "  fastest run",
               time_text(found->runs[WITHOUT][i ? found->count - 1 : 0].seconds),
               time_text(found->runs[WITH][i ? found->count - 1 : 0].seconds));
    print_times("in BLAS and LAPACK", all->seconds);
    printf("\n%-28s %13.0f%% %11.0f%%\n", "  share of the whole", 100 * all->seconds[WITHOUT] / wall[WITHOUT],
           100 * all->seconds[WITH] / wall[WITH]);
}

static void print_verdict(const comparison *found, const double wall[SIDES], const routine_times *all) {
    double share = all->seconds[WITHOUT] / wall[WITHOUT], saved = wall[WITHOUT] - wall[WITH],
           unexplained = fabs(saved - seconds_saved(all)), watching = seconds_to_watch * (double)all->calls[WITH];
    printf("\nWith xblas the program ran %s times as fast.\n", rounded_text(speed_up_of(wall)));
    if (share > 1 || all->seconds[WITH] > wall[WITH])
        puts("Calls that ran at the same time are added up, so their share can pass 100%.");
    else if (unexplained > least_change * wall[WITHOUT] && unexplained > fabs(saved) / 4)
        printf("The time outside BLAS and LAPACK differed by %s.%s\n", time_text(unexplained),
               found->count == 1 ? " That may be noise or a cold cache: try --runs 3." : "");
    if (share < 0.5)
        printf("It spends %.0f%% of its time in BLAS and LAPACK, so no library could make it more than %s times as "
               "fast.\n",
               100 * share, rounded_text(1 / (1 - share)));
    if (watching > least_change * wall[WITH])
        printf("Timing so many calls added about %s to each run.\n", time_text(watching));
}

bool print_comparison(comparison *found) {
    routine_times *routines = calloc((size_t)SIDES * TALLY_ROWS, sizeof *routines);
    if (!routines)
        return false;
    int count = 0;
    double wall[SIDES];
    const tally *calls[SIDES];
    for (int side = 0; side < SIDES; side++) {
        qsort(found->runs[side], (size_t)found->count, sizeof(program_run), by_rising_time);
        program_run median = found->runs[side][(found->count - 1) / 2];
        wall[side] = median.seconds, calls[side] = median.calls;
        count = gather(routines, count, median.calls, side);
    }
    routine_times all = sum_of("", routines, count);
    print_totals(found, wall, &all);
    if (count > 0)
        print_routines(routines, count, longer_time(&all));
    if (calls_in_tally(calls[WITHOUT], NULL, CPU) > 0)
        puts("\nBoth sides ran on xblas, which the program is linked with or its environment loads. So this compares "
             "nothing.");
    else if (all.reached_xblas)
        print_verdict(found, wall, &all);
    else if (count > 0)
        puts("\nNo call reached xblas, so any difference is noise.");
    else
        explain_silence(calls[WITH], found->program);
    free(routines);
    return true;
}
