/* QR of a narrow panel. Each lane keeps a strip of one column in registers. A column's tail times all columns gives
 * its reflector, that reflector's effect and a column of S, so each costs one exchange between the blocks. A panel too
 * tall for the registers passes through V instead. */
#include "cuda/exchange.cuh"
#include "cuda/householder.cuh"

namespace {

constexpr int WARPS = 8, TURNED_ROWS = 8;
static_assert(GPU_PANEL_WIDTH == WARP, "a lane for each column");

template <class T> constexpr int ROWS = sizeof(T) == 16 ? 16 : 32;

/* A finished row is zero here, so no sum needs a mask. */
template <class T> struct Strip {
    const gpu_qr_panel &panel;
    int64_t top;
    T values[ROWS<T>];

    DEVICE bool holds(int r, int column, int first) const {
        return top + r >= first && top + r < panel.m && column < panel.n;
    }

    /* Neighbouring lanes take neighbouring rows of A, and pass them on through `tile`. */
    template <bool LOADS> DEVICE void move(T (&tile)[WARP][TURNED_ROWS + 1], int first) {
        const int lane = threadIdx.x % WARP;
#pragma unroll
        for (int base = 0; base < ROWS<T>; base += TURNED_ROWS) {
#pragma unroll
            for (int i = 0; i < TURNED_ROWS; i++) {
                const int r = base + lane % TURNED_ROWS, column = i * WARP / TURNED_ROWS + lane / TURNED_ROWS;
                if (LOADS)
                    values[base + i] = holds(r, column, first) ? *at<T>(panel.a, top + r, column) : T{};
            }
        }
#pragma unroll
        for (int base = 0; base < ROWS<T>; base += TURNED_ROWS) {
            auto in_order_of_a = [&](int i) -> T & {
                return tile[i * WARP / TURNED_ROWS + lane / TURNED_ROWS][lane % TURNED_ROWS];
            };
            __syncwarp();
#pragma unroll
            for (int i = 0; i < TURNED_ROWS; i++)
                (LOADS ? in_order_of_a(i) : tile[lane][i]) = values[base + i];
            __syncwarp();
#pragma unroll
            for (int i = 0; i < TURNED_ROWS; i++) {
                const int r = base + lane % TURNED_ROWS, column = i * WARP / TURNED_ROWS + lane / TURNED_ROWS;
                if (LOADS)
                    values[base + i] = tile[lane][i];
                else if (holds(r, column, first))
                    *at<T>(panel.a, top + r, column) = in_order_of_a(i);
            }
        }
    }

    DEVICE void fetch(int first) {
        const T *from = at<T>(panel.v, top, threadIdx.x % WARP);
#pragma unroll
        for (int r = 0; r < ROWS<T>; r++, from += panel.v.row_step)
            values[r] = holds(r, threadIdx.x % WARP, first) ? *from : T{};
    }

    DEVICE void put(int first) const {
        T *to = at<T>(panel.v, top, threadIdx.x % WARP);
#pragma unroll
        for (int r = 0; r < ROWS<T>; r++, to += panel.v.row_step)
            if (holds(r, threadIdx.x % WARP, first))
                *to = values[r];
    }

    DEVICE T remove_row(int j) {
        T row = {};
#pragma unroll
        for (int r = 0; r < ROWS<T>; r++)
            if (top + r == j)
                row = values[r], values[r] = {};
        return row;
    }

    DEVICE void share_column(int j, T *column) const {
        __syncwarp();
        if (threadIdx.x % WARP == j) {
#pragma unroll
            for (int r = 0; r < ROWS<T>; r++)
                column[r] = values[r];
        }
        __syncwarp();
    }

    DEVICE T times_adjoint(const T *column) const {
        T sums[4] = {};
#pragma unroll
        for (int r = 0; r < ROWS<T>; r++)
            sums[r % 4] = add_product(sums[r % 4], conjugate_if(true, column[r]), values[r]);
        return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
};

/* Row j of A and of V, and column j of S. `product` is v^H times the lane's column. */
template <class T>
DEVICE void finish_row(const gpu_qr_panel &panel, int j, Reflector<T> h, T row, T product, T weight) {
    const int lane = threadIdx.x % WARP;
    const bool is_identity = is_zero(h.tau);
    *at<T>(panel.a, j, lane) = lane == j ? make<T>(h.beta) : row + weight;
    *at<T>(panel.v, j, lane) = lane < j ? row : make<T>(lane == j && !is_identity);
    if (lane < j)
        *at<T>(panel.s, lane, j) = is_identity ? T{} : conjugate_if(true, product);
    if (lane == j)
        *at<T>(panel.s, j, j) = is_identity ? make<T>(1) : reciprocal(h.tau), static_cast<T *>(panel.tau)[j] = h.tau;
}

template <class T>
__global__ void __launch_bounds__(WARPS *WARP)
    factor_panel(const __grid_constant__ gpu_qr_panel panel, Exchange exchange) {
    __shared__ T tiles[WARPS][WARP][TURNED_ROWS + 1];
    __shared__ __align__(16) T columns[WARPS][ROWS<T>];
    __shared__ GridSums<T, WARPS> grid;
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, n = int(panel.n), k = int(least(panel.m, n));
    const int64_t all_rows = int64_t(gridDim.x) * WARPS * ROWS<T>;
    const bool spills = panel.m > all_rows;
    T *const column = columns[warp];
    Strip<T> strip = {panel};
    auto each_strip = [&](int first, bool writes, auto visit) {
        for (strip.top = (blockIdx.x * WARPS + warp) * ROWS<T>; strip.top < panel.m; strip.top += all_rows) {
            if (spills && first >= 0)
                strip.fetch(first);
            visit();
            if (spills && writes)
                strip.put(first);
        }
    };

    each_strip(-1, true, [&] { strip.template move<true>(tiles[warp], 0); });
    for (int j = 0; j < k; j++) {
        const bool leads = blockIdx.x == 0 && warp == j / ROWS<T>;
        T row = {}, sums;
        int shift = 0;
        for (int retries = 0;; retries++) {
            sums = {};
            each_strip(j + (retries > 0), false, [&] {
                if (leads && retries == 0 && strip.top <= j)
                    row = strip.remove_row(j);
                strip.share_column(j, column);
                sums = sums + strip.times_adjoint(column);
            });
            sums = grid.add(exchange, sums, n, &row, leads);
            const int more = shift_for_tail(sums, j, n, retries);
            if (more == 0)
                break;
            const RealOf<T> unit = scalbn(RealOf<T>(1), more);
            shift += more;
            each_strip(j + 1, true, [&] {
#pragma unroll
                for (T &value : strip.values)
                    value = lane == j ? unit * value : value;
            });
        }
        const Reflector<T> h = reflector_for(from_lane(row, j), from_lane(re(sums), j), shift);
        const T product = add_product(row, conjugate_if(true, h.factor), sums);
        const T weight = lane > j ? -(conjugate_if(true, h.tau) * product) : make<T>(lane == j);

        /* A -= conj(tau) v (v^H A), and column j becomes v. */
        each_strip(j + 1, true, [&] {
            if (spills)
                strip.share_column(j, column);
            if (lane < ROWS<T>)
                column[lane] = h.factor * column[lane];
            __syncwarp();
#pragma unroll
            for (int r = 0; r < ROWS<T>; r++)
                strip.values[r] = add_product(lane == j ? T{} : strip.values[r], column[r], weight);
        });
        if (leads && lane < n)
            finish_row(panel, j, h, row, product, weight);
    }
    each_strip(k, false, [&] {
        if (!spills)
            strip.put(k);
        strip.template move<false>(tiles[warp], k);
    });
}

} // namespace

void launch_qr_panel(const gpu_queue *on, gpu_type type, const gpu_qr_panel *panel) {
    in_type(type, [=](auto zero) {
        using T = decltype(zero);
        int64_t blocks = least(divide_up(panel->m, WARPS * ROWS<T>), least(on->processors, MOST_SUMMING_BLOCKS));
        launch_together(on, factor_panel<T>, blocks, WARPS * WARP, *panel,
                        Exchange(on, (1 + MOST_RETRIES) * GPU_PANEL_WIDTH));
    });
}
