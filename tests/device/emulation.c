/* Emulated double precision against netlib, on products larger than those of the library's own tests. */
#include "support/check.h"
#include "support/sweep.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xblas/cblas.h>
#include <xblas/xblas.h>

enum { N = 264 };

static double a[N][N], b[N][N], native[N][N], emulated[N][N];

static void multiply(const char *choice, double c[N][N]) {
    CHECK(xblas_set_fp64_emulation(choice) == XBLAS_OK);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, N, N, N, 1, *a, N, *b, N, 0, *c, N);
    check(strcmp(xblas_last_backend(), "cublas") == 0, "it ran on %s", xblas_last_backend());
}

/* Returns how many elements differ from the native ones. */
static long check_elements(int outer, int inner, int shift) {
    testing("scales of 2^%d over the rows and 2^%d over the terms, times 2^%d", outer, inner, shift);
    xblas_device_random(*a, (size_t)N * N, XBLAS_DOUBLE, XBLAS_NORMAL, 1);
    xblas_device_random(*b, (size_t)N * N, XBLAS_DOUBLE, XBLAS_NORMAL, 2);
    for (int i = 0; i < N; i++) {
        for (int l = 0; l < N; l++) {
            int of_row = outer * (i * 7 % 21 - 10) / 10, of_term = inner * (l * 5 % 21 - 10) / 10;
            a[i][l] = ldexp(a[i][l], of_row + of_term + shift), b[i][l] = ldexp(b[i][l], of_row - of_term);
        }
    }
    multiply("off", native), multiply("on", emulated);
    long differing = 0, wrong = 0;
    for (int i = 0; i < N; i += 7) {
        for (int j = 0; j < N; j++) {
            long double want = 0, size = 0;
            for (int l = 0; l < N; l++)
                want += (long double)a[i][l] * b[j][l], size += fabsl((long double)a[i][l] * b[j][l]);
            wrong += !(fabsl(emulated[i][j] - want) <= 32 * 0x1p-52 * size + N * 0x1p-1074);
            differing += emulated[i][j] != native[i][j];
        }
    }
    check(wrong == 0, "%ld elements are wrong", wrong);
    return differing;
}

/* The updates of a factorization are emulated too. */
static void check_system(char precision) {
    problem call = draw_problem(find_routine("gesv"), precision, 1, 1e4);
    call.m = call.n = 300, call.k = 2;
    problem on = with_arrays(call), off = with_arrays(call);
    compare_with_oracle(call, NULL), run(&on, XBLAS);
    xblas_set_fp64_emulation("off"), run(&off, XBLAS), xblas_set_fp64_emulation("on");
    check(!has_same_bits(&on, &off), "the setting has changed nothing");
    release_arrays(&on), release_arrays(&off);
}

static void compare(problem call) { compare_with_oracle(call, NULL); }

int main(void) {
    use_backend("cublas");
    CHECK(xblas_set_fp64_emulation("sometimes") == XBLAS_BAD_VALUE && xblas_set_fp64_emulation("ON") == XBLAS_OK);
    char *text = xblas_describe("backends");
    bool is_offered = !strstr(text, "needs cuBLAS") && !strstr(text, "does not offer");
    fputs(text, stdout);
    check(!is_offered || strstr(text, "emulated FP64: on"), "emulation has failed the library's tests");
    free(text);
    check((check_elements(0, 0, 0) > 0) == is_offered, "the setting does not decide how the product is made");
    check_elements(450, 0, 0), check_elements(100, 6, 0), check_elements(0, 300, 0), check_elements(0, 0, -1040);
    if (is_offered)
        check_system('d'), check_system('z');
    sweep(blas_routines, 24, 3e7, compare);
    return summary();
}
