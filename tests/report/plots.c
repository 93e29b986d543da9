/* A line that may sink does not stretch a plot's axis, and is still shown. */
#include "report/output/plot.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

/* The plot's own code needs only these two of the report's. */
void put_html(FILE *to, const char *text) { fputs(text, to); }
const char *rounded_text(double number) { return number < 1 ? "small" : "large"; }

static void check_plot(bool has_fast_line, bool may_sink, bool should_sink) {
    testing("fast line %d, may sink %d", has_fast_line, may_sink);
    static plot figure;
    figure = (plot){.x_title = "x", .y_title = "y", .count = 2, .lines = {{.name = "slow"}, {.name = "fast"}}};
    figure.lines[0].may_sink = may_sink;
    add_point(&figure.lines[0], 10, 0.002), add_point(&figure.lines[0], 100, 40);
    if (has_fast_line)
        add_point(&figure.lines[1], 10, 20), add_point(&figure.lines[1], 100, 80);
    char *text = NULL;
    FILE *to = open_memstream(&text, &(size_t){0});
    draw_plot(to, &figure);
    fclose(to);
    CHECK((strstr(text, ">0.01</text>") == NULL) == should_sink);
    CHECK((strstr(text, "<title>small</title>") != NULL) == should_sink);
    CHECK(strstr(text, ">slow</text>") && !strstr(text, "<title>large</title>"));
    free(text);
}

int main(void) {
    check_plot(true, true, true), check_plot(true, false, false), check_plot(false, true, false);
    return summary();
}
