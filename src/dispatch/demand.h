/* What a call asks of whatever runs it. */
#pragma once

#include "backends/backend.h"

typedef struct {
    double flops, bytes; /* real operations, and the traffic if the operands have to travel */
    double steps;        /* columns that a factorization must take one after the other */
} demand;

typedef demand demand_function(operation op, const void *record);
demand_function demand_of_s, demand_of_d, demand_of_c, demand_of_z;
