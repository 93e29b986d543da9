/* Moves an array into memory that xblas has allocated for the length of one call. */
#pragma once

#include "array.h"

typedef enum { ON_HOST, ON_DEVICE, INSIDE_A_BLOCK, IN_PINNED_MEMORY, HOME_COUNT } home;

typedef struct {
    const array *original;
    home place;
    char *block, *data;
} guest;

/* INSIDE_A_BLOCK is on the device, and aligned no better than a real number. */
guest move_out(const array *a, home place);

/* Checks that nothing around it has changed, nor the array itself unless it is an output. */
void move_back(guest moved, bool is_output);
