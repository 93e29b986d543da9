/* BLAS through cuBLAS, and the plug-in's table. */
#include "backends/cublas/fixed_point.h"
#include "backends/cublas/routines.h"

#if IS_COMPLEX && IS_SINGLE
#define NORM(name) cublasSc##name##_64
#elif IS_COMPLEX
#define NORM(name) cublasDz##name##_64
#else
#define NORM(name) CUBLAS(name)
#endif

static device_status axpy(const launch *on, const void *record) {
    const update_call *call = record;
    return judge_blas(on, CUBLAS(axpy)(BLAS, call->n, VALUE(call->alpha), VECTOR(call->x), VECTOR(call->y)));
}

static device_status scal(const launch *on, const void *record) {
    const update_call *call = record;
    return judge_blas(on, CUBLAS(scal)(BLAS, call->n, VALUE(call->alpha), VECTOR(call->y)));
}

static device_status dot(const launch *on, const void *record) {
    const reduce_call *call = record;
    cuda_value result = {0};
    device_status status =
        judge_blas(on, REAL_OR_COMPLEX(CUBLAS(dot), (call->conjugate_x ? CUBLAS(dotc) : CUBLAS(dotu)))(
                           BLAS, call->n, VECTOR(call->x), VECTOR(call->y), &result.aligned));
    call->result->dot = result.value;
    return status;
}

static device_status nrm2(const launch *on, const void *record) {
    const reduce_call *call = record;
    return judge_blas(on, NORM(nrm2)(BLAS, call->n, VECTOR(call->x), &call->result->norm));
}

static device_status asum(const launch *on, const void *record) {
    const reduce_call *call = record;
    return judge_blas(on, NORM(asum)(BLAS, call->n, VECTOR(call->x), &call->result->norm));
}

static device_status gemv(const launch *on, const void *record) {
    const level2_call *call = record;
    return judge_blas(on, CUBLAS(gemv)(BLAS, operation_of(call->a), call->m, call->n, VALUE(call->alpha),
                                       MATRIX(call->a), VECTOR(call->x), VALUE(call->beta), VECTOR(call->y)));
}

static device_status ger(const launch *on, const void *record) {
    const level2_call *call = record;
    return judge_blas(
        on, REAL_OR_COMPLEX(CUBLAS(ger), (call->conjugate_y ? CUBLAS(gerc) : CUBLAS(geru)))(
                BLAS, call->m, call->n, VALUE(call->alpha), VECTOR(call->x), VECTOR(call->y), MATRIX(call->a)));
}

static device_status syr(const launch *on, const void *record) {
    const level2_call *call = record;
    return judge_blas(on, CUBLAS(REAL_OR_COMPLEX(syr, her))(BLAS, fill_of(call->a), call->n, &(real){re(call->alpha)},
                                                            VECTOR(call->x), MATRIX(call->a)));
}

/* cuBLAS conjugates only what it also transposes. */
static bool has_no_flag(matrix a) { return a.trans == CONJUGATED; }

static bool has_subnormals(const launch *on, index_t m, index_t n, matrix a) {
    return cuda_has_subnormals(on, PARTS * (is_transposed(a) ? n : m), is_transposed(a) ? m : n, a.data, PARTS * a.ld);
}

/* cuBLAS takes a subnormal number for the least normal one when it counts the digits that it needs, and takes too few.
 */
static bool emulates(const launch *on, const product_call *call) {
    return !IS_SINGLE && gains_from_fixed_point(on->context, call->m, call->n, call->k) && call->alpha != 0 &&
           !has_subnormals(on, call->m, call->k, call->a) && !has_subnormals(on, call->k, call->n, call->b);
}

/* Without a depth, A and B may be any pointers, and cuBLAS does not promise to leave them alone. */
static device_status gemm(const launch *on, const void *record) {
    const product_call *call = record;
    if (call->k == 0 || has_no_flag(call->a) || has_no_flag(call->b))
        return DEVICE_REFUSED;
    cublasHandle_t handle = emulates(on, call) ? emulating_handle(on) : BLAS;
    return judge_blas(on, CUBLAS(gemm)(handle, operation_of(call->a), operation_of(call->b), call->m, call->n, call->k,
                                       VALUE(call->alpha), MATRIX(call->a), MATRIX(call->b), VALUE(call->beta),
                                       MATRIX(call->c)));
}

static device_status symm(const launch *on, const void *record) {
    const product_call *call = record;
    if (call->k == 0 || call->a.trans != AS_STORED || call->b.trans != AS_STORED)
        return DEVICE_REFUSED;
    bool is_left = is_mirrored(call->a);
    matrix mirrored = is_left ? call->a : call->b, other = is_left ? call->b : call->a;
    return judge_blas(on, REAL_OR_COMPLEX(CUBLAS(symm), (mirrored.kind == HERMITIAN ? CUBLAS(hemm) : CUBLAS(symm)))(
                              BLAS, is_left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, fill_of(mirrored), call->m, call->n,
                              VALUE(call->alpha), MATRIX(mirrored), MATRIX(other), VALUE(call->beta), MATRIX(call->c)));
}

#define TRIANGULAR_ARGUMENTS(call)                                                                                  \
    BLAS, (call)->side == LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, fill_of((call)->a), operation_of((call)->a), \
        (call)->a.kind == UNIT_TRIANGULAR ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, (call)->m, (call)->n,          \
        VALUE((call)->alpha), MATRIX((call)->a), MATRIX((call)->b)

/* cuBLAS's trmm has a separate output, which may be B itself. */
static device_status trmm(const launch *on, const void *record) {
    const triangular_call *call = record;
    return has_no_flag(call->a) ? DEVICE_REFUSED
                                : judge_blas(on, CUBLAS(trmm)(TRIANGULAR_ARGUMENTS(call), MATRIX(call->b)));
}

static device_status trsm(const launch *on, const void *record) {
    const triangular_call *call = record;
    return has_no_flag(call->a) ? DEVICE_REFUSED : judge_blas(on, CUBLAS(trsm)(TRIANGULAR_ARGUMENTS(call)));
}

extern const named_routine cublas_routines[] PER_PRECISION(cublas_routines);

/* With finite values, a real factor gives the same as a complex one without an imaginary part. cuSOLVER's getrf cannot
 * be used: once a tiny pivot or an overflow has filled a tall panel with NaN, it never returns. */
const named_routine cublas_routines[] = {
    {"gemm", gemm, .works_in_place = true},
    {"symm", symm, .works_in_place = true},
    {"axpy", .run = axpy},
    {"scal", .run = scal},
    {"real_scal", .run = scal},
    {"dot", .run = dot},
    {"nrm2", .run = nrm2},
    {"asum", .run = asum},
    {"gemv", .run = gemv},
    {"ger", .run = ger},
    {"syr", .run = syr},
    {"trmm", .run = trmm},
    {"trsm", .run = trsm},
    {"potrf", .run = cusolver_potrf},
    {"geqrf", .run = cusolver_geqrf},
    {"orgqr", .run = cusolver_orgqr},
    {"syev", .run = cusolver_syevd},
    {"syevd", .run = cusolver_syevd},
    {"syevr", .run = cusolver_syevd},
    {"syevx", .run = cusolver_syevd},
    {"gesvd", .run = cusolver_svd},
    {"gesdd", cusolver_svd, .variant = DIVIDES_AND_CONQUERS},
    {0},
};
