/* Makes a trial's call and times it, in the process of the library under test. */
#pragma once

#include "report/trial.h"

#include <xblas/xblas.h>

typedef enum { TIMED, ABSENT, DECLINED_CALL, SKIPPED, SINGULAR_MATRIX, OUT_OF_RANGE, WRONG, CRASHED } verdict;
enum { VERDICT_COUNT = CRASHED + 1 };
extern const char *const verdict_words[VERDICT_COUNT];

enum { MOST_SAMPLES = 7 };

typedef struct {
    trial call;
    bool wants_outputs;
    double seconds; /* to go on timing for, after one sample; 0 for no timing at all */
} request;

typedef struct {
    verdict verdict;
    char note[TEXT_BYTES], ran_on[16], version[TEXT_BYTES];
    int sample_count;
    double first_seconds, samples[MOST_SAMPLES];
    xblas_traffic traffic;
} reply;

/* `backend` is the one that must do the work, "auto", or NULL for another library. */
typedef reply runner(const request *wanted, void *library, const char *backend);
runner run_trial_s, run_trial_d, run_trial_c, run_trial_z;
