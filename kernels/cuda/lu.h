/* The steps of LU that are bound by latency, on the GPU. Each launcher returns a cudaError_t. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { LU_PANEL_WORKSPACE_BYTES = 512 << 10 };

/* The whole m by n matrix, and the columns of it to factor. Those before them are factored, and they are up to date. */
typedef struct {
    int precision; /* 0 to 3, for s, d, c and z */
    int64_t m, n, ld, first, width;
    void *a;
    int64_t *pivots;
    void *workspace; /* zeroed before the matrix's first panel */
    void *stream;
} lu_panel;

/* The most columns in a panel, and the most rows that this GPU can take. */
int lu_panel_width(int precision);
int64_t lu_panel_height(int precision);

/* Also makes the panel's row exchanges in all other columns. A zero pivot leaves NaN, but the kernel always ends. */
int launch_lu_panel(const lu_panel *panel);

enum { MAX_SUBSTITUTION_ORDER = 128 };

/* B = inv(L) B for a unit lower triangle, in one launch. cuBLAS takes one for every 32 rows. */
int launch_substitution(int precision, int order, int64_t sides, const void *l, void *b, int64_t ld, void *stream);

#ifdef __cplusplus
}
#endif
