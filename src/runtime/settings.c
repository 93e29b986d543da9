/* The names that settings take. The command has this file too, and not environment.c. */
#include "runtime/settings.h"

#include <strings.h>

const char *const backend_names[BACKEND_COUNT] = {"auto", "reference", "cpu", "openblas", "cuda", "cublas", "clblast"};
const char *const isa_names[ISA_COUNT] = {"generic", "neon", "avx2", "avx512"};
const char *const emulation_names[EMULATION_CHOICES] = {"auto", "on", "off"};

int find_name(const char *name, const char *const *names, int count) {
    for (int i = 0; name && i < count; i++)
        if (strcasecmp(name, names[i]) == 0)
            return i;
    return -1;
}
