#pragma once

#include "cli/matrix.h"

/* Reads any form of Matrix Market file. On bad input it prints the file, line and cause, and `values` is NULL. */
dense_matrix read_matrix_market(const char *path);
