/* How the panels of a band are shared among threads. A pipeline keeps every panel that still reaches a column, so is
 * for bands whose panels fit the caches together. Wider ones have updates long enough for a task graph. */
#include "lapack/band/band.h"
#include "runtime/pool.h"

enum {
    PIPELINE_BYTES = 2 * MIB,
    PAIRS_FROM = 8, /* panels within reach, from which a task of a pipeline has two */
    TASK_COLUMNS = 96,
    THREAD_NANOSECONDS = 10000, /* of each panel's update in a graph, for a thread to pay */
};

static bool fits_pipeline(band_panels panels) {
    return (panels.height + panels.width) * panels.reach * SCALAR_BYTES <= PIPELINE_BYTES;
}

index_t buffers_for(band_panels panels) {
    return fits_pipeline(panels) ? pipeline_buffers(panels.reach, panels.width) : PANEL_BUFFERS;
}

void run_band_panels(const executor *on, band_panels panels, panel_schedule schedule) {
    index_t step_time = arithmetic_nanoseconds(panels.height * min(schedule.n, panels.reach) * panels.width);
    int most_threads = width_for(step_time * divide_up(schedule.rank, panels.width) / 2);
    bool is_pipeline = fits_pipeline(panels);
    schedule.panel_width = panels.width;
    schedule.task_width = !is_pipeline                                ? round_up(TASK_COLUMNS, panels.width)
                          : panels.reach >= PAIRS_FROM * panels.width ? 2 * panels.width
                                                                      : panels.width;
    schedule.threads =
        (int)clamp(is_pipeline ? min(schedule.n, panels.reach) / schedule.task_width : step_time / THREAD_NANOSECONDS,
                   1, most_threads);
    bool before = schedule.threads == 1 && work_alone(true);
    is_pipeline ? factor_band_in_pipeline(&schedule, panels.reach) : factor_band_by_panels(on, &schedule, panels.reach);
    if (schedule.threads == 1)
        work_alone(before);
}
