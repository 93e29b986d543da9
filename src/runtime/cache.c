#include "runtime/cache.h"

#include "runtime/replace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILE_BYTES = 128 * KIB };

void name_hardware(char line[HARDWARE_BYTES], const gpu_survey *gpu) {
    static const char *const vendors[] = {"no GPU", "NVIDIA", "AMD", "Intel"};
    char processor[NAME_BYTES];
    name_processor(processor);
    snprintf(line, HARDWARE_BYTES, "%s; %ld cores; %s", processor, sysconf(_SC_NPROCESSORS_CONF),
             *gpu->name ? gpu->name : vendors[gpu->vendor]);
}

void find_cache_file(char path[PATH_MAX], cache_kind kind, const char *key) {
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    bool has_cache = cache && *cache == '/';
    *path = '\0';
    if (has_cache || (home && *home))
        snprintf(path, PATH_MAX, "%s%s/xblas/%s-%08" PRIx32 ".txt", has_cache ? cache : home,
                 has_cache ? "" : "/.cache", kind.name, hash_of(key, strlen(key)));
}

const char *take_line(char **lines, const char *key) {
    const char *line = strsep(lines, "\n");
    return line && strncmp(line, key, strlen(key)) == 0 ? line + strlen(key) : NULL;
}

/* Opening a pipe would wait for its other end. */
static bool is_special(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode);
}

static const char *unwrap(cache_kind kind, char *text, size_t size) {
    static const char garbled[] = "it is garbled", last_word[] = "\nend ";
    char first_words[32], ending[32];
    size_t lead = (size_t)snprintf(first_words, sizeof first_words, "xblas %s ", kind.name);
    if (size >= lead && strncmp(text, first_words, lead) != 0)
        return garbled;
    char *body = strchr(text, '\n'), *end = strstr(text, last_word);
    if (body && strtol(text + strcspn(text, "-0123456789"), NULL, 10) != kind.version)
        return "its format version is unknown to this xblas";
    if (!body || !end || text[size - 1] != '\n')
        return strlen(text) == size ? "it is cut short" : garbled;
    snprintf(ending, sizeof ending, "%s%08" PRIx32 "\n", last_word, hash_of(text, (size_t)(end + 1 - text)));
    if (end == body || strcmp(end, ending) != 0)
        return garbled;
    *end = '\0';
    memmove(text, body + 1, (size_t)(end - body));
    return NULL;
}

const char *read_cache_file(const char *path, cache_kind kind, char **lines) {
    *lines = NULL;
    if (is_special(path))
        return "it cannot be read";
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT ? "there is no such file" : "it cannot be opened";
    char *text = calloc(MOST_FILE_BYTES + 1, 1);
    size_t size = text ? fread(text, 1, MOST_FILE_BYTES, file) : 0;
    const char *problem = !text || ferror(file) ? "it cannot be read" : unwrap(kind, text, size);
    fclose(file);
    problem ? free(text) : (void)(*lines = text);
    return problem;
}

bool write_cache_file(const char *path, cache_kind kind, const char *lines) {
    char *text;
    if (is_special(path))
        return errno = EEXIST, false;
    if (asprintf(&text, "xblas %s %d\n%s", kind.name, kind.version, lines) < 0)
        return false;
    replacement file;
    bool is_begun = make_folders_above(path) && begin_replacing(&file, path);
    if (is_begun)
        fprintf(file.stream, "%send %08" PRIx32 "\n", text, hash_of(text, strlen(text)));
    free(text);
    return is_begun && finish_replacing(&file, 1, true);
}
