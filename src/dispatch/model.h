/* Predicts how long a call takes on each back end of a machine. An operation's figures are in its descriptor, a back
 * end's in the registry, and the rest in model.c, but for a card's rates, which are measured. */
#pragma once

#include "backends/registry.h"
#include "dispatch/timings.h"

/* A call's demand, in its own precision. */
typedef struct {
    const operation *op;
    double flops, bytes, steps;
} call_size;

INLINE call_size size_of(const operation *op, demand need) {
    bool is_complex = op->precision == SINGLE_COMPLEX || op->precision == DOUBLE_COMPLEX;
    double parts = 1 + is_complex, part_bytes = is_double(op->precision) ? sizeof(double) : sizeof(float);
    return (call_size){op, need.flops * parts * parts, need.elements * parts * part_bytes,
                       need.steps * (1 + parts) / 2};
}

typedef struct {
    double flops[2];                   /* in a large single and double product; 0: not to be used */
    double emulated_flops, link_bytes; /* 0 if it does not emulate, and if the link is unknown */
    double waiting_seconds, slowdown;  /* behind this process's other calls, and beside other processes */
} device_speed;

typedef struct {
    isa isa;
    int threads;
    device_speed devices[BACKEND_COUNT];
    const timings *measured; /* or NULL */
} machine;

/* The speed that emulation gives an operation with cost figures, or 0. */
double emulated_rate(const device_speed *device, const operation *op);

/* Of an operation that has cost figures. `where` is NULL for the CPU. Infinite if it cannot take the call. */
double predict_seconds(const machine *here, const device_backend *where, call_size size);

typedef struct {
    device_backend *where;
    double seconds;
} prediction;

/* A device that clearly beats the CPU, or else NULL and the CPU's time. */
prediction fastest_backend(const machine *here, call_size size);

typedef struct {
    backend_id where;
    index_t order;
} crossover;

/* The order of square matrices from which a device stays ahead, for one of the timed routines. CPU if none ever is. */
crossover find_crossover(const machine *here, int routine, precision p);

/* A call with less work is over before the shortest round trip to a GPU. */
enum { LEAST_WORK_TO_WEIGH = 2000000 };

/* Reading the hardware's description and the tuning file is put off until large calls have taken this long. */
#define SECONDS_BEFORE_SURVEY 0.02
