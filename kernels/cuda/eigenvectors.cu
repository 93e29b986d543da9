/* Substitution with a few rows of a Schur form, less each vector's own eigenvalue. A thread takes one vector, or one
 * conjugate pair as a complex vector. Nothing is scaled, so the caller must look at the result's size. */
#include "cuda/operands.cuh"

namespace {

constexpr int THREADS = 64;

template <class C> DEVICE void exchange_if(bool wanted, C &a, C &b) {
    const C held = a;
    a = wanted ? b : a, b = wanted ? held : b;
}

template <class R> DEVICE Complex<R> at_least(R least_pivot, Complex<R> pivot) {
    return abs1(pivot) < least_pivot ? Complex<R>{least_pivot, 0} : pivot;
}

/* (x, y) = inv((a, b), (c, d)) (x, y), with complete pivoting. */
template <class C, class R> DEVICE void solve_pair(C a, C b, C c, C d, R least_pivot, C &x, C &y) {
    const bool swaps_rows = fmax(abs1(c), abs1(d)) > fmax(abs1(a), abs1(b));
    exchange_if(swaps_rows, a, c), exchange_if(swaps_rows, b, d), exchange_if(swaps_rows, x, y);
    const bool swaps_columns = abs1(b) > abs1(a);
    exchange_if(swaps_columns, a, b), exchange_if(swaps_columns, c, d);
    a = at_least(least_pivot, a);
    const C multiplier = -quotient(c, a);
    y = quotient(add_product(y, multiplier, x), at_least(least_pivot, add_product(d, multiplier, b)));
    x = quotient(add_product(x, -b, y), a);
    exchange_if(swaps_columns, x, y);
}

template <class T> __global__ void __launch_bounds__(THREADS) substitute(gpu_substitution call) {
    using R = RealOf<T>;
    using C = Complex<R>;
    const int64_t k = call.first_column + int64_t(blockIdx.x) * THREADS + threadIdx.x;
    const bool goes_up = call.t.part == GPU_UPPER;
    const int step = goes_up ? -1 : 1;
    auto below_diagonal = [&](int64_t i) {
        return !HAS_TWO_PARTS<T> && i >= 0 && i + 1 < call.n ? re(*item<T>(call.subdiagonal, i)) : 0;
    };
    auto t = [&](int64_t i, int64_t j) { return as<C>(conjugate_if(call.t.is_conjugated, *at<T>(call.t, i, j))); };
    if (k >= call.end_column || below_diagonal(k - 1) != 0)
        return;
    const bool is_pair = below_diagonal(k) != 0;
    auto get = [&](int64_t i) {
        const T own = *at<T>(call.x, i, k);
        return C{re(own), is_pair ? re(*at<T>(call.x, i, k + 1)) : im(own)};
    };
    auto set = [&](int64_t i, C x) {
        *at<T>(call.x, i, k) = as<T>(x);
        if (is_pair)
            *at<T>(call.x, i, k + 1) = make<T>(x.im);
    };

    /* The vector's own rows, as LAPACK chooses them. */
    C value = t(k, k);
    R first = 1, second = 1;
    if (is_pair) {
        const R above = re(goes_up ? t(k, k + 1) : t(k + 1, k)), below = below_diagonal(k);
        value.im = sqrt(fabs(above)) * sqrt(fabs(below));
        fabs(above) >= fabs(below) ? (second = value.im / above) : (first = -value.im / below);
        exchange_if(!goes_up, first, second);
        value.im = goes_up ? value.im : -value.im;
    }
    const R least_pivot = fmax(R(call.epsilon) * abs1(value), R(call.negligible));
    int64_t start = goes_up ? call.end_row - 1 : call.first_row, i = start;
    if (call.first_row <= k && k < call.end_row) {
        set(k, {first, 0});
        if (is_pair)
            set(k + 1, {0, second});
        start = goes_up ? k + is_pair : k, i = start + step * (1 + is_pair);
    }

    auto right_side = [&](int64_t row) {
        C sum = get(row);
        for (int64_t l = start; l != i; l += step)
            sum = add_product(sum, -t(row, l), get(l));
        return sum;
    };
    while (call.first_row <= i && i < call.end_row) {
        const R coupling = below_diagonal(goes_up ? i - 1 : i);
        C x = right_side(i);
        if (coupling == 0) {
            x = quotient(x, at_least(least_pivot, t(i, i) + -value));
        } else {
            C y = right_side(i + step);
            solve_pair(t(i, i) + -value, C{coupling, 0}, t(i + step, i), t(i + step, i + step) + -value, least_pivot, x,
                       y);
            set(i + step, y);
        }
        set(i, x);
        i += coupling == 0 ? step : 2 * step;
    }
}

} // namespace

void launch_substitution(const gpu_queue *on, gpu_type type, const gpu_substitution *call) {
    in_type(type, [=](auto zero) {
        substitute<decltype(zero)>
            <<<divide_up(call->end_column - call->first_column, THREADS), THREADS, 0, on->stream>>>(*call);
    });
}
