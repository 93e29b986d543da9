#include "dispatch/demand.h"

#include "backends/calls.h"

static double stored_share(matrix a) { return a.stored == WHOLE ? 1 : 0.5; }

static demand of_product(operation op, const product_call *call) {
    double m = (double)call->m, n = (double)call->n, k = (double)call->k;
    double inputs = m * k * stored_share(call->a) + (op == OP_SYRK ? 0 : k * n * stored_share(call->b));
    return (demand){.flops = (op == OP_SYR2K ? 4 : 2) * m * n * k * stored_share(call->c),
                    .bytes = inputs + (call->beta == 0 ? 1 : 2) * m * n * stored_share(call->c)};
}

static demand of_system(operation op, const system_call *call) {
    double m = (double)call->m, n = (double)call->n, sides = (double)call->nrhs, rank = fmin(m, n),
           share = stored_share(call->a);
    bool factors = op != OP_GETRS && op != OP_POTRS;
    double factoring = op == OP_GETRI ? 4 * n * n * n / 3 : rank * rank * (fmax(m, n) - rank / 3) * share;
    return (demand){factors * factoring + 2 * n * n * sides, (1 + factors) * m * n * share + 2 * n * sides,
                    factors ? rank : rank / 8};
}

static demand of_svd(const svd_call *call) {
    index_t rank = min(call->m, call->n);
    double r = (double)rank, large = (double)max(call->m, call->n);
    double outputs = (double)(call->m * vector_count(call->job_u, call->m, rank) +
                              call->n * vector_count(call->job_vt, call->n, rank));
    return (demand){2 * large * r * r + r * r * r + 3 * outputs * r, large * r + outputs, r};
}

/* Counted for real numbers, and in elements. */
static demand in_scalars(operation op, const void *record) {
    if (op >= OP_GEMM && op <= OP_SYR2K)
        return of_product(op, record);
    if (op >= OP_GETRF && op <= OP_POSV)
        return of_system(op, record);
    if (op == OP_GESVD || op == OP_GESDD)
        return of_svd(record);
    if (op == OP_GEMM_BATCH)
        return of_product(OP_GEMM, &((const batch_call *)record)->first);
    if (op == OP_TRMM || op == OP_TRSM) {
        double order = (double)triangle_order(record), sides = (double)side_count(record);
        return (demand){order * order * sides, order * order / 2 + 2 * order * sides, order};
    }
    if (op == OP_GEQRF || op == OP_ORGQR) {
        const qr_call *call = record;
        double m = (double)call->m, n = (double)call->n, k = (double)call->k;
        return (demand){4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3, 3 * m * n, k};
    }
    const eigen_call *call = record;
    double n = (double)call->n, vectors = call->wants_vectors ? (double)length(call->chosen) : 0;
    return (demand){4 * n * n * n / 3 + 3 * n * n * vectors, n * n / 2 + n * vectors, n};
}

demand JOIN(demand_of_, PREFIX)(operation op, const void *record) {
    demand need = in_scalars(op, record);
    return (demand){need.flops * PARTS * PARTS, need.bytes * SCALAR_BYTES, need.steps * (IS_COMPLEX ? 1.5 : 1)};
}
