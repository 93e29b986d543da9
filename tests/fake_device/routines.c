/* The fake device computes with the CPU's back ends. */
#include "backends/calls.h"
#include "backends/offload/pipeline.h"

#include <stdlib.h>

device_status next_status(void);

static workspace ample_workspace(index_t size) {
    index_t count = 8 * size * size + 128 * size;
    scalar *memory = malloc(3 * (size_t)count * sizeof *memory);
    return (workspace){memory, (real *)(memory + count), {memory + 2 * count, false}, count, count, count};
}

static device_status compute(operation op, const void *record) {
    device_status status = next_status();
    if (status != DEVICE_OK)
        return status;
    any_call call = *(const any_call *)record;
    index_t info = 0, found;
    workspace work = {0};
    if (op >= OP_GETRF && op <= OP_POSV)
        call.system.info = &info, call.system.work = work = ample_workspace(op == OP_GETRI ? call.system.n : 1);
    else if (op == OP_GEQRF || op == OP_ORGQR)
        call.qr.work = work = ample_workspace(call.qr.n);
    else if (op == OP_GESVD || op == OP_GESDD)
        call.svd.info = &info, call.svd.work = work = ample_workspace(max(call.svd.m, call.svd.n)), op = OP_GESVD;
    else if (op == OP_SYEVD)
        call.eigen = (eigen_call){call.eigen.n,
                                  call.eigen.a,
                                  shaped(GENERAL, WHOLE, call.eigen.a),
                                  call.eigen.values,
                                  call.eigen.wants_vectors,
                                  .chosen = {0, call.eigen.n},
                                  .magnitude = call.eigen.magnitude,
                                  .found = &found,
                                  .info = &info,
                                  .work = work = ample_workspace(call.eigen.n)};
    else if (op == OP_SCAL)
        call.update.x = call.update.y;
    else if (op == OP_NRM2 || op == OP_ASUM)
        call.reduce.y = call.reduce.x;
    else if (op == OP_SYR)
        call.level2.y = call.level2.x;
    run_on_cpu(PRECISION, op, &call);
    free(work.scalars);
    return info == 0 ? DEVICE_OK : DEVICE_REFUSED;
}

#define BLAS(each)                                                                                             \
    each(AXPY) each(SCAL) each(DOT) each(NRM2) each(ASUM) each(GEMV) each(GER) each(SYR) each(GEMM) each(SYMM) \
        each(TRMM) each(TRSM)
#define LAPACK(each) \
    each(GETRF) each(GETRS) each(GETRI) each(POTRF) each(GEQRF) each(ORGQR) each(GESVD) each(GESDD) each(SYEVD)
#define DEFINE(op)                                                               \
    static device_status run_##op(const void *record, device_scratch *scratch) { \
        return (void)scratch, compute(OP_##op, record);                          \
    }
#define LIST(op) [OP_##op] = run_##op,

BLAS(DEFINE)
LAPACK(DEFINE)

extern device_routine_table fake_routines PER_PRECISION(fake_routines), fake_blas_routines
    PER_PRECISION(fake_blas_routines);
device_routine_table fake_routines = {BLAS(LIST) LAPACK(LIST)}, fake_blas_routines = {BLAS(LIST)};
