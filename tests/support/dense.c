#include "dense.h"

#include "libraries.h"

#include <math.h>
#include <stdlib.h>

#define EACH(a, i, j)                      \
    for (long j = 0; j < (a).columns; j++) \
        for (long i = 0; i < (a).rows; i++)

static void *owned[256];
static int owned_count;

dense zeros(long rows, long columns) {
    if (owned_count == 256)
        abort();
    return (dense){rows, columns, owned[owned_count++] = calloc((size_t)(rows * columns) + 1, sizeof(cplx))};
}

void forget_dense(void) {
    while (owned_count > 0)
        free(owned[--owned_count]);
}

dense identity(long rows, long columns) {
    dense a = zeros(rows, columns);
    for (long i = 0; i < least(rows, columns); i++)
        AT(a, i, i) = 1;
    return a;
}

dense read_block(const array *a, long rows, long columns) {
    dense block = zeros(rows, columns);
    EACH(block, i, j) AT(block, i, j) = is_stored(a, i, j) ? get(a, i, j) : 0;
    return block;
}

void write_all(array *to, dense from) { EACH_STORED(to, i, j) put(to, i, j, AT(from, i, j)); }

dense transposed(dense a) {
    dense t = zeros(a.columns, a.rows);
    EACH(t, i, j) AT(t, i, j) = AT(a, j, i);
    return t;
}

dense adjoint(dense a) {
    dense t = transposed(a);
    EACH(t, i, j) AT(t, i, j) = conj(AT(t, i, j));
    return t;
}

dense product(dense a, dense b) {
    void (*zgemm)(int, int, int, int, int, int, const void *, const void *, int, const void *, int, const void *,
                  void *, int) = find_symbol(ORACLE, "cblas_zgemm");
    dense c = zeros(a.rows, b.columns);
    zgemm(102, 111, 111, (int)c.rows, (int)c.columns, (int)a.columns, &(cplx){1}, a.values, (int)most(1, a.rows),
          b.values, (int)most(1, b.rows), &(cplx){0}, c.values, (int)most(1, c.rows));
    return c;
}

dense triangle(dense a, char which) {
    dense t = zeros(a.rows, a.columns);
    EACH(t, i, j) AT(t, i, j) = i == j ? (which == 'l' ? 1 : AT(a, i, j)) : (i < j) == (which == 'U') ? AT(a, i, j) : 0;
    return t;
}

dense completed(dense a) {
    dense whole = zeros(a.rows, a.columns);
    EACH(whole, i, j) AT(whole, i, j) = i == j ? creal(AT(a, i, i)) : AT(a, i, j) + conj(AT(a, j, i));
    return whole;
}

dense scaled_columns(dense a, dense diagonal) {
    dense b = zeros(a.rows, a.columns);
    EACH(b, i, j) AT(b, i, j) = AT(a, i, j) * creal(diagonal.values[j]);
    return b;
}

double distance(dense a, dense b) {
    long double sum = 0;
    EACH(a, i, j) {
        cplx gap = b.values ? AT(a, i, j) - AT(b, i, j) : AT(a, i, j);
        sum += (long double)creal(gap) * creal(gap) + (long double)cimag(gap) * cimag(gap);
    }
    return (double)sqrtl(sum);
}

double norm(dense a) { return distance(a, (dense){0}); }

double departure_from_orthonormal(dense q) { return distance(product(adjoint(q), q), identity(q.columns, q.columns)); }

dense random_dense(generator *source, char precision, long rows, long columns) {
    dense a = zeros(rows, columns);
    EACH(a, i, j) AT(a, i, j) = random_scalar(source, precision);
    return a;
}
