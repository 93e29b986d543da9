#include "runtime/team.h"

/* How much more it costs to share work with a core of another cluster, and with a slow core or a second thread. */
enum { FAR_FACTOR = 16, WEAK_FACTOR = 64 };

/* What each further thread adds to the cost of starting and joining. So the best width grows as a square root. */
enum { MEMBER_NANOSECONDS = 125 };

static int worthwhile_width(int limit, index_t serial_nanoseconds) {
    int width = 2;
    while (width < limit &&
           (width + 1) * max(SHARE_NANOSECONDS, width * (index_t)MEMBER_NANOSECONDS) <= serial_nanoseconds)
        width++;
    return width;
}

static int largest_cluster(const topology *machine) {
    int most = 0;
    for (int i = 0; i < machine->cluster_count; i++)
        most = (int)max(most, machine->clusters[i].fast_cores);
    return most;
}

int team_width(const topology *machine, int limit, index_t serial_nanoseconds) {
    int near = worthwhile_width(limit, serial_nanoseconds);
    if (limit > machine->threads || near <= largest_cluster(machine)) /* the former is a user's own choice */
        return near;
    int far = worthwhile_width((int)min(limit, machine->fast_cores), serial_nanoseconds / FAR_FACTOR);
    return (int)max(max(largest_cluster(machine), far), worthwhile_width(limit, serial_nanoseconds / WEAK_FACTOR));
}

typedef enum { FAST_CORE, SLOW_CORE, SECOND_THREAD, SEAT_KINDS } seat_kind;

static int seats_in(cluster own, seat_kind kind) {
    return kind == FAST_CORE   ? own.fast_cores
           : kind == SLOW_CORE ? own.cores - own.fast_cores
                               : own.threads - own.cores;
}

int home_cluster(const topology *machine, int callers_cluster, int worker) {
    int callers_node = machine->clusters[callers_cluster].node;
    for (seat_kind kind = FAST_CORE; kind < SEAT_KINDS; kind++) {
        for (int turn = 0; turn < 2 * machine->cluster_count; turn++) {
            int i = (callers_cluster + turn) % machine->cluster_count;
            bool is_due = (machine->clusters[i].node == callers_node) == (turn < machine->cluster_count);
            if (is_due && (worker -= seats_in(machine->clusters[i], kind)) < 0)
                return i;
        }
    }
    return NO_CLUSTER;
}

int level2_divisor(const topology *machine, int width) {
    if (width <= machine->fast_cores)
        return 1;
    index_t by_slow_cores =
        machine->least_level2_bytes > 0 ? machine->fast_level2_bytes / machine->least_level2_bytes : 1;
    return (int)max(by_slow_cores, divide_up(min(width, machine->threads), machine->cores));
}

static int clusters_in_team(const topology *machine, int width) {
    return (int)min(machine->cluster_count, divide_up(width, max(1, largest_cluster(machine))));
}

index_t level3_room(const topology *machine, int width) {
    return machine->level3_bytes > 0 ? machine->level3_bytes / 2 * clusters_in_team(machine, width) : INT64_MAX;
}

int strip_count(const topology *machine, int width, int across, index_t m, index_t n) {
    int clusters = clusters_in_team(machine, width), best = 1;
    for (int strips = 2; strips <= min(across, clusters); strips++)
        if (across % strips == 0 && m * strips / clusters + n / strips < m * best / clusters + n / best)
            best = strips;
    return best;
}
