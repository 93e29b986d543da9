#include "device/typed/screening.h"

#include "core/steps.h"
#include "device/resident.h"

/* Lines that come to the host. In a dense matrix that is not graded, they cross every other at an entry of some size.
 */
enum { SAMPLED_LINES = 8 };

/* The largest part of an element. NaN if the device refuses. */
static real scan(index_t m, index_t n, matrix a) {
    real magnitude = 0;
    magnitude_call call = {m, n, a, &magnitude};
    if (is_transposed(a))
        call = (magnitude_call){n, m, transposed(a), &magnitude};
    return m <= 0 || n <= 0 || run_resident(resident_backend, OP(magnitude), &call) == DEVICE_OK ? magnitude : NAN;
}

/* Gives the copy, which lies in memory as A does. */
static matrix fetch(index_t m, index_t n, matrix a, scalar *to) {
    matrix copy = laid_out_as(a, m, n, to);
    if (is_transposed(a))
        SWAP(m, n);
    if (m > 0 && n > 0)
        copy_or_stop((byte_copy){to, a.data, m * SCALAR_BYTES, n, m * SCALAR_BYTES, a.ld * SCALAR_BYTES});
    return copy;
}

static void fetch_diagonal(index_t n, matrix a, scalar *to) { fetch(1, n, general(a.data, a.ld + 1), to); }

bool is_diagonal_on_device(index_t m, index_t n, matrix a) {
    matrix below = shaped(GENERAL, LOWER, general(a.data + 1, a.ld)),
           above = shaped(GENERAL, UPPER, general(a.data + a.ld, a.ld));
    return !(a.stored != UPPER && isgreater(scan(m - 1, n, below), 0)) &&
           !(a.stored != LOWER && isgreater(scan(m, n - 1, above), 0));
}

static bool is_small(real largest, real least) { return largest != 0 && !isgreaterequal(largest, least); }

static bool has_small_column_on_device(index_t m, index_t n, matrix a, real least, const scalar *diagonal,
                                       scalar *room) {
    index_t rows = min(m, SAMPLED_LINES);
    matrix top = fetch(rows, n, a, room);
    for (index_t j = 0; j < n; j++) {
        real largest = j < m ? abs1(diagonal[j]) : 0;
        for (index_t i = 0; i < rows; i++)
            largest = larger(largest, abs1(*at(top, i, j)));
        if (largest < least && is_small(scan(m, 1, block_at(a, 0, j)), least))
            return true;
    }
    return false;
}

bool has_small_line_on_device(index_t m, index_t n, matrix a, real least) {
    index_t rank = min(m, n);
    scalar *diagonal = scratch_take((rank + SAMPLED_LINES * max(m, n)) * SCALAR_BYTES);
    if (!diagonal)
        return true;
    fetch_diagonal(rank, a, diagonal);
    bool has_one = has_small_column_on_device(m, n, a, least, diagonal, diagonal + rank) ||
                   has_small_column_on_device(n, m, transposed(a), least, diagonal, diagonal + rank);
    scratch_release(diagonal);
    return has_one;
}

/* Of a self-adjoint matrix. Line j is its row j up to the diagonal, and its column j from there. */
static matrix as_lower(matrix a) { return applying(a.stored == UPPER ? TRANSPOSED : AS_STORED, general(a.data, a.ld)); }

static void fetch_line(index_t n, matrix a, index_t j, scalar *to) {
    fetch(1, j, block_at(as_lower(a), j, 0), to);
    fetch(n - j, 1, block_at(as_lower(a), j, j), to + j);
    to[j] = re(to[j]);
}

static bool is_small_row(index_t n, matrix a, index_t i, real on_diagonal, real least) {
    real before = scan(1, i, block_at(as_lower(a), i, 0)), after = scan(n - 1 - i, 1, block_at(as_lower(a), i + 1, i));
    return isunordered(before, after) || is_small(larger(on_diagonal, larger(before, after)), least);
}

bool is_graded_on_device(const eigen_call *call) {
    index_t n = call->n;
    real least_diagonal = GRADING_RATIO * call->magnitude, least_row = sqrt(GRADING_RATIO) * call->magnitude;
    scalar *diagonal = scratch_take(2 * n * SCALAR_BYTES);
    if (!diagonal)
        return true;
    scalar *first_line = diagonal + n;
    fetch_diagonal(n, call->a, diagonal), fetch_line(n, call->a, 0, first_line);
    bool has_one = false;
    for (index_t i = 0; i < n && !has_one; i++)
        has_one = fabs(re(diagonal[i])) < least_diagonal && abs1(first_line[i]) < least_row &&
                  is_small_row(n, call->a, i, fabs(re(diagonal[i])), least_row);
    scratch_release(diagonal);
    return has_one;
}

bool is_evenly_filled_on_device(const eigen_call *call) {
    index_t n = call->n;
    scalar *lines = scratch_take(FILL_SAMPLES * n * SCALAR_BYTES);
    for (index_t k = 0; lines && k < FILL_SAMPLES; k++)
        fetch_line(n, call->a, sampled_column(n, k), lines + k * n);
    bool is_filled = lines && are_rows_filled(n, FILL_SAMPLES, general(lines, n), call->magnitude);
    scratch_release(lines);
    return is_filled;
}
