#include "backends/cpu/tuning.h"

#include "backends/executors.h"
#include "runtime/topology.h"

#include <errno.h>

cpu_tuning tuning;

void choose_isa(void) {
    for (isa cap = ISA_COUNT; cap != settings()->isa_cap;) { /* again, if another thread has changed it meanwhile */
        cap = settings()->isa_cap;
        tuning.isa = widest_isa(cap);
    }
}

void prepare_cpu(void) {
    if (LIKELY(tuning.level2_bytes != 0))
        return;
    choose_isa();
    bind_cpu_slots();
    int saved_errno = errno;
    tuning.level1_bytes = cache_bytes("", 1);
    tuning.level2_bytes = cache_bytes("", 2);
    errno = saved_errno;
}
