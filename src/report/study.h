/* Everything that a report measures: each problem, in each precision, on each contender. */
#pragma once

#include "report/contender.h"
#include "report/errors.h"

enum { MOST_CONTENDERS = 24 };

typedef struct {
    routine_id routine;
    enum { GENERATED, FROM_FILE, CONDITIONED } origin;
    sizes size;
    const char *file;
    dense_matrix matrix; /* from that file */
    double condition;
} problem;

typedef struct {
    verdict verdict;
    char note[TEXT_BYTES], ran_on[16];
    double seconds, spread; /* the median, and the range between the quartiles over it. NaN unless TIMED. */
    xblas_traffic traffic;
    errors errors;
} result;

/* One problem in one precision. */
typedef struct {
    const problem *problem;
    arithmetic in;
    const char *oracle; /* what the errors are measured against, or NULL */
    result results[MOST_CONTENDERS];
} test_case;

typedef struct {
    contender contenders[MOST_CONTENDERS];
    int contender_count, netlib, openblas; /* our back ends come first, and then these two */
    problem *problems;
    int problem_count;
    bool uses[ARITHMETIC_COUNT];

    int rounds;
    double sampling_seconds;                   /* in each round */
    double call_seconds;                       /* a call that is predicted to take longer is skipped */
    double timeout_seconds, contender_seconds; /* for one request, and for all of a contender's */

    test_case *cases;
    int case_count;
    double cores_lost; /* to other programs, or 0 on a quiet machine */
} study;

/* Fills in the cases, as far as it gets before an interrupt. False without memory. */
bool run_study(study *plan);

static inline bool is_timed(const result *outcome) { return outcome->verdict == TIMED && outcome->seconds > 0; }

/* The other's time over this one's. NaN unless both were timed. */
static inline double speed_up(const test_case *test, int contender, int over) {
    return test->results[over].seconds / test->results[contender].seconds;
}

/* In GFLOP/s or GB/s. */
static inline double rate_of(const test_case *test, int contender) {
    return 1e-9 * work_of(test->problem->routine, test->in, test->problem->size) / test->results[contender].seconds;
}

static inline const char *rate_unit(routine_id routine) { return is_memory_bound(routine) ? "GB/s" : "GFLOP/s"; }

#define EACH_CASE(test, plan) \
    for (const test_case *test = (plan)->cases; test < (plan)->cases + (plan)->case_count; test++)
