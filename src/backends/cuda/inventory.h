#pragma once

#include <stdio.h>

/* A line for each NVIDIA GPU, from the driver, which needs neither a plug-in nor a context. Returns how many. */
int print_nvidia_gpus(FILE *to);
