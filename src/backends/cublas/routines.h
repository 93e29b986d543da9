/* What the plug-in's routines share, for one precision. */
#pragma once

#include "backends/calls.h"
#include "backends/cublas/handles.h"
#include "backends/cuda/shared.h"

#if IS_COMPLEX && IS_SINGLE
typedef cuComplex cuda_scalar;
#define SCALAR_TYPE CUDA_C_32F
#elif IS_COMPLEX
typedef cuDoubleComplex cuda_scalar;
#define SCALAR_TYPE CUDA_C_64F
#else
typedef real cuda_scalar;
#define SCALAR_TYPE REAL_TYPE
#endif
#define REAL_TYPE (IS_SINGLE ? CUDA_R_32F : CUDA_R_64F)

/* The forms with 64-bit sizes. */
#define CUBLAS(name) JOIN(JOIN(cublas, CAPITAL_PREFIX), JOIN(name, _64))
#define BLAS blas_handle(!IS_SINGLE)
#define MATRIX(a) (cuda_scalar *)(a).data, (a).ld
#define VECTOR(x) (cuda_scalar *)(x).data, 1

/* CUDA's complex types are aligned to their whole size, and C's to half of it. */
typedef union {
    scalar value;
    cuda_scalar aligned;
} cuda_value;
#define VALUE(x) (&(cuda_value){x}.aligned)

INLINE cublasOperation_t operation_of(matrix a) {
    return !is_transposed(a) ? CUBLAS_OP_N : is_conjugated(a) ? CUBLAS_OP_C : CUBLAS_OP_T;
}
INLINE cublasFillMode_t fill_of(matrix a) {
    return a.stored == LOWER ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

/* to = from, for an m by n result. */
INLINE device_status copy_matrix(index_t m, index_t n, matrix from, matrix to) {
    return judge_blas(CUBLAS(geam)(BLAS, operation_of(from), CUBLAS_OP_N, m, n, VALUE(1), MATRIX(from), VALUE(0),
                                   MATRIX(to), MATRIX(to)));
}

/* The device memory of one cuSOLVER call: its info, a short vector, matrices of ours, and its own workspace. */
typedef struct {
    size_t device_bytes, host_bytes;
    int *info;
    void *vector, *device_work, *host_work;
    scalar *matrices;
} solver_room;

bool make_room(solver_room *room, device_scratch *scratch, index_t vector_length, index_t matrix_elements)
    PER_PRECISION(make_room);

/* Refuses unless info is 0, and then fetches the room's vector. */
device_status finish_with_info(cusolverStatus_t status, const solver_room *room, void *vector, index_t bytes)
    PER_PRECISION(finish_with_info);

#define TYPED(a) SCALAR_TYPE, (a).data, (a).ld
#define WORK(room) (room).device_work, (room).device_bytes, (room).host_work, (room).host_bytes
#define SIZES(room) &(room).device_bytes, &(room).host_bytes

device_routine cusolver_getrs PER_PRECISION(cusolver_getrs), cusolver_getri PER_PRECISION(cusolver_getri),
    cusolver_potrf PER_PRECISION(cusolver_potrf), cusolver_geqrf PER_PRECISION(cusolver_geqrf),
    cusolver_orgqr PER_PRECISION(cusolver_orgqr), cusolver_syevd PER_PRECISION(cusolver_syevd),
    cusolver_gesvd PER_PRECISION(cusolver_gesvd), cusolver_gesdd PER_PRECISION(cusolver_gesdd);
