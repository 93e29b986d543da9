#include "cli/commands.h"

#include <stdio.h>
#include <string.h>
#include <xblas/xblas.h>

static const char usage[] = "usage: xblas solve A.mtx [B.mtx]\n"
                            "       xblas --help | --version\n"
                            "\n"
                            "solve   Solves A X = B, for Matrix Market files. Without B it takes b = A times ones.\n"
                            "        Prints the back end, the time and the errors.\n";

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            return SUCCESS;
        }
    }
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("xblas %s\n", xblas_version());
        return SUCCESS;
    }
    int status = argc > 1 && strcmp(argv[1], "solve") == 0 ? solve_command(argc - 2, argv + 2) : WRONG_USAGE;
    if (status == WRONG_USAGE)
        fputs(usage, stderr);
    return status;
}
