#include "runtime/processor.h"

#include "runtime/files.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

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

/* Version 2 keeps quota and period in one file and version 1 in two. No limit reads as "max" or -1. */
static index_t quota_in(const char *folder) {
    char line[64], *rest = line;
    long quota = 0;
    if (read_field(folder, "cpu.max", "", line, sizeof line)) {
        quota = strtol(line, &rest, 10);
    } else if (read_field(folder, "cpu.cfs_quota_us", "", line, sizeof line)) {
        quota = strtol(line, NULL, 10);
        if (!read_field(folder, "cpu.cfs_period_us", "", line, sizeof line))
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

bool has_many_cores(void) {
    enum { MANY = 12 }; /* hardware threads */
    static _Atomic int known;
    if (known == 0) {
        int saved_errno = errno;
        known = (int)max(1, sysconf(_SC_NPROCESSORS_CONF));
        errno = saved_errno;
    }
    return known >= MANY;
}

int usable_cores(void) {
    cpu_set_t allowed;
    index_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)max(1, min(cores, cgroup_cores()));
}

/* The kernel cuts a request for all cores down to the process's cpuset, whatever its launcher has bound it to. */
int cores_of_job(void) {
    cpu_set_t own, all;
    memset(&all, 0xff, sizeof all);
    bool is_widened = sched_getaffinity(0, sizeof own, &own) == 0 && sched_setaffinity(0, sizeof all, &all) == 0;
    int cores = usable_cores();
    if (is_widened)
        sched_setaffinity(0, sizeof own, &own);
    return cores;
}

/* Reading /proc/cpuinfo asks every core for its clock rate, which takes milliseconds. */
void name_processor(char name[NAME_BYTES]) {
#if defined(__x86_64__)
    unsigned brand[13] = {0};
    for (size_t leaf = 0; leaf < 3; leaf++)
        __get_cpuid(0x80000002 + (unsigned)leaf, &brand[4 * leaf], &brand[4 * leaf + 1], &brand[4 * leaf + 2],
                    &brand[4 * leaf + 3]);
    const char *text = (const char *)brand + strspn((const char *)brand, " ");
    int size = (int)strlen(text);
    while (size > 0 && text[size - 1] == ' ')
        size--;
    snprintf(name, NAME_BYTES, "%.*s", size, text);
#else
    char identity[32];
    read_field("/sys/devices/system/cpu/cpu0/regs/identification", "midr_el1", "", identity, sizeof identity);
    snprintf(name, NAME_BYTES, "AArch64 %s", identity);
#endif
}
