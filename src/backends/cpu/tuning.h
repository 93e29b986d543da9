/* Which kernels `cpu` runs on this processor, and the cache sizes that its blocks follow. */
#pragma once

#include "runtime/processor.h"

#include <stdatomic.h>

typedef struct {
    _Atomic isa isa;
    _Atomic index_t level1_bytes, level2_bytes;
} cpu_tuning;

extern cpu_tuning tuning INTERNAL;

/* Follows a change of the instruction set's cap. */
void choose_isa(void);

/* Must have returned once before any slot of `cpu` runs. */
void prepare_cpu(void);
