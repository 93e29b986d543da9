#include "dispatch/dispatch.h"

#include "backends/cpu/tuning.h"
#include "backends/offload/offloader.h"
#include "dispatch/choice.h"
#include "dispatch/profile.h"
#include "runtime/host.h"
#include "runtime/message.h"

route routes[PRECISION_COUNT][OP_COUNT];
THREAD_LOCAL backend_id last_backend;

static _Atomic unsigned settings_changes;

void reset_routes(void) {
    settings_changes++;
    for (int p = 0; p < PRECISION_COUNT; p++)
        for (int op = 0; op < OP_COUNT; op++)
            routes[p][op].limit = 0;
}

static void open_hot_path(precision p, operation op) {
    unsigned changes = settings_changes;
    backend_id forced = settings()->backend;
    route *way = &routes[p][op];
    if (way->limit != 0 || settings()->profile || (forced != AUTO && forced != CPU))
        return;
    way->direct = cpu_backend.slots[p][op];
    way->limit = forced == CPU ? UINT64_MAX : least_work_to_offload(op);
    if (settings_changes != changes) /* another thread's reset may have come just before those stores */
        way->limit = 0;
}

const backend *start_backend(backend_id id, const char **reason) {
    static atomic_bool has_host;
    *reason = NULL;
    if (id == OPENBLAS && !has_host)
        has_host = host_symbol("dgemm_") != NULL;
    if (id == OPENBLAS && !has_host)
        *reason = "no host BLAS is installed (install OpenBLAS, or set XBLAS_HOST_LIBRARY)";
    if (id >= CUDA)
        *reason = start_offloader(offload_backend(id)->offloader);
    if (*reason)
        return NULL;
    return id >= CUDA       ? offload_backend(id)
           : id == OPENBLAS ? &openblas_backend
           : id == CPU      ? &cpu_backend
                            : &reference_backend;
}

/* A device that started and was lost later has said so itself. */
static const backend *forced_backend(backend_id id) {
    const char *reason;
    const backend *forced = start_backend(id, &reason);
    if (!forced && atomic_compare_exchange_strong(&settings()->backend, &(backend_id){id}, AUTO) &&
        !(id >= CUDA && offload_backend(id)->offloader->staging))
        warn("using auto, because the %s back end cannot start: %s", backend_names[id], reason);
    return forced;
}

static const backend *preferred_backend(precision p, operation op, const void *record, uint64_t work,
                                        const void *caller) {
    backend_id id = settings()->backend;
    if (id == CPU)
        return &cpu_backend;
    if (id != AUTO &&
        is_host_address(caller)) /* forcing is for the program's own calls, and the rest stay on the CPU */
        return &cpu_backend;
    const backend *forced = id == AUTO ? NULL : forced_backend(id);
    return forced ? forced : work >= least_work_to_offload(op) ? choose_device(p, op, record) : NULL;
}

void dispatch_slowly(precision p, operation op, const void *record, uint64_t work, const char *routine,
                     const void *caller) {
    prepare_cpu();
    open_hot_path(p, op);
    bool is_profiled = settings()->profile != NULL;
    stopwatch watch = is_profiled ? profile_begin() : (stopwatch){0};
    const backend *chosen = preferred_backend(p, op, record, work, caller);
    if (!chosen || try_on(chosen, p, op, record) == DECLINED) {
        chosen = &cpu_backend;
        run_on_cpu(p, op, record);
    }
    last_backend = chosen->id;
    if (is_profiled)
        profile_end(watch, routine, chosen->id);
}
