/* The arrays that a call record points to, for code that moves them and must not know one operation from another. */
#pragma once

#include "backends/calls.h"

typedef enum { UNUSED = 0, INPUT = 1, OUTPUT = 2, IN_PLACE = INPUT | OUTPUT } direction;

/* Where a record keeps an array's address, and its leading dimension or increment. A packed array has no step. */
typedef struct {
    void **data;
    index_t *step;
} field;

/* `columns` runs of `rows` elements, as stored. A vector is one row, and its step may have any sign. */
typedef struct {
    field at, twin; /* a second field, if one names the same array or its first part */
    index_t rows, columns, element_bytes;
    part stored;
    kind kind;
    direction use;
    bool is_vector;
    bool is_for_host; /* pivots, tau, values and workspace, which even a device's routines take in host memory */
} array_field;

enum { MAX_ARRAYS = 7 };

/* A copy of a record. Its arrays point into it, so it must stay where it is. Empty arrays are left out. */
typedef struct {
    any_call call;
    int count;
    array_field arrays[MAX_ARRAYS];
} open_record;

/* Of a batch, lists the first product's. Also takes OP_MAGNITUDE. */
void list_arrays(open_record *open, operation op, const void *record) PER_PRECISION(list_arrays);

INLINE index_t step_of(const array_field *array) { return array->at.step ? *array->at.step : array->rows; }
INLINE index_t bytes_of(const array_field *array) { return array->rows * array->columns * array->element_bytes; }

INLINE void point_to(const array_field *array, void *data, index_t step) {
    for (const field *each = &array->at; each; each = each == &array->at && array->twin.data ? &array->twin : NULL) {
        *each->data = data;
        if (each->step)
            *each->step = step;
    }
}
