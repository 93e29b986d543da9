/* Keeps a library that we load from taking over the program's signals. */
#pragma once

#include <signal.h>

enum { STANDARD_SIGNALS = 32 };

typedef struct {
    struct sigaction actions[STANDARD_SIGNALS];
} signal_handlers;

void save_handlers(signal_handlers *saved);

/* Takes back each new handler whose code is in the library at this address, or in one loaded after it. Handlers that
 * the program has set meanwhile stay. */
void restore_handlers(const signal_handlers *saved, const void *in_library);
