/* Exports xblas_listen_for_loads and __gmon_start__. */
#include "forward/notice/notice.h"

#include "runtime/base.h"

static load_listener *_Atomic current;

EXPORT void xblas_listen_for_loads(load_listener *listener) { current = listener; }

EXPORT void __gmon_start__(void) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    load_listener *listener = current;
    if (listener)
        listener(__builtin_return_address(0));
}
