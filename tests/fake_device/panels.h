#pragma once

#include "core/operands.h"
#include "inside.h"

#include <stdlib.h>

/* A real device could not read a host matrix. */
INLINE matrix on_host(matrix a) {
    if (a.data && !is_on_device(a.data))
        abort();
    a.data = (scalar *)readable(a.data);
    return a;
}

fake_work fake_emulation PER_PRECISION(fake_emulation);
fake_work fake_geqr2 PER_PRECISION(fake_geqr2), fake_lahr2 PER_PRECISION(fake_lahr2),
    fake_substitute PER_PRECISION(fake_substitute);
