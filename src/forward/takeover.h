/* Serves libraries that the loader has bound to another BLAS, by rewriting their imports. Our names stay out of the
 * global scope, so this can be undone, and the routines that we do not own never pass through us. */
#pragma once

#include "runtime/base.h"

/* Whether new libraries report to somebody else, so that a takeover would miss them. */
bool is_load_hook_taken(void);

/* Lets a takeover extend to the libraries that are loaded later. False if libxblas_notice.so cannot be opened. */
bool listen_for_loads(void);

/* False without memory, and then nothing has changed. */
bool take_over(void);

void hand_back(void);

/* After the profile has been turned on or off. */
void refresh_takeover(void);

/* Whether a loaded library has an import that leads to a routine that we own, by whatever means. */
bool is_served(const char *path);
