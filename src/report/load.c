#include "report/load.h"

#include "runtime/clock.h"
#include "runtime/processor.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { IDLE_COLUMN = 3, WAITING_COLUMN = 4, COLUMNS = 8 }; /* of /proc/stat; the last is what a hypervisor stole */
enum { UNSURE_TICKS = 4 };                                 /* in a core's count */

static const double harmless_cores = 0.15, harmless_share = 0.04;

typedef struct {
    cpu_set_t sets[8];
} core_mask;

static core_mask allowed_cores(void) {
    core_mask mask = {0};
    sched_getaffinity(0, sizeof mask.sets, mask.sets);
    return mask;
}

static double busy_seconds(void) {
    core_mask mask = allowed_cores();
    FILE *file = fopen("/proc/stat", "re");
    double ticks = 0;
    for (char line[256], *rest; file && fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;) {
        size_t core = strtoul(line + 3, &rest, 10);
        if (!isdigit((unsigned char)line[3]) || !CPU_ISSET_S(core, sizeof mask.sets, mask.sets))
            continue;
        for (int column = 0; column < COLUMNS; column++) {
            double count = strtod(rest, &rest);
            ticks += column == IDLE_COLUMN || column == WAITING_COLUMN ? 0 : count;
        }
    }
    if (file)
        fclose(file);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

static double seconds_used_by(int who) {
    struct rusage used = {0};
    getrusage(who, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

load_reading read_load(void) {
    return (load_reading){1e-9 * (double)nanoseconds(), busy_seconds(),
                          seconds_used_by(RUSAGE_SELF) + seconds_used_by(RUSAGE_CHILDREN)};
}

/* Under a quota, the cores beyond it are others' to use. */
double cores_lost_since(load_reading before) {
    load_reading now = read_load();
    core_mask mask = allowed_cores();
    int cores = CPU_COUNT_S(sizeof mask.sets, mask.sets);
    double seconds = now.wall - before.wall, unsure = UNSURE_TICKS * cores / (double)sysconf(_SC_CLK_TCK),
           lost = (now.busy - before.busy - (now.own - before.own)) / seconds - (cores - usable_cores());
    return lost - unsure / seconds > fmax(harmless_cores, harmless_share * usable_cores()) ? lost : 0;
}

const char *load_warning(double cores_lost) {
    static char text[160];
    snprintf(text, sizeof text,
             "The machine was busy: other work took %.1f of its %d usable cores on average. Repeat this on a quiet one "
             "before you trust the times.",
             cores_lost, usable_cores());
    return text;
}
