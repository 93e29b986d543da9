/* Level 2 on small matrices. A few outputs at a time are summed whole, in one narrow vector, and written once. So no
 * load waits for a store of another shape, which is where the column-wise kernels spend a small call's time. */
#define MOST_VECTOR_BYTES (IS_COMPLEX && !IS_SINGLE ? 64 : 32)
#include "cpu/columns.h"
#include "cpu/entries.h"

/* `count` rows of the stored matrix from i on, times x, over these columns. Only a partial vector has fewer than SPAN.
 */
INLINE vec along_rows(const level2_call *call, index_t i, index_t count, range columns, int direction,
                      const scalar *x) {
    enum { CHAINS = 4 / PARTS };
    index_t j = direction > 0 ? columns.first : columns.end - 1, left = length(columns);
    column_walk walk = walk_from(call, j, direction);
    walk.origin += i;
    dot_sum sums[CHAINS] = {0};
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): it loses track of how much of x was gathered */
    KEEP_LOOP
    for (; left % CHAINS != 0; left--, j += direction)
        sums[0] = add_to_combination(sums[0], load_some(next_column(&walk), count), x[j]);
    for (; left > 0; left -= CHAINS) {
        UNROLL
        for (int c = 0; c < CHAINS; c++, j += direction)
            sums[c] = add_to_combination(sums[c], load_some(next_column(&walk), count), x[j]);
    }
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    dot_sum sum = join_dots(sums[0], sums[1]);
    return combination(CHAINS == 2 ? sum : join_dots(sum, join_dots(sums[CHAINS - 2], sums[CHAINS - 1])),
                       is_conjugated(call->a));
}

/* The products of SPAN columns with x over these rows, from the end that `direction` leaves. */
INLINE vec along_columns(const scalar *const columns[SPAN], bool conjugated, range rows, int direction,
                         const scalar *x) {
    dot_sum sums[SPAN] = {0};
    index_t odd = length(rows) & (SPAN - 1), i = direction > 0 ? rows.first : rows.end - odd;
    if (odd > 0) {
        UNROLL
        for (int c = 0; c < SPAN; c++)
            sums[c] = add_to_dot(sums[c], load_few_or_zero(columns[c] + i, odd), load_few_or_zero(x + i, odd));
    }
    i += direction > 0 ? odd : -SPAN;
    for (index_t left = length(rows) - odd; left > 0; left -= SPAN, i += direction * (index_t)SPAN) {
        UNROLL
        for (int c = 0; c < SPAN; c++)
            sums[c] = add_to_dot(sums[c], load(columns[c] + i), load(x + i));
    }
    return dot_values(SPAN, sums, conjugated);
}

/* A partial group repeats its last column. */
INLINE void take_columns(column_walk *walk, index_t count, const scalar *columns[SPAN]) {
    UNROLL
    for (int c = 0; c < SPAN; c++)
        columns[c] = c == 0 || c < count ? next_column(walk) : columns[c - 1];
}

INLINE void find_columns(const level2_call *call, index_t j, index_t count, const scalar *columns[SPAN]) {
    column_walk walk = walk_from(call, j, 1);
    take_columns(&walk, count, columns);
}

INLINE scalar scalar_in(vec v, int c) { return make_scalar(v[c * PARTS], v[c * PARTS + PARTS - 1]); }

INLINE void deliver(const level2_call *call, index_t i, scalar sum) {
    *item(call->y, i) = scaled_output(call->beta, item(call->y, i)) + times(call->alpha, sum);
}

INLINE void multiply_general(const level2_call *call, bool by_dots, column_walk *walk, index_t i, index_t count,
                             const scalar *x) {
    const scalar *columns[SPAN];
    take_columns(walk, count, columns);
    vec sums = scale(call->alpha, by_dots ? along_columns(columns, is_conjugated(call->a), (range){0, call->m}, -1, x)
                                          : along_rows(call, i, count, (range){0, call->n}, 1, x));
    scalar *y = item(call->y, i);
    if (count == SPAN && call->y.inc == 1) {
        store(y, call->beta == 0 ? sums : add_scaled(call->beta, load(y), sums));
        return;
    }
    UNROLL
    for (int c = 0; c < SPAN; c++, y += call->y.inc)
        if (c < count)
            *y = scaled_output(call->beta, y) + scalar_in(sums, c);
}

/* The outputs of a triangle go in groups, and the odd ones stand at the tip, where they have no terms outside the
 * group's own square. */
typedef enum { MULTIPLIED, SOLVED, MIRRORED } treatment;

/* Entry (r, c) of the group's square as it is stored, or of its transpose. */
INLINE scalar entry(const scalar *const columns[SPAN], index_t i, bool by_dots, bool conjugated, int r, int c) {
    return conjugate_if(conjugated, by_dots ? columns[r][i + c] : columns[c][i + r]);
}

INLINE void multiply_mirrored(const level2_call *call, bool is_lower, index_t i, index_t count, const scalar *x) {
    const scalar *columns[SPAN];
    find_columns(call, i, count, columns);
    range before = {0, i}, after = {i + count, call->n};
    bool conjugated = is_conjugated(call->a), conjugated_mirror = IS_COMPLEX && !conjugated;
    vec far = along_rows(call, i, count, is_lower ? before : after, 1, x);
    if (count == SPAN)
        far += along_columns(columns, conjugated_mirror, is_lower ? after : before, is_lower ? -1 : 1, x);
    UNROLL
    for (int r = 0; r < SPAN; r++) {
        if (r >= count)
            break;
        scalar sum = scalar_in(far, r) + *(const real *)(columns[r] + i + r) * x[i + r];
        UNROLL
        for (int c = 0; c < SPAN; c++) {
            bool is_mirror = (c > r) == is_lower;
            if (c != r && c < count)
                sum = less_product(sum, -entry(columns, i, is_mirror, is_mirror ? conjugated_mirror : conjugated, r, c),
                                   x[i + c]);
        }
        deliver(call, i + r, sum);
    }
}

