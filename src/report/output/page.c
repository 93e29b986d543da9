/* The report as one page that needs nothing else. */
#include "report/load.h"
#include "report/output/output.h"
#include "report/output/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>xblas report</title>\n<style>\n"
    "body{font:16px/1.5 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:66rem;margin:2rem auto;"
    "padding:0 1rem}h1{margin:0}h2{margin:2.2rem 0 .4rem;border-bottom:1px solid #ddd}h3{margin:1.4rem 0 .3rem}\n"
    "p,li{max-width:46rem;overflow-wrap:anywhere}li{margin:.3rem "
    "0}li:first-child{font-weight:600}summary{cursor:pointer;padding:.2rem 0}\n"
    ".aside{color:#666}.fault{color:#b2182b;font-weight:600}svg{width:100%;height:auto}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(24rem,100%),1fr));gap:1rem;margin:1rem 0}\n"
    ".wide{overflow-x:auto}table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2rem .45rem;text-align:right;white-space:nowrap;vertical-align:top}\n"
    "th{border-bottom:1px solid #999;white-space:normal;vertical-align:bottom}\n"
    ".words,.prose td,.prose th{text-align:left}.prose td+td{white-space:normal;overflow-wrap:anywhere}\n"
    ".first td,.prose td{border-top:1px solid #e6e6e6}\n"
    "pre{background:#f5f5f5;padding:.8rem;font-size:13px;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "</style>\n<h1>xblas: speed and precision</h1>\n";

static const char method[] =
    "<p>Each back end and library runs in a process of its own, which is stopped while the others are timed. Operands "
    "are random and in ordinary memory, so a GPU's time includes its copies. The first call is checked and not timed, "
    "and the GPU is awake. A time is the median of the samples, and its spread is the range between their quartiles. "
    "Short calls that overwrite their inputs include copying those back. The SVD and the eigensolvers compute all thin "
    "vectors, and their rates rest on nominal counts.</p>\n"
    "<p>Errors are in the Frobenius norm, against the oracle's result in double precision: netlib's LAPACK, or the "
    "next library where that is absent or too slow. For single precision they include rounding the inputs. The "
    "residual is the backward error &#8214;AX&#8722;B&#8214;/(&#8214;A&#8214;&#8201;&#8214;X&#8214;) of a solve, and "
    "the relative error of A as rebuilt from its factors otherwise. A result is wrong, and gets no time, if its error "
    "or, for a solve, its residual exceeds 8(n+4)&#949;.</p>\n";

static void put_cell(FILE *to, const char *kind, const char *text) {
    *kind ? fprintf(to, "<td class='%s'>", kind) : fputs("<td>", to);
    put_html(to, text);
}

/* Frees the text. */
static void put_lines(FILE *to, char *text, const char *before, const char *after) {
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
        fputs(before, to), put_html(to, line), fputs(after, to);
    free(text);
}

static void write_findings(FILE *to, const study *plan, const run_facts *facts) {
    char date[16] = "";
    strftime(date, sizeof date, "%F", localtime(&(time_t){time(NULL)}));
    fputs("<p class='aside'>", to), put_lines(to, state_setting(plan), "", "<br>\n"), fprintf(to, "%s</p>\n", date);
    if (facts->is_partial)
        fputs("<p class='fault'>This run was interrupted, so the results are partial.</p>\n", to);
    if (plan->cores_lost > 0)
        fprintf(to, "<p class='fault'>%s</p>\n", load_warning(plan->cores_lost));
    fputs("<h2>Findings</h2>\n<ul>\n", to), put_lines(to, state_findings(plan), "<li>", "</li>\n"),
        fputs("</ul>\n", to);
}

typedef enum { SPEED, SPEED_UP, ERROR } quantity;

/* Speed-ups are over OpenBLAS, or over netlib's library where that has no time. */
static int yardstick_for(const study *plan, routine_id routine, arithmetic in) {
    return largest_case(plan, routine, in, plan->openblas) ? plan->openblas : plan->netlib;
}

