/* Starts a program with the library preloaded. Without a profile the program simply replaces this process. */
#include "cli/commands.h"
#include "cli/launch.h"
#include "runtime/clock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int run_profiled(char **program, const char *target) {
    const tally *table = share_tally(SHARED_TALLY_VARIABLE);
    if (!table)
        return FAILURE;
    bool is_per_process = strstr(target, "%p");
    is_per_process ? setenv("XBLAS_PROFILE", target, 1) : unsetenv("XBLAS_PROFILE");
    int64_t began = nanoseconds();
    int status = run_to_end(program, STDIN_FILENO);
    if (status < 0)
        return FAILURE;
    bool has_calls = calls_in_tally(table, NULL, AUTO) > 0;
    if (!has_calls && !never_started(status))
        explain_silence(table, *program);
    if (!is_per_process && (has_calls || strcmp(target, "1") != 0))
        report_tally(table, target, place_in_job(), nanoseconds() - began);
    return end_as(status);
}

static int run(int count, char **arguments) {
    static const struct option options[] = {{"backend", required_argument, NULL, 'b'},
                                            {"threads", required_argument, NULL, 't'},
                                            {"profile", optional_argument, NULL, 'p'},
                                            {0}};
    const char *profile = NULL;
    for (int option; (option = next_option(count, arguments, "+:", options)) != -1;) {
        char threads[16];
        switch (option) {
        case 'b': setenv("XBLAS_BACKEND", backend_choices[choice_for("--backend", optarg, backend_choices)], 1); break;
        case 'p': profile = optarg && *optarg ? optarg : "1"; break;
        default: /* in a variable that a wheel's OpenBLAS also reads, and that joblib does not hand on to its workers */
            snprintf(threads, sizeof threads, "%d", (int)number_for("--threads", optarg, 1, MAX_THREADS));
            unsetenv("XBLAS_NUM_THREADS"), unsetenv("OPENBLAS_NUM_THREADS");
            setenv("GOTO_NUM_THREADS", threads, 1);
        }
    }
    if (optind == count)
        return WRONG_USAGE;
    if (!preload(NULL))
        return FAILURE;
    return profile ? run_profiled(arguments + optind, profile) : become(arguments + optind);
}

const command run_command = {
    "run",
    "[--backend NAME] [--threads N] [--profile[=FILE]] [--] PROGRAM [ARGUMENT...]",
    "Runs an unchanged program, and its child processes, on xblas.",
    "  --backend  auto, reference, cpu, openblas, cuda, cublas or clblast.\n"
    "  --threads  The most threads for one call.\n"
    "  --profile  Prints what ran where at the end, or writes that to FILE as CSV.\n"
    "             With %p in FILE, each process writes its own. So does each MPI rank.\n"
    "\n"
    "The exit status is the program's.\n",
    run,
};
