/* The small text files in which Linux describes the machine. */
#pragma once

#include "runtime/base.h"

/* The rest of the first line of FOLDER/NAME that starts with `key`, without the colon, blanks and newline around it.
 * An empty key takes the first line. If there is none, `value` is empty. */
bool read_field(const char *folder, const char *name, const char *key, char *value, int size);