/* A device is slow on small sizes. Beside a tuned library, plain loops are slow on all. */
static bool may_sink(const study *plan, int who, quantity shown, int yardstick) {
    bool is_slow = is_device(&plan->contenders[who]) || strcmp(plan->contenders[who].name, "reference") == 0;
    return shown != ERROR && who != leading_contender(plan) &&
           (is_slow || (shown == SPEED_UP && who == plan->netlib && who != yardstick));
}

static void plot_series(FILE *to, const study *plan, routine_id routine, arithmetic in, quantity shown) {
    int yardstick = yardstick_for(plan, routine, in);
    const char *ids[] = {"speed", "speed-up", "error"},
               *titles[] = {"speed", yardstick == plan->netlib ? "speed-up over netlib" : "speed-up over OpenBLAS",
                            "error against LAPACK"},
               *units[] = {rate_unit(routine), "times as fast", "relative error"};
    plot *figure = &(plot){.x_title = routine < GEMV ? "length" : "order", .y_title = units[shown]};
    snprintf(figure->id, sizeof figure->id, "%s-%s", ids[shown], name_of(routine, in));
    snprintf(figure->title, sizeof figure->title, "%s: %s", name_of(routine, in), titles[shown]);
    for (int who = 0; who < plan->contender_count; who++) {
        plot_line *line = &figure->lines[figure->count++];
        line->name = plan->contenders[who].label, line->colour = who < plan->netlib ? who : 7 + who - plan->netlib,
        line->is_dashed = who >= plan->netlib, line->may_sink = may_sink(plan, who, shown, yardstick);
        EACH_CASE (test, plan) {
            double values[] = {rate_of(test, who), speed_up(test, who, yardstick), test->results[who].errors.relative};
            if (is_in_series(test, routine, in))
                add_point(line, equivalent_order(routine, test->problem->size), values[shown]);
        }
    }
    draw_plot(to, figure);
}

/* The costliest routines come first. */
static void plot_all(FILE *to, const study *plan, quantity first, quantity last) {
    static const routine_id starts[] = {GEMM, GEMV, SCAL}, ends[] = {WORKLOAD_COUNT, GEMM, GEMV};
    fputs("<div class='plots'>\n", to);
    for (int i = 0; i < ARITHMETIC_COUNT; i += 2)
        for (int level = 0; level < 3; level++)
            for (routine_id routine = starts[level]; routine < ends[level]; routine++)
                for (int j = i; j < i + 2; j++)
                    for (quantity shown = first; shown <= last; shown++)
                        plot_series(to, plan, routine, usual_first[j], shown);
    fputs("</div>\n", to);
}

static void plot_conditions(FILE *to, const study *plan, bool shows_residual) {
    static const int colours[] = {3, 0, 5, 8, 2, 4};
    static const char *const kinds[] = {"single", "double", "mixed", "cgesv", "zgesv", "zcgesv"};
    char names[2 * ARITHMETIC_COUNT][16];
    plot *figure =
        &(plot){.x_title = "condition number", .y_title = shows_residual ? "backward error" : "relative error"};
    snprintf(figure->id, sizeof figure->id, "condition-%s", shows_residual ? "residual" : "error");
    snprintf(figure->title, sizeof figure->title, "gesv: %s",
             shows_residual ? "backward error" : "error against the known solution");
    for (int i = 0; i < 2 * ARITHMETIC_COUNT; i++) {
        arithmetic in = (arithmetic)(i % ARITHMETIC_COUNT);
        plot_line *line = &figure->lines[figure->count++];
        line->is_dashed = i >= ARITHMETIC_COUNT, line->name = names[i], line->colour = colours[in];
        snprintf(names[i], sizeof names[i], "%s %s", line->is_dashed ? "netlib" : "xblas", kinds[in]);
        EACH_CASE (test, plan) {
            errors found = test->results[line->is_dashed ? plan->netlib : leading_contender(plan)].errors;
            if (test->problem->origin == CONDITIONED && test->in == in)
                add_point(line, test->problem->condition, shows_residual ? found.residual : found.relative);
        }
    }
    draw_plot(to, figure);
}

