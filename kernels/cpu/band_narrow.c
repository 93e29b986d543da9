/* Level 2 on a band whose columns are too short for vectors. Each result is summed along its row and written once. */
#include "cpu/band_entries.h"
#include "cpu/columns.h"
#include "cpu/squares.h"

/* Result i has the term a[i ld + d step] x[i + d] for each of the offsets d. */
typedef struct {
    range offsets;
    index_t step;
    bool conjugated;
} diagonal_run;

/* A mirrored matrix has a run on each side of its main diagonal. */
typedef struct {
    const scalar *a;
    index_t ld;
    diagonal_run runs[2];
} diagonals;

#define STRIDED_PART(i) ((const real *)(from + (i) / PARTS * step))[is_real ? 0 : (i) % PARTS]
INLINE vec load_strided(const scalar *from, index_t step, bool is_real) { return (vec){EACH_LANE(STRIDED_PART)}; }

/* Netlib's tbmv passes over a column whose weight is zero. */
INLINE vec unless_zero(vec x, vec a) {
    lane_mask is_nonzero = x != 0;
    return only(IS_COMPLEX ? is_nonzero | (lane_mask)swap_parts((vec)is_nonzero) : is_nonzero, a);
}

INLINE void multiply_rows(const level2_call *call, const diagonals *band, int runs, bool skips_zeros, index_t i) {
    const scalar *a = band->a + i * band->ld, *x = call->x.data + i;
    dot_sum sum = {splat(0), splat(0)};
    UNROLL
    for (int r = 0; r < runs; r++) {
        diagonal_run run = band->runs[r];
        for (index_t d = run.offsets.first; d < run.offsets.end; d++) {
            vec terms = conjugate_lanes_if(run.conjugated, load_strided(a + d * run.step, band->ld, false));
            sum = add_to_dot(sum, skips_zeros ? unless_zero(load(x + d), terms) : terms, load(x + d));
        }
    }
    vec total = separate_sums(sum, false);
    if (runs == 2)
        total = multiply_add(load_strided(a, band->ld, true), load(x), total);
    else if (call->a.kind == UNIT_TRIANGULAR)
        total += load(x);
    total = scale(call->alpha, total);
    store(call->y.data + i, call->beta == 0 ? total : add_scaled(call->beta, load(call->y.data + i), total));
}

INLINE void multiply_row(const level2_call *call, const diagonals *band, int runs, bool skips_zeros, index_t i) {
    const scalar *a = band->a + i * band->ld, *x = call->x.data + i;
    scalar sum = runs == 2 ? *(const real *)a * *x : call->a.kind == UNIT_TRIANGULAR ? *x : 0;
    UNROLL
    for (int r = 0; r < runs; r++) {
        diagonal_run run = band->runs[r];
        for (index_t d = max(run.offsets.first, -i), end = min(run.offsets.end, x_length(call) - i); d < end; d++)
            if (!skips_zeros || x[d] != 0)
                sum += conjugate_if(run.conjugated, a[d * run.step]) * x[d];
    }
    call->y.data[i] = scaled_output(call->beta, call->y.data + i) + times(call->alpha, sum);
}

INLINE void multiply_outputs(const level2_call *call, int runs, bool skips_zeros, range outputs) {
    bool has_own_diagonal = runs == 2 || call->a.kind == UNIT_TRIANGULAR, conjugated = is_conjugated(call->a);
    index_t up = has_own_diagonal && call->a.stored == LOWER ? -1 : call->above,
            down = has_own_diagonal && call->a.stored == UPPER ? -1 : call->below;
    diagonal_run across = {{-down, up + 1}, call->a.ld - 1, conjugated},
                 along = {{-up, down + 1}, 1, conjugated ^ (IS_COMPLEX && runs == 2)};
    diagonals band = {
        column_origin(call, 0), call->a.ld, {runs == 1 && is_transposed(call->a) ? along : across, along}};
    index_t reach = max(up, down), end = min(outputs.end, x_length(call) - reach);
    for (index_t i = outputs.first; i < outputs.end;) {
        for (; i >= reach && i + SPAN <= end; i += SPAN)
            multiply_rows(call, &band, runs, skips_zeros, i);
        if (i < outputs.end)
            multiply_row(call, &band, runs, skips_zeros, i++);
    }
}

void multiply_narrow_band(const level2_call *shared_call, range outputs) {
    const level2_call call = *shared_call; /* a copy cannot alias y, so it stays in registers */
    if (is_mirrored(call.a))
        multiply_outputs(&call, 2, false, outputs);
    else if (call.a.kind != GENERAL && !is_transposed(call.a))
        multiply_outputs(&call, 1, true, outputs);
    else
        multiply_outputs(&call, 1, false, outputs);
}

/* The latest unknown stays in a register and comes last in each sum, so a step waits for one product and one division.
 * Untransposed, netlib passes over the columns of zero unknowns, and so does the slower loop while one is in reach. */
INLINE void substitute(const level2_call *call, index_t reach) {
    bool conjugated = is_conjugated(call->a), by_dots = is_transposed(call->a);
    index_t n = call->n, ld = call->a.ld, ahead = visible_part(call->a) == LOWER ? 1 : -1;
    index_t first = ahead > 0 ? 0 : n - 1, back = -ahead * (by_dots ? 1 : ld - 1), plain_from = reach;
    const scalar *a = column_origin(call, first) + first;
    scalar *x = call->x.data + first, latest = 0;
    for (index_t done = 0; done < n; done++, a += ahead * ld, x += ahead) {
        scalar value = *x;
        if (LIKELY(done >= plain_from)) {
            for (index_t d = reach; d > 1; d--)
                value = less_product(value, conjugate_if(conjugated, a[d * back]), x[-d * ahead]);
            if (reach > 0)
                value = less_product(value, conjugate_if(conjugated, a[back]), latest);
        } else {
            for (index_t d = min(reach, done); d > 0; d--)
                if (by_dots || x[-d * ahead] != 0)
                    value = less_product(value, conjugate_if(conjugated, a[d * back]), x[-d * ahead]);
        }
        if (UNLIKELY(value == 0) && !by_dots)
            plain_from = done + reach + 1;
        else if (call->a.kind == TRIANGULAR)
            value = quotient(value, conjugate_if(conjugated, *a));
        *x = latest = value;
    }
}

void solve_narrow_band(const level2_call *shared_call) {
    enum { MOST_UNROLLED = 7 };
    const level2_call call = *shared_call;
    index_t reach = call.below + call.above;
    UNROLL
    for (index_t known = 1; known <= min(NARROW_REACH, MOST_UNROLLED); known++) {
        if (reach == known) {
            substitute(&call, known);
            return;
        }
    }
    substitute(&call, reach);
}
