/* Runs a program without xblas and with it. The same small library times its calls on both sides. */
#include "cli/commands.h"
#include "cli/comparison.h"
#include "cli/launch.h"
#include "cli/replay.h"
#include "forward/watch/watch.h"
#include "report/load.h"
#include "runtime/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static const char *const side_words[SIDES] = {"without", "with"};

static bool set_preloads(const char *users, int side) {
    users ? setenv("LD_PRELOAD", users, 1) : unsetenv("LD_PRELOAD");
    return (side == WITHOUT || preload(NULL)) && preload("libxblas_watch.so");
}

static bool has_succeeded(int status, const char *program, int side) {
    if (status <= 0)
        return status == 0;
    if (WIFSIGNALED(status))
        return complain(false, "%s was ended by a signal (%s) %s xblas, so there is nothing to compare", program,
                        strsignal(WTERMSIG(status)), side_words[side]);
    return complain(false, "%s failed with status %d %s xblas, so there is nothing to compare", program,
                    WEXITSTATUS(status), side_words[side]);
}

static bool measure(char **program, int side, program_run *run) {
    int input = (run->calls = share_tally(WATCH_TALLY_VARIABLE)) ? begin_input() : -1;
    if (input < 0)
        return false;
    int64_t began = nanoseconds();
    int status = run_to_end(program, input);
    run->seconds = 1e-9 * (double)(nanoseconds() - began);
    end_input(input);
    return has_succeeded(status, *program, side);
}

/* The sides take turns to go first, so that a drift falls on both alike. */
static bool measure_all(char **program, comparison *found) {
    const char *preloaded = getenv("LD_PRELOAD");
    char *users = preloaded ? strdup(preloaded) : NULL;
    bool is_good = users || !preloaded || complain(false, "out of memory");
    for (int i = 0; i < SIDES * found->count && is_good; i++) {
        int side = (i + 1) / 2 % SIDES;
        complain(0, "run %d of %d, %s xblas", i + 1, SIDES * found->count, side_words[side]);
        is_good = set_preloads(users, side) && measure(program, side, &found->runs[side][i / SIDES]);
    }
    free(users);
    return is_good;
}

static int compare(int count, char **arguments) {
    static const struct option options[] = {
        {"runs", required_argument, NULL, 'r'}, {"backend", required_argument, NULL, 'b'}, {0}};
    static comparison found = {.count = 1};
    for (int option; (option = next_option(count, arguments, "+:", options)) != -1;) {
        if (option == 'r')
            found.count = (int)number_for("--runs", optarg, 1, MOST_RUNS);
        else
            setenv("XBLAS_BACKEND", backend_choices[choice_for("--backend", optarg, backend_choices)], 1);
    }
    if (optind == count)
        return WRONG_USAGE;
    found.program = arguments[optind];
    load_reading load = read_load();
    if (!measure_all(arguments + optind, &found))
        return FAILURE;
    double cores_lost = cores_lost_since(load);
    if (!print_comparison(&found))
        return complain(FAILURE, "out of memory");
    if (cores_lost > 0)
        puts(load_warning(cores_lost));
    return SUCCESS;
}

const command compare_command = {
    "compare",
    "[--runs N] [--backend NAME] [--] PROGRAM [ARGUMENT...]",
    "Times an unchanged program without xblas and with it, routine by routine.",
    "  --runs     How often to run it each way. The default is once. The median run is reported.\n"
    "  --backend  auto, reference, cpu, openblas, cuda, cublas or clblast.\n"
    "\n"
    "The program really runs each time, so whatever it writes or sends is repeated.\n",
    compare,
};
