/* Cholesky's factorization of a large matrix on the CPU, in square tiles. */
#pragma once

#include "backends/cpu/cpu.h"

enum { CHOLESKY_TILES_FROM = 768 }; /* a smaller matrix has too few to share out */

/* False, with nothing changed, if memory is lacking. */
bool factor_cholesky_in_tiles(const system_call *call) PER_PRECISION(factor_cholesky_in_tiles);
