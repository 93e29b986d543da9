#include "hard.h"

#include "dense.h"

#include <math.h>
#include <stdlib.h>

static void scale_by(problem *call, double factor) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, get(&call->A, i, j) * factor);
}

void make_zero(problem *call) { scale_by(call, 0); }
void make_huge(problem *call) { scale_by(call, is_single(call->precision) ? 1e30 : 1e300); }
void make_minute(problem *call) { scale_by(call, is_single(call->precision) ? 1e-30 : 1e-300); }
void make_large(problem *call) { scale_by(call, is_single(call->precision) ? 1e9 : 1e100); }
void make_small(problem *call) { scale_by(call, is_single(call->precision) ? 1e-9 : 1e-100); }

void make_rank_deficient(problem *call) {
    long rank = least(call->A.rows, call->A.columns) / 3 + 1;
    dense left = random_dense(&call->source, call->precision, call->A.rows, rank);
    dense right =
        takes(call->routine, "uplo") ? left : random_dense(&call->source, call->precision, call->A.columns, rank);
    write_all(&call->A, product(left, adjoint(right)));
}

void make_clustered(problem *call) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, (i == j) + get(&call->A, i, j) * 100 * epsilon_of(call->precision));
}
void make_hilbert(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, 1.0 / (double)(i + j + 1)); }

void make_graded(problem *call) {
    static const double decades[] = {2, 4, 9, 14};
    long rank = least(call->m, call->n);
    EACH_STORED(&call->A, i, j) {
        double depth =
            (double)(call->m >= call->n ? j : i) / (double)(rank - 1) * (is_single(call->precision) ? 0.5 : 1);
        put(&call->A, i, j,
            (get(&call->A, i, j) / (2 * sqrt((double)most(call->m, call->n))) + (i == j)) *
                pow(10, -decades[call->seed % 4] * depth));
    }
}

void make_ones(problem *call) { EACH_STORED(&call->A, i, j) put(&call->A, i, j, 1); }

/* Its largest eigenvalues come in pairs that agree to many digits. */
void make_wilkinson(problem *call) {
    EACH_STORED(&call->A, i, j)
    put(&call->A, i, j, i == j ? fabs((double)i - (double)(call->n - 1) / 2) : labs(i - j) == 1);
}

void make_glued_wilkinson(problem *call) {
    double glue = sqrt(epsilon_of(call->precision));
    EACH_STORED(&call->A, i, j)
    put(&call->A, i, j, i == j ? (double)labs(i % 21 - 10) : labs(i - j) != 1 ? 0 : most(i, j) % 21 == 0 ? glue : 1);
}

/* Triangular, and far nearer to singular than its diagonal suggests. */
void make_kahan(problem *call) {
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, pow(sin(1.2), (double)i) * (i == j ? 1 : i < j ? -cos(1.2) : 0));
}

/* Its entries span nearly the whole range of the numbers. */
void make_graded_both_ways(problem *call) {
    double decades = (is_single(call->precision) ? 35.0 : 290.0) / (double)(call->A.rows + call->A.columns);
    EACH_STORED(&call->A, i, j) put(&call->A, i, j, get(&call->A, i, j) * pow(10, -decades * (double)(i + j)));
}

/* The squares of its outer rows and columns are subnormal, so a careless first reflector spoils all the rest. */
void make_faint_border(problem *call) {
    double faint = is_single(call->precision) ? 3e-23 : 3e-162;
    EACH_STORED(&call->A, i, j) {
        if (i == 0 || j == 0 || i == call->A.rows - 1 || j == call->A.columns - 1)
            put(&call->A, i, j, get(&call->A, i, j) * faint);
    }
}
