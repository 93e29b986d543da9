#include "backends/cpu/lapack/look_ahead.h"

#include "runtime/pool.h"

typedef struct {
    const panel_schedule *schedule;
    range panel, next;
    int place;
} step_job;

static void step_task(void *context, index_t task, int worker) {
    (void)worker;
    const step_job *job = context;
    const panel_schedule *schedule = job->schedule;
    range columns = job->next;
    if (task > 0) {
        range own = piece_of(schedule->n - job->next.end, schedule->task_width, task - 1);
        columns = (range){job->next.end + own.first, job->next.end + own.end};
    }
    if (length(columns) <= 0)
        return;
    schedule->update(schedule->context, job->panel, job->place, columns);
    if (task == 0)
        schedule->factor(schedule->context, job->next, !job->place);
}

void run_with_look_ahead(const panel_schedule *schedule) {
    step_job job = {schedule, piece_of(schedule->factored, schedule->panel_width, 0), .place = 0};
    schedule->factor(schedule->context, job.panel, job.place);
    for (; length(job.panel) > 0; job.panel = job.next, job.place = !job.place) {
        job.next = (range){job.panel.end, min(schedule->factored, job.panel.end + schedule->panel_width)};
        parallel_for(schedule->width, 1 + divide_up(schedule->n - job.next.end, schedule->task_width), step_task, &job);
    }
}
