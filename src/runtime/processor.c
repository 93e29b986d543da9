#include "runtime/processor.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

isa widest_isa(isa cap) {
#if defined(__x86_64__)
    __builtin_cpu_init(); /* a constructor of the program's may call us before libgcc's has run */
    if (cap >= ISA_AVX512 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return ISA_AVX512;
    if (cap >= ISA_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ISA_AVX2;
    return ISA_GENERIC;
#else
    return cap >= ISA_NEON ? ISA_NEON : ISA_GENERIC;
#endif
}

index_t cache_bytes(int level) {
    long reported = sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE);
    index_t usual = level == 1 ? 32 * KIB : 512 * KIB;
    return reported > 0 ? clamp(reported, usual / 2, usual * 4) : usual;
}

static bool read_first_line(const char *folder, const char *name, char *line, int size) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = fgets(line, size, file) != NULL;
    fclose(file);
    return found;
}

/* Version 2 keeps quota and period in one file and version 1 in two. No limit reads as "max" or -1. */
static index_t quota_in(const char *folder) {
    char line[64], *rest = line;
    long quota = 0;
    if (read_first_line(folder, "cpu.max", line, sizeof line)) {
        quota = strtol(line, &rest, 10);
    } else if (read_first_line(folder, "cpu.cfs_quota_us", line, sizeof line)) {
        quota = strtol(line, NULL, 10);
        if (!read_first_line(folder, "cpu.cfs_period_us", line, sizeof line))
            quota = 0;
    }
    long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
    return period > 0 ? divide_up(quota, period) : INT_MAX;
}

/* A quota on any ancestor binds too. */
static index_t quota_along(const char *root, const char *group) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", root, group);
    index_t cores = quota_in(folder);
    for (char *slash; (slash = strrchr(folder + strlen(root), '/'));) {
        *slash = '\0';
        cores = min(cores, quota_in(folder));
    }
    return cores;
}

static index_t cgroup_cores(void) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INT_MAX;
    index_t cores = INT_MAX;
    for (char line[1024]; fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = '\0';
        const char *group = strchr(line, '/');
        if (group && strncmp(line, "0::", 3) == 0)
            cores = min(cores, quota_along("/sys/fs/cgroup", group));
        else if (group && (strstr(line, ":cpu,") || strstr(line, ":cpu:") || strstr(line, ",cpu:")))
            cores = min(cores, quota_along("/sys/fs/cgroup/cpu", group));
    }
    fclose(groups);
    return cores;
}

int usable_cores(void) {
    cpu_set_t allowed;
    index_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)max(1, min(cores, cgroup_cores()));
}
