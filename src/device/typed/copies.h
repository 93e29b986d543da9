/* For routines that take only screened copies, such as a vendor's solvers, when some of their matrices are resident.
 * The copies are made and screened on the device. The program's data changes only once the routine has succeeded. */
#pragma once

#include "device/typed/whole.h"

/* Adds the resident arrays to those that prepare_whole has listed, with the program's data in the place of the host's.
 */
void stage_resident_arrays(whole_call *call) PER_PRECISION(stage_resident_arrays);

/* The call's arrays that are not for the host must all be matrices. */
outcome run_on_device_copies(const executor *on, whole_call *call) PER_PRECISION(run_on_device_copies);
