/* Takes an illegal argument to the handler that netlib's library would have called. */
#pragma once

#include "runtime/base.h"

/* The interface that a call came through. */
typedef enum { FROM_FORTRAN, COLUMN_MAJOR, ROW_MAJOR, BAD_LAYOUT } layout;

/* `position` is the argument's place in the Fortran routine, after a row-major call has been turned into a
 * column-major one. It is 0 for the layout itself. */
COLD void report_illegal(const char *routine, layout from, int position, bool is_flag, bool wide_integers);
