/* Delimited text, once its layout is known. */
#include "cli/files/cells.h"
#include "cli/files/layout.h"
#include "cli/files/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    source *in;
    table_layout layout;
    dense_matrix a; /* with room for the most rows that there can be */
    int64_t rows, comments, empty_rows, grouped;
    double last_label;
} table;

static bool fail_on_cell(const table *t, cell_kind kind, const char *cell, int64_t column) {
    if (kind == EMPTY_CELL)
        return fail(t->in, "cell %" PRId64 " is empty", column);
    if (kind == NOT_FINITE_CELL)
        return fail(t->in, "cell %" PRId64 " holds \"%.40s\", which is not a finite number", column, cell);
    if (looks_like_number(cell))
        return fail(t->in, "cell %" PRId64 " holds \"%.40s\", but the file's decimal mark is a %s", column, cell,
                    t->layout.decimal_mark == '.' ? "point" : "comma");
    return fail(t->in, "cell %" PRId64 " holds \"%.40s\", which is not a number", column, cell);
}

static bool store_cell(table *t, const char *cell, int64_t position) {
    double value[2];
    cell_kind kind = parse_cell(cell, t->layout.decimal_mark, value);
    if (kind < REAL_CELL)
        return fail_on_cell(t, kind, cell, position + 1);
    if (kind == COMPLEX_CELL && !t->a.is_complex &&
        !(has_room_for(t->in, t->a.rows, t->a.columns, true) && make_complex(&t->a)))
        return fail(t->in, "there is not enough memory for this matrix");
    t->grouped += kind == GROUPED_CELL;
    double *element = element_of(t->a, t->rows, position - t->layout.labels);
    element[t->a.is_complex] = value[1], element[0] = value[0];
    return true;
}

static bool check_label(table *t, const char *cell) {
    double value[2];
    bool follows =
        parse_cell(cell, t->layout.decimal_mark, value) == REAL_CELL && (t->rows == 0 || value[0] > t->last_label);
    t->last_label = value[0];
    return follows || fail(t->in,
                           "the header makes the first column row numbers, but \"%.40s\" does not follow those above: "
                           "remove the column or the header",
                           cell);
}

/* Most cells are a bare number before the delimiter, and need not be cut out first. */
static int64_t store_plain_cells(table *t, char **line, int64_t position) {
    for (const char *end; *line && position + 1 < t->layout.width; position++, *line = (char *)end + 1) {
        double value = 0;
        end = scan_number(*line, t->layout.decimal_mark, &value);
        if (!end || *end != t->layout.delimiter || !isfinite(value))
            break;
        *element_of(t->a, t->rows, position - t->layout.labels) = value;
    }
    return position;
}

static bool read_row(table *t, char *line) {
    const table_layout *layout = &t->layout;
    int64_t position = 0, width = 0;
    for (;; position++) {
        if (position >= layout->labels && position + 1 < layout->width)
            width = position = store_plain_cells(t, &line, position);
        const char *cell = next_cell(&line, layout->delimiter);
        if (!cell)
            break;
        width = *cell ? position + 1 : width;
        bool is_taken = position < layout->labels ? !layout->labels_count || check_label(t, cell)
                                                  : position >= layout->width || store_cell(t, cell, position);
        if (!is_taken)
            return false;
    }
    t->rows++;
    return width == layout->width ||
           fail(t->in, "this row has %" PRId64 " cell%s, and the others have %" PRId64 "%s", width,
                width == 1 ? "" : "s", layout->width,
                layout->may_be_one_column ? " (for decimal commas, use --decimal comma)" : "");
}

static void drop_unused_rows(table *t) {
    dense_matrix roomy = t->a;
    t->a.rows = t->rows;
    for (int64_t j = 1; j < roomy.columns && t->rows < roomy.rows; j++)
        memmove(element_of(t->a, 0, j), element_of(roomy, 0, j),
                (size_t)(t->rows << roomy.is_complex) * sizeof(double));
}

static bool has_numbered_top(dense_matrix a) {
    for (int64_t j = 0; j < a.columns; j++)
        if (*element_of(a, 0, j) != (double)j)
            return false;
    return a.columns > 2 && a.rows > 1;
}

static void mention_choices(const table *t) {
    const table_layout *layout = &t->layout;
    const struct {
        int64_t count;
        const char *what;
    } skipped[] = {{layout->skipped_lines, "title or header line"},
                   {layout->labels, "label column"},
                   {layout->empty_columns, "empty last column"},
                   {t->comments, "comment line"},
                   {t->empty_rows, "blank line"}};
    for (size_t i = 0; i < sizeof skipped / sizeof *skipped; i++)
        if (skipped[i].count > 0)
            mention(t->in, "skipped %" PRId64 " %s%s", skipped[i].count, skipped[i].what,
                    skipped[i].count == 1 ? "" : "s");
    if (t->grouped > 0)
        mention(t->in, "skipped the marks between thousands in %" PRId64 " of the cells", t->grouped);
    if (layout->may_be_one_column)
        mention(t->in, "read as two columns of whole numbers; for one column with decimal commas, use --decimal comma");
    if (layout->skipped_lines == 0 && has_numbered_top(t->a))
        mention(t->in, "the first row, 0, 1, 2 and so on, is read as data; remove it if it is a header");
}

dense_matrix read_delimited(source *in) {
    table t = {.in = in};
    if (!find_layout(in, &t.layout))
        return t.a;
    t.a = allocate_for(in, t.layout.most_rows, t.layout.width - t.layout.labels, false);
    const char nothing[] = {' ', '\t', '"', t.layout.delimiter, '\0'};
    for (char *line; (line = next_line(in));) {
        if (is_comment(line))
            t.comments++;
        else if (!line[strspn(line, nothing)])
            t.empty_rows++;
        else if (in->line_number >= t.layout.first_line)
            t.rows < t.a.rows ? read_row(&t, line) : fail(in, "the file has grown while it was being read");
    }
    if (t.rows == 0)
        fail(in, "the file holds no numbers");
    if (!in->has_failed)
        drop_unused_rows(&t), mention_choices(&t);
    return t.a;
}
