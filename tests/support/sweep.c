#include "sweep.h"

#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xblas/xblas.h>

double effort(void) {
    const char *setting = getenv("XBLAS_TEST_EFFORT");
    return setting ? strtod(setting, NULL) : 1;
}

void sweep(const routine *table, int count, double budget, void (*visit)(problem)) {
    const char *only = getenv("XBLAS_TEST_ONLY"), *precisions = getenv("XBLAS_TEST_PRECISIONS");
    for (const routine *which = table; which->arguments; which++) {
        for (const char *precision = precisions ? precisions : "sdcz"; *precision; precision++) {
            for (int i = 0; exists_in(which, *precision) && i < ceil(count * sqrt(effort())); i++) {
                uint64_t seed = (uint64_t)(which - table) * 100003 + (uint64_t)i;
                problem call = draw_problem(which, *precision, seed, budget * effort() / (i % 4 ? 30 : 1));
                if (!only || strncmp(name_of(&call), only, strlen(only)) == 0)
                    visit(call);
            }
        }
    }
}

static bool must_take(const problem *call, const char *backend) {
    static const char *const names[] = {"reference", "cpu", "openblas", "cuda", "cublas", "clblast"};
    bool has_no_update = strcmp(backend, "clblast") == 0 && is_lapack(call->routine) && call->n == 1;
    for (int i = 0; i < 6; i++)
        if (strcmp(backend, names[i]) == 0)
            return strchr(call->routine->backends, "RCHGVB"[i]) && is_plain(call) && !has_no_update;
    return false;
}

void compare_on_forced_backend(problem call, void (*alter)(problem *)) {
    const char *backend = xblas_get_backend();
    if (!must_take(&call, backend)) {
        compare_with_oracle(call, alter);
        return;
    }
    xblas_set_profile("");
    int64_t before = xblas_call_count(name_of(&call), backend);
    compare_with_oracle(call, alter);
    check(xblas_call_count(name_of(&call), backend) > before, "it ran on %s, not %s", xblas_last_backend(), backend);
}
