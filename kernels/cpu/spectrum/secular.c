/* The secular equation of divide and conquer. The steps towards a root are Ren-Cang Li's (LAPACK Working Note 89),
 * kept inside a bracket, and the vectors are Gu and Eisenstat's. */
#include "cpu/spectrum/entries.h"

enum { TRUSTED_STEPS = 12 }; /* after these every other step is a bisection, so the search always ends */

/* A pole's distance from an origin is (pole - origin) (pole + origin), or just the first factor. */
typedef struct {
    vec origin, addend;
    double weight;
} frame;

INLINE frame frame_at(const secular_equation *equation, vec origin) {
    return (frame){origin, equation->is_squared ? origin : splat(1), equation->is_squared};
}

INLINE vec distance(frame from, vec pole) {
    return (pole - from.origin) * multiply_add(pole, splat(from.weight), from.addend);
}

/* The sums over the poles below and above a root, and their derivatives. */
typedef struct {
    vec below, above, below_slope, above_slope;
} evaluation;

/* Lane l seeks root first + l. Each sum runs from its far poles to its near ones, which is from small to large. */
INLINE evaluation evaluate(const secular_equation *equation, index_t first, frame from, vec offset) {
    evaluation sums = {0};
    const double *poles = equation->poles, *z = equation->z;
    index_t end = min(equation->n, first + LANES);
    for (index_t i = 0; i <= first; i++) {
        vec ratio = splat(z[i]) / (distance(from, splat(poles[i])) - offset);
        sums.below = multiply_add(ratio, splat(z[i]), sums.below);
        sums.below_slope = multiply_add(ratio, ratio, sums.below_slope);
    }
    for (index_t i = equation->n - 1; i >= end; i--) {
        vec ratio = splat(z[i]) / (distance(from, splat(poles[i])) - offset);
        sums.above = multiply_add(ratio, splat(z[i]), sums.above);
        sums.above_slope = multiply_add(ratio, ratio, sums.above_slope);
    }
    for (index_t i = first + 1; i < end; i++) {
        vec ratio = splat(z[i]) / (distance(from, splat(poles[i])) - offset);
        vec above = choose(lanes_below(i - first), ratio, splat(0)), below = ratio - above;
        sums.below = multiply_add(below, splat(z[i]), sums.below);
        sums.below_slope = multiply_add(below, below, sums.below_slope);
        sums.above = multiply_add(above, splat(z[i]), sums.above);
        sums.above_slope = multiply_add(above, above, sums.above_slope);
    }
    return sums;
}

/* The root of c x^2 - a x + b that lies between two poles, without cancellation. */
INLINE vec inner_root(vec a, vec b, vec c) {
    vec radical = square_roots(absolute(a * a - 4 * b * c));
    vec divisor = choose(a > 0, a + radical, 2 * c);
    return choose(a > 0, 2 * b, a - radical) / choose(divisor == 0, splat(1), divisor);
}

typedef struct {
    frame from;
    lane_mask looks_up;  /* the origin is the pole below the root */
    vec sign;            /* of the offset */
    vec other;           /* the pole at the other end of the root's interval, seen from the origin */
    vec weight;          /* of the origin */
    vec low, high, size; /* of the offset: its bounds, and the present guess */
} search;

INLINE vec guess_within(const search *s, vec proposal, lane_mask is_allowed) {
    vec middle = choose(s->low > 0, square_roots(s->low * s->high), s->high * 0x1p-8);
    middle = choose(2 * s->low > s->high, (s->low + s->high) / 2, middle);
    return choose(is_allowed & (proposal > s->low) & (proposal < s->high), proposal, middle);
}

/* The value in the middle of the interval tells which end is nearer. The first guess takes both ends exactly, and the
 * other poles as a constant. The last root gets an upper end without weight, far enough away never to be the nearer. */
INLINE search begin_search(const secular_equation *equation, index_t first) {
    index_t n = equation->n;
    lane_mask is_last = ~lanes_below(min(LANES, n - 1 - first));
    double total = 0;
    for (index_t i = 0; first + LANES >= n && i < n; i++)
        total += equation->z[i] * equation->z[i];
    vec lower = load_padded(equation->poles, first, n), upper = load_padded(equation->poles, first + 1, n);
    vec lower_z = load_padded(equation->z, first, n);
    vec upper_z = choose(is_last, splat(0), load_padded(equation->z, first + 1, n));
    vec width = choose(is_last, splat(4 * total), distance(frame_at(equation, lower), upper));

    evaluation middle = evaluate(equation, first, frame_at(equation, lower), width / 2);
    vec value = 1 + middle.below + middle.above;
    search s = {.looks_up = (value >= 0) | is_last, .high = width * 0.75};
    s.from = frame_at(equation, choose(s.looks_up, lower, upper));
    s.sign = choose(s.looks_up, splat(1), splat(-1));
    s.other = s.sign * width;
    s.weight = choose(s.looks_up, lower_z * lower_z, upper_z * upper_z);
    vec rest = value + (lower_z * lower_z - upper_z * upper_z) / (width / 2);
    vec guess = inner_root(rest * s.other + lower_z * lower_z + upper_z * upper_z, s.weight * s.other, rest);
    s.size = guess_within(&s, s.sign * guess, ~(lane_mask){0});
    return s;
}

