#include "dispatch/model.h"

#include <math.h>
#include <string.h>

/* Fitted to an H100 and 16 Xeon cores. */
static const struct {
    double core_flops[ISA_COUNT];      /* in double precision */
    double core_bytes, memory_scaling; /* for bringing the operands in */
    double single_speedup, single_serial_share;
    double link_share, staging_bytes, core_staging_bytes, round_trip_seconds;
    double filling_seconds, filling_bytes; /* what the first and last chunks of a large transfer cannot overlap */
    double emulation_seconds;              /* for starting its kernels */
    double noise;                          /* the share by which two timings of one call may differ */
    double margin, measured_margin;        /* predictions are rough, and the CPU is the safer guess */
} model = {
    .core_flops = {[ISA_GENERIC] = 10e9, [ISA_NEON] = 18e9, [ISA_AVX2] = 40e9, [ISA_AVX512] = 60e9},
    .core_bytes = 6e9,
    .memory_scaling = 0.65,
    .single_speedup = 2,
    .single_serial_share = 0.65,
    .link_share = 0.9,
    .staging_bytes = 35e9,
    .core_staging_bytes = 8.5e9,
    .round_trip_seconds = 50e-6,
    .filling_seconds = 400e-6,
    .filling_bytes = 6e6,
    .emulation_seconds = 350e-6,
    .noise = 0.2,
    .margin = 1.1,
    .measured_margin = 1.03,
};

/* A crossover is sought from the largest order down, in steps of this fraction that are multiples of the last. */
enum { LARGEST_ORDER = 32768, STEPS_PER_ORDER = 32, ORDER_MULTIPLE = 8 };

static double estimate_on_cpu(const machine *here, int threads, call_size size) {
    const cost_figures *cost = size.op->cost;
    bool is_single = !is_double(size.op->precision);
    double flops = model.core_flops[here->isa] * (is_single ? model.single_speedup : 1) * cost->cpu_share *
                   pow(threads, cost->scaling);
    return size.flops / flops + cost->passes * size.bytes / (model.core_bytes * pow(threads, model.memory_scaling)) +
           1e-9 * cost->serial_nanoseconds * (is_single ? model.single_serial_share : 1) * size.steps * size.steps;
}

/* Only gemm is emulated. LU is mostly gemm, but of a depth that gains less. */
double emulated_rate(const device_speed *device, const operation *op) {
    return !is_double(op->precision) || device->emulated_flops == 0 ? 0
           : strcmp(op->name, "gemm") == 0                          ? device->emulated_flops
           : strcmp(op->cost->timed_as, "gesv") == 0                ? sqrt(device->emulated_flops * device->flops[1])
                                                                    : 0;
}

static double arithmetic_seconds(const device_speed *device, call_size size) {
    double work = size.flops / size.op->cost->device_share, native = device->flops[is_double(size.op->precision)],
           emulated = emulated_rate(device, size.op);
    return emulated > 0 ? fmin(work / native, model.emulation_seconds + work / emulated) : work / native;
}

static double estimate(const machine *here, int threads, const device_backend *where, call_size size) {
    if (!where)
        return estimate_on_cpu(here, threads, size);
    const cost_figures *cost = size.op->cost;
    const device_speed *device = &here->devices[id_of(where)];
    double staging = fmin(model.staging_bytes, model.core_staging_bytes * pow(threads, model.memory_scaling));
    double link = device->link_bytes > 0 ? fmin(staging, model.link_share * device->link_bytes) : staging;
    double copying = size.bytes / link - model.filling_seconds * expm1(-size.bytes / model.filling_bytes);
    double steps = size.steps * (is_double(size.op->precision) ? 1 : 1 + cost->extra_single_steps);
    return model.round_trip_seconds + copying + arithmetic_seconds(device, size) +
           1e-6 * (cost->start_microseconds + steps * cost->step_microseconds[where->is_vendor_library]);
}

static call_size square_size(int routine, bool in_double, index_t order) {
    static _Atomic(const operation *) known[TIMED_ROUTINES][2];
    if (!known[routine][in_double])
        known[routine][in_double] = find_operation(timed_routines[routine].name, in_double ? DOUBLE : SINGLE);
    const operation *op = known[routine][in_double];
    return size_of(op, op->count_square(order));
}

/* The times in the tuning file that stand for an operation on a back end. */
typedef struct {
    const timing_curve *curve; /* NULL if there are none */
    int routine;
    const device_backend *where;
    int threads;
} measurements;

static measurements times_in_row(const machine *here, int row, const device_backend *where, const operation *op) {
    for (int i = 0; here->measured && i < TIMED_ROUTINES; i++) {
        const timing_curve *curve = &here->measured->curves[row][i][is_double(op->precision)];
        if (curve->count > 0 && strcmp(timed_routines[i].name, op->cost->timed_as) == 0)
            return (measurements){curve, i, where, row == LONE_THREAD ? 1 : here->measured->threads};
    }
    return (measurements){0};
}

