/* Implicit QR iteration, with Wilkinson's shift for eigenvalues and by Demmel and Kahan's rules for singular values. */
#include "backends/cpu/spectrum/rotation.h"

enum { SWEEPS_PER_VALUE = 60 };

/* A block without zeros in e, seen from its larger end. Reversing a bidiagonal matrix also transposes it. */
typedef struct {
    real *d, *e;
    index_t last, step, column;
    const rotated *left, *right;
} chain;

#define D(k) block.d[(k)*block.step]
#define E(k) block.e[(k)*block.step]

INLINE void rotate_pair(chain block, const rotated *vectors, index_t k, rotation by) {
    rotate_columns(vectors, block.column + k * block.step, block.column + (k + 1) * block.step, by);
}

static real largest_in(chain block) {
    real largest = fabs(D(block.last));
    for (index_t k = 0; k < block.last; k++)
        largest = larger(largest, larger(fabs(D(k)), fabs(E(k))));
    return largest;
}

/* The floor keeps a bulge from underflowing, after which a sweep would achieve nothing. */
static bool splits_tridiagonal(chain block) {
    real floor = larger(REAL_MIN, REAL_EPSILON * REAL_EPSILON * largest_in(block));
    bool splits = false;
    for (index_t k = 0; k < block.last; k++) {
        real size = fabs(E(k)), here = fabs(D(k)), next = fabs(D(k + 1));
        if (size <= floor ||
            (size <= REAL_EPSILON * larger(here, next) && size <= REAL_EPSILON / 2 * sqrt(here) * sqrt(next)))
            E(k) = 0, splits = true;
    }
    return splits;
}

static bool sweep_tridiagonal(chain block) {
    if (splits_tridiagonal(block))
        return false;
    real half_gap = (D(block.last - 1) - D(block.last)) / 2, corner = E(block.last - 1);
    real shift =
        D(block.last) - corner * (corner / (half_gap + copysign(rotation_of(half_gap, corner).length, half_gap)));
    real lead = D(0) - shift, moved = 0;
    rotation by = {1, 1, 0};
    for (index_t k = 0; k < block.last; k++) {
        real coupling = by.c * E(k), diagonal = D(k) - moved;
        by = rotation_of(lead, by.s * E(k));
        if (k > 0)
            E(k - 1) = by.length;
        real mixed = (D(k + 1) - diagonal) * by.s + 2 * by.c * coupling;
        moved = by.s * mixed, lead = by.c * mixed - coupling;
        D(k) = diagonal + moved;
        rotate_pair(block, block.right, k, by);
    }
    D(block.last) -= moved, E(block.last - 1) = lead;
    return true;
}

/* Nothing is subtracted, so every entry keeps its relative accuracy. */
static void sweep_without_shift(chain block) {
    rotation right = {1, 0, 0}, left = right;
    for (index_t k = 0; k < block.last; k++) {
        right = rotation_of(D(k) * right.c, E(k));
        if (k > 0)
            E(k - 1) = left.s * right.length;
        left = rotation_of(left.c * right.length, D(k + 1) * right.s);
        D(k) = left.length;
        rotate_pair(block, block.right, k, right), rotate_pair(block, block.left, k, left);
    }
    real corner = D(block.last) * right.c;
    D(block.last) = corner * left.c, E(block.last - 1) = corner * left.s;
}

static void sweep_with_shift(chain block) {
    real upper = fabs(D(block.last - 1)), lower = fabs(D(block.last)), corner = E(block.last - 1);
    real shift =
        2 * upper * (lower / (rotation_of(upper + lower, corner).length + rotation_of(upper - lower, corner).length));
    real lead = (fabs(D(0)) - shift) * (copysign((real)1, D(0)) + shift / D(0)), bulge = E(0);
    for (index_t k = 0; k < block.last; k++) {
        rotation right = rotation_of(lead, bulge);
        if (k > 0)
            E(k - 1) = right.length;
        real coupling = right.c * E(k) - right.s * D(k), next = right.c * D(k + 1);
        rotation left = rotation_of(right.c * D(k) + right.s * E(k), right.s * D(k + 1));
        D(k) = left.length, D(k + 1) = left.c * next - left.s * coupling;
        lead = left.c * coupling + left.s * next;
        if (k + 1 < block.last)
            bulge = left.s * E(k + 1), E(k + 1) *= left.c;
        rotate_pair(block, block.right, k, right), rotate_pair(block, block.left, k, left);
    }
    E(block.last - 1) = lead;
}

/* `bound` estimates the least singular value of the rows so far. A shift is safe while that is not too small. */
static bool sweep_bidiagonal(chain block) {
    const real tolerance = 2 * REAL_EPSILON;
    real bound = fabs(D(0)), least = bound;
    for (index_t k = 0; k < block.last; k++) {
        real size = fabs(E(k));
        if (size <= REAL_MIN || size <= tolerance * (k + 1 < block.last ? bound : larger(bound, fabs(D(k + 1))))) {
            E(k) = 0;
            return false;
        }
        bound = fabs(D(k + 1)) * (bound / (bound + size));
        least = bound < least ? bound : least;
    }
    (least * (real)(20 * block.last) <= largest_in(block) ? sweep_without_shift : sweep_with_shift)(block);
    return true;
}

static void swap_columns(const rotated *vectors, index_t i, index_t j) {
    for (index_t run = 0; run < vectors->runs; run++)
        for (real *row = vectors->data + run * vectors->run_step, *end = row + vectors->run_length; row < end; row++)
            SWAP(row[i * vectors->column_step], row[j * vectors->column_step]);
}

static void put_in_order(condensed matrix, const rotated *left, const rotated *right) {
    real *d = matrix.d;
    for (index_t i = 0; matrix.is_bidiagonal && i < matrix.n; i++) {
        for (index_t run = 0; d[i] < 0 && run < right->runs; run++)
            for (index_t l = 0; l < right->run_length; l++)
                right->data[run * right->run_step + i * right->column_step + l] *= -1;
        d[i] = fabs(d[i]);
    }
    for (index_t i = 0; i < matrix.n; i++) {
        index_t next = i;
        for (index_t j = i + 1; j < matrix.n; j++)
            next = (matrix.is_bidiagonal ? d[j] > d[next] : d[j] < d[next]) ? j : next;
        if (next != i) {
            SWAP(d[i], d[next]);
            swap_columns(left, i, next), swap_columns(right, i, next);
        }
    }
}

index_t iterate(condensed matrix, rotated left, rotated right) {
    real *d = matrix.d, *e = matrix.e;
    index_t sweeps_left = SWEEPS_PER_VALUE * matrix.n, oriented_from = matrix.n, unconverged = 0;
    bool runs_down = true;
    for (index_t last = matrix.n - 1; last > 0 && sweeps_left > 0;) {
        index_t first = last;
        while (first > 0 && e[first - 1] != 0)
            first--;
        if (first == last) {
            last--;
            continue;
        }
        if (last < oriented_from)
            runs_down = fabs(d[first]) >= fabs(d[last]);
        oriented_from = first;
        chain block = {d + first, e + first, last - first, 1, first, &left, &right};
        if (!runs_down)
            block = (chain){d + last, e + last - 1, last - first, -1, last, &left, &right};
        if (!runs_down && matrix.is_bidiagonal)
            SWAP(block.left, block.right);
        sweeps_left -= matrix.is_bidiagonal ? sweep_bidiagonal(block) : sweep_tridiagonal(block);
    }
    for (index_t i = 0; i + 1 < matrix.n; i++)
        unconverged += e[i] != 0;
    if (unconverged == 0)
        put_in_order(matrix, &left, &right);
    return unconverged;
}
