/* Lets a forwarded routine, which runs on the CPU, take resident pointers. */
#pragma once

#include "forward/stubs.h"

/* Points the call's resident arguments at copies in host memory, and leaves those in `frame->copies`. The signature is
 * as in names.inc. */
void lend_host_copies(call_frame *frame, const char *symbol, const char *signature);

/* Writes to the device what the routine has changed, and frees the copies. */
void return_host_copies(struct host_copies *copies);
