#include "cli/market.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char blanks[] = " \t\r\n";

typedef struct {
    const char *path;
    FILE *file;
    char *line, *rest;
    size_t capacity;
    int64_t line_number;
} reader;

typedef enum { REAL, INTEGER, COMPLEX, PATTERN } field;
typedef enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN } symmetry;

typedef struct {
    bool has_coordinates;
    field field;
    symmetry symmetry;
    int64_t rows, columns, entries;
} header;

__attribute__((format(printf, 2, 3))) static bool fail(const reader *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "xblas: %s:%" PRId64 ": ", in->path, in->line_number);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static bool next_line(reader *in) {
    if (getline(&in->line, &in->capacity, in->file) < 0)
        return false;
    in->line_number++;
    in->rest = in->line + (in->line_number == 1 && strncmp(in->line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    in->rest += strspn(in->rest, blanks);
    return true;
}

static bool next_data_line(reader *in) {
    while (next_line(in))
        if (*in->rest && *in->rest != '%')
            return true;
    return false;
}

/* Empty at the end of the line. */
static char *next_word(reader *in) {
    char *word = in->rest, *end = word + strcspn(word, blanks);
    in->rest = end + strspn(end, blanks);
    *end = '\0';
    return word;
}

static bool ends_line(reader *in) {
    return !*in->rest || *in->rest == '%' || fail(in, "unexpected \"%.40s\" at the end of the line", next_word(in));
}

/* `choices` ends with NULL. */
static bool read_choice(reader *in, const char *what, const char *const *choices, int *choice) {
    const char *word = next_word(in);
    for (*choice = 0; choices[*choice]; ++*choice)
        if (strcasecmp(word, choices[*choice]) == 0)
            return true;
    return fail(in, "the header has \"%.40s\" where it needs %s", word, what);
}

static bool read_integer(reader *in, const char *what, int64_t least, int64_t most, int64_t *value) {
    char *word = next_word(in), *end;
    *value = strtoll(word, &end, 10);
    if (end == word || *end)
        return fail(in, "expected the %s as a whole number, and found \"%.40s\"", what, word);
    return (least <= *value && *value <= most) ||
           fail(in, "the %s %.40s is not between %" PRId64 " and %" PRId64, what, word, least, most);
}

/* Fortran writes the exponent of a double with a D. */
static bool read_real(reader *in, double *value) {
    char *word = next_word(in), *end;
    *value = strtod(word, &end);
    if (end != word && (*end == 'D' || *end == 'd')) {
        *end = 'E';
        *value = strtod(word, &end);
    }
    if (end == word || *end)
        return fail(in, "expected a number, and found \"%.40s\"%s", word,
                    *end == ',' ? " (Matrix Market has a decimal point, and spaces between numbers)" : "");
    return isfinite(*value) || fail(in, "the value \"%.40s\" is not finite", word);
}

static bool read_header(reader *in, header *head) {
    bool has_line;
    while ((has_line = next_line(in)) && !*in->rest)
        continue;
    if (!has_line || strcasecmp(next_word(in), "%%MatrixMarket") != 0)
        return fail(in, "not a Matrix Market file: it must start with %%%%MatrixMarket, in plain ASCII or UTF-8");
    int object, format, kind, mirror;
    if (!read_choice(in, "matrix", (const char *[]){"matrix", NULL}, &object) ||
        !read_choice(in, "array or coordinate", (const char *[]){"array", "coordinate", NULL}, &format) ||
        !read_choice(in, "real, integer, complex or pattern",
                     (const char *[]){"real", "integer", "complex", "pattern", NULL}, &kind) ||
        !read_choice(in, "general, symmetric, skew-symmetric or hermitian",
                     (const char *[]){"general", "symmetric", "skew-symmetric", "hermitian", NULL}, &mirror))
        return false;
    *head = (header){.has_coordinates = format, .field = (field)kind, .symmetry = (symmetry)mirror};
    if (head->field == PATTERN && !head->has_coordinates)
        return fail(in, "a pattern matrix needs the coordinate format");
    if (!next_data_line(in))
        return fail(in, "the file ends before the line with the sizes");
    if (!read_integer(in, "row count", 1, INT32_MAX, &head->rows) ||
        !read_integer(in, "column count", 1, INT32_MAX, &head->columns) ||
        (head->has_coordinates && !read_integer(in, "entry count", 0, INT64_MAX, &head->entries)) || !ends_line(in))
        return false;
    if (!head->has_coordinates)
        head->entries = head->symmetry == GENERAL ? head->rows * head->columns
                                                  : head->rows * (head->rows + (head->symmetry == SKEW ? -1 : 1)) / 2;
    return head->symmetry == GENERAL || head->rows == head->columns ||
           fail(in, "a matrix with a symmetry must be square");
}

/* Entries at the same place add up, as they do when a sparse matrix is assembled. */
static void add_entry(dense_matrix a, symmetry mirror, int64_t i, int64_t j, const double value[2]) {
    for (int part = 0; part <= a.is_complex; part++) {
        element_of(a, i, j)[part] += value[part];
        if (mirror != GENERAL && i != j)
            element_of(a, j, i)[part] +=
                mirror == SKEW || (mirror == HERMITIAN && part == 1) ? -value[part] : value[part];
    }
}

static bool read_entries(reader *in, const header *head, dense_matrix a) {
    int64_t i = head->symmetry == SKEW, j = 1, side = 0;
    for (int64_t entry = 0; entry < head->entries; entry++) {
        if (!next_data_line(in))
            return fail(in, "the file ends after %" PRId64 " of its %" PRId64 " entries", entry, head->entries);
        if (head->has_coordinates &&
            !(read_integer(in, "row", 1, a.rows, &i) && read_integer(in, "column", 1, a.columns, &j)))
            return false;
        if (!head->has_coordinates && ++i > a.rows)
            j++, i = head->symmetry == GENERAL ? 1 : j + (head->symmetry == SKEW);
        double value[2] = {1, 0};
        if ((head->field != PATTERN && !read_real(in, &value[0])) ||
            (head->field == COMPLEX && !read_real(in, &value[1])) || !ends_line(in))
            return false;
        if (head->symmetry != GENERAL && (i - j) * side < 0)
            return fail(in, "a matrix with a symmetry lists one triangle, and this entry is in the other");
        if (i == j &&
            (head->symmetry == SKEW ? value[0] != 0 || value[1] != 0 : head->symmetry == HERMITIAN && value[1] != 0))
            return fail(in, "this diagonal entry contradicts the symmetry in the header");
        side = i == j ? side : i - j;
        add_entry(a, head->symmetry, i - 1, j - 1, value);
    }
    return !next_data_line(in) ||
           fail(in, "there are more than the %" PRId64 " entries that the sizes announce", head->entries);
}

dense_matrix read_matrix_market(const char *path) {
    reader in = {.path = path, .file = fopen(path, "r")};
    dense_matrix a = {0};
    if (!in.file || (ungetc(getc(in.file), in.file) == EOF && ferror(in.file))) {
        fprintf(stderr, "xblas: cannot read %s: %s\n", path, strerror(errno));
    } else {
        header head = {0};
        bool has_header = read_header(&in, &head);
        if (has_header)
            a = new_matrix(head.rows, head.columns, head.field == COMPLEX);
        if (has_header && !a.values)
            fail(&in, "there is not enough memory for this matrix, which takes %.3g GB",
                 (double)a.rows * (double)a.columns * (a.is_complex ? 16e-9 : 8e-9));
        if (a.values && !read_entries(&in, &head, a)) {
            free(a.values);
            a.values = NULL;
        }
    }
    free(in.line);
    if (in.file)
        fclose(in.file);
    return a;
}
