/* What xblas reads of described machines, and the teams that it forms on them. */
#include "runtime/team.h"
#include "support/check.h"

#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000000 };

static char root[] = "topologies-XXXXXX";

/* Writes a file below /sys/devices, whose name may take the number. */
__attribute__((format(printf, 3, 4))) static void put(const char *name, int number, const char *format, ...) {
    char path[PATH_MAX];
    int start = snprintf(path, sizeof path, "%s/sys/devices/", root);
    snprintf(path + start, sizeof path - (size_t)start, name, number);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/')
        *slash = '\0', mkdir(path, 0700);
    FILE *file = fopen(path, "w");
    if (!CHECK(file))
        return;
    va_list values;
    va_start(values, format);
    vfprintf(file, format, values);
    va_end(values);
    fputc('\n', file), fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    return (void)status, (void)type, (void)place, remove(path);
}

static void begin(const char *name) {
    testing("%s", name);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* The `size` cores around this one. A server numbers their second threads after all the first ones. */
static void put_block(const char *name, int number, int core, int size, int second) {
    int first = core / size * size, last = first + size - 1;
    if (second)
        put(name, number, "%d-%d,%d-%d", first, last, first + second, last + second);
    else
        put(name, number, "%d-%d", first, last);
}

static void describe_server(int cores, bool has_smt, int per_level3, int per_node, int level3_mib) {
    int second = has_smt ? cores : 0;
    for (int cpu = 0; cpu < cores + second; cpu++) {
        put_block("system/cpu/cpu%d/topology/thread_siblings_list", cpu, cpu % cores, 1, second);
        put_block("system/cpu/cpu%d/cache/index2/shared_cpu_list", cpu, cpu % cores, 1, second);
        put_block("system/cpu/cpu%d/cache/index3/shared_cpu_list", cpu, cpu % cores, per_level3, second);
        put("system/cpu/cpu%d/cache/index2/size", cpu, "1024K");
        put("system/cpu/cpu%d/cache/index3/size", cpu, "%dK", 1024 * level3_mib);
    }
    put("system/node/online", 0, "0-%d", cores / per_node - 1);
    for (int node = 0; node < cores / per_node; node++)
        put_block("system/node/node%d/cpulist", node, node * per_node, per_node, second);
}

static topology seen_from(int first, int last) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (int cpu = first; cpu <= last; cpu++)
        CPU_SET(cpu, &allowed);
    topology found;
    read_topology(root, &allowed, &found);
    return found;
}

/* Wherever the caller is, a team of all threads fills each cluster exactly, and longer work never gets fewer. */
static void check_counts(const topology *m, int threads, int cores, int fast_cores, int clusters, int nodes) {
    check(m->threads == threads && m->cores == cores && m->fast_cores == fast_cores && m->cluster_count == clusters &&
              m->nodes == nodes,
          "%d threads, %d cores, %d fast, %d clusters, %d nodes", m->threads, m->cores, m->fast_cores, m->cluster_count,
          m->nodes);
    for (int callers = 0; callers < m->cluster_count; callers++) {
        int seated[MAX_CLUSTERS] = {0};
        for (int worker = 0; worker < m->threads; worker++)
            seated[home_cluster(m, callers, worker)]++;
        for (int i = 0; i < m->cluster_count; i++)
            CHECK(seated[i] == m->clusters[i].threads);
        CHECK(home_cluster(m, callers, m->threads) == NO_CLUSTER);
    }
    int width = 2;
    for (index_t time = 2 * (index_t)MICROSECOND; time < 10000 * (index_t)MILLISECOND; time += time / 8) {
        CHECK(team_width(m, m->threads, time) >= width);
        width = team_width(m, m->threads, time);
    }
    CHECK(width == m->threads);
}

static void two_sockets_of_chiplets(void) {
    begin("2 x 96 cores with SMT, eight to a level-3 cache");
    describe_server(192, true, 8, 96, 32);
    topology m = seen_from(0, 383);
    check_counts(&m, 384, 192, 192, 24, 2);
    CHECK(m.cluster_of[7] == 0 && m.cluster_of[8] == 1 && m.cluster_of[192 + 8] == 1 && m.cluster_of[383] == 23);
    CHECK(team_width(&m, 256, 100 * (index_t)MICROSECOND) == 8);
    CHECK(team_width(&m, 256, 200 * (index_t)MILLISECOND) == 192);
    CHECK(home_cluster(&m, 17, 7) == 17 && home_cluster(&m, 17, 8) == 18);
    for (int worker = 0; worker < 192; worker++)
        CHECK(m.clusters[home_cluster(&m, 17, worker)].node == (worker < 96));
    CHECK(level2_divisor(&m, 192) == 1 && level2_divisor(&m, 256) == 2);
    CHECK(level3_room(&m, 8) == 16 * MIB && level3_room(&m, 16) == 32 * MIB);
    CHECK(strip_count(&m, 8, 4, 4000, 4000) == 1);
    CHECK(strip_count(&m, 192, 12, 4000, 4000) == 4 && strip_count(&m, 192, 12, 200000, 4000) == 1);

    testing("a job that has part of that machine");
    m = seen_from(90, 105);
    check_counts(&m, 16, 16, 16, 3, 2);
    CHECK(m.cluster_of[89] == NO_CLUSTER && m.clusters[0].cores == 6 && m.clusters[2].cores == 2);
    m = seen_from(192, 199);
    check_counts(&m, 8, 8, 8, 1, 1);
}

