#include "cli/files/layout.h"

#include "cli/files/cells.h"
#include "cli/files/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SAMPLE_LINES = 200, SAMPLE_BYTES = 1 << 19 };

/* In the order in which they win ties. */
static const char delimiters[] = "\t;,| ";
enum { DELIMITERS = sizeof delimiters - 1 };

typedef struct {
    int64_t cells;
    int64_t width;  /* up to the last cell that is not empty */
    int64_t labels; /* the cells before the first number */
    int64_t numbers;
    int64_t counted; /* the last cells that go 0, 1, 2 or 1, 2, 3 from the first number */
    bool starts_empty, names_index, starts_count;
} line_shape;

static bool is_index_name(const char *cell) {
    static const char *const names[] = {"", "id", "index", "row", "no", "no.", "nr", "nr.", "Unnamed: 0"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(cell, names[i]) == 0)
            return true;
    return false;
}

static line_shape shape_of(char *line, char delimiter) {
    line_shape shape = {0};
    int64_t position = 0, first_number = 0;
    for (const char *cell; (cell = next_cell(&line, delimiter)); position++) {
        bool is_number = looks_like_number(cell), is_whole = is_number && !cell[strspn(cell, "0123456789")];
        if (position == 0)
            shape.starts_empty = !*cell, shape.names_index = is_index_name(cell),
            shape.starts_count = is_whole && strtoll(cell, NULL, 10) <= 1;
        if (is_number && shape.numbers++ == 0)
            shape.labels = position, first_number = is_whole && strtoll(cell, NULL, 10) == 1;
        shape.counted += is_whole && strtoll(cell, NULL, 10) == first_number + position - shape.labels;
        shape.cells = position + 1, shape.width = *cell ? position + 1 : shape.width;
    }
    return shape;
}

static bool is_row(line_shape shape) { return shape.numbers > 0 && shape.labels + shape.numbers == shape.width; }

typedef struct {
    int count;
    int64_t line_numbers[SAMPLE_LINES];
    line_shape shapes[DELIMITERS][SAMPLE_LINES];
    char declared; /* by Excel's "sep=" line */
} sample;

static bool take_sample(source *in, sample *lines) {
    size_t bytes = 0;
    for (const char *line;
         lines->count < SAMPLE_LINES && (bytes < SAMPLE_BYTES || lines->count < 8) && (line = next_line(in));) {
        if (is_comment(line) || !line[strspn(line, " \t")])
            continue;
        if (lines->count == 0 && strncasecmp(line, "sep=", 4) == 0)
            lines->declared = line[4];
        for (int d = 0; d < DELIMITERS; d++) {
            char *copy = strdup(line);
            if (!copy)
                return fail(in, "this line is too long for the memory");
            lines->shapes[d][lines->count] = shape_of(copy, delimiters[d]);
            free(copy);
        }
        lines->line_numbers[lines->count++] = in->line_number;
        bytes += strlen(line);
    }
    return !in->has_failed;
}

/* The commonest shape among the rows, and of equally common ones that with the fewest labels. */
static line_shape usual_row(const line_shape *shapes, int count) {
    line_shape best = {0};
    int most_votes = 0;
    for (const line_shape *shape = shapes; shape < shapes + count; shape++) {
        int votes = 0;
        for (const line_shape *other = shapes; other < shapes + count && shape->numbers > 0; other++)
            votes += other->numbers > 0 && other->width == shape->width && other->labels == shape->labels
                         ? (is_row(*other) ? SAMPLE_LINES : 1)
                         : 0;
        if (votes > most_votes || (votes == most_votes && votes > 0 && shape->labels < best.labels))
            best = *shape, most_votes = votes;
    }
    return best;
}

/* A delimiter scores the numbers in its usual rows, less the labels that it must suppose. "1,5 2,5" holds no row for a
 * comma, and "1,5;2,5" none but for a semicolon. */
static int choose_delimiter(const sample *lines, char decimal_mark) {
    int best = DELIMITERS - 1;
    int64_t best_score = 0;
    for (int d = 0; d < DELIMITERS; d++) {
        line_shape usual = usual_row(lines->shapes[d], lines->count);
        int64_t score = 0;
        for (const line_shape *shape = lines->shapes[d]; shape < lines->shapes[d] + lines->count; shape++)
            if (shape->numbers > 0 && shape->width == usual.width && shape->labels == usual.labels)
                score += (is_row(*shape) ? 16 : 4) * shape->numbers - (shape->labels < 3 ? shape->labels : 3);
        if (delimiters[d] == lines->declared)
            return d;
        if (score > best_score && delimiters[d] != decimal_mark)
            best = d, best_score = score;
    }
    return best;
}

/* A line that is mostly numbers is a row, however damaged, and must not be dropped as a header. The exception is the
 * header of numbered columns that pandas writes over its row numbers. */
static bool is_header(line_shape shape, line_shape usual, line_shape next) {
    if (shape.starts_empty && shape.labels == 1 && shape.counted == shape.width - 1 && shape.width == usual.width &&
        (usual.labels == 1 ? !next.starts_empty : next.starts_count))
        return true;
    bool is_title =
        shape.labels > 0 && !shape.starts_empty && shape.width != usual.width && (usual.labels == 0 || !is_row(shape));
    return shape.numbers == 0 || is_title || 2 * shape.numbers < shape.width - usual.labels;
}

