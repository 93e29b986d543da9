#include "cli/commands.h"
#include "cli/market.h"
#include "runtime/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <xblas/xblas.h>

typedef void gesv(const int64_t *n, const int64_t *nrhs, double *a, const int64_t *lda, int64_t *pivots, double *b,
                  const int64_t *ldb, int64_t *info);
gesv dgesv_64_, zgesv_64_;

typedef struct {
    dense_matrix a, b, known; /* `known` is the solution, if B was made from it */
    dense_matrix factors, x;
    int64_t *pivots;
} problem;

static bool is_allocated(const void *memory) {
    if (!memory)
        fputs("xblas: there is not enough memory to solve this system\n", stderr);
    return memory;
}

static bool make_complex(dense_matrix *a) {
    dense_matrix old = *a;
    *a = copy_matrix(old, true);
    free(old.values);
    return is_allocated(a->values);
}

static bool make_right_side(problem *system) {
    system->known = new_matrix(system->a.rows, 1, system->a.is_complex);
    system->b = new_matrix(system->a.rows, 1, system->a.is_complex);
    if (!is_allocated(system->known.values) || !is_allocated(system->b.values))
        return false;
    for (int64_t i = 0; i < system->a.rows; i++)
        *element_of(system->known, i, 0) = 1;
    multiply(system->a, system->known, 0, system->b);
    return true;
}

static bool read_problem(problem *system, const char *a_path, const char *b_path) {
    system->a = read_matrix_market(a_path);
    if (!system->a.values)
        return false;
    if (system->a.rows != system->a.columns) {
        fprintf(stderr, "xblas: %s is %" PRId64 " by %" PRId64 ", and solve needs a square matrix\n", a_path,
                system->a.rows, system->a.columns);
        return false;
    }
    if (!b_path)
        return make_right_side(system);
    system->b = read_matrix_market(b_path);
    if (!system->b.values)
        return false;
    if (system->b.rows != system->a.rows) {
        fprintf(stderr, "xblas: %s has %" PRId64 " rows, and %s has %" PRId64 "\n", b_path, system->b.rows, a_path,
                system->a.rows);
        return false;
    }
    return system->a.is_complex == system->b.is_complex || make_complex(system->a.is_complex ? &system->b : &system->a);
}

static double ratio(double error, double size) { return error == 0 ? 0 : error / size; }

/* Overwrites B and X. */
static void print_errors(problem *system) {
    multiply(system->a, system->x, -1, system->b);
    printf("backward error  %.1e\n",
           ratio(ratio(frobenius_norm(system->b), frobenius_norm(system->a)), frobenius_norm(system->x)));
    if (!system->known.values)
        return;
    for (int64_t i = 0; i < system->x.rows; i++)
        *element_of(system->x, i, 0) -= 1;
    printf("solution error  %.1e\n", frobenius_norm(system->x) / frobenius_norm(system->known));
}

static bool solve(problem *system, const char *path) {
    bool is_complex = system->a.is_complex;
    int64_t n = system->a.rows, info = 0;
    system->factors = copy_matrix(system->a, is_complex);
    system->x = copy_matrix(system->b, is_complex);
    system->pivots = calloc((size_t)n, sizeof *system->pivots);
    if (!is_allocated(system->factors.values) || !is_allocated(system->x.values) || !is_allocated(system->pivots))
        return false;

    int64_t began = nanoseconds();
    (is_complex ? zgesv_64_ : dgesv_64_)(&n, &system->x.columns, system->factors.values, &n, system->pivots,
                                         system->x.values, &n, &info);
    double seconds = 1e-9 * (double)(nanoseconds() - began);
    const char *backend = xblas_last_backend();
    if (info > 0) {
        fprintf(stderr, "xblas: %s is singular: column %" PRId64 " depends on those before it\n", path, info);
        return false;
    }
    if (!isfinite(frobenius_norm(system->x))) {
        fprintf(stderr, "xblas: the solution overflows: %s is nearly singular, or its values are too large\n", path);
        return false;
    }
    printf("matrix          %" PRId64 " by %" PRId64 ", %s\n", n, n, is_complex ? "complex" : "real");
    printf("back end        %s\n", backend);
    printf("time            %.6f s\n", seconds);
    print_errors(system);
    return true;
}

int solve_command(int count, char **arguments) {
    if (count < 1 || count > 2 || *arguments[0] == '-' || *arguments[count - 1] == '-')
        return WRONG_USAGE;
    problem system = {0};
    bool solved = read_problem(&system, arguments[0], count == 2 ? arguments[1] : NULL) && solve(&system, arguments[0]);
    free(system.a.values), free(system.b.values), free(system.known.values);
    free(system.factors.values), free(system.x.values), free(system.pivots);
    return solved ? SUCCESS : FAILURE;
}
