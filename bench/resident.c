/* Times xblas on resident data beside cuBLAS and cuSOLVER called directly. The two take turns, so that both meet the
 * same temperature, and each time is the median over calls that are waited for.
 *
 * usage: [XBLAS_BACKEND=cuda] resident ROUTINE:N...   as in dgemm:4096, or zgemm_tn:2048 with transpositions */
#include "runtime/base.h"
#include "runtime/clock.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

typedef void getrf_routine(const int *m, const int *n, void *a, const int *lda, int *pivots, int *info);
typedef void potrf_routine(const char *uplo, const int *n, void *a, const int *lda, int *info);
typedef void geqrf_routine(const int *m, const int *n, void *a, const int *lda, void *tau, void *work, const int *lwork,
                           int *info);
getrf_routine sgetrf_, dgetrf_, cgetrf_, zgetrf_;
potrf_routine spotrf_, dpotrf_, cpotrf_, zpotrf_;
geqrf_routine sgeqrf_, dgeqrf_, cgeqrf_, zgeqrf_;

enum { MOST_ROUNDS = 101, LEAST_ROUNDS = 5, BUDGET_NANOSECONDS = 300000000, SOLVER_BYTES = 1 << 30 };

typedef struct {
    bool is_ours;
    int n;
    bool transposes_a, transposes_b;
    xblas_type type;
    void *a, *b, *c;
} operands;

static cublasHandle_t blas;
static cusolverDnHandle_t solver;
static char *host_room, *device_room; /* for pivots, tau and workspace */

#define OURS(x) CblasColMajor, (x).transposes_a ? CblasTrans : CblasNoTrans
#define OUR_PRODUCT(x) OURS(x), (x).transposes_b ? CblasTrans : CblasNoTrans, (x).n, (x).n, (x).n
#define THEIR_PRODUCT(x) \
    blas, (cublasOperation_t)(x).transposes_a, (cublasOperation_t)(x).transposes_b, (x).n, (x).n, (x).n
#define FACTORS(x) (x).a, (x).n, (x).b, (x).n

static void sgemm(operands x) {
    x.is_ours ? cblas_sgemm(OUR_PRODUCT(x), 1, FACTORS(x), 0, x.c, x.n)
              : (void)cublasSgemm(THEIR_PRODUCT(x), &(float){1}, FACTORS(x), &(float){0}, x.c, x.n);
}

static void dgemm(operands x) {
    x.is_ours ? cblas_dgemm(OUR_PRODUCT(x), 1, FACTORS(x), 0, x.c, x.n)
              : (void)cublasDgemm(THEIR_PRODUCT(x), &(double){1}, FACTORS(x), &(double){0}, x.c, x.n);
}

static void cgemm(operands x) {
    const cuComplex one = {1, 0}, zero = {0, 0};
    x.is_ours ? cblas_cgemm(OUR_PRODUCT(x), &one, FACTORS(x), &zero, x.c, x.n)
              : (void)cublasCgemm(THEIR_PRODUCT(x), &one, FACTORS(x), &zero, x.c, x.n);
}

static void zgemm(operands x) {
    const cuDoubleComplex one = {1, 0}, zero = {0, 0};
    x.is_ours ? cblas_zgemm(OUR_PRODUCT(x), &one, FACTORS(x), &zero, x.c, x.n)
              : (void)cublasZgemm(THEIR_PRODUCT(x), &one, FACTORS(x), &zero, x.c, x.n);
}

static void daxpy(operands x) {
    x.is_ours ? cblas_daxpy(x.n, 2, x.a, 1, x.c, 1) : (void)cublasDaxpy(blas, x.n, &(double){2}, x.a, 1, x.c, 1);
}

static void ddot(operands x) {
    x.is_ours ? (void)cblas_ddot(x.n, x.a, 1, x.b, 1) : (void)cublasDdot(blas, x.n, x.a, 1, x.b, 1, &(double){0});
}

static void dgemv(operands x) {
    x.is_ours ? cblas_dgemv(OURS(x), x.n, x.n, 1, x.a, x.n, x.b, 1, 0, x.c, 1)
              : (void)cublasDgemv(blas, (cublasOperation_t)x.transposes_a, x.n, x.n, &(double){1}, x.a, x.n, x.b, 1,
                                  &(double){0}, x.c, 1);
}

static void dsyrk(operands x) {
    x.is_ours ? cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, x.n, x.n, 1, x.a, x.n, 0, x.c, x.n)
              : (void)cublasDsyrk(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, x.n, x.n, &(double){1}, x.a, x.n,
                                  &(double){0}, x.c, x.n);
}

static void dtrsm(operands x) {
    x.is_ours
        ? cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, x.n, x.n, 1, x.a, x.n, x.c, x.n)
        : (void)cublasDtrsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, x.n, x.n,
                            &(double){1}, x.a, x.n, x.c, x.n);
}

