/* A file is wound back. A pipe may never end, so it is not read ahead: a process passes it on and keeps a copy. */
#include "cli/replay.h"

#include "cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t feeder;

/* It is not to be ended between taking bytes and keeping them. */
static ssize_t read_and_keep(int copy, char *bytes, size_t most) {
    sigset_t ending;
    sigemptyset(&ending), sigaddset(&ending, SIGTERM);
    poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    sigprocmask(SIG_BLOCK, &ending, NULL);
    ssize_t count = read(STDIN_FILENO, bytes, most);
    if (count > 0 && write(copy, bytes, (size_t)count) != count)
        complain(0, "cannot keep the input for the next run, which will miss some of it");
    sigprocmask(SIG_UNBLOCK, &ending, NULL);
    return count;
}

static _Noreturn void feed(int copy, int to) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGTERM, SIG_DFL);
    sigset_t none;
    sigemptyset(&none), sigprocmask(SIG_SETMASK, &none, NULL);
    char bytes[1 << 16];
    for (off_t done = 0;;) {
        ssize_t count = pread(copy, bytes, sizeof bytes, done);
        count = count > 0 ? count : read_and_keep(copy, bytes, sizeof bytes);
        if (count <= 0 || (count = write(to, bytes, (size_t)count)) <= 0)
            _exit(0);
        done += count;
    }
}

int begin_input(void) {
    static off_t start = -1;
    static int copy = -1;
    struct stat facts;
    if (fstat(STDIN_FILENO, &facts) != 0 || !(S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode))) {
        start = start < 0 ? lseek(STDIN_FILENO, 0, SEEK_CUR) : lseek(STDIN_FILENO, start, SEEK_SET);
        return STDIN_FILENO;
    }
    int ends[2];
    copy = copy < 0 ? memfd_create("xblas input", MFD_CLOEXEC) : copy;
    if (copy < 0 || pipe2(ends, O_CLOEXEC) != 0 || (feeder = fork()) < 0)
        return complain(-1, "cannot pass on the standard input: %s", strerror(errno));
    if (feeder == 0)
        close(ends[0]), feed(copy, ends[1]);
    close(ends[1]);
    return ends[0];
}

void end_input(int input) {
    if (feeder > 0)
        kill(feeder, SIGTERM), waitpid(feeder, NULL, 0), close(input);
    feeder = 0;
}
