#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <xblas/xblas.h>

static int info(int count, char **arguments) {
    if (next_option(count, arguments, ":", (struct option[]){{0}}) != -1 || optind < count)
        return WRONG_USAGE;
    char *text = xblas_describe(NULL);
    if (!text)
        return complain(FAILURE, "out of memory");
    printf("xblas %s\n%s", xblas_version(), text);
    free(text);
    return SUCCESS;
}

const command info_command = {"info", "", "Shows the hardware, the back ends, and where calls will go.", "", info};
