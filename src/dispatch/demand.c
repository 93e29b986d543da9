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
                    factors ? rank : rank / 8, op == OP_GETRI || (sides > 1 && call->a.stored == WHOLE) ? n : 0};
}

static demand of_svd(const svd_call *call) {
    index_t rank = min(call->m, call->n);
    double r = (double)rank, large = (double)max(call->m, call->n);
    double outputs = (double)(call->m * vector_count(call->job_u, call->m, rank) +
                              call->n * vector_count(call->job_vt, call->n, rank));
    return (demand){2 * large * r * r + r * r * r + 3 * outputs * r, large * r + outputs, .steps = r};
}

/* Every level-1 record starts with n. These never travel under `auto`, so only their arithmetic is counted. */
static demand of_vectors(operation op, const void *record) {
    static const char per_element[OP_GEMV] = {
        [OP_AXPY] = 2, [OP_AXPBY] = 3,    [OP_SCAL] = 1, [OP_REAL_SCAL] = 1, [OP_ROT] = 6,
        [OP_DOT] = 2,  [OP_WIDE_DOT] = 2, [OP_NRM2] = 2, [OP_ASUM] = 1};
    if (op < OP_GEMV)
        return (demand){.flops = per_element[op] * (double)*(const index_t *)record};
    const level2_call *call = record;
    double stored = (double)call->n * (double)min(call->m, call->below + call->above + 1) *
                    (call->storage == BAND ? 1 : stored_share(call->a));
    return (demand){.flops = (op == OP_SYMV || op == OP_SYR2 ? 4 : 2) * stored};
}

/* Counted for real numbers, and in elements. */
static demand in_scalars(operation op, const void *record) {
    if (op < OP_GEMM)
        return of_vectors(op, record);
    if (op == OP_OMATCOPY || op == OP_IMATCOPY || op == OP_GECON)
        return (demand){0};
    if (op == OP_ORMQR) {
        const reflect_call *call = record;
        double m = (double)call->m, n = (double)call->n, k = (double)call->k;
        return (demand){.flops = 4 * m * n * k - 2 * (call->side == LEFT ? n : m) * k * k};
    }
    if (op <= OP_SYR2K)
        return of_product(op, record);
    if (op >= OP_GETRF && op <= OP_POSV)
        return of_system(op, record);
    if (op == OP_GESVD || op == OP_GESDD)
        return of_svd(record);
    if (op == OP_GEMM_BATCH) {
        const batch_call *batch = record;
        demand each = of_product(OP_GEMM, &batch->first);
        return (demand){each.flops * (double)batch->count, each.bytes * (double)batch->count,
                        .steps = (double)batch->count};
    }
    if (op == OP_TRMM || op == OP_TRSM) {
        double order = (double)triangle_order(record), sides = (double)side_count(record);
        return (demand){order * order * sides, order * order / 2 + 2 * order * sides, .steps = order};
    }
    if (op == OP_GEQRF || op == OP_ORGQR) {
        const qr_call *call = record;
        double m = (double)call->m, n = (double)call->n, k = (double)call->k;
        return (demand){4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3, 3 * m * n, .steps = k};
    }
    const eigen_call *call = record;
    double n = (double)call->n, vectors = call->wants_vectors ? (double)length(call->chosen) : 0;
    return (demand){4 * n * n * n / 3 + 3 * n * n * vectors, n * n / 2 + n * vectors, .steps = n};
}

demand JOIN(demand_of_, PREFIX)(operation op, const void *record) {
    demand need = in_scalars(op, record);
    return (demand){need.flops * PARTS * PARTS, need.bytes * SCALAR_BYTES, need.steps * (IS_COMPLEX ? 1.5 : 1),
                    need.exchanges};
}

demand JOIN(square_demand_, PREFIX)(operation op, index_t n) {
    demand_function *of = JOIN(demand_of_, PREFIX);
    switch (op) {
    case OP_TRSM: return of(op, &(triangular_call){.m = n, .n = n});
    case OP_GESV: return of(op, &(system_call){.m = n, .n = n, .nrhs = 1});
    case OP_POTRF: return of(op, &(system_call){.m = n, .n = n, .a.stored = LOWER});
    case OP_GEQRF: return of(op, &(qr_call){.m = n, .n = n, .k = n});
    case OP_GESDD: return of(op, &(svd_call){.m = n, .n = n, .job_u = THIN_VECTORS, .job_vt = THIN_VECTORS});
    case OP_SYEVD: return of(op, &(eigen_call){.n = n, .wants_vectors = true, .chosen = {0, n}});
    default: return of(OP_GEMM, &(product_call){.m = n, .n = n, .k = n});
    }
}
