#include "runtime/files.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

bool read_field(const char *folder, const char *name, const char *key, char *value, int size) {
    char line[PATH_MAX + 64];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file)
        fclose(file);
    const char *rest = found ? line + strlen(key) : "";
    rest += strspn(rest, ": \t");
    snprintf(value, (size_t)size, "%.*s", (int)strcspn(rest, "\n"), rest);
    return found;
}
