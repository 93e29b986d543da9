#include "report/output/plot.h"

#include "report/output/output.h"
#include "runtime/base.h"

#include <math.h>
#include <string.h>

/* In pixels: the picture, the edges of its frame, and its legend. */
enum { WIDTH = 440, LEFT = 58, RIGHT = 422, TOP = 34, BOTTOM = 230, LEGEND_TOP = 286, LINE_HEIGHT = 18 };
enum { LEGEND_COLUMNS = 3, LEGEND_LETTERS = 17 };

/* Okabe and Ito's colours, which the colour-blind can tell apart, and then some darker ones. */
static const char *const colours[] = {"#0072b2", "#cc79a7", "#56b4e9", "#e69f00", "#7a5195", "#009e73",
                                      "#8c6d31", "#777777", "#d55e00", "#222222", "#a6a000", "#b2182b"};

static const double decades_to_sink = 0.3;

void add_point(plot_line *line, double x, double y) {
    if (line->count < MOST_POINTS && x > 0 && y > 0 && isfinite(y))
        line->x[line->count] = x, line->y[line->count++] = y;
}

/* In decades, and where they are drawn. */
typedef struct {
    double low, high, from, to;
} axis;

static double position(axis along, double value) {
    return along.from + (along.to - along.from) * fmax(0, log10(value) - along.low) / (along.high - along.low);
}

static axis fit_axis(const plot *figure, bool is_x) {
    axis along = {INFINITY, -INFINITY, is_x ? LEFT : BOTTOM, is_x ? RIGHT : TOP};
    double lowest_afloat = INFINITY;
    for (const plot_line *line = figure->lines; line < figure->lines + figure->count; line++) {
        for (int i = 0; i < line->count; i++) {
            double decades = log10(is_x ? line->x[i] : line->y[i]);
            along.low = fmin(along.low, decades), along.high = fmax(along.high, decades);
            lowest_afloat = is_x || !line->may_sink ? fmin(lowest_afloat, decades) : lowest_afloat;
        }
    }
    if (isfinite(lowest_afloat) && along.low < lowest_afloat - decades_to_sink)
        along.low = lowest_afloat - decades_to_sink / 2;
    double margin = fmax(0.05 * (along.high - along.low), (0.6 - (along.high - along.low)) / 2);
    return (axis){along.low - margin, along.high + margin, along.from, along.to};
}

static void draw_tick(FILE *to, axis along, bool is_x, double value) {
    double at = position(along, value);
    if (is_x)
        fprintf(to, "<path d='M%.1f %dV%d' stroke='#e6e6e6'/><text x='%.1f' y='%d' text-anchor='middle'>", at, TOP,
                BOTTOM, at, BOTTOM + 17);
    else
        fprintf(to, "<path d='M%d %.1fH%d' stroke='#e6e6e6'/><text x='%d' y='%.1f' text-anchor='end'>", LEFT, at, RIGHT,
                LEFT - 6, at + 4);
    int decade = (int)floor(log10(value) + 1e-9);
    if (along.low > -3 && along.high < 5)
        fprintf(to, "%g</text>", value);
    else
        fprintf(to, "%.0fe%d</text>", value / pow(10, decade), decade);
}

static void draw_ticks(FILE *to, axis along, bool is_x) {
    double span = along.high - along.low;
    int stride = (int)ceil(span / 8);
    for (int decade = (int)floor(along.low); decade <= (int)along.high + 1; decade++) {
        for (int digit = 1; digit <= 7 && decade % stride == 0; digit++) {
            double decades = decade + log10(digit);
            bool is_marked = digit == 1 || (span < 1.1 && digit != 4 && digit != 6) ||
                             (span < 2.2 ? digit == 2 || digit == 5 : span < 3.6 && digit == 3);
            if (is_marked && along.low <= decades && decades <= along.high)
                draw_tick(to, along, is_x, digit * pow(10, decade));
        }
    }
}