static const cudaDataType solver_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

#define THEIR_MATRIX(x) (x).n, solver_types[(x).type], (x).c, (x).n
#define THEIR_ROOM(x) \
    solver_types[(x).type], device_room + MIB, SOLVER_BYTES - MIB, host_room, SOLVER_BYTES, (int *)device_room
#define THEIR_VECTOR ((void *)(device_room + KIB))

static void getrf(operands x) {
    static getrf_routine *const ours[] = {sgetrf_, dgetrf_, cgetrf_, zgetrf_};
    x.is_ours ? ours[x.type](&x.n, &x.n, x.c, &x.n, (int *)host_room, &(int){0})
              : (void)cusolverDnXgetrf(solver, NULL, x.n, THEIR_MATRIX(x), THEIR_VECTOR, THEIR_ROOM(x));
}

/* With the flag _t, of the upper triangle. */
static void potrf(operands x) {
    static potrf_routine *const ours[] = {spotrf_, dpotrf_, cpotrf_, zpotrf_};
    x.is_ours ? ours[x.type](x.transposes_a ? "U" : "L", &x.n, x.c, &x.n, &(int){0})
              : (void)cusolverDnXpotrf(solver, NULL, (cublasFillMode_t)x.transposes_a, THEIR_MATRIX(x), THEIR_ROOM(x));
}

static void geqrf(operands x) {
    static geqrf_routine *const ours[] = {sgeqrf_, dgeqrf_, cgeqrf_, zgeqrf_};
    x.is_ours
        ? ours[x.type](&x.n, &x.n, x.c, &x.n, host_room, host_room + MIB, &x.n, &(int){0})
        : (void)cusolverDnXgeqrf(solver, NULL, x.n, THEIR_MATRIX(x), solver_types[x.type], THEIR_VECTOR, THEIR_ROOM(x));
}

/* A call costs `scale` n^`power` flops, or below level 3 moves so many bytes. */
static const struct routine {
    const char *name;
    void (*call)(operands);
    xblas_type type;
    int dimensions, power;
    bool overwrites, needs_heavy_diagonal; /* C is then a copy of A at each call */
    double scale;
} routines[] = {
    {"sgemm", sgemm, XBLAS_FLOAT, 2, 3, false, false, 2},
    {"dgemm", dgemm, XBLAS_DOUBLE, 2, 3, false, false, 2},
    {"cgemm", cgemm, XBLAS_COMPLEX_FLOAT, 2, 3, false, false, 8},
    {"zgemm", zgemm, XBLAS_COMPLEX_DOUBLE, 2, 3, false, false, 8},
    {"daxpy", daxpy, XBLAS_DOUBLE, 1, 1, false, false, 24},
    {"ddot", ddot, XBLAS_DOUBLE, 1, 1, false, false, 16},
    {"dgemv", dgemv, XBLAS_DOUBLE, 2, 2, false, false, 8},
    {"dsyrk", dsyrk, XBLAS_DOUBLE, 2, 3, false, false, 1},
    {"dtrsm", dtrsm, XBLAS_DOUBLE, 2, 3, true, true, 1},
    {"sgetrf", getrf, XBLAS_FLOAT, 2, 3, true, false, 2.0 / 3},
    {"dgetrf", getrf, XBLAS_DOUBLE, 2, 3, true, false, 2.0 / 3},
    {"cgetrf", getrf, XBLAS_COMPLEX_FLOAT, 2, 3, true, false, 8.0 / 3},
    {"zgetrf", getrf, XBLAS_COMPLEX_DOUBLE, 2, 3, true, false, 8.0 / 3},
    {"spotrf", potrf, XBLAS_FLOAT, 2, 3, true, true, 1.0 / 3},
    {"dpotrf", potrf, XBLAS_DOUBLE, 2, 3, true, true, 1.0 / 3},
    {"cpotrf", potrf, XBLAS_COMPLEX_FLOAT, 2, 3, true, true, 4.0 / 3},
    {"zpotrf", potrf, XBLAS_COMPLEX_DOUBLE, 2, 3, true, true, 4.0 / 3},
    {"sgeqrf", geqrf, XBLAS_FLOAT, 2, 3, true, false, 4.0 / 3},
    {"dgeqrf", geqrf, XBLAS_DOUBLE, 2, 3, true, false, 4.0 / 3},
    {"cgeqrf", geqrf, XBLAS_COMPLEX_FLOAT, 2, 3, true, false, 16.0 / 3},
    {"zgeqrf", geqrf, XBLAS_COMPLEX_DOUBLE, 2, 3, true, false, 16.0 / 3},
};

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "resident: %s\n", what);
        exit(1);
    }
}

