#include "runtime/ranks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int number_in(const char *variable) {
    const char *text = getenv(variable);
    return text && *text ? (int)clamp(strtol(text, NULL, 10), -1, INT_MAX) : -1;
}

/* The list has one count for each node, with runs shortened: "4(x2),3". It is set under srun alone, and not for a batch
 * script, which has the node to itself. */
static int slurm_tasks_here(void) {
    char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
    for (index_t node = max(0, number_in("SLURM_NODEID")); list; list++) {
        index_t tasks = strtol(list, &list, 10);
        node -= strncmp(list, "(x", 2) == 0 ? clamp(strtol(list + 2, &list, 10), 1, INT_MAX) : 1;
        if (node < 0)
            return (int)clamp(tasks, -1, INT_MAX);
        if (!(list = strchr(list, ',')))
            break;
    }
    return -1;
}

/* MPI's own launchers come first, because under Slurm they start their daemons with srun. */
job_place place_in_job(void) {
    const job_place places[] = {
        {number_in("OMPI_COMM_WORLD_RANK"), number_in("OMPI_COMM_WORLD_LOCAL_RANK"),
         number_in("OMPI_COMM_WORLD_LOCAL_SIZE")},
        {number_in("PMI_RANK"), number_in("MPI_LOCALRANKID"), number_in("MPI_LOCALNRANKS")},
        {number_in("SLURM_PROCID"), number_in("SLURM_LOCALID"), slurm_tasks_here()},
    };
    for (const job_place *each = places; each < places + COUNT_OF(places); each++)
        if (each->local_rank >= 0 && each->local_count > each->local_rank)
            return (job_place){each->rank < 0 ? each->local_rank : each->rank, each->local_rank, each->local_count};
    return (job_place){-1, 0, 1};
}
