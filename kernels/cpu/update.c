/* Level-1 kernels that write vectors. */
#include "cpu/entries.h"
#include "cpu/map.h"

INLINE vec_pair blend(const factor *f, vec x, vec y, vec z) {
    return (vec_pair){z, add_product(f[0], x, product_with(f[1], y))};
}
INLINE vec_pair real_multiple(const factor *f, vec x, vec y, vec z) {
    return (void)y, (vec_pair){z, f[0].straight * x};
}

INLINE vec_pair cleared(const factor *f, vec x, vec y, vec z) {
    return (void)f, (void)x, (void)y, (vec_pair){z, splat(0)};
}

outcome axpy(const update_call *call) {
    map_into(call->n, add_multiple, (factor[]){factor_of(call->alpha)}, call->x.data, call->y.data);
    return DONE;
}

outcome scal(const update_call *call) {
    map_into(call->n, multiple, (factor[]){factor_of(call->alpha)}, call->x.data, call->y.data);
    return DONE;
}

outcome real_scal(const update_call *call) {
    map_into(call->n, real_multiple, (factor[]){factor_of(call->alpha)}, call->x.data, call->y.data);
    return DONE;
}

/* A zero factor hides its operand, NaN and all. */
void axpby(const update_call *call) {
    scalar *y = call->y.data;
    if (call->alpha == 0 && call->beta == 0 && call->n < ALIGN_FROM)
        map_short(call->n, (map_plan){cleared, NULL, y, y, y, false});
    else if (call->alpha == 0 && call->beta == 0)
        memset(y, 0, (size_t)call->n * sizeof *y);
    else if (call->alpha == 0)
        (im(call->beta) == 0 ? real_scal : scal)(&(update_call){call->n, call->y, call->y, .alpha = call->beta});
    else if (call->beta == 0)
        scal(call);
    else if (call->beta == 1)
        axpy(call);
    else
        map_into(call->n, blend, (factor[]){factor_of(call->alpha), factor_of(call->beta)}, call->x.data, y);
}

static NOINLINE outcome copy_by_libc(const update_call *call) {
    memmove(call->y.data, call->x.data, (size_t)call->n * sizeof(scalar));
    return DONE;
}

outcome copy(const update_call *call) {
    enum { LIBC_WINS_FROM = 64 * KIB }; /* it can write whole cache lines without reading them first */
    if (UNLIKELY(call->n >= LIBC_WINS_FROM / SCALAR_BYTES))
        return copy_by_libc(call);
    map_into(call->n, unchanged, NULL, call->x.data, call->y.data);
    return DONE;
}

outcome swap(const update_call *call) {
    map(call->n, (map_plan){exchanged, NULL, call->x.data, call->y.data, call->x.data, true});
    return DONE;
}

outcome rotate(const rotate_call *call) {
    factor entries[] = {factor_of(call->xx), factor_of(call->xy), factor_of(call->yx), factor_of(call->yy)};
    map(call->n, (map_plan){rotated, entries, call->x.data, call->y.data, call->x.data, true});
    return DONE;
}
