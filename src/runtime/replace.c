#include "runtime/replace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A symbolic link stays one, and an old file's permissions are kept. */
bool begin_replacing(replacement *file, const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    *file->draft = '\0';
    if (exists && !S_ISREG(old.st_mode))
        return (file->stream = fopen(path, "we"));
    if (!exists || !realpath(path, file->path))
        snprintf(file->path, sizeof file->path, "%s", path);
    snprintf(file->draft, sizeof file->draft, "%s.%d.part", file->path, (int)getpid());
    file->stream = exists && access(path, W_OK) != 0 ? NULL : fopen(file->draft, "wxe");
    if (file->stream && exists)
        fchmod(fileno(file->stream), old.st_mode & 0777);
    return file->stream;
}

bool finish_replacing(replacement *files, int count, bool is_wanted) {
    int cause = errno;
    for (replacement *file = files; file < files + count; file++) {
        bool is_whole =
            fflush(file->stream) == 0 && !ferror(file->stream) && (!*file->draft || fsync(fileno(file->stream)) == 0);
        if ((fclose(file->stream) != 0 || !is_whole) && is_wanted)
            is_wanted = false, cause = errno;
    }
    for (replacement *file = files; file < files + count; file++) {
        if (*file->draft && is_wanted && rename(file->draft, file->path) != 0)
            is_wanted = false, cause = errno;
        if (*file->draft && !is_wanted)
            unlink(file->draft);
    }
    errno = cause;
    return is_wanted;
}

bool make_folders_above(const char *path) {
    char folder[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}
