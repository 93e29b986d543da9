/* Exports the functions of xblas.h that concern settings, the last call, the profile and other libraries' calls. */
#include "backends/cpu/tuning.h"
#include "backends/registry.h"
#include "dispatch/dispatch.h"
#include "dispatch/profile.h"
#include "dispatch/tally.h"
#include "forward/resolve.h"
#include "forward/takeover.h"
#include "forward/watch/watch.h"
#include "runtime/budget.h"
#include "runtime/host.h"
#include "runtime/library.h"
#include "runtime/openmp.h"

#include <string.h>
#include <xblas/xblas.h>

static xblas_status changed(void) {
    close_hot_paths();
    return XBLAS_OK;
}

EXPORT const char *xblas_status_message(xblas_status status) {
    switch (status) {
    case XBLAS_OK: return "no error";
    case XBLAS_BAD_VALUE: return "not a value that this function takes";
    case XBLAS_UNAVAILABLE: return "that back end cannot start on this machine";
    case XBLAS_TOO_LATE: return "this setting is already in use and can no longer change";
    case XBLAS_OUT_OF_MEMORY: return "out of memory";
    case XBLAS_DEVICE_LOST: return "the GPU that held the data is gone";
    }
    return "unknown status";
}

EXPORT const char *xblas_version(void) { return XBLAS_VERSION; }

EXPORT const char *xblas_backend_problem(const char *name) {
    int id = find_name(name, backend_names, BACKEND_COUNT);
    if (id < 0)
        return "there is no back end of that name";
    const char *reason = NULL;
    return id == AUTO || start_backend((backend_id)id, &reason) ? NULL : reason;
}

EXPORT xblas_status xblas_set_backend(const char *name) {
    int id = find_name(name, backend_names, BACKEND_COUNT);
    if (id < 0)
        return XBLAS_BAD_VALUE;
    if (xblas_backend_problem(name))
        return XBLAS_UNAVAILABLE;
    settings()->backend = (backend_id)id;
    return changed();
}

EXPORT const char *xblas_get_backend(void) { return backend_names[settings()->backend]; }

EXPORT const char *xblas_last_backend(void) { return last_call.where == AUTO ? NULL : backend_names[last_call.where]; }

EXPORT const char *xblas_last_reason(void) { return last_call.why ? reason_texts[last_call.why] : NULL; }

EXPORT xblas_traffic xblas_last_traffic(void) {
    traffic moved =
        device_backend_of(last_call.where) || last_call.why == COPIED_TO_HOST ? thread_traffic : (traffic){0};
    return (xblas_traffic){moved.bytes, 1e-9 * (double)moved.copy_nanoseconds,
                           1e-9 * (double)moved.compute_nanoseconds};
}

EXPORT xblas_status xblas_set_own_threads(int threads) {
    if (threads < 0)
        return XBLAS_BAD_VALUE;
    find_openmp();
    settings()->threads = (int)min(threads ? threads : default_threads(settings()->job), MAX_THREADS);
    return changed();
}

EXPORT int xblas_get_own_threads(void) { return settings()->threads; }

EXPORT xblas_status xblas_set_num_threads(int threads) {
    xblas_status status = xblas_set_own_threads(threads);
    if (status == XBLAS_OK)
        share_threads_with_all();
    return status;
}

EXPORT int xblas_get_num_threads(void) {
    find_openmp();
    return (int)min(settings()->threads, outside_thread_limit());
}

EXPORT xblas_status xblas_set_isa(const char *name) {
    int cap = find_name(name, isa_names, ISA_COUNT);
    if (cap < 0)
        return XBLAS_BAD_VALUE;
    settings()->isa_cap = (isa)cap;
    choose_isa();
    return changed();
}

EXPORT const char *xblas_get_isa(void) { return isa_names[widest_isa(settings()->isa_cap)]; }

EXPORT xblas_status xblas_set_host_library(const char *path) {
    if (host_is_open())
        return XBLAS_TOO_LATE;
    return set_text(&settings()->host_library, path) ? XBLAS_OK : XBLAS_OUT_OF_MEMORY;
}

EXPORT xblas_status xblas_set_device(int number) {
    if (number < 0)
        return XBLAS_BAD_VALUE;
    if (any_device_started() &&
        number != (settings()->device == DEVICE_BY_RANK ? settings()->job.local_rank : settings()->device))
        return XBLAS_TOO_LATE;
    settings()->device = number;
    return XBLAS_OK;
}

EXPORT xblas_status xblas_set_device_memory(size_t bytes) {
    settings()->device_memory = bytes;
    return XBLAS_OK;
}

EXPORT xblas_status xblas_set_fp64_emulation(const char *choice) {
    int id = find_name(choice, emulation_names, EMULATION_CHOICES);
    if (id < 0)
        return XBLAS_BAD_VALUE;
    settings()->emulation = (emulation_choice)id;
    return XBLAS_OK;
}

EXPORT xblas_status xblas_set_profile(const char *target) {
    bool is_off = !target || strcmp(target, "0") == 0;
    if (!set_text(&settings()->profile, is_off ? NULL : target))
        return XBLAS_OUT_OF_MEMORY;
    unbind_forwarded();
    refresh_takeover();
    return changed();
}

EXPORT const char *xblas_get_profile(void) { return settings()->profile; }

EXPORT int64_t xblas_call_count(const char *routine, const char *backend_name) {
    int id = backend_name ? find_name(backend_name, backend_names, BACKEND_COUNT) : AUTO;
    return id < 0 ? 0 : calls_in_tally(process_tally(), routine, (backend_id)id);
}

static xblas_profile_row public_row(const struct tally_row *row) {
    return (xblas_profile_row){
        row->key.routine,
        backend_names[row->key.where],
        reason_texts[row->key.why],
        least_size(row),
        row->figures[CALLS],
        seconds_in(row, NANOSECONDS),
        (double)row->figures[FLOPS],
        {row->figures[BYTES_MOVED], seconds_in(row, COPY_NANOSECONDS), seconds_in(row, COMPUTE_NANOSECONDS)}};
}

EXPORT size_t xblas_read_profile(xblas_profile_row *rows, size_t capacity) {
    const tally *table = process_tally();
    size_t count = 0;
    for (const struct tally_row *row = table->rows, *end = row + rows_in_use(table); row < end; row++)
        if (row->figures[CALLS] > 0 && count++ < capacity)
            rows[count - 1] = public_row(row);
    return count;
}

EXPORT xblas_status xblas_enable(void) {
    stay_local();
    if (is_load_hook_taken())
        return XBLAS_TOO_LATE;
    if (xblas_watch_file && is_global()) /* `xblas compare` has preloaded us, and its timing stubs must stay */
        return XBLAS_OK;
    return !listen_for_loads() ? XBLAS_UNAVAILABLE : take_over() ? XBLAS_OK : XBLAS_OUT_OF_MEMORY;
}

EXPORT xblas_status xblas_disable(void) {
    stay_local();
    if (is_global())
        return XBLAS_TOO_LATE;
    hand_back();
    return XBLAS_OK;
}

EXPORT int xblas_serves(const char *path) { return path && is_served(path); }
