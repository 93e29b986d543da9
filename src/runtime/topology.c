#include "runtime/topology.h"

#include "runtime/files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FULL_CAPACITY = 1024, TEXT_BYTES = 1024 };

#define EACH_CPU(cpu, set)                      \
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) \
        if (CPU_ISSET(cpu, set))

typedef struct {
    char text[TEXT_BYTES];
} line;

/* `format` names a file below /sys/devices, and may take the number. */
static line read_line(const char *root, const char *format, int number) {
    char name[128] = "sys/devices/";
    snprintf(name + strlen(name), sizeof name - strlen(name), format, number);
    line found;
    read_field(root, name, "", found.text, sizeof found.text);
    return found;
}

/* As in "0-7,96-103". */
static cpu_set_t read_list(const char *root, const char *format, int number) {
    line list = read_line(root, format, number);
    cpu_set_t members;
    CPU_ZERO(&members);
    for (char *rest = list.text; *rest >= '0' && *rest <= '9'; rest += *rest == ',') {
        long first = strtol(rest, &rest, 10), last = *rest == '-' ? strtol(rest + 1, &rest, 10) : first;
        for (long member = first; member <= min(last, CPU_SETSIZE - 1); member++)
            CPU_SET(member, &members);
    }
    return members;
}

static index_t read_number(const char *root, const char *format, int number) {
    return strtol(read_line(root, format, number).text, NULL, 10);
}

static cpu_set_t siblings_of(const char *root, int cpu) {
    cpu_set_t siblings = read_list(root, "system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    CPU_SET(cpu, &siblings);
    return siblings;
}

static cpu_set_t efficiency_cores(const char *root) { return read_list(root, "cpu_atom/cpus", 0); }

static cpu_set_t first_thread_of_each_core(const char *root, const cpu_set_t *allowed) {
    cpu_set_t firsts = *allowed;
    EACH_CPU (cpu, &firsts) {
        cpu_set_t siblings = siblings_of(root, cpu);
        EACH_CPU (sibling, &siblings)
            if (sibling > cpu)
                CPU_CLR(sibling, &firsts);
    }
    return firsts;
}

/* Intel lists its efficiency cores, and Arm gives each core a capacity. */
static cpu_set_t fast_among(const char *root, const cpu_set_t *cores) {
    cpu_set_t fast = *cores, efficient = efficiency_cores(root);
    bool has_capacities = read_number(root, "system/cpu/cpu%d/cpu_capacity", 0) > 0;
    int16_t capacities[CPU_SETSIZE];
    index_t most = 0;
    EACH_CPU (cpu, cores) {
        capacities[cpu] = (int16_t)(CPU_ISSET(cpu, &efficient) ? FULL_CAPACITY / 2
                                    : has_capacities           ? read_number(root, "system/cpu/cpu%d/cpu_capacity", cpu)
                                                               : FULL_CAPACITY);
        most = max(most, capacities[cpu]);
    }
    EACH_CPU (cpu, cores)
        if (capacities[cpu] < most * 3 / 4)
            CPU_CLR(cpu, &fast);
    return fast;
}

static index_t level2_share(const char *root, int cpu) {
    cpu_set_t sharers = read_list(root, "system/cpu/cpu%d/cache/index2/shared_cpu_list", cpu),
              siblings = siblings_of(root, cpu);
    return read_number(root, "system/cpu/cpu%d/cache/index2/size", cpu) * KIB /
           max(1, CPU_COUNT(&sharers) / CPU_COUNT(&siblings));
}

/* Takes the clusters of one node out of `left`. Those past the limit join the last. */
static void add_clusters(const char *root, int node, cpu_set_t on_node, cpu_set_t *left, topology *found) {
    CPU_AND(&on_node, &on_node, left);
    found->nodes += CPU_COUNT(&on_node) > 0;
    EACH_CPU (first, &on_node) {
        cpu_set_t members = read_list(root, "system/cpu/cpu%d/cache/index3/shared_cpu_list", first);
        if (!CPU_ISSET(first, &members))
            members = on_node;
        CPU_AND(&members, &members, &on_node);
        found->cluster_count = (int)min(found->cluster_count + 1, MAX_CLUSTERS);
        found->clusters[found->cluster_count - 1].node = node;
        EACH_CPU (cpu, &members) {
            found->cluster_of[cpu] = (int8_t)(found->cluster_count - 1);
            CPU_CLR(cpu, &on_node);
            CPU_CLR(cpu, left);
        }
        index_t bytes = read_number(root, "system/cpu/cpu%d/cache/index3/size", first) * KIB;
        found->level3_bytes = found->level3_bytes > 0 ? min(found->level3_bytes, bytes) : bytes;
    }
}

void read_topology(const char *root, const cpu_set_t *allowed, topology *found) {
    cpu_set_t cores = first_thread_of_each_core(root, allowed), fast = fast_among(root, &cores);
    *found = (topology){.threads = CPU_COUNT(allowed), .cores = CPU_COUNT(&cores), .fast_cores = CPU_COUNT(&fast)};
    memset(found->cluster_of, NO_CLUSTER, sizeof found->cluster_of);

    cpu_set_t left = *allowed, nodes = read_list(root, "system/node/online", 0);
    EACH_CPU (node, &nodes)
        add_clusters(root, node, read_list(root, "system/node/node%d/cpulist", node), &left, found);
    add_clusters(root, 0, left, &left, found);

    index_t slow_level2_bytes = 0;
    EACH_CPU (cpu, allowed) {
        cluster *own = &found->clusters[found->cluster_of[cpu]];
        own->threads++, own->cores += CPU_ISSET(cpu, &cores), own->fast_cores += CPU_ISSET(cpu, &fast);
        index_t *share = CPU_ISSET(cpu, &fast) ? &found->fast_level2_bytes : &slow_level2_bytes;
        if (*share == 0 && CPU_ISSET(cpu, &cores))
            *share = level2_share(root, cpu);
    }
    found->least_level2_bytes =
        slow_level2_bytes > 0 ? min(slow_level2_bytes, found->fast_level2_bytes) : found->fast_level2_bytes;
}

/* The C library asks the core on which the program started, and on AArch64 does not know. */
index_t cache_bytes(const char *root, int level) {
    index_t usual = level == 1 ? 32 * KIB : 512 * KIB;
    index_t bytes = sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE);
    cpu_set_t efficient = efficiency_cores(root);
    if (bytes <= 0 || CPU_COUNT(&efficient) > 0)
        bytes = read_number(root, "system/cpu/cpu0/cache/index%d/size", level == 1 ? 0 : 2) * KIB;
    return bytes > 0 ? clamp(bytes, usual / 2, usual * 4) : usual;
}
