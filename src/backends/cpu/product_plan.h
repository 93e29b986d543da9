/* How the gemm engine lays out a product, and shares it among threads. */
#pragma once

#include "backends/cpu/cpu.h"

typedef struct {
    product_call call;
    const kernel_set *set;
    a_stream streams_a;
    bool packs_a, copies_b, prefetches;
    bool a_is_cached;   /* so that a task of few columns reads it where it lies */
    bool by_trapezoids; /* each thread has one run of a triangle's columns */
    bool shares_blocks; /* several tasks in a row take the same block of A */
    int width, strips;
    index_t depth, panel_columns, task_rows, task_columns;
    range columns, depths; /* of the present step */
    index_t row_tasks, column_tasks;
    scalar *b_copy;
    index_t b_copy_ld;
    char *a_buffers;
    index_t a_buffer_bytes;
} product_plan;

/* Only `depth` bears on the result, and under directed rounding `copies_b`, which moves a conjugate's sign. So only
 * these must not depend on the width. */
product_plan plan_product(const product_call *call, bool may_stream) PER_PRECISION(plan_product);

void multiply_blocked(const product_call *call, bool may_stream) PER_PRECISION(multiply_blocked);

/* For the shapes that are better cut along k. False if it has done nothing. */
bool multiply_split(const product_call *call) PER_PRECISION(multiply_split);

/* Of a column of a streamed A: enough for the hardware's prefetching to reach its speed. */
INLINE index_t long_run(const kernel_set *set) { return 128 * (index_t)set->vector_bytes / SCALAR_BYTES; }
