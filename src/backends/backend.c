#include "backends/backend.h"

DECLARE_SLOT_TABLES(reference_slots);
DECLARE_SLOT_TABLES(cpu_slots);
DECLARE_SLOT_TABLES(openblas_slots);

const backend reference_backend = {.id = REFERENCE, .slots = SLOT_TABLES(reference_slots)};
const backend cpu_backend = {.id = CPU, .slots = SLOT_TABLES(cpu_slots)};
const backend openblas_backend = {.id = OPENBLAS, .slots = SLOT_TABLES(openblas_slots)};

const backend *run_on_cpu(precision p, operation op, const void *record) {
    static const backend *const best_first[] = {&cpu_backend, &openblas_backend, &reference_backend};
    for (int i = 0; i < COUNT_OF(best_first); i++)
        if (try_on(best_first[i], p, op, record) == DONE)
            return best_first[i];
    return NULL;
}
