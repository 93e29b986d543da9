/* The routines whose own algorithm needs host memory, when a device can serve their resident matrices in another way:
 * with a vendor's solver, or by the descriptor's `on_resident_data`. */
#pragma once

#include "core/arrays.h"
#include "dispatch/residence.h"

/* The arrays that are for the host must be there. Gives CPU and no reason if the call has yet to be run. */
placement try_resident_driver(request call, const array_list *list) PER_PRECISION(try_resident_driver);
