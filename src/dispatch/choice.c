#include "dispatch/choice.h"

#include "backends/cpu/tuning.h"
#include "backends/offload/offloader.h"
#include "dispatch/demand.h"
#include "runtime/pool.h"

#include <math.h>
#include <unistd.h>

/* How each routine behaves, as measured on a 16-core Xeon and an H100. One without an entry is never offloaded. */
static const struct {
    float cpu_share, device_share; /* of the speed of a large gemm */
    float device_step_seconds;
    float cpu_serial_seconds_per_byte; /* what more threads do not shorten */
} behaviour[OP_COUNT] = {
    [OP_GEMM] = {1, 1, 0, 0},
    [OP_GEMMT] = {0.9F, 0.8F, 0, 0},
    [OP_SYMM] = {1, 0.8F, 0, 0},
    [OP_SYRK] = {0.9F, 0.8F, 0, 0},
    [OP_SYR2K] = {0.9F, 0.8F, 0, 0},
    [OP_GEMM_BATCH] = {1, 1, 0, 0},
    [OP_TRMM] = {0.8F, 0.7F, 0, 0},
    [OP_TRSM] = {0.8F, 0.7F, 0.4e-6F, 0},
    [OP_GETRF] = {0.5F, 0.7F, 3.5e-6F, 0.3e-9F},
    [OP_GETRS] = {0.8F, 0.7F, 4e-6F, 0},
    [OP_GESV] = {0.5F, 0.7F, 3.7e-6F, 0.3e-9F},
    [OP_GETRI] = {0.3F, 0.5F, 1e-6F, 0},
    [OP_POTRF] = {0.5F, 0.7F, 0.6e-6F, 0},
    [OP_POTRS] = {0.8F, 0.7F, 4e-6F, 0},
    [OP_POSV] = {0.5F, 0.7F, 0.9e-6F, 0},
    [OP_GEQRF] = {0.15F, 0.6F, 5e-6F, 0},
    [OP_ORGQR] = {0.2F, 0.6F, 2e-6F, 0},
    [OP_GESVD] = {0.01F, 0.1F, 35e-6F, 0},
    [OP_GESDD] = {0.04F, 0.1F, 35e-6F, 0},
    [OP_SYEV] = {0.015F, 0.3F, 12e-6F, 0},
    [OP_SYEVD] = {0.08F, 0.3F, 12e-6F, 0},
    [OP_SYEVR] = {0.06F, 0.3F, 12e-6F, 0},
};

static const struct {
    double core_flops[ISA_COUNT]; /* in double precision */
    double link_bytes, link_bytes_per_thread, round_trip_seconds;
    double waking_seconds, sleeping_device_flops;
    double margin; /* the predictions are rough, and the CPU is the safer guess */
    uint64_t least_work;
} model = {
    .core_flops = {[ISA_GENERIC] = 10e9, [ISA_NEON] = 18e9, [ISA_AVX2] = 40e9, [ISA_AVX512] = 60e9},
    .link_bytes = 35e9,
    .link_bytes_per_thread = 4e9,
    .round_trip_seconds = 200e-6,
    .waking_seconds = 0.5,
    .sleeping_device_flops = 10e12,
    .margin = 1.25,
    .least_work = 8000000,
};

/* The back end for the GPU that this machine has, or AUTO. Only looks for the drivers' files, which wakes nothing. */
static backend_id present_device(void) {
    static _Atomic int known = -1;
    if (known < 0)
        known = access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0 ? CUBLAS
                : access("/dev/kfd", F_OK) == 0                                      ? CLBLAST
                                                                                     : AUTO;
    return (backend_id)known;
}

uint64_t least_work_to_offload(operation op) {
    return behaviour[op].cpu_share > 0 && present_device() != AUTO ? model.least_work : UINT64_MAX;
}

static double seconds_saved(precision p, operation op, demand need, const offloader *device) {
    bool is_double = p == DOUBLE || p == DOUBLE_COMPLEX;
    double threads = pool_width(),
           device_flops = device->state == READY ? device->facts.flops[is_double] : model.sleeping_device_flops;
    if (device_flops == 0 || (device->state == READY && !device->facts.is_gpu))
        return 0;
    double on_cpu =
        need.flops / (model.core_flops[tuning.isa] * (is_double ? 1 : 2) * threads * behaviour[op].cpu_share) +
        need.bytes * behaviour[op].cpu_serial_seconds_per_byte;
    double on_device =
        model.round_trip_seconds + need.bytes / fmin(model.link_bytes, threads * model.link_bytes_per_thread) +
        need.flops / (device_flops * behaviour[op].device_share) + need.steps * behaviour[op].device_step_seconds;
    return on_cpu > model.margin * on_device ? on_cpu - on_device : 0;
}

/* A device is woken once the time that it would have saved so far, this call included, covers waking it. So a short
 * program never loads a GPU library, and no program loses more than one start. */
const backend *choose_device(precision p, operation op, const void *record) {
    static demand_function *const demand_of[PRECISION_COUNT] = {demand_of_s, demand_of_d, demand_of_c, demand_of_z};
    static _Atomic int64_t forgone_microseconds;
    const backend *candidate = offload_backend(present_device());
    offloader *device = candidate->offloader;
    if (device->state == CLOSED)
        return NULL;
    demand need = demand_of[p](op, record);
    if (device->state != READY) {
        forgone_microseconds += (int64_t)(1e6 * seconds_saved(p, op, need, device));
        if ((double)forgone_microseconds < 1e6 * model.waking_seconds || start_offloader(device))
            return NULL;
    }
    return seconds_saved(p, op, need, device) > 0 ? candidate : NULL;
}
