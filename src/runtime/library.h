/* Where libxblas itself lives in the process. */
#pragma once

#include "runtime/base.h"

bool is_own_address(const void *address);

/* The folder that holds the library's file, or NULL if the loader cannot tell. */
const char *own_folder(void);

/* Lets libraries that we open bind to our names, even if we were opened with RTLD_LOCAL. */
void become_global(void);
