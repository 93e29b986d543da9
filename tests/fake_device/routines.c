/* The fake device computes with the CPU's back ends. */
#include "backends/cpu/cpu.h"
#include "backends/fields.h"
#include "inside.h"

#include <stdlib.h>

static workspace ample_workspace(index_t size) {
    index_t count = 8 * size * size + 128 * size;
    scalar *memory = malloc(3 * (size_t)count * sizeof *memory);
    return (workspace){memory, (real *)(memory + count), {memory + 2 * count, false}, count, count, count};
}

/* A real device could not read a host matrix. Nor could its plug-in read pivots that are on the device. */
static void translate(open_record *open, operation op) {
    for (const array_field *array = open->arrays; array < open->arrays + open->count; array++) {
        bool is_ignored = op == OP_SYEVD && array->at.data == (void **)&open->call.eigen.z.data;
        if (is_on_device(*array->at.data) == array->is_for_host && !is_ignored)
            abort();
        point_to(array, readable(*array->at.data), step_of(array));
    }
}

static device_status compute(operation op, const void *record) {
    device_status status = next_status();
    if (status != DEVICE_OK)
        return status;
    open_record open;
    list_arrays(&open, op, record);
    translate(&open, op);
    any_call call = open.call;
    has_unfinished_work = true;
    if (op == OP_MAGNITUDE)
        return *call.magnitude.magnitude = matrix_magnitude(call.magnitude.m, call.magnitude.n, call.magnitude.a),
               DEVICE_OK;
    index_t info = 0, found;
    workspace work = {0};
    if (op >= OP_GETRF && op <= OP_POSV)
        call.system.work = work = ample_workspace(op == OP_GETRI ? call.system.n : 1);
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
    run_on_cpu(PRECISION, op, &call);
    free(work.scalars);
    return info == 0 ? DEVICE_OK : DEVICE_REFUSED;
}

#define BLAS(each)                                                                                             \
    each(AXPY) each(SCAL) each(DOT) each(NRM2) each(ASUM) each(GEMV) each(GER) each(SYR) each(GEMM) each(SYMM) \
        each(TRMM) each(TRSM)
#define SOLVERS(each) each(GETRF) each(GETRS) each(GETRI) each(POTRF)
#define DECOMPOSITIONS(each) each(GEQRF) each(ORGQR) each(GESVD) each(GESDD) each(SYEVD)
#define ONLY_OURS(each)                                                                                          \
    each(AXPBY) each(REAL_SCAL) each(COPY) each(SWAP) each(ROT) each(WIDE_DOT) each(IAMAX) each(SYMV) each(TRMV) \
        each(TRSV) each(SYR2) each(GEMMT) each(SYRK) each(SYR2K) each(GEMM_BATCH) each(OMATCOPY) each(IMATCOPY)  \
            each(GESV) each(POTRS) each(POSV) each(MAGNITUDE)
#define DEFINE(op)                                                               \
    static device_status run_##op(const void *record, device_scratch *scratch) { \
        return (void)scratch, compute(OP_##op, record);                          \
    }
#define LIST(op) [OP_##op] = run_##op,

BLAS(DEFINE)
SOLVERS(DEFINE)
DECOMPOSITIONS(DEFINE)
ONLY_OURS(DEFINE)

extern device_routine_table fake_cuda_routines PER_PRECISION(fake_cuda_routines),
    fake_cublas_routines PER_PRECISION(fake_cublas_routines),
    fake_clblast_routines PER_PRECISION(fake_clblast_routines);
device_routine_table fake_cuda_routines = {BLAS(LIST) SOLVERS(LIST) ONLY_OURS(LIST)},
                     fake_cublas_routines = {BLAS(LIST) SOLVERS(LIST) DECOMPOSITIONS(LIST)},
                     fake_clblast_routines = {BLAS(LIST)};
