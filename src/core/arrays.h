/* The arrays that a call record points to, for code that moves them and must not know one operation from another. */
#pragma once

#include "core/calls.h"
#include "core/operation.h"

/* Where a record keeps an array's address, and its leading dimension or increment. A packed array has no step. */
typedef struct {
    void **data;
    index_t *step;
} field;

/* The part of an array that holds input, from its first element on. */
typedef struct {
    index_t rows, columns;
    part stored;
    kind kind;
} input_part;

/* `columns` runs of `rows` elements, as stored. A vector is one row, and its step may have any sign. */
typedef struct {
    field at, twin; /* a second field, if one names the same array or its first part */
    index_t rows, columns, element_bytes;
    part stored;
    kind kind;
    direction use;
    bool is_vector;
    bool is_for_host; /* pivots, tau, values and workspace, which even a device's routines take in host memory */
    input_part input; /* all of it, unless the descriptor says less: the rest may hold anything */
} array_field;

enum { MAX_ARRAYS = 12 }; /* a record with more stops the program */

/* A copy of a record. Its arrays point into it, so it must stay where it is. Empty arrays are left out. */
struct array_list {
    any_record record;
    index_t **info; /* the record's field, if it has one */
    int count;
    array_field arrays[MAX_ARRAYS];
};

void list_arrays(array_list *list, const operation *op, const void *record) PER_PRECISION(list_arrays);

#define EACH_ARRAY(array, list) \
    for (const array_field *array = (list)->arrays; array < (list)->arrays + (list)->count; array++)

/* For descriptors. An array that begins another is listed after it. */
void add_array(array_list *list, array_field array) PER_PRECISION(add_array);

/* `rows` by `columns` as it is stored. */
INLINE void add_stored(array_list *list, matrix *a, index_t rows, index_t columns, direction use) {
    if (use != UNUSED)
        add_array(list, (array_field){
                            {(void **)&a->data, &a->ld}, .rows = rows, columns, SCALAR_BYTES, a->stored, a->kind, use});
}

INLINE void add_matrix(array_list *list, matrix *a, index_t m, index_t n, direction use) {
    add_stored(list, a, is_transposed(*a) ? n : m, is_transposed(*a) ? m : n, use);
}

/* Of the array that was added last, if that is `a`. */
INLINE void limit_input(array_list *list, const matrix *a, input_part input) {
    if (list->count > 0 && list->arrays[list->count - 1].at.step == &a->ld)
        list->arrays[list->count - 1].input = input;
}

INLINE void add_host_array(array_list *list, void *data, index_t count, size_t element_bytes, direction use) {
    add_array(list,
              (array_field){{data, NULL}, .rows = count, 1, (index_t)element_bytes, .use = use, .is_for_host = true});
}

INLINE void add_indices(array_list *list, indices *integers, index_t count, direction use) {
    add_host_array(list, &integers->data, count, integers->wide ? sizeof(int64_t) : sizeof(int32_t), use);
}

/* The counts are what LAPACK's documentation asks for where a routine has no argument for them. */
INLINE void add_workspace(array_list *list, workspace *work, index_t scalars, index_t reals, index_t integers) {
    add_host_array(list, &work->scalars, max(work->scalar_count, scalars), sizeof(scalar), UNUSED);
    add_host_array(list, &work->reals, max(work->real_count, reals), sizeof(real), UNUSED);
    add_indices(list, &work->integers, max(work->integer_count, integers), UNUSED);
}

static inline demand no_flops(const void *record) { return (void)record, (demand){0}; }

/* Of a matrix's elements, for counting work. */
INLINE double stored_share(matrix a) { return a.stored == WHOLE ? 1 : 0.5; }

INLINE index_t step_of(const array_field *array) { return array->at.step ? *array->at.step : array->rows; }
INLINE index_t bytes_of(const array_field *array) { return array->rows * array->columns * array->element_bytes; }

INLINE void point_to(const array_field *array, void *data, index_t step) {
    for (const field *each = &array->at; each; each = each == &array->at && array->twin.data ? &array->twin : NULL) {
        *each->data = data;
        if (each->step)
            *each->step = step;
    }
}
