/* A panel of Cholesky's factor, from its diagonal down. Every block factors the diagonal square for itself, beside its
 * own rows, so no block waits for another. A thread keeps one row in registers. */
#include "cuda/operands.cuh"

namespace {

constexpr int THREADS = 128;

template <class T> constexpr int WIDTH = sizeof(T) == 16 ? 32 : 64;

template <class T> struct Square {
    alignas(16) T columns[WIDTH<T>][WIDTH<T>]; /* each from its diagonal down */
    RealOf<T> diagonal[WIDTH<T> + 1];          /* an entry lacks only the term from the column before it */
};

/* A pivot's root and the reciprocal of that. sqrt and division have branches, which would keep the compiler from
 * hiding them behind a row's update, so a moderate pivot takes Newton's method, which rounds as they do. */
template <class R> struct Pivot {
    R square, root, inverse;

    DEVICE void start(R value) {
        square = value;
        if constexpr (sizeof(R) == 4) {
            asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
        } else {
            asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(square));
            const R error = fma(-square * inverse, inverse, R(1));
            inverse = fma(inverse * error, fma(R(0.375), error, R(0.5)), inverse);
        }
        root = square * inverse;
        root = fma(fma(-root, root, square), R(0.5) * inverse, root);
        inverse = fma(fma(-root, inverse, R(1)), inverse, inverse);
    }

    DEVICE bool is_positive() {
        if (square > 0 && !is_moderate(square))
            root = sqrt(square), inverse = 1 / root;
        return square > 0;
    }
};

template <class T> struct Row {
    T values[WIDTH<T>];
    T *next; /* in A, for a row below the square */
    int64_t step;
    Pivot<RealOf<T>> pivot;

    /* Takes columns j to `end`, of which at most LIVE are left. Each shifts the values by one place, so that the loop
     * need not be unrolled. All threads work out the next pivot, which saves a barrier. Returns where it has stopped.
     */
    template <int LIVE> DEVICE int eliminate(Square<T> &square, int j, int end) {
        const int i = threadIdx.x;
#pragma unroll 1
        for (; j < end && pivot.is_positive(); j++) {
            const T l = i == j ? make<T>(pivot.root) : pivot.inverse * values[0];
            if (j <= i && i < WIDTH<T>)
                square.columns[j][i - j] = l;
            if (i == j + 1)
                square.diagonal[i] = re(values[1]);
            if (next)
                *next = l, next += step;
            __syncthreads();
            const T *column = square.columns[j];
            pivot.start(re(add_product(make<T>(square.diagonal[j + 1]), -column[1], conjugate_if(true, column[1]))));
#pragma unroll
            for (int c = 1; c < LIVE; c++)
                values[c - 1] = add_product(values[c], -l, conjugate_if(true, column[c]));
        }
        return j;
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS) factor_columns(gpu_cholesky_panel panel, unsigned *arrivals) {
    constexpr int HALF = WIDTH<T> / 2;
    __shared__ Square<T> square;
    const int n = int(panel.n);
    const bool is_in_square = threadIdx.x < WIDTH<T>;
    const int64_t i =
        is_in_square ? threadIdx.x : n + int64_t(blockIdx.x) * (THREADS - WIDTH<T>)+(threadIdx.x - WIDTH<T>);
    const int stored = is_in_square ? (i < n ? int(i) + 1 : 0) : i < panel.m ? n : 0;
    Row<T> row;
    row.next = !is_in_square && stored > 0 ? at<T>(panel.a, i, 0) : nullptr, row.step = panel.a.column_step;
    row.pivot.start(re(*at<T>(panel.a, 0, 0)));
    const T *from = at<T>(panel.a, i, 0);
#pragma unroll
    for (int c = 0; c < WIDTH<T>; c++, from += row.step)
        row.values[c] = c < stored ? *from : T{};
    if (*panel.info != 0)
        return;

    int done = row.template eliminate<WIDTH<T>>(square, 0, min(n, HALF));
    /* The last block to have read the square is the one that may overwrite it. */
    __syncthreads();
    const bool is_last = threadIdx.x == 0 && atomicInc(arrivals, gridDim.x - 1) == gridDim.x - 1;
    if (done == HALF)
        done = row.template eliminate<HALF>(square, HALF, n);
    if (!__syncthreads_or(is_last))
        return;
    const int own = threadIdx.x % WIDTH<T>;
    for (int j = threadIdx.x / WIDTH<T>; j < done && j <= own && own < n; j += THREADS / WIDTH<T>)
        *at<T>(panel.a, own, j) = square.columns[j][own - j];
    if (done < n && threadIdx.x == 0)
        *at<T>(panel.a, done, done) = make<T>(row.pivot.square), *panel.info = panel.first + done + 1;
}

} // namespace

int64_t gpu_cholesky_width(gpu_type type) {
    return in_type(type, [](auto zero) { return WIDTH<decltype(zero)>; });
}

void launch_cholesky(const gpu_queue *on, gpu_type type, const gpu_cholesky_panel *panel) {
    in_type(type, [=](auto zero) {
        using T = decltype(zero);
        int64_t blocks = most(1, divide_up(panel->m - panel->n, THREADS - WIDTH<T>));
        factor_columns<T><<<blocks, THREADS, 0, on->stream>>>(*panel, on->arrivals);
    });
}
