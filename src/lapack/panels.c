#include "lapack/panels.h"

#include "lapack/progress.h"
#include "runtime/pool.h"

/* The graph's grid has a row of column blocks, and a row of buffers. */
enum { BLOCKS, BUFFERS, GRID_ROWS };

static region blocks_of(range columns, index_t width) {
    return (region){{BLOCKS, BLOCKS + 1}, {columns.first / width, divide_up(columns.end, width)}};
}

static region buffer_of(index_t step) {
    return (region){{BUFFERS, BUFFERS + 1}, {step % PANEL_BUFFERS, step % PANEL_BUFFERS + 1}};
}

void factor_by_panels(const executor *on, const panel_schedule *schedule) {
    factor_band_by_panels(on, schedule, schedule->n);
}

void factor_band_by_panels(const executor *on, const panel_schedule *schedule, index_t reach) {
    index_t n = schedule->n, width = min(schedule->panel_width, schedule->task_width);
    range panel = piece_of(schedule->rank, schedule->panel_width, 0);
    /* Nothing can overlap the first panel, so it has all the threads to itself. */
    schedule->factor(schedule->context, &(task){.rows = panel, .columns = panel});
    task_graph graph;
    open_graph_on(on, &graph, schedule->threads, GRID_ROWS, max(PANEL_BUFFERS, divide_up(n, width)), schedule->context);
    for (index_t step = 0; length(panel) > 0; step++) {
        range next = {panel.end, min(schedule->rank, panel.end + schedule->panel_width)};
        for (range columns = panel; columns.end < next.end;) {
            columns = (range){columns.end, min(next.end, columns.end + width)};
            submit(&graph, (task){schedule->update, step, panel, columns, .is_urgent = true},
                   (footprint){{buffer_of(step)}, {blocks_of(columns, width)}});
        }
        if (length(next) > 0) {
            submit(&graph, (task){schedule->factor, step + 1, next, next, .is_urgent = true},
                   (footprint){.writes = {blocks_of(next, width), buffer_of(step + 1)}});
        }
        index_t end = min(n, panel.end + reach);
        for (range columns = next; columns.end < end;) {
            columns = (range){columns.end, min(end, round_up(columns.end + 1, schedule->task_width))};
            submit(&graph, (task){schedule->update, step, panel, columns, .is_urgent = false},
                   (footprint){{buffer_of(step)}, {blocks_of(columns, width)}});
        }
        panel = next;
    }
    close_graph(&graph);
}

typedef struct {
    stage_progress factored; /* counts panels */
    const panel_schedule *schedule;
    index_t reach;
    _Atomic index_t next_block;
} pipeline;

static void finish_block(pipeline *line, range block) {
    const panel_schedule *schedule = line->schedule;
    index_t width = schedule->panel_width;
    for (index_t step = max(0, block.first - line->reach) / width; step * width < min(block.end, schedule->rank);
         step++) {
        range panel = piece_of(schedule->rank, width, step);
        if (panel.first < block.first) {
            wait_until_past(&line->factored, step);
        } else {
            schedule->factor(schedule->context, &(task){.step = step, .rows = panel, .columns = panel});
            advance_to(&line->factored, step + 1);
        }
        range columns = intersect(block, (range){panel.end, panel.end + line->reach});
        if (length(columns) > 0)
            schedule->update(schedule->context, &(task){.step = step, .rows = panel, .columns = columns});
    }
}

static void finish_blocks(void *context, index_t chunk, int worker) {
    (void)chunk, (void)worker;
    pipeline *line = context;
    index_t n = line->schedule->n, width = line->schedule->task_width;
    for (index_t block; (block = line->next_block++) * width < n;)
        finish_block(line, piece_of(n, width, block));
}

void factor_band_in_pipeline(const panel_schedule *schedule, index_t reach) {
    parallel_for(schedule->threads, schedule->threads, finish_blocks,
                 &(pipeline){.schedule = schedule, .reach = reach});
}
