/* What /dev, /proc and /sys tell about a GPU, which they do without waking it. */
#pragma once

#include "runtime/processor.h"

typedef enum { NO_VENDOR, NVIDIA, AMD, INTEL } gpu_vendor;

typedef struct {
    gpu_vendor vendor;
    char name[NAME_BYTES], driver[NAME_BYTES]; /* empty where a container hides them; Intel's card always has a name */
    double link_bytes;                         /* a second, as the bus is rated; 0 if unknown */
} gpu_survey;

/* Each looks below `root`, which is "" for this machine. NVIDIA's cards are hidden and numbered as CUDA would do it. */
gpu_vendor find_gpu_vendor(const char *root);
gpu_survey survey_gpu(const char *root, int number);

/* How many GPUs the ranks on this node have between them, where each may have been shown only its own. 0 if unknown. */
int gpus_of_job(const char *root);
