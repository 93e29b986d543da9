/* An operation is one descriptor. Dispatch, the cost model, the profile, staging, resident data and fallback read it,
 * and keep no list of their own. A back end names the operations that it has code for. */
#pragma once

#include "runtime/settings.h"

typedef struct executor executor;
typedef struct array_list array_list;

/* Runs one call, of which `record` holds the arguments. */
typedef outcome slot(const executor *on, const void *record);

/* What a call asks of whatever runs it. A descriptor counts it as if the numbers were real. */
typedef struct {
    double flops;
    double elements; /* that travel, if the operands have to */
    double steps;    /* columns that a factorization must take one after the other */
} demand;

/* What a device must supply to run an operation, and what a device's back end does supply. */
typedef enum { LEVEL3_STEPS, ALL_STEPS, SOLVER_LIBRARY } capability;

/* The cost model's figures for an operation, fitted to an H100 and 16 Xeon cores. */
typedef struct {
    const char *timed_as; /* the operation whose times in the tuning file stand for it */
    capability needs;
    float cpu_share, device_share; /* of the speed of a large gemm, on one core and on the device */
    float scaling;                 /* t threads are t^scaling times as fast as one */
    float passes;                  /* over the operands, at the speed of memory */
    float serial_nanoseconds;      /* times the steps squared: the panels, which more threads do not speed up */
    float step_microseconds[2];    /* with our kernels, and with a vendor's library */
    float start_microseconds;      /* beyond the round trip of any call */
    float extra_single_steps;      /* for each step, in single precision */
} cost_figures;

/* The values that a device may be given. Others are refused while they are staged, and the CPU takes the call. */
typedef enum {
    ANY_VALUES,
    FINITE_VALUES,   /* a vendor's routine may multiply by zeros that netlib's never touches, or loop for ever */
    MODERATE_VALUES, /* it may also square them without scaling */
} admission;

typedef enum { UNUSED = 0, INPUT = 1, OUTPUT = 2, IN_PLACE = INPUT | OUTPUT } direction;

typedef struct operation {
    /* Set at run time. Calls with less work than the limit go straight to the CPU. */
    _Atomic uint64_t limit, profiled_limit;
    _Atomic(slot *) on_cpu;

    const char *name; /* LAPACK's, for real numbers and without the precision's letter */
    precision precision;
    size_t record_bytes;

    /* Both are NULL for a panel kernel, which only an algorithm calls. */
    void (*list_arrays)(array_list *list, void *record);
    demand (*count)(const void *record);

    /* Serves every executor without code of its own. One that touches elements itself needs host memory. */
    slot *algorithm;
    bool needs_host_memory;

    /* Whether a call that has cost figures is better left to the CPU, with its large steps sent to a device. */
    bool (*prefers_steps)(const void *record);

    /* For one that needs host memory: a way that reads no element of its matrices, on an executor whose steps reach
     * resident data. It may decline. */
    slot *on_resident_data;

    int level;                /* 1 or 2 if its work is the product of only so many dimensions, as in BLAS */
    struct operation *member; /* of a batch, whose record is a batch_call */

    const cost_figures *cost;          /* NULL: never worth the copies to a device */
    demand (*count_square)(index_t n); /* of the problem that `xblas tune` times, if it does */
    admission admits;
    direction divisors;       /* the first array's diagonal, as it goes in or comes out, must be safe to divide by */
    bool holds_whole_columns; /* of its first array, in a device's panel kernel, which limits their length */

    /* Finishes a call of which a lost device has returned whole output arrays and then whole columns. Without it,
     * results that replace inputs wait in scratch memory until all have arrived. */
    void (*resume)(const executor *on, const void *record, int arrays_done, index_t columns_done);
    const struct column_steps *by_columns; /* of one that can also start before all of its first array is there */
} operation;

/* Room for a copy of any record. */
typedef struct {
    _Alignas(max_align_t) char bytes[256];
} __attribute__((may_alias)) any_record;

/* OP(gemm) is the descriptor in the file's own precision, and OP_IN(s, gemm) that in another. */
#define OP_IN(prefix, name) (&JOIN(name##_operation_, prefix))
#define OP(name) OP_IN(PREFIX, name)
#define DECLARE_OPERATION(name) extern INTERNAL operation ALL_PRECISIONS(name##_operation)

/* Defines a descriptor, and enters it in the list that the linker gathers. */
#define OPERATION(op, record, ...)                                                                               \
    _Static_assert(sizeof(record) <= sizeof(any_record), "any_record must grow");                                \
    operation JOIN(op##_operation_,                                                                              \
                   PREFIX) = {.name = #op, .precision = PRECISION, .record_bytes = sizeof(record), __VA_ARGS__}; \
    __attribute__((section("xblas_operations"), used)) static operation *op##_entry = OP(op)

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names */
extern INTERNAL operation *__start_xblas_operations[], *__stop_xblas_operations[];

#define EACH_OPERATION(entry) \
    for (operation **entry = __start_xblas_operations; entry != __stop_xblas_operations; entry++)

/* NULL if there is none. */
operation *find_operation(const char *name, precision p);

INLINE bool is_double(precision p) { return p == DOUBLE || p == DOUBLE_COMPLEX; }
INLINE bool is_portable(const operation *op) { return op->algorithm && !op->needs_host_memory; }