static void write_winners(FILE *to, const study *plan) {
    int rows = 0;
    for (int i = 0; i < WORKLOAD_COUNT * ARITHMETIC_COUNT; i++) {
        routine_id routine = (routine_id)(i / ARITHMETIC_COUNT);
        arithmetic in = (arithmetic)(i % ARITHMETIC_COUNT);
        char winners[1024];
        describe_winners(plan, routine, in, winners, sizeof winners);
        if (*winners && rows++ == 0)
            fputs("<h3>The fastest back end, by size</h3>\n<table class='prose'>\n<tr><th>routine<th>fastest when "
                  "forced\n",
                  to);
        if (*winners)
            fprintf(to, "<tr><td>%s<td>%s\n", name_of(routine, in), winners);
    }
    fputs(rows > 0 ? "</table>\n" : "", to);
}

static void write_precision_row(FILE *to, const study *plan, const test_case *test, int lead) {
    const problem *task = test->problem;
    fprintf(to, "<tr><td class='words'>%s<td>%s", workloads[task->routine].name, size_text(task->routine, task->size));
    for (arithmetic in = 0; in < ARITHMETIC_COUNT; in++) {
        const test_case *own = case_in(plan, test, in);
        if (plan->uses[in])
            fprintf(to, "<td>%s<td>%s", own ? result_text(&own->results[lead]) : "", own ? digits_text(own, lead) : "");
    }
    putc('\n', to);
}

static void write_precisions(FILE *to, const study *plan) {
    int lead = leading_contender(plan);
    fprintf(to,
            "<p>Time and correct digits on %s, at the largest size that LAPACK also finished.</p>\n<div "
            "class='wide'><table>\n<tr><th class='words'>routine<th>size",
            plan->contenders[lead].label);
    for (arithmetic in = 0; in < ARITHMETIC_COUNT; in++)
        if (plan->uses[in])
            fprintf(to, "<th>%s<th>digits", arithmetic_words[in]);
    putc('\n', to);
    for (routine_id routine = 0; routine < WORKLOAD_COUNT; routine++) {
        const test_case *largest = NULL;
        EACH_CASE (test, plan)
            if (is_in_series(test, routine, test->in) && test->oracle && is_timed(&test->results[lead]))
                largest = test;
        if (largest)
            write_precision_row(to, plan, largest, lead);
    }
    fputs("</table></div>\n", to);
}

static void write_contenders(FILE *to, const study *plan) {
    fputs("<h2>Back ends and libraries</h2>\n<table class='prose'>\n<tr><th>name<th>cases\n", to);
    for (int who = 0; who < plan->contender_count; who++) {
        const contender *each = &plan->contenders[who];
        int counts[VERDICT_COUNT] = {0}, shown = 0;
        EACH_CASE (test, plan)
            counts[test->results[who].verdict]++;
        fputs("<tr>", to), put_cell(to, "", each->label),
            fputs(counts[WRONG] + counts[CRASHED] ? "<td class='fault'>" : "<td>", to);
        for (int kind = 0; kind < VERDICT_COUNT && !*each->problem; kind++)
            if (counts[kind] > 0)
                fprintf(to, "%s%d %s", shown++ ? ", " : "", counts[kind], verdict_words[kind]);
        fputs(*each->problem ? "absent: " : "", to), put_html(to, each->problem), putc('\n', to);
    }
    fputs("</table>\n", to);
}