static measurements own_measurements(const machine *here, const device_backend *where, const operation *op) {
    return times_in_row(here, (int)(where ? id_of(where) : CPU), where, op);
}

/* Those of another back end on the same card. */
static measurements siblings_measurements(const machine *here, const device_backend *where, const operation *op) {
    EACH_DEVICE_BACKEND (other)
        if (where && other != where && other->device == where->device &&
            here->devices[id_of(other)].flops[is_double(op->precision)] > 0)
            return own_measurements(here, other, op);
    return (measurements){0};
}

static bool is_measured(const machine *here, const device_backend *where, const operation *op) {
    return own_measurements(here, where, op).curve || siblings_measurements(here, where, op).curve;
}

static call_size timed_size(measurements times, int point, call_size like) {
    return square_size(times.routine, is_double(like.op->precision), times.curve->points[point].order);
}

static double median(const double x[3]) { return fmax(fmin(x[0], x[1]), fmin(fmax(x[0], x[1]), x[2])); }

/* The logarithm of measured over estimated time, between the two timed sizes around this much arithmetic. So the
 * measurements set the level, and the estimate carries it over to other shapes, routines and thread counts. A time
 * that is out of line with both its neighbours counts as the nearer of them. */
static double misfit(const machine *here, measurements times, call_size size) {
    int last = times.curve->count - 1, below = 0;
    while (below < last && timed_size(times, below + 1, size).flops <= size.flops)
        below++;
    double around[4], flops[4];
    for (int i = 0; i < 4; i++) {
        int point = (int)clamp(below - 1 + i, 0, last);
        call_size square = timed_size(times, point, size);
        flops[i] = square.flops;
        around[i] = log(1e-9 * (double)times.curve->points[point].nanoseconds /
                        estimate(here, times.threads, times.where, square));
    }
    double share = below < last && size.flops > flops[1] ? log(size.flops / flops[1]) / log(flops[2] / flops[1]) : 0;
    return (1 - share) * median(around) + share * median(around + 1);
}

/* All of a misfit that noise cannot explain, and next to nothing of a small one. */
static double beyond_noise(double misfit) {
    double share = fmin(1, fabs(misfit) / model.noise);
    return misfit * share * share * share;
}

/* Much of the CPU's misfit is in how its threads scale. So with fewer than were timed, it tends to that of one. */
static double misfit_of_cpu(const machine *here, measurements all, call_size size) {
    double share = here->threads >= all.threads ? 1 : log(here->threads) / log(all.threads);
    measurements lone = share < 1 ? times_in_row(here, LONE_THREAD, NULL, size.op) : (measurements){0};
    return share * misfit(here, all, size) + (lone.curve ? (1 - share) * misfit(here, lone, size) : 0);
}

/* The back ends of one card share its link and most kernels, so they share a correction unless their times clearly
 * differ. */
static double correction(const machine *here, const device_backend *where, call_size size) {
    measurements own = own_measurements(here, where, size.op), other = siblings_measurements(here, where, size.op);
    if (!own.curve && !other.curve)
        return 1;
    if (!where)
        return exp(misfit_of_cpu(here, own, size));
    double first = misfit(here, own.curve ? own : other, size),
           second = own.curve && other.curve ? misfit(here, other, size) : first;
    return exp((first + second + beyond_noise(first - second)) / 2);
}

double predict_seconds(const machine *here, const device_backend *where, call_size size) {
    const device_speed *device = &here->devices[where ? id_of(where) : CPU];
    if (where && (device->flops[is_double(size.op->precision)] == 0 || size.op->cost->needs > where->supplies))
        return INFINITY;
    return device->waiting_seconds +
           fmax(1, device->slowdown) * estimate(here, here->threads, where, size) * correction(here, where, size);
}

prediction fastest_backend(const machine *here, call_size size) {
    double on_cpu = predict_seconds(here, NULL, size);
    prediction best = {NULL, on_cpu};
    EACH_DEVICE_BACKEND (backend) {
        double seconds = on_cpu > model.round_trip_seconds ? predict_seconds(here, backend, size) : INFINITY;
        if (seconds < best.seconds &&
            (is_measured(here, backend, size.op) ? model.measured_margin : model.margin) * seconds < on_cpu)
            best = (prediction){backend, seconds};
    }
    return best;
}

crossover find_crossover(const machine *here, int routine, precision p) {
    crossover found = {CPU, 0};
    for (index_t order = LARGEST_ORDER; order * order * order >= LEAST_WORK_TO_WEIGH;
         order -= round_up(order / STEPS_PER_ORDER, ORDER_MULTIPLE)) {
        const device_backend *where = fastest_backend(here, square_size(routine, is_double(p), order)).where;
        if (!where)
            break;
        found = (crossover){id_of(where), order};
    }
    return found;
}
