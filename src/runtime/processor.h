/* What the processor offers, and how much of it this process may use. */
#pragma once

#include "runtime/base.h"

/* Of the sets that one processor has, a later one is wider. */
typedef enum { ISA_GENERIC, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

isa widest_isa(isa cap);

/* Whether so many are installed that a factorization should favour a short critical path over large products. Unlike
 * the next, this may bear on results. */
bool has_many_cores(void);

/* The cores that affinity and the cgroup quota allow. */
int usable_cores(void);

/* The same before a launcher such as mpirun bound this process to some of them. */
int cores_of_job(void);

enum { NAME_BYTES = 96 };

void name_processor(char name[NAME_BYTES]);
