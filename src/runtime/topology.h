/* How the processors that a process may use share cores, caches and memory. */
#pragma once

#include "runtime/base.h"

#include <sched.h>

enum { MAX_CLUSTERS = 64, NO_CLUSTER = -1 };

/* The cores that share both a level-3 cache and a NUMA node. */
typedef struct {
    int node, threads, cores, fast_cores;
} cluster;

/* A thread is one of the hardware's, which Linux calls a CPU. Only a hybrid processor has cores that are not fast. */
typedef struct {
    int threads, cores, fast_cores, nodes, cluster_count;
    index_t fast_level2_bytes, least_level2_bytes; /* one core's share. These sizes are 0 where they are unknown */
    index_t level3_bytes;                          /* the smallest */
    cluster clusters[MAX_CLUSTERS];
    int8_t cluster_of[CPU_SETSIZE];
} topology;

/* From the /sys under `root`. Where that is silent, threads count as equal cores of one cluster. */
void read_topology(const char *root, const cpu_set_t *allowed, topology *found);

/* Bytes in a data cache of level 1 or 2: the same on whichever core this runs, since results depend on them. */
index_t cache_bytes(const char *root, int level);
