/* Exports srotg_ drotg_ crotg_ zrotg_ srotmg_ drotmg_
 * cblas_srotg cblas_drotg cblas_crotg cblas_zrotg cblas_srotmg cblas_drotmg
 *
 * These work on a few scalars, so there is no back end to choose. In wide_real no square overflows or underflows. */
#include "entry/entry.h"

#if IS_COMPLEX
static void rotg(scalar *a, const scalar *b, real *c, scalar *s) {
    if (*b == 0) {
        *c = 1, *s = 0;
        return;
    }
    wide_real a_size = sqrt(wide_square(*a)), radius = sqrt(wide_square(*a) + wide_square(*b));
    wide_scalar phase = *a == 0 ? 1 : (wide_scalar)*a / a_size;
    *c = *a == 0 ? 0 : (real)(a_size / radius);
    *s = (scalar)(phase * (wide_scalar)conjugate(*b) / radius);
    *a = (scalar)(phase * radius);
}
#else
/* b receives the one number from which c and s can be rebuilt. */
static void rotg(real *a, real *b, real *c, real *s) {
    if (*b == 0) {
        *c = 1, *s = 0, *b = 0;
    } else if (*a == 0) {
        *c = 0, *s = 1, *a = *b, *b = 1;
    } else {
        bool a_leads = fabs(*a) > fabs(*b);
        wide_real radius = copysign(sqrt(wide_square(*a) + wide_square(*b)), a_leads ? *a : *b);
        *c = (real)(*a / radius);
        *s = (real)(*b / radius);
        *a = (real)radius;
        *b = a_leads ? *s : *c != 0 ? 1 / *c : 1;
    }
}
#endif

EXPORT void FORTRAN(rotg)(scalar *a, scalar *b, real *c, scalar *s) { rotg(a, b, c, s); }
EXPORT void CBLAS(rotg)(cblas_array *a, cblas_array *b, real *c, cblas_array *s) { rotg(a, b, c, s); }

#if !IS_COMPLEX
typedef enum { IDENTITY = -2, FULL_FORM = -1, UNIT_DIAGONAL = 0, UNIT_CORNERS = 1 } rotation_form;

/* Brings a weight near 1 by powers of 4096^2, and returns the factor that makes up for it in a row of the matrix.
 * An infinite weight can never get there, and would keep netlib's loop going for ever. */
static real normalize_weight(real *weight) {
    const real step = 4096, largest = step * step, smallest = (real)5.9604645e-8;
    real factor = 1;
    while (*weight != 0 && isfinite(*weight) && (fabs(*weight) <= smallest || fabs(*weight) >= largest)) {
        real change = fabs(*weight) >= largest ? step : 1 / step;
        *weight /= change * change;
        factor *= change;
    }
    return factor;
}

static void refuse_rotation(real *d1, real *d2, real *x1, real *param) {
    *d1 = *d2 = *x1 = 0;
    param[0] = FULL_FORM;
    param[1] = param[2] = param[3] = param[4] = 0;
}

/* Finds H with H (x1, y1) = (x1', 0) and H^T diag(d1', d2') H = diag(d1, d2), by Hammarling's fast rotation. */
static void rotmg(real *d1, real *d2, real *x1, real y1, real *param) {
    if (*d1 < 0) {
        refuse_rotation(d1, d2, x1, param);
        return;
    }
    real weighted_x = *d1 * *x1, weighted_y = *d2 * y1;
    if (weighted_y == 0) {
        param[0] = IDENTITY;
        return;
    }
    rotation_form form = fabs(weighted_x * *x1) > fabs(weighted_y * y1) ? UNIT_DIAGONAL : UNIT_CORNERS;
    real h11 = 1, h21 = -1, h12 = 1, h22 = 1;
    if (form == UNIT_DIAGONAL)
        h21 = -y1 / *x1, h12 = weighted_y / weighted_x;
    else
        h11 = weighted_x / weighted_y, h22 = *x1 / y1;
    real determinant = h11 * h22 - h12 * h21;
    if (form == UNIT_DIAGONAL ? !(determinant > 0) : weighted_y * y1 < 0) {
        refuse_rotation(d1, d2, x1, param);
        return;
    }
    if (form == UNIT_CORNERS)
        SWAP(*d1, *d2);
    *d1 /= determinant;
    *d2 /= determinant;
    real first_row = normalize_weight(d1), second_row = normalize_weight(d2);
    *x1 = (form == UNIT_DIAGONAL ? *x1 : y1) * determinant * first_row;
    if (first_row != 1 || second_row != 1)
        form = FULL_FORM;
    param[0] = (real)form;
    if (form != UNIT_DIAGONAL)
        param[1] = h11 * first_row, param[4] = h22 * second_row;
    if (form != UNIT_CORNERS)
        param[2] = h21 * second_row, param[3] = h12 * first_row;
}

EXPORT void FORTRAN(rotmg)(real *d1, real *d2, real *x1, const real *y1, real *param) { rotmg(d1, d2, x1, *y1, param); }
EXPORT void CBLAS(rotmg)(real *d1, real *d2, real *x1, real y1, real *param) { rotmg(d1, d2, x1, y1, param); }
#endif
