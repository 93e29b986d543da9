#include "core/arrays.h"

#include "runtime/message.h"

#include <string.h>

static bool covers(const array_field *earlier, const array_field *later) {
    return *earlier->at.data == *later->at.data && !earlier->twin.data && step_of(earlier) == step_of(later) &&
           earlier->stored == WHOLE && earlier->rows >= later->rows && earlier->columns >= later->columns;
}

void add_array(array_list *list, array_field array) {
    if (array.rows <= 0 || array.columns <= 0 || !*array.at.data)
        return;
    array.input = (input_part){array.rows, array.columns, array.stored, array.kind};
    for (array_field *earlier = list->arrays; earlier < list->arrays + list->count; earlier++) {
        if (!array.is_for_host && covers(earlier, &array)) {
            earlier->input = earlier->use & INPUT ? earlier->input : array.input;
            earlier->twin = array.at, earlier->use |= array.use;
            return;
        }
    }
    if (list->count == MAX_ARRAYS)
        stop("a routine has more than %d arrays, which is a fault in xblas", MAX_ARRAYS);
    list->arrays[list->count++] = array;
}

void list_arrays(array_list *list, const operation *op, const void *record) {
    memcpy(&list->record, record, op->record_bytes);
    list->count = 0, list->info = NULL;
    op->list_arrays(list, &list->record);
}
