#include "backends/backend.h"

DECLARE_SLOT_TABLES(reference_slots);
DECLARE_SLOT_TABLES(cpu_slots);
DECLARE_SLOT_TABLES(openblas_slots);

const backend reference_backend = {.id = REFERENCE, .slots = SLOT_TABLES(reference_slots)};
const backend cpu_backend = {.id = CPU, .slots = SLOT_TABLES(cpu_slots)};
const backend openblas_backend = {.id = OPENBLAS, .slots = SLOT_TABLES(openblas_slots)};
