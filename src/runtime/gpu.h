/* What /dev, /proc and /sys tell about a GPU, which they do without waking it. */
#pragma once

#include "runtime/processor.h"

typedef enum { NO_VENDOR, NVIDIA, AMD } gpu_vendor;

typedef struct {
    gpu_vendor vendor;
    char name[NAME_BYTES], driver[NAME_BYTES]; /* empty where a container hides them */
    double link_bytes;                         /* a second, as the bus is rated; 0 if unknown */
} gpu_survey;

/* Each looks below `root`, which is "" for this machine. The first only looks for the drivers' files. */
gpu_vendor find_gpu_vendor(const char *root);
gpu_survey survey_gpu(const char *root, int number);
