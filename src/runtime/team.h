/* What a machine's topology decides for a team of threads. None of it bears on a result. */
#pragma once

#include "runtime/topology.h"

/* The least work, in nanoseconds, that repays handing it to a thread that is awake. */
enum { SHARE_NANOSECONDS = 1000 };

/* From 2 to `limit` threads, for work that would take one this long. */
int team_width(const topology *machine, int limit, index_t serial_nanoseconds);

/* Where a worker belongs. Fast cores come first, then slow ones, and then the cores' second threads; each kind in the
 * caller's cluster, then in its node, and then elsewhere. NO_CLUSTER if the worker is one too many. */
int home_cluster(const topology *machine, int callers_cluster, int worker);

/* How much of a level-2 cache each thread of a team can count on, as a divisor of a fast core's. */
int level2_divisor(const topology *machine, int width);

/* The bytes of level-3 cache that a team can fill with an operand that it shares. */
index_t level3_room(const topology *machine, int width);

/* A team's blocks of an m by n matrix, `across` in a row, are handed out strip after strip of columns. This is the
 * number of strips that makes a cluster's blocks the most nearly square, so that it fetches the least of both factors.
 */
int strip_count(const topology *machine, int width, int across, index_t m, index_t n);

typedef struct {
    index_t row, column;
} grid_place;

/* The place of a task in a grid that is numbered row by row within each strip. */
INLINE grid_place place_in_strips(index_t task, index_t rows, index_t columns, int strips) {
    if (strips == 1)
        return (grid_place){task / columns, task % columns};
    index_t strip = ((task / rows + 1) * strips - 1) / columns, first = strip * columns / strips;
    index_t own = (strip + 1) * columns / strips - first, within = task - first * rows;
    return (grid_place){within / own, first + within % own};
}
