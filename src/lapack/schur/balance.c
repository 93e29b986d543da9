/* Balancing (Parlett and Reinsch, 1969), with the 2-norms of James, Langou and Lowery (2014). It visits the rows in
 * LAPACK's order, because programs see the permutation. */
#include "lapack/qr/kin.h"
#include "lapack/schur/blocks.h"
#include "runtime/pool.h"

static void swap_vectors(index_t n, vector x, vector y) {
    if (x.data != y.data && n > 0)
        run_step(&cpu_executor, OP(swap), &(update_call){.n = n, .x = x, .y = y});
}

static bool is_isolated(vector line, range active, index_t own) {
    for (index_t i = active.first; i < active.end; i++)
        if (i != own && *item(line, i) != 0)
            return false;
    return true;
}

static void interchange(index_t n, matrix a, balancing *how, index_t from, index_t to) {
    range active = how->active;
    how->factors[to] = (real)(from + 1);
    swap_vectors(active.end, column_of(a, from), column_of(a, to));
    swap_vectors(n - active.first, tail_of(row_of_matrix(a, from), active.first),
                 tail_of(row_of_matrix(a, to), active.first));
}

/* Rows that hold an eigenvalue alone go to the bottom, and then such columns to the left. */
static void isolate_eigenvalues(index_t n, matrix a, balancing *how) {
    range *active = &how->active;
    for (index_t before = 0; before != length(*active);) {
        before = length(*active);
        for (index_t i = active->end - 1; i >= 0 && active->end > 1; i--)
            if (is_isolated(row_of_matrix(a, i), *active, i))
                interchange(n, a, how, i, active->end - 1), active->end--;
    }
    for (index_t before = 1; before != length(*active);) {
        before = length(*active);
        for (index_t j = active->first; j < active->end; j++)
            if (is_isolated(column_of(a, j), *active, j))
                interchange(n, a, how, j, active->first), active->first++;
    }
}

static real largest_modulus(index_t n, vector x) {
    reduction largest;
    run_step(&cpu_executor, OP(iamax), &(reduce_call){n, x, x, &largest, false});
    return modulus(*item(x, largest.position));
}

/* Doubles the smaller norm and halves the larger until they are within a factor of two, or something nears the end of
 * the range. Returns the factor of the smaller. */
static real equalizing_factor(real *small, real small_entry, real *large, real large_entry, bool goes_past_tie) {
    const real least = 2 * NEGLIGIBLE, most = 1 / least;
    real factor = 1;
    while ((*small < *large / 2 || (goes_past_tie && *small == *large / 2)) &&
           larger(factor, larger(*small, small_entry)) < most && *large / 2 > least && large_entry > least)
        factor *= 2, *small *= 2, small_entry *= 2, *large /= 2, large_entry /= 2;
    return factor;
}

typedef enum { KEPT, RESCALED, MET_NAN } line_outcome;

INLINE bool are_balanced(real c, real r) { return c == 0 || r == 0 || (isgreaterequal(c, r / 2) && c / 2 < r); }

enum { SCREENED_LINES = 512, LINES_PER_TASK = 16 };

typedef struct {
    matrix a;
    range active;
    index_t first;
    bool is_balanced[SCREENED_LINES];
} screening;

static void screen_lines(void *context, index_t task, int worker) {
    (void)worker;
    screening *job = context;
    index_t first = job->active.first, order = length(job->active);
    for (range own = piece_of(job->active.end - job->first, LINES_PER_TASK, task); own.first < own.end; own.first++) {
        index_t i = job->first + own.first;
        job->is_balanced[own.first] =
            are_balanced(norm_of(&cpu_executor, order, tail_of(column_of(job->a, i), first)),
                         norm_of(&cpu_executor, order, tail_of(row_of_matrix(job->a, i), first)));
    }
}

/* Returns the first of these lines that may need scaling. Reading rows is slow, and threads can share it for as long as
 * nothing changes. */
static index_t skip_balanced(matrix a, range active, range lines) {
    int width = length(active) < SCREENED_LINES ? 1 : width_for(length(lines) * length(active));
    if (width <= 2)
        return lines.first;
    screening job = {a, active, .first = lines.first};
    parallel_for(width, divide_up(length(lines), LINES_PER_TASK), screen_lines, &job);
    while (lines.first < lines.end && job.is_balanced[lines.first - job.first])
        lines.first++;
    return lines.first;
}

static line_outcome balance_line(const executor *on, index_t n, matrix a, balancing *how, index_t i) {
    const real worthwhile = (real)0.95;
    range active = how->active;
    vector column = column_of(a, i), row = tail_of(row_of_matrix(a, i), active.first);
    real c = norm_of(on, length(active), tail_of(column, active.first)), r = norm_of(on, length(active), row);
    if (are_balanced(c, r))
        return KEPT;
    if (isnan(c + r))
        return MET_NAN;
    real column_entry = largest_modulus(active.end, column), row_entry = largest_modulus(n - active.first, row);
    real before = c + r;
    real factor = c < r ? equalizing_factor(&c, column_entry, &r, row_entry, false)
                        : 1 / equalizing_factor(&r, row_entry, &c, column_entry, true);
    real earlier = how->factors[i];
    if (!(c + r < worthwhile * before) || (factor < 1 && earlier < 1 && factor * earlier <= NEGLIGIBLE) ||
        (factor > 1 && earlier > 1 && earlier >= 1 / NEGLIGIBLE / factor))
        return KEPT;
    scalar diagonal = *entry(a, i, i);
    how->factors[i] *= factor, *entry(a, i, i) = 0;
    scal(on, n - active.first, 1 / factor, row), scal(on, active.end, factor, column);
    *entry(a, i, i) = diagonal;
    return RESCALED;
}

bool balance(const executor *on, index_t n, matrix a, balancing *how) {
    how->active = (range){0, n};
    if (how->permutes && n > 0)
        isolate_eigenvalues(n, a, how);
    for (index_t i = how->active.first; i < how->active.end; i++)
        how->factors[i] = 1;
    for (bool has_changed = how->scales && (length(how->active) > 1 || !how->permutes); has_changed;) {
        has_changed = false;
        for (range lines = {0, how->active.first}; lines.end < how->active.end;) {
            lines = (range){lines.end, min(how->active.end, lines.end + SCREENED_LINES)};
            for (index_t i = skip_balanced(a, how->active, lines); i < lines.end; i++) {
                line_outcome result = balance_line(on, n, a, how, i);
                if (result == MET_NAN)
                    return false;
                has_changed |= result == RESCALED;
            }
        }
    }
    return true;
}

void unbalance(const balancing *how, side which, index_t n, index_t count, matrix v) {
    range active = how->active;
    bool scales = false;
    for (index_t i = active.first; how->scales && length(active) > 1 && i < active.end; i++)
        scales |= how->factors[i] != 1;
    for (index_t j = 0; j < count; j++) {
        scalar *x = entry(v, 0, j);
        for (index_t i = active.first; scales && i < active.end; i++)
            x[i] = which == RIGHT ? x[i] * how->factors[i] : x[i] / how->factors[i];
        for (index_t step = 0; how->permutes && step < n - length(active); step++) {
            index_t i = step < active.first ? active.first - 1 - step : step + length(active);
            SWAP(x[i], x[(index_t)how->factors[i] - 1]);
        }
    }
}
