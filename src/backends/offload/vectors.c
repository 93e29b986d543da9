/* Levels 1 and 2. Copying costs more than the CPU's whole call, so these serve forced runs and comparisons only. */
#include "backends/offload/whole.h"

static outcome update(const backend *self, operation op, const update_call *host) {
    if (host->y.inc == 0 || !isfinite(abs1(host->alpha)))
        return DECLINED;
    whole_call call = {op, FINITE_VALUES, .record.update = *host};
    binding *y = bind_vector(&call, &call.record.update.y, host->n, IN_PLACE);
    if (op == OP_AXPY)
        bind_vector(&call, &call.record.update.x, host->n, INPUT);
    else
        bind_twin(y, &call.record.update.x);
    return run_whole(self, &call);
}

outcome offload_axpy(const backend *self, const void *record) { return update(self, OP_AXPY, record); }
outcome offload_scal(const backend *self, const void *record) { return update(self, OP_SCAL, record); }

/* With finite values, a real factor gives the same as a complex one without an imaginary part. */
outcome offload_real_scal(const backend *self, const void *record) { return update(self, OP_SCAL, record); }

outcome offload_copy(const backend *self, const void *record) { return run_as_it_is(self, OP_COPY, record); }
outcome offload_swap(const backend *self, const void *record) { return run_as_it_is(self, OP_SWAP, record); }
outcome offload_iamax(const backend *self, const void *record) { return run_as_it_is(self, OP_IAMAX, record); }

static outcome reduce(const backend *self, operation op, const reduce_call *host) {
    whole_call call = {op, op == OP_NRM2 ? MODERATE_VALUES : FINITE_VALUES, .record.reduce = *host};
    binding *x = bind_vector(&call, &call.record.reduce.x, host->n, INPUT);
    if (op == OP_DOT)
        bind_vector(&call, &call.record.reduce.y, host->n, INPUT);
    else
        bind_twin(x, &call.record.reduce.y);
    return run_whole(self, &call);
}

outcome offload_dot(const backend *self, const void *record) { return reduce(self, OP_DOT, record); }
outcome offload_nrm2(const backend *self, const void *record) { return reduce(self, OP_NRM2, record); }
outcome offload_asum(const backend *self, const void *record) { return reduce(self, OP_ASUM, record); }

static outcome level2(const backend *self, operation op, const level2_call *host) {
    if (host->storage != FULL || host->alpha == 0 || !isfinite(abs1(host->alpha)) || host->a.trans == CONJUGATED ||
        host->conjugate_x)
        return DECLINED;
    whole_call call = {op, FINITE_VALUES, .record.level2 = *host};
    level2_call *device = &call.record.level2;
    bind_matrix(&call, &device->a, host->m, host->n, op == OP_GEMV ? INPUT : IN_PLACE);
    binding *x = bind_vector(&call, &device->x, op == OP_GEMV ? x_length(host) : host->m, INPUT);
    if (op == OP_GEMV)
        bind_vector(&call, &device->y, y_length(host), host->beta == 0 ? OUTPUT : IN_PLACE);
    else if (op == OP_GER)
        bind_vector(&call, &device->y, host->n, INPUT);
    else
        bind_twin(x, &device->y);
    return run_whole(self, &call);
}

outcome offload_gemv(const backend *self, const void *record) { return level2(self, OP_GEMV, record); }
outcome offload_ger(const backend *self, const void *record) { return level2(self, OP_GER, record); }
outcome offload_syr(const backend *self, const void *record) { return level2(self, OP_SYR, record); }
