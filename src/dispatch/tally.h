/* The profile's table. It has no locks and no pointers, so that neither fork nor exit can catch it half-changed, and
 * the processes under `xblas run` can share one. */
#pragma once

#include "dispatch/reason.h"
#include "runtime/settings.h"

#include <stdio.h>

enum { TALLY_ROWS = 24000, ROWS_FOR_THREADS = 8000, TALLY_PLACES = 32768 };

typedef struct {
    char routine[37];
    uint8_t where;      /* a backend_id */
    uint8_t size_class; /* sizes from 4 to the power of this */
    reason why;
    int32_t thread; /* the only one that writes this row, or 0 if all may. A report sums over them. */
} tally_key;

typedef enum { CALLS, NANOSECONDS, FLOPS, BYTES_MOVED, COPY_NANOSECONDS, COMPUTE_NANOSECONDS, FIGURE_COUNT } figure;

typedef struct tally {
    _Atomic int processes, row_count;
    _Atomic uint16_t places[TALLY_PLACES]; /* a hash table of row numbers, from 1 */
    struct tally_row {
        tally_key key;
        _Atomic int64_t figures[FIGURE_COUNT];
    } rows[TALLY_ROWS];
} tally;

/* Maps the table that the command shares at this path, and counts the process in. NULL if there is none. */
tally *join_tally(const char *path);

int rows_in_use(const tally *table);
double seconds_in(const struct tally_row *row, figure which);

/* Of the calls in the row, or 0 if they were forwarded. */
int64_t least_size(const struct tally_row *row);

/* The unused part of the key's routine must be zero. */
void add_to_tally(tally *table, const tally_key *key, const int64_t figures[FIGURE_COUNT]);

/* Those of the key's row, or NULL if there is no room for it. */
_Atomic int64_t *figures_in_tally(tally *table, const tally_key *key);

/* NULL for `routine`, or AUTO for `where`, sums over all. */
int64_t calls_in_tally(const tally *table, const char *routine, backend_id where);

/* `target` is "1" for a table on standard error, or else a CSV file. Warns if that cannot be written. A
 * process may report only once. */
void report_tally(const tally *table, const char *target, job_place job, int64_t wall_nanoseconds);
