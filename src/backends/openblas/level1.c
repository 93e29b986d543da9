#include "backends/openblas/fortran.h"

#define NORM_NAME(name) REAL_OR_COMPLEX("", QUOTE(REAL_PREFIX)) QUOTE(PREFIX) name

static bool fits(index_t n, vector x, vector y) { return FIT(n, n * x.inc, n * y.inc); }

outcome host_axpy(const backend *self, const void *record) {
    const update_call *call = record;
    fortran_routine *axpy = HOST(axpy);
    if (!axpy || !fits(call->n, call->x, call->y))
        return DECLINED;
    axpy(INT(call->n), &call->alpha, VECTOR(call->n, call->x), VECTOR(call->n, call->y));
    return (void)self, DONE;
}

outcome host_scal(const backend *self, const void *record) {
    const update_call *call = record;
    fortran_routine *scal = HOST(scal);
    if (!scal || !fits(call->n, call->y, call->y))
        return DECLINED;
    scal(INT(call->n), &call->alpha, VECTOR(call->n, call->y));
    return (void)self, DONE;
}

static outcome move(fortran_routine *routine, const update_call *call) {
    if (!routine || !fits(call->n, call->x, call->y))
        return DECLINED;
    routine(INT(call->n), VECTOR(call->n, call->x), VECTOR(call->n, call->y));
    return DONE;
}

outcome host_copy(const backend *self, const void *record) { return (void)self, move(HOST(copy), record); }
outcome host_swap(const backend *self, const void *record) { return (void)self, move(HOST(swap), record); }

/* Libraries disagree on how Fortran returns a complex number, so complex products go through CBLAS. */
outcome host_dot(const backend *self, const void *record) {
    const reduce_call *call = record;
    index_t n = call->n;
#if IS_COMPLEX
    void (*dot)(int32_t, const void *, int32_t, const void *, int32_t, void *) =
        call->conjugate_x ? HOST_SYMBOL("cblas_" QUOTE(PREFIX) "dotc_sub")
                          : HOST_SYMBOL("cblas_" QUOTE(PREFIX) "dotu_sub");
    if (!dot || !fits(n, call->x, call->y))
        return DECLINED;
    dot((int32_t)n, item(call->x, call->x.inc < 0 ? n - 1 : 0), (int32_t)call->x.inc,
        item(call->y, call->y.inc < 0 ? n - 1 : 0), (int32_t)call->y.inc, &call->result->dot);
#else
    real (*dot)(const void *, ...) = HOST_SYMBOL(QUOTE(PREFIX) "dot_");
    if (!dot || !fits(n, call->x, call->y))
        return DECLINED;
    call->result->dot = dot(INT(n), VECTOR(n, call->x), VECTOR(n, call->y));
#endif
    return (void)self, DONE;
}

/* Older libraries return zero for an increment that is not positive. */
static outcome norm(real (*routine)(const void *, ...), const reduce_call *call) {
    if (!routine || call->x.inc <= 0 || !fits(call->n, call->x, call->x))
        return DECLINED;
    call->result->norm = routine(INT(call->n), VECTOR(call->n, call->x));
    return DONE;
}

outcome host_nrm2(const backend *self, const void *record) {
    return (void)self, norm(HOST_SYMBOL(NORM_NAME("nrm2_")), record);
}

/* Adjacent complex numbers are summed as twice as many reals: Debian 12's OpenBLAS has a wrong scasum on AVX-512. */
outcome host_asum(const backend *self, const void *record) {
    reduce_call call = *(const reduce_call *)record;
    if (call.x.inc != 1)
        return (void)self, norm(HOST_SYMBOL(NORM_NAME("asum_")), &call);
    call.n *= PARTS;
    return norm(HOST_SYMBOL(QUOTE(REAL_PREFIX) "asum_"), &call);
}

outcome host_iamax(const backend *self, const void *record) {
    const reduce_call *call = record;
    int32_t (*iamax)(const void *, ...) = HOST_SYMBOL("i" QUOTE(PREFIX) "amax_");
    if (!iamax || !fits(call->n, call->x, call->x))
        return DECLINED;
    call->result->position = iamax(INT(call->n), VECTOR(call->n, call->x)) - 1;
    return (void)self, DONE;
}
