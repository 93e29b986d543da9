/* The fake device's emulated gemm. It sums from the last term, so that its roundings are its own. $FAKE_EMULATION is
 * "sound", "absent", or a flaw: "fixed" point with 55 bits for each row of A, "flushed" subnormals, or "finite". */
#include "backends/executors.h"
#include "core/steps.h"
#include "panels.h"

typedef enum { ABSENT, SOUND, FIXED, FLUSHED, FINITE, MODES } emulation;

static real as_taken(emulation mode, real x, real largest) {
    if (mode == FIXED && isfinite(largest) && largest > 0)
        return scalbn(rint(scalbn(x, 55 - ilogb(largest))), ilogb(largest) - 55);
    return (mode == FLUSHED && fabs(x) < REAL_MIN) || (mode == FINITE && !isfinite(x)) ? 0 : x;
}

void fake_emulation(operation *op, const void *record) {
    static const char *const names[MODES] = {"absent", "sound", "fixed", "flushed", "finite"};
    emulation mode = (emulation)max(ABSENT, find_name(getenv("FAKE_EMULATION"), names, MODES));
    product_call call = *(const product_call *)record;
    call.c = on_host(call.c);
    if (call.k > 0)
        call.a = on_host(call.a), call.b = on_host(call.b);
    if (mode == ABSENT) {
        run_step(&cpu_executor, op, &call);
        return;
    }
    for (index_t i = 0; i < call.m; i++) {
        real largest = 0;
        for (index_t l = 0; l < call.k; l++)
            largest = larger(largest, abs1(element(call.a, i, l)));
        for (index_t j = 0; j < call.n; j++) {
            scalar sum = 0;
            for (index_t l = call.k - 1; l >= 0; l--) {
                scalar a = element(call.a, i, l);
                sum +=
                    make_scalar(as_taken(mode, re(a), largest), as_taken(mode, im(a), largest)) * element(call.b, l, j);
            }
            *at(call.c, i, j) = call.alpha * sum + (call.beta == 0 ? 0 : call.beta * *at(call.c, i, j));
        }
    }
}
