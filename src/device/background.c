#include "device/background.h"

#include "runtime/address_space.h"
#include "runtime/thread.h"

#include <time.h>

enum { STARTER_STACK_BYTES = 256 * KIB, NAP_NANOSECONDS = 1000000, MOST_NAPS = 20000 };

/* The C library's way to destroy a C++ thread's objects. exit() does that before it runs any handler. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library) __attribute__((weak));
extern INTERNAL void *__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A driver reserves address space by the gigabyte, which under a limit would fail the program's own requests at
 * random. A compiler's signal handlers are taken back after its start, and could not be told from the program's. */
bool can_start_in_background(const device_backend *backend) {
    return __cxa_thread_atexit_impl && !backend->device->has_compiler && spare_address_space() == INT64_MAX;
}

static void *start(void *backend) { return start_device(backend), NULL; }

/* A vendor's library registers exit handlers while it starts. Those would run before ours, and take it apart under the
 * start. The wait has an end, since this thread may hold the loader's lock, which the start needs. */
static void await_start(void *argument) {
    const device_backend *backend = argument;
    for (int naps = 0; backend->state == STARTING && naps < MOST_NAPS; naps++)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}

void start_in_background(device_backend *backend) {
    if (!announce_start(backend))
        return;
    if (backend->base)
        announce_start(backend->base);
    watch_for_exit();
    __cxa_thread_atexit_impl(await_start, backend, &__dso_handle);
    if (!start_thread(start, backend, STARTER_STACK_BYTES))
        start_device(backend);
}
