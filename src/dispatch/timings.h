/* The tuning file: the times that `xblas tune` has measured. docs/dispatch.md gives its format. */
#pragma once

#include "runtime/cache.h"
#include "runtime/settings.h"

enum { TIMED_ROUTINES = 7, MOST_TIMED_SIZES = 16 };

/* The routines that the file knows. Each is timed on square matrices in both real precisions, and stands for its kin.
 */
extern const struct timed_routine {
    const char *name; /* without the precision's letter */
} timed_routines[TIMED_ROUTINES];

/* The file has times for each back end, and for `cpu` on one thread. */
enum { LONE_THREAD = BACKEND_COUNT, TIMED_PLACES };

const char *place_name(int where);

/* By rising order. */
typedef struct {
    int count;
    struct timing {
        index_t order, nanoseconds;
    } points[MOST_TIMED_SIZES];
} timing_curve;

typedef struct {
    char hardware[HARDWARE_BYTES], driver[NAME_BYTES], path[PATH_MAX];
    int threads;
    timing_curve curves[TIMED_PLACES][TIMED_ROUTINES][2]; /* the last index is SINGLE or DOUBLE */
} timings;

/* Empties them, and names the hardware and its file. The path is empty for a user without a cache folder. */
void begin_timings(timings *times, const gpu_survey *gpu);

/* False if the curve is full, or the order does not rise. */
bool add_timing(timing_curve *curve, index_t order, index_t nanoseconds);

/* Returns NULL, or else why the file is not used, and then leaves the curves empty. */
const char *read_timings(timings *times);

/* Replaces the file at one stroke, and makes its folder. On failure errno says why. */
bool write_timings(const timings *times);