/* Each step matches value and slope by two poles and a constant. The origin gets either its own weight or that of
 * all the poles on its side, and a lane changes over when its present choice crawls. */
INLINE void finish_search(const secular_equation *equation, index_t first, search *s) {
    lane_mask is_open = ~(lane_mask){0}, lumps_side = ~lanes_below(min(LANES, equation->n - 1 - first));
    vec previous = splat(0);
    for (int step = 0; any_lane(is_open); step++) {
        vec offset = s->sign * s->size, to_other = s->other - offset;
        evaluation sums = evaluate(equation, first, s->from, offset);
        vec value = 1 + sums.below + sums.above, slope = sums.below_slope + sums.above_slope;
        lane_mask is_short = s->sign * value < 0;
        s->low = choose(is_short, s->size, s->low), s->high = choose(is_short, s->high, s->size);
        lumps_side ^= (value * previous > 0) & (10 * absolute(value) > absolute(previous));
        previous = value;

        vec own_slope =
            choose(lumps_side, choose(s->looks_up, sums.below_slope, sums.above_slope), s->weight / (offset * offset));
        vec product = -offset * to_other;
        vec proposal = s->size + s->sign * inner_root((to_other - offset) * value - product * slope, product * value,
                                                      value + offset * own_slope - to_other * (slope - own_slope));
        lane_mask goes_on = (absolute(value) > equation->tolerance * (1 + sums.above - sums.below + s->size * slope)) &
                            (s->high - s->low > equation->tolerance * s->high);
        vec next = guess_within(s, proposal, (lane_mask){0} - (step < TRUSTED_STEPS || step % 2));
        s->size = choose(is_open & (goes_on | (next == proposal)), next, s->size);
        is_open &= goes_on;
    }
}

void find_roots(const secular_equation *equation, range roots) {
    for (index_t first = roots.first; first < roots.end; first += LANES) {
        search s = begin_search(equation, first);
        finish_search(equation, first, &s);
        store_some(equation->origins + first, roots.end - first, s.from.origin);
        store_some(equation->offsets + first, roots.end - first, s.sign * s.size);
    }
}

void fit_z(const secular_equation *equation, range entries) {
    for (index_t first = entries.first; first < entries.end; first += LANES) {
        frame from = frame_at(equation, load_padded(equation->poles, first, entries.end));
        vec product = splat(1);
        for (index_t j = 0; j < equation->n; j++) {
            vec to_pole = distance(from, splat(equation->poles[j]));
            product *= (distance(from, splat(equation->origins[j])) + equation->offsets[j]) /
                       choose(to_pole == 0, splat(1), to_pole);
        }
        vec size = square_roots(absolute(product));
        store_some(equation->z + first, entries.end - first,
                   choose(load_padded(equation->z, first, entries.end) < 0, -size, size));
    }
}

INLINE vec right_entry(const secular_equation *equation, index_t i, frame from, vec offset) {
    return splat(equation->z[i]) / (distance(from, splat(equation->poles[i])) - offset);
}

void find_scales(const secular_equation *equation, range roots) {
    for (index_t first = roots.first; first < roots.end; first += LANES) {
        frame from = frame_at(equation, load_padded(equation->origins, first, roots.end));
        vec offset = load_padded(equation->offsets, first, roots.end), left = splat(1), right = splat(0);
        for (index_t i = 0; i < equation->n; i++) {
            vec entry = right_entry(equation, i, from, offset), stretched = entry * equation->poles[i];
            right = multiply_add(entry, entry, right), left = multiply_add(stretched, stretched, left);
        }
        store_some(equation->left_scales + first, roots.end - first, 1 / square_roots(left));
        store_some(equation->right_scales + first, roots.end - first, 1 / square_roots(right));
    }
}

typedef float single_vec __attribute__((vector_size(VECTOR_BYTES / 2), aligned(1), may_alias));

void fill_vectors(const secular_equation *shared_equation, range roots, const secular_rows *shared_to) {
    const secular_equation equation = *shared_equation; /* copies cannot alias the result */
    const secular_rows to = *shared_to;
    for (index_t first = roots.first; first < roots.end; first += LANES) {
        frame from = frame_at(&equation, load_padded(equation.origins, first, roots.end));
        vec offset = load_padded(equation.offsets, first, roots.end);
        vec scale = load_padded(to.is_left ? equation.left_scales : equation.right_scales, first, roots.end);
        for (index_t l = 0, place = first - roots.first; l < to.count; l++, place += to.ld) {
            index_t i = to.rows[l];
            vec entry = right_entry(&equation, i, from, offset);
            if (to.is_left)
                entry = i == 0 ? splat(-1) : entry * equation.poles[i];
            if (to.is_single)
                *(single_vec *)((float *)to.data + place) = __builtin_convertvector(entry * scale, single_vec);
            else
                store((double *)to.data + place, entry * scale);
        }
    }
}