static void other_servers(void) {
    begin("2 x 56 cores, with two nodes to a level-3 cache");
    describe_server(112, false, 56, 28, 105);
    topology m = seen_from(0, 111);
    check_counts(&m, 112, 112, 112, 4, 4);
    CHECK(team_width(&m, 112, MILLISECOND) == 28);

    begin("more clusters than are kept apart");
    describe_server(160, false, 2, 160, 8);
    m = seen_from(0, 159);
    check_counts(&m, 160, 160, 160, MAX_CLUSTERS, 1);

    begin("16 cores that share everything, as in a virtual machine");
    describe_server(16, false, 16, 16, 260);
    m = seen_from(0, 15);
    check_counts(&m, 16, 16, 16, 1, 1);
    CHECK(team_width(&m, 16, 120 * (index_t)MICROSECOND) == 16 && team_width(&m, 4, MILLISECOND) == 4);

    begin("no description");
    m = seen_from(0, 15);
    check_counts(&m, 16, 16, 16, 1, 1);
    CHECK(level2_divisor(&m, 64) == 1 && level3_room(&m, 16) > 1000 * MIB && strip_count(&m, 16, 4, 900, 900) == 1);
}

static void hybrid_processors(void) {
    begin("8 performance cores with SMT, and 16 efficiency cores with a level-2 cache for every four");
    for (int cpu = 0; cpu < 32; cpu++) {
        put_block("system/cpu/cpu%d/topology/thread_siblings_list", cpu, cpu, cpu < 16 ? 2 : 1, 0);
        put_block("system/cpu/cpu%d/cache/index2/shared_cpu_list", cpu, cpu, cpu < 16 ? 2 : 4, 0);
        put("system/cpu/cpu%d/cache/index0/size", cpu, cpu < 16 ? "40K" : "32K");
        put("system/cpu/cpu%d/cache/index2/size", cpu, cpu < 16 ? "1536K" : "2048K");
    }
    put("cpu_atom/cpus", 0, "16-31");
    topology m = seen_from(0, 31);
    check_counts(&m, 32, 24, 8, 1, 1);
    CHECK(team_width(&m, 32, 300 * (index_t)MICROSECOND) == 8);
    CHECK(team_width(&m, 64, 300 * (index_t)MICROSECOND) > 8);
    CHECK(level2_divisor(&m, 8) == 1 && level2_divisor(&m, 9) == 3);
    CHECK(cache_bytes(root, 1) == 40 * KIB && cache_bytes(root, 2) == 1536 * KIB);
    m = seen_from(16, 31);
    check_counts(&m, 16, 16, 16, 1, 1);

    begin("4 little Arm cores, 3 big ones and a prime one");
    for (int cpu = 0; cpu < 8; cpu++)
        put("system/cpu/cpu%d/cpu_capacity", cpu, "%d", cpu < 4 ? 380 : cpu < 7 ? 870 : 1024);
    m = seen_from(0, 7);
    check_counts(&m, 8, 8, 4, 1, 1);
}

static void check_strips(index_t rows, index_t columns, int strips) {
    bool seen[8][32] = {{false}};
    for (index_t task = 0, last_strip = 0; task < rows * columns; task++) {
        grid_place place = place_in_strips(task, rows, columns, strips);
        if (!CHECK(place.row >= 0 && place.row < rows && place.column >= 0 && place.column < columns))
            return;
        index_t strip = ((place.column + 1) * strips - 1) / columns;
        CHECK(!seen[place.row][place.column] && strip >= last_strip);
        seen[place.row][place.column] = true, last_strip = strip;
    }
}

int main(void) {
    if (!mkdtemp(root))
        return 1;
    two_sockets_of_chiplets();
    other_servers();
    hybrid_processors();
    begin("each task has one place, strip after strip");
    for (index_t rows = 1; rows < 8; rows += 3)
        for (index_t columns = 1; columns < 32; columns++)
            for (int strips = 1; strips <= 12; strips++)
                check_strips(rows, columns, strips);
    return summary();
}
