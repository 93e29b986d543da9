/* Seventeen digits bring every double back exactly. */
#include "cli/files/files.h"
#include "runtime/replace.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_FILES = 3, NPY_ALIGNMENT = 64, NPY_PREAMBLE = 10 };

static void write_market(FILE *to, dense_matrix a, char separator) {
    fprintf(to, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
            a.is_complex ? "complex" : "real", a.rows, a.columns);
    for (int64_t i = 0; i < value_count(a); i++)
        fprintf(to, "%.17g%c", a.values[i], a.is_complex && i % 2 == 0 ? separator : '\n');
}

/* Whole numbers get a point too, so that no reader takes two of them for one with a decimal comma. */
static void write_delimited(FILE *to, dense_matrix a, char separator) {
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t j = 0; j < a.columns; j++) {
            char text[32];
            snprintf(text, sizeof text, "%.17g", *element_of(a, i, j));
            fprintf(to, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
            if (a.is_complex)
                fprintf(to, "%+.17gj", element_of(a, i, j)[1]);
            putc(j + 1 < a.columns ? separator : '\n', to);
        }
    }
}

static void write_npy(FILE *to, dense_matrix a, char padding) {
    char header[2 * NPY_ALIGNMENT - NPY_PREAMBLE];
    int used = snprintf(header, sizeof header,
                        "{'descr': '<%s', 'fortran_order': True, 'shape': (%" PRId64 ", %" PRId64 "), }",
                        a.is_complex ? "c16" : "f8", a.rows, a.columns);
    memset(header + used, padding, sizeof header - (size_t)used);
    header[sizeof header - 1] = '\n';
    fprintf(to, "\x93NUMPY%c%c%c%c%.*s", 1, 0, (int)sizeof header, 0, (int)sizeof header, header);
    fwrite(a.values, sizeof *a.values, (size_t)value_count(a), to);
}

static const struct format {
    const char *extension;
    void (*write)(FILE *, dense_matrix, char separator);
    char separator;
} formats[] = {
    {".mtx", write_market, ' '},     {".npy", write_npy, ' '},       {".csv", write_delimited, ','},
    {".tsv", write_delimited, '\t'}, {".txt", write_delimited, ' '}, {"", write_market, ' '},
};

static bool ends_with(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

static const struct format *format_of(const char *path) {
    const struct format *format = formats;
    while (!ends_with(path, format->extension))
        format++;
    return format;
}

const char *known_extension(const char *path) { return path + strlen(path) - strlen(format_of(path)->extension); }

static bool complain(const char *path, const char *cause) {
    fprintf(stderr, "xblas: cannot write %s: %s\n", path, cause);
    return false;
}

bool can_write_matrix(const char *path) {
    if (ends_with(path, ".gz"))
        return complain(path, "xblas does not compress; leave out .gz");
    replacement file;
    if (!begin_replacing(&file, path))
        return complain(path, strerror(errno));
    finish_replacing(&file, 1, false);
    return true;
}

bool write_matrices(int count, const char *const *paths, const dense_matrix *matrices) {
    replacement files[MOST_FILES];
    int begun = 0;
    for (; begun < count && begun < MOST_FILES && begin_replacing(&files[begun], paths[begun]); begun++)
        format_of(paths[begun])->write(files[begun].stream, matrices[begun], format_of(paths[begun])->separator);
    return finish_replacing(files, begun, begun == count) ||
           complain(paths[begun < count ? begun : 0], strerror(errno));
}
