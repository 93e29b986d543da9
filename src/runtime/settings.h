/* The XBLAS_* settings: read from the environment on first need, and changed later by xblas_set_*. */
#pragma once

#include "runtime/processor.h"
#include "runtime/ranks.h"

#include <stdatomic.h>

typedef enum { AUTO, REFERENCE, CPU, OPENBLAS, CUDA, CUBLAS, CLBLAST, BACKEND_COUNT } backend_id;

typedef enum { EMULATE_WHERE_FASTER, EMULATE_ALWAYS, EMULATE_NEVER, EMULATION_CHOICES } emulation_choice;

enum { MAX_THREADS = 256, DEVICE_BY_RANK = -1 };

typedef struct {
    _Atomic backend_id backend;
    _Atomic isa isa_cap;
    _Atomic int threads;
    _Atomic int device;
    _Atomic emulation_choice emulation;
    _Atomic size_t device_memory;       /* 0: no cap */
    _Atomic(const char *) host_library; /* NULL: search for one */
    _Atomic(const char *) profile;      /* NULL: off. Empty: count, but report nothing. */
    job_place job;
} settings_values;

settings_values *settings(void);

/* Set by `xblas run --profile`, to the file in which all its processes count their calls. */
#define SHARED_TALLY_VARIABLE "XBLAS_RUN_TALLY"

/* What OpenBLAS's and OpenMP's variables ask for, or 0. */
int threads_asked_of_others(void);
int threads_asked_of_openmp(void);

/* The usable cores, or a rank's share of its node's. */
int default_threads(job_place job);

extern const char *const backend_names[BACKEND_COUNT];
extern const char *const isa_names[ISA_COUNT];
extern const char *const emulation_names[EMULATION_CHOICES];

/* The position of `name` among `names` in any letter case, or -1. */
int find_name(const char *name, const char *const *names, int count);

/* Keeps its own copy of the text. False when there is no memory for that. */
bool set_text(_Atomic(const char *) *setting, const char *text);