static bool find_table(source *in, const sample *lines, table_layout *layout) {
    int d = choose_delimiter(lines, in->options.decimal_mark), first = 0;
    const line_shape *shapes = lines->shapes[d];
    line_shape usual = usual_row(shapes, lines->count), header = {0};
    if (usual.numbers == 0) {
        in->line_number = lines->count > 0 ? lines->line_numbers[lines->count - 1] : 0;
        return fail(in, lines->count > 0 ? "there is no row of numbers up to here" : "the file holds no numbers");
    }
    *layout = (table_layout){delimiters[d], .width = usual.width, .labels = usual.labels};
    for (; first + 1 < lines->count && is_header(shapes[first], usual, shapes[first + 1]); first++)
        if (shapes[first].width > 0)
            header = shapes[first], layout->skipped_lines++;
    layout->first_line = lines->line_numbers[first];
    if (header.width > usual.width && header.width <= usual.cells) /* a column with a name and no values */
        layout->width = header.width;
    layout->empty_columns = usual.cells - layout->width;
    /* R leaves the column of row numbers without a cell in the header. */
    bool has_index = header.width == usual.width
                         ? header.names_index
                         : header.width == usual.width - 1 && header.width > 1 && header.numbers == 0;
    if (usual.labels == 0 && usual.width > 1 && has_index && shapes[first].starts_count)
        layout->labels = 1, layout->labels_count = true;
    return true;
}

typedef struct {
    int64_t doubtful_line;
    char doubtful_cell[48];
} mark_doubt;

/* "1,5" and "1,234.5" settle the decimal mark. "1,234" does not, nor does "1.234" among semicolons, nor
 * does "1,5" alone on a line, which may be the long row of a ragged table. */
static void look_for_mark(const source *in, char *line, table_layout *layout, mark_doubt *doubt) {
    bool is_lone = layout->width == 1 && !strchr(line, '"') && !strchr(line, ';');
    int64_t position = 0;
    for (const char *cell; !layout->decimal_mark && (cell = next_cell(&line, layout->delimiter));) {
        double value[2];
        if (position++ < layout->labels || !strpbrk(cell, ".,"))
            continue;
        bool suits_point = parse_cell(cell, '.', value) >= REAL_CELL,
             suits_comma = parse_cell(cell, ',', value) >= REAL_CELL;
        if (suits_point != suits_comma && !(is_lone && suits_comma)) {
            layout->decimal_mark = suits_point ? '.' : ',';
        } else if (suits_comma && !doubt->doubtful_line && (strchr(cell, ',') || layout->delimiter == ';')) {
            doubt->doubtful_line = in->line_number;
            snprintf(doubt->doubtful_cell, sizeof doubt->doubtful_cell, "%s", cell);
        }
    }
}

/* "3,14" is two whole numbers or one fraction. Nobody writes the whole number of "3,05". */
static void look_for_fractions(const source *in, const char *line, table_layout *layout, mark_doubt *doubt) {
    double value[2];
    const char *comma = strchr(line, ',');
    layout->may_be_one_column = parse_cell(line, ',', value) == REAL_CELL;
    if (comma && comma[1] == '0' && is_digit(comma[2]) && !doubt->doubtful_line) {
        doubt->doubtful_line = in->line_number;
        snprintf(doubt->doubtful_cell, sizeof doubt->doubtful_cell, "%s", line);
    }
}

static bool count_rows_and_find_mark(source *in, table_layout *layout) {
    mark_doubt doubt = {0}, fraction_doubt = {0};
    layout->decimal_mark = in->options.decimal_mark;
    layout->may_be_one_column = !layout->decimal_mark && layout->delimiter == ',' && layout->width == 2;
    for (char *line; (line = next_line(in));) {
        if (in->line_number < layout->first_line || !*line || is_comment(line))
            continue;
        layout->most_rows++;
        if (layout->may_be_one_column)
            look_for_fractions(in, line, layout, &fraction_doubt);
        if (!layout->decimal_mark && strpbrk(line, layout->delimiter == ',' ? ".\"'" : ".,"))
            look_for_mark(in, line, layout, &doubt);
    }
    doubt = layout->may_be_one_column ? fraction_doubt : doubt;
    if (!layout->decimal_mark && doubt.doubtful_line) {
        in->line_number = doubt.doubtful_line;
        return fail(in, "\"%s\" is ambiguous: name the decimal mark with --decimal point or --decimal comma",
                    doubt.doubtful_cell);
    }
    layout->decimal_mark = (char)(layout->decimal_mark ? layout->decimal_mark : '.');
    return !in->has_failed;
}

bool find_layout(source *in, table_layout *layout) {
    sample *lines = calloc(1, sizeof *lines);
    bool is_found = lines ? take_sample(in, lines) && find_table(in, lines, layout) : fail(in, "out of memory");
    free(lines);
    if (!is_found)
        return false;
    rewind_source(in);
    is_found = count_rows_and_find_mark(in, layout);
    rewind_source(in);
    return is_found;
}
