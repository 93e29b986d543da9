/* Solves one system across MPI ranks with ScaLAPACK's pdgesv, whose local work then runs on xblas:
 *
 *   cc distributed_system.c -o distributed -lscalapack-openmpi -lm
 *   mpirun -n 4 xblas run --profile=calls.csv ./distributed 4000
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ScaLAPACK comes without a header. */
void Cblacs_pinfo(int *rank, int *ranks);
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_exit(int keeps_mpi);
void Cblacs_abort(int context, int status);
void Cdgsum2d(int context, const char *scope, const char *topology, int m, int n, double *a, int lda, int to_row,
              int to_column);
int numroc_(const int *n, const int *block, const int *place, const int *first_place, const int *places);
void descinit_(int *descriptor, const int *m, const int *n, const int *row_block, const int *column_block,
               const int *first_row, const int *first_column, const int *context, const int *ld, int *info);
void pdgesv_(const int *n, const int *nrhs, double *a, const int *ia, const int *ja, const int *a_descriptor,
             int *pivots, double *b, const int *ib, const int *jb, const int *b_descriptor, int *info);

static double entry(long i, long j) { return 1 / (1 + fabs((double)(i - j))) + (i == j); }

/* Blocks are dealt out in turn, like cards. */
static long global_index(long local, int block, int place, int places) {
    return (local / block * places + place) * block + local % block;
}

int main(int argc, char **argv) {
    const int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2000, block = 192, zero = 0, one = 1;
    int rank, ranks, context, rows, columns, row, column, info, a_descriptor[9], b_descriptor[9];
    Cblacs_pinfo(&rank, &ranks);
    for (rows = (int)sqrt(ranks); ranks % rows != 0;)
        rows--;
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", rows, ranks / rows);
    Cblacs_gridinfo(context, &rows, &columns, &row, &column);

    const int height = numroc_(&n, &block, &row, &zero, &rows), width = numroc_(&n, &block, &column, &zero, &columns),
              ld = height > 0 ? height : 1;
    descinit_(a_descriptor, &n, &n, &block, &block, &zero, &zero, &context, &ld, &info);
    descinit_(b_descriptor, &n, &one, &block, &block, &zero, &zero, &context, &ld, &info);
    double *a = calloc((size_t)ld * (size_t)(width + 1), sizeof *a), *b = calloc((size_t)ld, sizeof *b), error = 0;
    int *pivots = calloc((size_t)ld + (size_t)block, sizeof *pivots);
    if (!a || !b || !pivots)
        Cblacs_abort(context, 1), exit(1);
    for (long j = 0; j < width; j++)
        for (long i = 0; i < height; i++)
            a[i + j * ld] = entry(global_index(i, block, row, rows), global_index(j, block, column, columns));
    for (long i = 0; i < height && column == 0; i++) /* the solution is all ones */
        for (long j = 0; j < n; j++)
            b[i] += entry(global_index(i, block, row, rows), j);

    pdgesv_(&n, &one, a, &one, &one, a_descriptor, pivots, b, &one, &one, b_descriptor, &info);

    for (long i = 0; i < height && column == 0; i++)
        error += (b[i] - 1) * (b[i] - 1);
    Cdgsum2d(context, "All", " ", 1, 1, &error, 1, 0, 0);
    if (rank == 0)
        printf("%d unknowns on %d by %d ranks: solution error %.1e\n", n, rows, columns, sqrt(error / n));
    free(a), free(b), free(pivots);
    Cblacs_exit(0);
    return info != 0;
}