/* `x` holds the inputs of a product, and receives the unknowns of a solve. False if netlib would pass over a column. */
INLINE bool apply_to_group(const level2_call *call, treatment how, bool by_dots, bool forwards, index_t i,
                           index_t count, scalar *x) {
    const scalar *columns[SPAN];
    find_columns(call, i, count, columns);
    bool conjugated = is_conjugated(call->a), is_unit = call->a.kind == UNIT_TRIANGULAR;
    range earlier = forwards ? (range){0, i} : (range){i + count, call->n};
    vec far = count < SPAN || length(earlier) == 0 ? splat(0)
              : by_dots                            ? along_columns(columns, conjugated, earlier, forwards ? 1 : -1, x)
                                                   : along_rows(call, i, SPAN, earlier, forwards ? 1 : -1, x);
    scalar own[SPAN] = {0};
    UNROLL
    for (int step = 0; step < SPAN; step++) {
        int r = forwards ? step : SPAN - 1 - step;
        if (r >= count)
            continue;
        scalar *target = item(call->x, i + r);
        scalar value = how == SOLVED ? *target - scalar_in(far, r) : scalar_in(far, r);
        UNROLL
        for (int done = 0; done < step; done++) {
            int c = forwards ? done : SPAN - 1 - done;
            if (c < count)
                value = less_product(value, entry(columns, i, by_dots, conjugated, r, c), own[c]);
        }
        if (how == MULTIPLIED) {
            own[r] = -x[i + r];
            *target = value + (is_unit ? x[i + r] : entry(columns, i, by_dots, conjugated, r, r) * x[i + r]);
        } else if (!by_dots && UNLIKELY(value == 0)) {
            return false;
        } else {
            own[r] = is_unit ? value : quotient(value, entry(columns, i, by_dots, conjugated, r, r));
            if (!by_dots || count < SPAN)
                x[i + r] = own[r];
        }
    }
    if (how == SOLVED && by_dots && count == SPAN)
        store(x + i, joined(own));
    return true;
}

INLINE bool apply_to_groups(const level2_call *call, treatment how, bool by_dots, bool forwards, scalar *x) {
    index_t n = call->n, odd = n & (SPAN - 1);
    if (odd > 0 && how == MIRRORED)
        multiply_mirrored(call, !forwards, forwards ? 0 : n - odd, odd, x);
    else if (odd > 0 && !apply_to_group(call, how, by_dots, forwards, forwards ? 0 : n - odd, odd, x))
        return false;
    for (index_t done = odd; done < n; done += SPAN) {
        index_t i = forwards ? done : n - done - SPAN;
        if (how == MIRRORED)
            multiply_mirrored(call, !forwards, i, SPAN, x);
        else if (!apply_to_group(call, how, by_dots, forwards, i, SPAN, x))
            return false;
    }
    return true;
}

INLINE bool apply_to_triangle(const level2_call *call, treatment how, scalar *x) {
    bool forwards = visible_part(call->a) == LOWER;
    if (is_transposed(call->a))
        return forwards ? apply_to_groups(call, how, true, true, x) : apply_to_groups(call, how, true, false, x);
    return forwards ? apply_to_groups(call, how, false, true, x) : apply_to_groups(call, how, false, false, x);
}

INLINE void multiply_outputs(const level2_call *call, bool by_dots, const scalar *x) {
    index_t i = 0, count = y_length(call);
    column_walk walk = walk_from(call, 0, 1);
    walk.change = 0;
    for (; i + SPAN <= count; i += SPAN)
        multiply_general(call, by_dots, &walk, i, SPAN, x);
    if (i < count)
        multiply_general(call, by_dots, &walk, i, (count - i) & (SPAN - 1), x);
}

outcome multiply_small(const level2_call *shared_call) {
    const level2_call call = *shared_call; /* a copy cannot alias y, so it stays in registers */
    scalar copy[MAX_SMALL_X], *x = call.x.inc == 1 ? call.x.data : gather(x_length(&call), call.x, copy);
    if (call.a.stored == UPPER)
        apply_to_groups(&call, MIRRORED, false, true, x);
    else if (call.a.stored == LOWER)
        apply_to_groups(&call, MIRRORED, false, false, x);
    else if (is_transposed(call.a))
        multiply_outputs(&call, true, x);
    else
        multiply_outputs(&call, false, x);
    return DONE;
}

outcome multiply_small_triangle(const level2_call *shared_call) {
    const level2_call call = *shared_call;
    scalar x[MAX_SMALL_X];
    bool has_zero = false;
    for (index_t i = 0; i < call.n; i++)
        x[i] = *item(call.x, i), has_zero |= x[i] == 0;
    if (has_zero && !is_transposed(call.a))
        return DECLINED;
    apply_to_triangle(&call, MULTIPLIED, x);
    return DONE;
}

outcome solve_small_triangle(const level2_call *shared_call) {
    const level2_call call = *shared_call;
    scalar x[MAX_SMALL_X];
    if (!apply_to_triangle(&call, SOLVED, x))
        return DECLINED;
    for (index_t i = 0; i < call.n; i++)
        *item(call.x, i) = x[i]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): the groups cover x */
    return DONE;
}
