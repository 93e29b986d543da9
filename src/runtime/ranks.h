/* This process's place in an MPI job, from the variables of Open MPI, MPICH or Slurm. */
#pragma once

#include "runtime/base.h"

typedef struct {
    int rank;                    /* in the job; -1 outside one */
    int local_rank, local_count; /* on this node; 0 and 1 outside a job */
} job_place;

job_place place_in_job(void);
