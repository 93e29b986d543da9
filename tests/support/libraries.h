/* The two libraries under comparison. The oracle is netlib's, in a link namespace of its own, so that none of its
 * inner calls can reach xblas. XBLAS_ORACLE_PATH lists the folders that hold it. */
#pragma once

typedef enum { XBLAS, ORACLE } library;

void *find_symbol(library where, const char *name);

/* What a library last passed to xerbla_. */
typedef struct {
    char routine[32];
    int position;
} complaint;

complaint *last_complaint(library where);
