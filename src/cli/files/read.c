#include "cli/files/source.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool has_market_banner(source *in) {
    const char *line;
    while ((line = next_line(in)) && !line[strspn(line, " \t")])
        continue;
    bool has_banner = line && strncasecmp(line + strspn(line, " \t%"), "MatrixMarket", strlen("MatrixMarket")) == 0;
    rewind_source(in);
    return has_banner;
}

/* A file that has lost its banner must not pass for a table of three columns. */
static dense_matrix read_any(source *in) {
    if (starts_with(in, "\x93NUMPY"))
        return read_npy(in);
    if (starts_with(in, "\x1f\x8b"))
        fail(in, "this xblas was built without zlib: unpack the file with gunzip");
    if (starts_with(in, "PK\x03\x04"))
        fail(in, "this is a zip archive, as .xlsx and .npz files are: save the matrix as CSV or .npy");
    if (strcasecmp(known_extension(in->path), ".npy") == 0)
        fail(in, "not a .npy file: it does not start as one");
    const char *named = strcasestr(in->path, ".mtx.gz");
    bool is_named_market = (named && !named[strlen(".mtx.gz")]) || strcasecmp(known_extension(in->path), ".mtx") == 0;
    return in->has_failed                             ? (dense_matrix){0}
           : is_named_market || has_market_banner(in) ? read_market(in)
                                                      : read_delimited(in);
}

dense_matrix read_matrix(const char *path, read_options options) {
    source in;
    dense_matrix a = open_source(&in, path, options) ? read_any(&in) : (dense_matrix){0};
    if (in.has_failed) {
        free(a.values);
        a.values = NULL;
    }
    close_source(&in);
    return a;
}
