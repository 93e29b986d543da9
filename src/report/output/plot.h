/* Line plots with logarithmic axes, as SVG that needs no style sheet. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { MOST_LINES = 24, MOST_POINTS = 64 };

typedef struct {
    const char *name;
    int colour;
    bool is_dashed;
    bool may_sink; /* below the frame, where it would otherwise flatten the other lines */
    int count;
    double x[MOST_POINTS], y[MOST_POINTS];
} plot_line;

typedef struct {
    char id[48], title[96];
    const char *x_title, *y_title;
    int count;
    plot_line lines[MOST_LINES];
} plot;

/* Leaves out a point that a logarithmic axis has no place for. */
void add_point(plot_line *line, double x, double y);

/* On one line of the file. Draws nothing if there is no point. */
void draw_plot(FILE *to, const plot *figure);
