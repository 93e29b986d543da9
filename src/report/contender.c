#include "report/contender.h"

#include "runtime/clock.h"
#include "runtime/gpu.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const verdict_words[VERDICT_COUNT] = {"ok",       "absent",       "declined", "skipped",
                                                  "singular", "out of range", "wrong",    "crashed"};

volatile sig_atomic_t is_interrupted;

static void note_interrupt(int signal_number) { is_interrupted = signal_number; }

void catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL), sigaction(SIGTERM, &action, NULL);
}

double *take_shared_memory(double bytes) {
    void *memory =
        mmap(NULL, (size_t)bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void wake_gpu(void) {
    if (find_gpu_vendor("") != NO_VENDOR && xblas_backend_problem("cublas") && xblas_backend_problem("cuda"))
        xblas_backend_problem("clblast");
}

/* `auto` is timed with its GPU awake, as it is once a program has run for a while. */
static const char *start_backend(const char *backend) {
    if (xblas_set_backend(backend) != XBLAS_OK)
        return xblas_backend_problem(backend);
    if (strcmp(backend, "auto") == 0)
        wake_gpu();
    return NULL;
}

/* Deep binding keeps a peer's inner calls away from xblas, and the count of ours proves it. */
static const char *open_peer(const contender *who, void **library) {
    static const char *const variables[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"};
    char threads[16];
    snprintf(threads, sizeof threads, "%d", xblas_get_num_threads());
    for (int i = 0; i < 3; i++)
        setenv(variables[i], threads, 0);
    xblas_set_profile("");
    for (int i = 0; i < 2 && who->files[i]; i++)
        if (!(*library = dlopen(who->files[i], RTLD_LAZY | RTLD_DEEPBIND)))
            return dlerror();
    return NULL;
}

static void ask_version(void *library, char version[TEXT_BYTES]) {
    void (*of_mkl)(char *, int) = dlsym(library, "MKL_Get_Version_String");
    const char *(*of_blis)(void) = dlsym(library, "bli_info_get_version_str");
    const char *(*of_openblas)(void) = dlsym(library, "openblas_get_config");
    void (*of_lapack)(int *, int *, int *) = dlsym(library, "ilaver_");
    int parts[3] = {0};
    if (of_mkl) {
        of_mkl(version, TEXT_BYTES - 1);
    } else if (of_blis || of_openblas) {
        snprintf(version, TEXT_BYTES, "%s%s", of_blis ? "BLIS " : "", of_blis ? of_blis() : of_openblas());
    } else if (of_lapack) {
        of_lapack(parts, parts + 1, parts + 2);
        snprintf(version, TEXT_BYTES, "LAPACK %d.%d.%d", parts[0], parts[1], parts[2]);
    }
}

static reply serve_one(const contender *who, const request *wanted, void *library) {
    static runner *const runners[ARITHMETIC_COUNT] = {run_trial_s, run_trial_d, run_trial_d,
                                                      run_trial_c, run_trial_z, run_trial_z};
    reply answer = runners[wanted->call.in](wanted, library, who->backend);
    return !who->backend && xblas_call_count(NULL, NULL) > 0
               ? (reply){SKIPPED, .note = "its calls come back to xblas, so it is no peer"}
               : answer;
}

/* A reply that is ABSENT for a whole library has no samples, and says so with a count of -1. */
static _Noreturn void serve(const contender *who, int channel) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    xblas_set_profile(NULL);
    void *library = RTLD_DEFAULT;
    const char *problem = who->backend ? start_backend(who->backend) : open_peer(who, &library);
    char version[TEXT_BYTES] = "";
    if (!problem && !who->backend)
        ask_version(library, version);
    for (request wanted; recv(channel, &wanted, sizeof wanted, 0) == sizeof wanted;) {
        reply answer = problem ? (reply){ABSENT, .sample_count = -1} : serve_one(who, &wanted, library);
        if (problem)
            snprintf(answer.note, sizeof answer.note, "%s", problem);
        memcpy(answer.version, version, sizeof version);
        send(channel, &answer, sizeof answer, MSG_NOSIGNAL);
    }
    _exit(0);
}

static bool start(contender *who) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    if ((who->process = fork()) == 0)
        close(ends[0]), serve(who, ends[1]);
    close(ends[1]);
    who->channel = ends[0];
    if (who->process < 0)
        close(ends[0]), who->process = 0;
    return who->process > 0;
}

int stop_contender(contender *who) {
    int status = 0;
    if (who->process > 0)
        kill(who->process, SIGKILL), waitpid(who->process, &status, 0), close(who->channel);
    who->process = 0;
    return status;
}

static reply await_reply(contender *who, int64_t deadline) {
    reply answer = {CRASHED, .note = "it ended the process"};
    while (poll(&(struct pollfd){who->channel, POLLIN, 0}, 1, 100) <= 0)
        if (is_interrupted || nanoseconds() > deadline)
            return stop_contender(who), (reply){SKIPPED, .note = "over the time budget", .first_seconds = INFINITY};
    if (recv(who->channel, &answer, sizeof answer, 0) == sizeof answer)
        return kill(who->process, SIGSTOP), answer;
    int status = stop_contender(who);
    if (WIFSIGNALED(status))
        snprintf(answer.note, sizeof answer.note, "%s", strsignal(WTERMSIG(status)));
    return answer;
}

reply ask(contender *who, const request *wanted, double timeout) {
    int64_t began = nanoseconds();
    reply answer = {.verdict = ABSENT};
    if (!*who->problem && who->process == 0 && !start(who))
        snprintf(who->problem, sizeof who->problem, "no process can be started: %s", strerror(errno));
    if (*who->problem)
        return memcpy(answer.note, who->problem, sizeof answer.note), answer;
    kill(who->process, SIGCONT);
    send(who->channel, wanted, sizeof *wanted, MSG_NOSIGNAL);
    answer = await_reply(who, began + (int64_t)(1e9 * timeout));
    if (answer.sample_count < 0)
        memcpy(who->problem, answer.note, sizeof who->problem), stop_contender(who), answer.sample_count = 0;
    if (*answer.version)
        memcpy(who->version, answer.version, sizeof who->version);
    who->seconds_spent += 1e-9 * (double)(nanoseconds() - began);
    return answer;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double quantile(double *samples, int count, double share) {
    qsort(samples, (size_t)count, sizeof *samples, rising);
    double place = share * (count - 1), below = samples[(int)floor(place)];
    return below + (place - floor(place)) * (samples[(int)ceil(place)] - below);
}
