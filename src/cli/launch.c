#include "cli/launch.h"

#include "cli/commands.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool append(const char *variable, const char *item) {
    const char *old = getenv(variable);
    char *joined;
    if (asprintf(&joined, "%s%s%s", old ? old : "", old && *old ? ":" : "", item) < 0)
        return complain(false, "out of memory");
    setenv(variable, joined, 1);
    free(joined);
    return true;
}

/* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.  Ours goes last, because AddressSanitizer insists on
 * coming first. */
bool preload(const char *module) {
    Dl_info library;
    char own[PATH_MAX], path[PATH_MAX + 64], *name;
    if (!dladdr(dlsym(RTLD_NEXT, "xblas_version"), &library) || !realpath(library.dli_fname, own))
        return complain(false, "cannot find the library's own file");
    *(name = strrchr(own, '/')) = '\0';
    snprintf(path, sizeof path, "%s/%s%s", own, module ? "xblas/" : "", module ? module : name + 1);
    if (access(path, R_OK) != 0)
        return complain(false, "cannot preload %s: %s", path, strerror(errno));
    if (strpbrk(path, ":;"))
        return complain(false, "the loader cannot preload %s, whose path has a colon or semicolon", path);
    if (!strchr(path, ' '))
        return append("LD_PRELOAD", path);
    *(name = strrchr(path, '/')) = '\0';
    return append("LD_LIBRARY_PATH", path) && append("LD_PRELOAD", name + 1);
}

int become(char **program) {
    execvp(*program, program);
    return complain(errno == ENOENT ? NOT_FOUND : CANNOT_EXECUTE, "cannot run %s: %s", *program, strerror(errno));
}

tally *share_tally(const char *variable) {
    int file = memfd_create("xblas profile", MFD_CLOEXEC);
    tally *table = file >= 0 && ftruncate(file, sizeof *table) == 0
                       ? mmap(NULL, sizeof *table, PROT_READ, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (table == MAP_FAILED)
        return complain(0, "cannot keep a profile: %s", strerror(errno)), NULL;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    setenv(variable, path, 1);
    return table;
}

/* The terminal signals the whole group, the program included, so only what a process sends is passed on. */
static int wait_passing_signals(pid_t child, const sigset_t *signals) {
    int status = 0;
    for (siginfo_t sent; waitpid(child, &status, WNOHANG) == 0;)
        if (sigwaitinfo(signals, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code <= 0 && sent.si_pid != child)
            kill(child, sent.si_signo);
    return status;
}

int run_to_end(char **program, int input) {
    static sigset_t before; /* the first run's, since ours stay blocked */
    static bool has_run;
    sigset_t passed;
    sigfillset(&passed);
    sigdelset(&passed, SIGTSTP), sigdelset(&passed, SIGTTIN),
        sigdelset(&passed, SIGTTOU); /* the shell must see us stop */
    sigprocmask(SIG_BLOCK, &passed, has_run ? NULL : &before);
    has_run = true;
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
        dup2(input, STDIN_FILENO);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        _exit(become(program));
    }
    int status = child > 0 ? wait_passing_signals(child, &passed)
                           : complain(-1, "cannot start %s: %s", *program, strerror(errno));
    signal(SIGCHLD, on_child);
    return status;
}

bool never_started(int status) { return status == NOT_FOUND << 8 || status == CANNOT_EXECUTE << 8; }

void explain_silence(const tally *table, const char *program) {
    if (table->processes == 0)
        complain(0,
                 "no call reached xblas, because %s never loaded it. It is probably linked statically, set-user-ID, or "
                 "started in a container or on another machine.",
                 program);
    else
        complain(0,
                 "no call reached xblas, although it was loaded. Either %s called no BLAS or LAPACK, or its BLAS is "
                 "built in, renamed or opened by path, or it started the work with LD_PRELOAD cleared.",
                 program);
}

int end_as(int status) {
    if (!WIFSIGNALED(status))
        exit(WEXITSTATUS(status)); /* which is the program's, and no cause to print our usage */
    sigset_t fatal;
    sigemptyset(&fatal), sigaddset(&fatal, WTERMSIG(status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* ours would overwrite the program's */
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}
