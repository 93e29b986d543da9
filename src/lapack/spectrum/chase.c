/* The second stage's order of work. Step k of a sweep can run once the sweep before has done step k + 1. So a thread
 * takes a group of sweeps down the band together, each a step behind the last, and follows the thread with the group
 * before. Every entry meets the same steps in the same order, however the sweeps are grouped. */
#include "lapack/spectrum/stages.h"
#include "runtime/pool.h"

#include <string.h>

enum { LEAST_GROUP = 2, MOST_GROUP = 12, LINE = CACHE_LINE / sizeof(scalar) };

/* The entries that a column keeps above the diagonal, and in all. */
static index_t room_above(bool is_upper) { return is_upper ? 2 * bulge_kernels()->band : LINE; }
static index_t column_room(bool is_upper) {
    return room_above(is_upper) + (is_upper ? 1 : 2) * bulge_kernels()->band + 1;
}
static index_t band_room(index_t n, bool is_upper) { return (n + bulge_kernels()->band) * column_room(is_upper); }

chased_band carve_band(layout_cursor *memory, index_t n, bool is_upper) {
    scalar *data = CARVE(memory, scalar, band_room(n, is_upper));
    return (chased_band){n, is_upper, general(data ? data + room_above(is_upper) : NULL, column_room(is_upper) - 1),
                         CARVE(memory, stage_progress, divide_up(n, LEAST_GROUP))};
}

void clear_band(const chased_band *band) {
    memset(band->a.data - room_above(band->is_upper), 0, (size_t)band_room(band->n, band->is_upper) * sizeof(scalar));
}

typedef struct {
    const chased_band *band;
    sweep_log log;
    index_t group_size;
    _Atomic index_t next_group;
} chase_job;

/* A step's time is its number plus its sweep's. */
static void chase_group(const chase_job *job, index_t group) {
    const chased_band *band = job->band;
    const bulge_kernel_set *set = bulge_kernels();
    chase_step *step = band->is_upper ? set->upper : set->self_adjoint;
    range sweeps = piece_of(job->log.sweeps.end, job->group_size, group);
    _Alignas(CACHE_LINE) scalar reflectors[MOST_GROUP][2 * MAX_BAND];
    scalar *logged[MOST_GROUP] = {0};
    for (index_t s = sweeps.first; s < sweeps.end; s++)
        logged[s - sweeps.first] = s >= job->log.sweeps.first ? logged_sweep(job->log, band->n, s) : NULL;
    index_t end = sweeps.end - 1 + divide_up(band->n - sweeps.end, set->band);
    for (index_t time = sweeps.first; time < end; time++) {
        if (group > 0)
            wait_until_past(&band->progress[group - 1], time);
        for (index_t s = sweeps.first; s < min(sweeps.end, time + 1); s++) {
            index_t own = s - sweeps.first, offset = (time - s) * set->band, first = s + 1 + offset;
            if (first >= band->n)
                continue;
            step(at(band->a, first, first), band->a.ld, offset == 0, reflectors[own]);
            if (logged[own])
                memcpy(logged[own] + offset, reflectors[own] + set->band, (size_t)set->band * sizeof(scalar));
        }
        advance_to(&band->progress[group], time + 1);
    }
    advance_to(&band->progress[group], INT64_MAX);
}

static void chase_task(void *context, index_t task, int worker) {
    (void)task, (void)worker;
    chase_job *job = context;
    for (index_t group; (group = job->next_group++) * job->group_size < job->log.sweeps.end;)
        chase_group(job, group);
}

void chase_bulges(const chased_band *band, sweep_log log) {
    index_t size = bulge_kernels()->band, steps = band->n / size;
    int width = (int)clamp(steps / (3 * (index_t)LEAST_GROUP), 1,
                           width_for(arithmetic_nanoseconds(6 * band->n * log.sweeps.end * size)));
    chase_job job = {band, log, width == 1 ? MOST_GROUP : clamp(steps / (3 * (index_t)width), LEAST_GROUP, MOST_GROUP),
                     0};
    for (index_t group = 0; group * job.group_size < log.sweeps.end; group++)
        advance_to(&band->progress[group], 0);
    parallel_for(width, width, chase_task, &job);
}
