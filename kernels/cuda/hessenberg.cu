/* A panel of the reduction to Hessenberg form, in one launch. Each block keeps to its own rows of A, V and Y. A warp
 * takes a row of V and Y at a time, with a lane for each column, and all threads share the pass over the rest of A. */
#include "cuda/exchange.cuh"
#include "cuda/householder.cuh"

namespace {

constexpr int WARPS = 16, THREADS = WARPS * WARP, ROW_MULTIPLE = 4, LEAST_ROWS = 8;

template <class T> DEVICE T sum_of_lanes(T x) {
    return over_warp(x, [](T a, T b) { return a + b; });
}

/* This thread's share of a row of the trailing matrix times v: every `step`th term from `first` on, after the 1. */
template <class T>
DEVICE T times_tail(const gpu_hessenberg_panel &panel, int64_t i, int j, T factor, int first, int step) {
    constexpr int AT_ONCE = 64 / sizeof(T);
    const T *tail = at<T>(panel.a, 0, j), *a = at<T>(panel.a, i, 1);
    T sum = first == 0 ? a[j * panel.a.column_step] : T{};
    for (int64_t l = j + 1 + first; l < panel.m; l += AT_ONCE * step) {
        T entries[AT_ONCE], weights[AT_ONCE];
#pragma unroll
        for (int u = 0; u < AT_ONCE; u++) {
            const int64_t own = l + u * step;
            entries[u] = own < panel.m ? a[own * panel.a.column_step] : T{},
            weights[u] = own < panel.m ? tail[own] : T{};
        }
#pragma unroll
        for (int u = 0; u < AT_ONCE; u++)
            sum = add_product(sum, entries[u], factor * weights[u]);
    }
    return sum;
}

/* Leaves each column's tail unscaled, since other blocks may still be reading it. */
template <class T>
__global__ void __launch_bounds__(THREADS, 1)
    reduce_panel(gpu_hessenberg_panel panel, int64_t height, Exchange exchange) {
    __shared__ T t[WARP][WARP + 1], shares[THREADS];
    __shared__ GridSums<T, WARPS> grid;
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, k = int(panel.k);
    const int down = int(least(height, THREADS)), across = THREADS / down;
    const int64_t first = blockIdx.x * height, end = least(panel.m, first + height);
    T last_row = {}; /* of V, at the last column's diagonal */

    for (int j = 0; j < k; j++) {
        auto earlier = [&](const gpu_matrix &x, int64_t i) { return lane < j ? *at<T>(x, i, lane) : T{}; };
        auto subtract = [&](int64_t i, T term, RealOf<T> unit) {
            const T old = *at<T>(panel.a, i, j), b = unit * (old + -sum_of_lanes(term));
            __syncwarp();
            if (lane == 0)
                *at<T>(panel.a, i, j) = b;
            __syncwarp();
            return b;
        };

        /* b -= Y V^H e, and w = T^H V^H b */
        T sums = {}, w = {};
        if (j > 0) {
            for (int64_t i = first + warp; i < end; i += WARPS) {
                const T v = earlier(panel.v, i), b = subtract(i, earlier(panel.y, i) * conjugate_if(true, last_row), 1);
                sums = add_product(sums, conjugate_if(true, v), b);
            }
            sums = grid.add(exchange, sums, j);
            for (int c = 0; c < j; c++) {
                const T weight = from_lane(sums, c);
                if (c <= lane && lane < j)
                    w = add_product(w, conjugate_if(true, t[c][lane]), weight);
            }
        }

        /* b -= V w, and its tail's products with V and with itself */
        const bool leads = first <= j && j < end && (j - first) % WARPS == warp;
        T row = {};
        RealOf<T> unit = 1;
        int shift = 0;
        for (int retries = 0;; retries++, w = {}) {
            sums = {};
            for (int64_t i = first + warp; i < end; i += WARPS) {
                const T v = earlier(panel.v, i), b = subtract(i, v * w, i > j ? unit : 1);
                if (i > j)
                    sums = add_product(sums, conjugate_if(true, b), lane == j ? b : v);
                else if (i == j)
                    row = lane == j ? b : v;
            }
            __threadfence();
            sums = grid.add(exchange, sums, j + 1, &row, leads);
            const int more = shift_for_tail(sums, j, j + 1, retries);
            if (more == 0)
                break;
            unit = scalbn(RealOf<T>(1), more), shift += more;
        }
        __threadfence();
        const Reflector<T> h = reflector_for(from_lane(row, j), from_lane(re(sums), j), shift);
        const T overlap = lane < j ? conjugate_if(true, add_product(row, conjugate_if(true, h.factor), sums)) : T{};
        last_row = lane == j ? make<T>(1) : row;

        /* y = tau (A v - Y V^H v) */
        for (int64_t top = first; top < end; top += down) {
            const int64_t own = top + threadIdx.x % down;
            if (top > first)
                __syncthreads();
            if (own < end && threadIdx.x / down < across)
                shares[threadIdx.x] = times_tail(panel, own, j, h.factor, threadIdx.x / down, across);
            __syncthreads();
            for (int64_t i = top + warp; i < least(end, top + down); i += WARPS) {
                const T b = *at<T>(panel.a, i, j);
                T y = -(earlier(panel.y, i) * overlap);
                for (int group = lane; group < across; group += WARP)
                    y = y + shares[group * down + (i - top)];
                y = h.tau * sum_of_lanes(y);
                if (lane == j)
                    *at<T>(panel.y, i, j) = y, *at<T>(panel.v, i, j) = i > j ? h.factor * b : make<T>(i == j);
            }
        }
        __syncwarp();
        if (leads && lane == j)
            *at<T>(panel.a, j, j) = make<T>(h.beta), static_cast<T *>(panel.tau)[j] = h.tau;

        /* t = -tau T V^H v, by the warp that is the least likely to have rows */
        if (warp == WARPS - 1) {
            T entry = {};
            for (int c = 0; c < j; c++)
                entry = add_product(entry, t[lane][c], from_lane(overlap, c));
            t[lane][j] = lane == j ? h.tau : -(h.tau * entry);
        }
    }
    for (int j = 0; blockIdx.x == 0 && warp == WARPS - 1 && lane < k && j < k; j++)
        *at<T>(panel.t, lane, j) = t[lane][j];
}

} // namespace

void launch_hessenberg_panel(const gpu_queue *on, gpu_type type, const gpu_hessenberg_panel *panel) {
    int64_t blocks = least(on->processors, MOST_SUMMING_BLOCKS);
    int64_t height = most(LEAST_ROWS, divide_up(panel->m, blocks * ROW_MULTIPLE) * ROW_MULTIPLE);
    in_type(type, [=](auto zero) {
        using T = decltype(zero);
        launch_together(on, reduce_panel<T>, divide_up(panel->m, height), THREADS, *panel, height,
                        Exchange(on, (2 + MOST_RETRIES) * GPU_PANEL_WIDTH));
        gpu_matrix tails = block_at<T>(panel->a, 1, 0);
        tails.part = GPU_LOWER;
        if (panel->m > 1)
            launch_matrix_copy(on, type, panel->m - 1, panel->k, {1, 0}, block_at<T>(panel->v, 1, 0), nullptr, tails);
    });
}