static void begin_stroke(FILE *to, const plot_line *line) {
    fprintf(to, "<path fill='none' stroke='%s' stroke-width='2'%s d='", colours[line->colour % COUNT_OF(colours)],
            line->is_dashed ? " stroke-dasharray='5 3'" : "");
}

static bool has_sunk(const plot_line *line, int point, axis y) { return log10(line->y[point]) < y.low; }

static void draw_line(FILE *to, const plot_line *line, axis x, axis y) {
    begin_stroke(to, line);
    for (int i = 0; i < line->count; i++)
        fprintf(to, "%c%.1f %.1f", i == 0 || (has_sunk(line, i - 1, y) && has_sunk(line, i, y)) ? 'M' : 'L',
                position(x, line->x[i]), position(y, line->y[i]));
    fprintf(to, "'/><g fill='%s'>", colours[line->colour % COUNT_OF(colours)]);
    for (int i = 0; i < line->count; i++)
        if (has_sunk(line, i, y))
            fprintf(to, "<path class='sunk' d='M%.1f %dl5 -9h-10z'><title>%s</title></path>", position(x, line->x[i]),
                    BOTTOM + 4, rounded_text(line->y[i]));
        else
            fprintf(to, "<circle cx='%.1f' cy='%.1f' r='2.8'/>", position(x, line->x[i]), position(y, line->y[i]));
    fputs("</g>", to);
}

/* A path keeps its end, where the file's name is. */
static void draw_key(FILE *to, const plot_line *line, int place) {
    int x = 12 + place % LEGEND_COLUMNS * (WIDTH - 12) / LEGEND_COLUMNS,
        y = LEGEND_TOP + place / LEGEND_COLUMNS * LINE_HEIGHT;
    const char *name = strrchr(line->name, '/') ? strrchr(line->name, '/') + 1 : line->name;
    while (strlen(name) > LEGEND_LETTERS || (*name & 0xc0) == 0x80)
        name++;
    begin_stroke(to, line);
    fprintf(to, "M%d %dh21'/><text x='%d' y='%d'>", x, y - 4, x + 26, y);
    put_html(to, name), fputs("</text>", to);
}

void draw_plot(FILE *to, const plot *figure) {
    int drawn = 0;
    for (int i = 0; i < figure->count; i++)
        drawn += figure->lines[i].count > 0;
    if (drawn == 0)
        return;
    axis x = fit_axis(figure, true), y = fit_axis(figure, false);
    int height = LEGEND_TOP + (drawn - 1) / LEGEND_COLUMNS * LINE_HEIGHT + 12;
    fprintf(to,
            "<svg id='%s' viewBox='0 0 %d %d' width='%d' height='%d' role='img' font-family='system-ui,sans-serif' "
            "font-size='12' fill='#444'><title>%s</title><rect width='%d' height='%d' fill='#fff'/>",
            figure->id, WIDTH, height, WIDTH, height, figure->title, WIDTH, height);
    fprintf(to, "<text x='%d' y='21' font-size='14' font-weight='600' fill='#111'>%s</text>", LEFT, figure->title);
    fprintf(to, "<text x='%d' y='%d' text-anchor='middle'>%s</text>", (LEFT + RIGHT) / 2, BOTTOM + 35, figure->x_title);
    fprintf(to, "<text transform='translate(13 %d) rotate(-90)' text-anchor='middle'>%s</text>", (TOP + BOTTOM) / 2,
            figure->y_title);
    draw_ticks(to, x, true), draw_ticks(to, y, false);
    fprintf(to, "<path d='M%d %dV%dH%d' fill='none' stroke='#999'/>", LEFT, TOP, BOTTOM, RIGHT);
    for (int i = figure->count - 1; i >= 0; i--) /* the first ends up on top */
        if (figure->lines[i].count > 0)
            draw_line(to, &figure->lines[i], x, y), draw_key(to, &figure->lines[i], --drawn);
    fputs("</svg>\n", to);
}