static void make_diagonal_heavy(const operands *x, size_t width) {
    size_t n = (size_t)x->n;
    memset(host_room, 0, n * width);
    for (size_t i = 0; i < n; i++) {
        if (x->type == XBLAS_FLOAT || x->type == XBLAS_COMPLEX_FLOAT)
            *(float *)(host_room + i * width) = (float)n;
        else
            *(double *)(host_room + i * width) = (double)n;
    }
    xblas_device_copy(x->a, n + 1, host_room, 1, 1, n, width);
}

static void make_operands(const struct routine *which, size_t count, size_t width, operands *ours, operands *theirs) {
    void **own[] = {&ours->a, &ours->b, &ours->c}, **other[] = {&theirs->a, &theirs->b, &theirs->c};
    for (int i = 0; i < 3; i++) {
        require(xblas_device_malloc(own[i], count * width) == XBLAS_OK && xblas_is_resident(*own[i]) &&
                    cudaMalloc(other[i], count * width) == cudaSuccess,
                "no memory on the GPU");
        xblas_device_random(*own[i], count, which->type, XBLAS_NORMAL, (uint64_t)i);
        if (i == 0 && which->needs_heavy_diagonal)
            make_diagonal_heavy(ours, width);
        cudaMemcpy(*other[i], *own[i], count * width, cudaMemcpyDefault);
    }
}

static int64_t time_call(const struct routine *which, operands x, size_t bytes) {
    if (which->overwrites)
        x.is_ours ? (void)xblas_device_copy(x.c, bytes, x.a, bytes, bytes, 1, 1)
                  : (void)cudaMemcpy(x.c, x.a, bytes, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    int64_t took = 0;
    for (int pass = which->overwrites; pass < 2; pass++) { /* the first pays for the change of context */
        int64_t began = nanoseconds();
        which->call(x);
        require(x.is_ours || cudaDeviceSynchronize() == cudaSuccess, "a call failed");
        took = nanoseconds() - began;
    }
    return took;
}

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static void compare(const struct routine *which, const char *label, operands ours) {
    size_t width = which->type == XBLAS_FLOAT ? 4 : which->type == XBLAS_COMPLEX_DOUBLE ? 16 : 8;
    size_t count = (size_t)ours.n * (size_t)(which->dimensions == 2 ? ours.n : 1);
    ours.type = which->type;
    operands theirs = ours;
    ours.is_ours = true;
    make_operands(which, count, width, &ours, &theirs);
    time_call(which, ours, count * width), time_call(which, theirs, count * width);
    int64_t times[2][MOST_ROUNDS], until = nanoseconds() + BUDGET_NANOSECONDS;
    int rounds = 0;
    for (; rounds < MOST_ROUNDS && (rounds < LEAST_ROUNDS || nanoseconds() < until); rounds++)
        for (int side = 0; side < 2; side++)
            times[side][rounds] = time_call(which, side ? theirs : ours, count * width);
    double amount = which->scale * pow(ours.n, which->power), seconds[2];
    for (int side = 0; side < 2; side++) {
        qsort(times[side], (size_t)rounds, sizeof **times, by_value);
        int64_t median = times[side][rounds / 2];
        seconds[side] = 1e-9 * (double)median;
    }
    printf("%-18s %-6s %9.3f ms %6.2f   NVIDIA %9.3f ms %6.2f %-7s  ratio %.2f\n", label, xblas_last_backend(),
           1e3 * seconds[0], 1e-12 * amount / seconds[0], 1e3 * seconds[1], 1e-12 * amount / seconds[1],
           which->power == 3 ? "TFLOP/s" : "TB/s", seconds[1] / seconds[0]);
    xblas_device_free(ours.a), xblas_device_free(ours.b), xblas_device_free(ours.c);
    cudaFree(theirs.a), cudaFree(theirs.b), cudaFree(theirs.c);
}

int main(int argc, char **argv) {
    require(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS && cusolverDnCreate(&solver) == CUSOLVER_STATUS_SUCCESS,
            "cuBLAS cannot start");
    require((host_room = malloc(SOLVER_BYTES)) && cudaMalloc((void **)&device_room, SOLVER_BYTES) == cudaSuccess,
            "no memory");
    for (int i = 1; i < argc; i++) {
        size_t letters = strcspn(argv[i], "_:");
        const char *flags = argv[i] + letters, *colon = strchr(flags, ':');
        const struct routine *which = routines;
        while (which < routines + COUNT_OF(routines) &&
               (strncmp(which->name, argv[i], letters) != 0 || which->name[letters]))
            which++;
        long n = colon ? strtol(colon + 1, NULL, 10) : 0;
        require(which < routines + COUNT_OF(routines) && n > 0 && n <= INT32_MAX, "give cases such as dgemm:4096");
        compare(which, argv[i],
                (operands){.n = (int)n,
                           .transposes_a = strncmp(flags, "_t", 2) == 0,
                           .transposes_b = *flags == '_' && flags[2] == 't'});
    }
    return 0;
}