static void write_result(FILE *to, const study *plan, const test_case *test, int who, bool is_first) {
    const problem *task = test->problem;
    const result *outcome = &test->results[who];
    bool has_traffic = is_timed(outcome) && outcome->traffic.bytes > 0;
    fputs(is_first ? "<tr class='first'>" : "<tr>", to);
    put_cell(to, "words", is_first ? name_of(task->routine, test->in) : "");
    const char *size = task->origin == CONDITIONED ? error_text(task->condition) : size_text(task->routine, task->size);
    put_cell(to, "", is_first ? size : "");
    put_cell(to, "words", plan->contenders[who].label);
    put_cell(to, outcome->verdict >= WRONG ? "fault" : is_timed(outcome) ? "" : "aside", result_text(outcome));
    isnan(outcome->spread) ? fputs("<td>", to) : fprintf(to, "<td>%.0f%%", 100 * outcome->spread);
    fprintf(to, "<td>%s<td>%s<td>%s", rounded_text(rate_of(test, who)), rounded_text(speed_up(test, who, plan->netlib)),
            rounded_text(speed_up(test, who, plan->openblas)));
    fprintf(to, "<td>%s<td>%s<td>%s<td>%s<td>%s<td class='words aside'>", error_text(outcome->errors.absolute),
            error_text(outcome->errors.relative), digits_text(test, who), error_text(outcome->errors.residual),
            error_text(outcome->errors.orthogonality));
    if (has_traffic)
        fprintf(to, "%s copying, %s computing on %s. ", time_text(outcome->traffic.copy_seconds),
                time_text(outcome->traffic.compute_seconds), outcome->ran_on);
    put_html(to, outcome->note), putc('\n', to);
}

static bool share_a_table(const problem *a, const problem *b) {
    return a->routine == b->routine && a->origin == b->origin && a->file == b->file;
}

static void write_tables(FILE *to, const study *plan) {
    fputs("<h2>All results</h2>\n<p>The same figures are in report.csv. What is wholly absent is listed above.</p>\n",
          to);
    EACH_CASE (test, plan) {
        const problem *task = test->problem;
        if (test == plan->cases || !share_a_table(task, test[-1].problem)) {
            fprintf(to, "<details%s><summary>%s%s", task->file ? " open" : "", workloads[task->routine].name,
                    task->file ? " on " : "");
            task->origin == CONDITIONED
                ? (void)fprintf(to, " of order %s, by condition number", size_text(GESV, task->size))
                : put_html(to, task->file ? task->file : "");
            fprintf(to,
                    "</summary><div class='wide'><table>\n<tr><th class='words'>routine<th>%s<th class='words'>back "
                    "end<th>time<th>spread<th>%s<th>&#215; netlib<th>&#215; OpenBLAS<th>abs. error<th>rel. "
                    "error<th>digits<th>residual<th>orthog.<th class='words'>note\n",
                    task->origin == CONDITIONED ? "condition" : "size", rate_unit(task->routine));
        }
        for (int who = 0, shown = 0; who < plan->contender_count; who++)
            if (!*plan->contenders[who].problem)
                write_result(to, plan, test, who, shown++ == 0);
        if (test + 1 == plan->cases + plan->case_count || !share_a_table(task, test[1].problem))
            fputs("</table></div></details>\n", to);
    }
}

void write_page(FILE *to, const study *plan, const run_facts *facts) {
    fputs(head, to);
    write_findings(to, plan, facts);
    fputs("<h2>Speed</h2>\n<p>Higher is better. Solid lines are xblas's back ends, and dashed ones are other libraries "
          "on their own. A line ends where a call would have taken too long. A triangle on the bottom edge stands for "
          "a value below the plot.</p>\n",
          to);
    plot_all(to, plan, SPEED, SPEED_UP), write_winners(to, plan);
    fputs("<h2>Precision</h2>\n", to);
    write_precisions(to, plan);
    fputs("<div class='plots'>\n", to), plot_conditions(to, plan, false), plot_conditions(to, plan, true),
        fputs("</div>\n", to);
    fputs("<details><summary>Error by size, for each routine. Exact agreement has no place on these axes.</summary>\n",
          to),
        plot_all(to, plan, ERROR, ERROR), fputs("</details>\n", to);
    write_contenders(to, plan), write_tables(to, plan);
    fprintf(to, "<h2>Method</h2>\n%s<h2>Machine and command</h2>\n<pre>", method);
    put_html(to, facts->command), fputs("</pre>\n<pre>", to), put_html(to, facts->machine),
        fputs("</pre>\n</html>\n", to);
}
