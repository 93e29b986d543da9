/* What a call asks of whatever runs it. */
#pragma once

#include "backends/backend.h"

typedef struct {
    double flops, bytes; /* real operations, and the traffic if the operands have to travel */
    double steps;        /* columns that a factorization must take one after the other */
    double exchanges;    /* of rows, in a solve with more than one right-hand side */
} demand;

typedef demand demand_function(operation op, const void *record);
demand_function demand_of_s, demand_of_d, demand_of_c, demand_of_z;

INLINE demand demand_of(precision p, operation op, const void *record) {
    static demand_function *const functions[PRECISION_COUNT] = {demand_of_s, demand_of_d, demand_of_c, demand_of_z};
    return functions[p](op, record);
}

/* Of level 3 or LAPACK on square matrices of order n, as `xblas tune` calls them: with one right-hand side for a
 * system, and with all vectors. */
typedef demand square_demand_function(operation op, index_t n);
square_demand_function square_demand_s, square_demand_d, square_demand_c, square_demand_z;

INLINE demand square_demand(precision p, operation op, index_t n) {
    static square_demand_function *const functions[PRECISION_COUNT] = {square_demand_s, square_demand_d,
                                                                       square_demand_c, square_demand_z};
    return functions[p](op, n);
}
