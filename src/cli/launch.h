/* Starting the user's program, for `run` and `compare`. What fails here has said why. */
#pragma once

#include "dispatch/tally.h"

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 }; /* as shells have them */

/* Adds libxblas to LD_PRELOAD, or with a name the module of that name in the xblas folder beside it. */
bool preload(const char *module);

/* Replaces this process. Returns only on failure, with an exit status. */
int become(char **program);

/* A table for all the program's processes, which find it through this variable. It outlives a crash and an _exit. */
tally *share_tally(const char *variable);

/* Gives the wait status, or -1. The program reads from `input`, and gets the signals that are sent to us.
 * Those stay blocked here afterwards, so that a late one cannot cut off what we have to report. */
int run_to_end(char **program, int input);

bool never_started(int status);

/* Ends this process in the way that the wait status tells of. */
int end_as(int status);

/* Says why no call reached xblas. */
void explain_silence(const tally *table, const char *program);
