/* Each thread keeps one row of the panel in registers, so a column costs one exchange of candidates between blocks
 * and no other memory traffic. Rows do not move until the end: an interchange only swaps two threads' row numbers. */
#include "cuda/pivots.cuh"

namespace {

constexpr int WARPS = 8, THREADS = WARPS * WARP, MAX_BLOCKS = GPU_LU_MOST_ROWS / THREADS, WIDTH = GPU_PANEL_WIDTH;
static_assert(WIDTH == WARP, "a lane passes on each column");

template <class T> struct Offers {
    Tagged<Candidate> candidates[MAX_BLOCKS];
    Tagged<T> rows[MAX_BLOCKS][WIDTH];
};

template <class T> struct Shared {
    Candidate of_warp[WARPS];
    alignas(16) T rows[WARPS][WIDTH], pivot_values[WIDTH];
    int pivot_row;
};

/* By the first warp, from the other warps' best rows. */
template <class T> DEVICE void agree_on_pivot(Shared<T> &shared, Offers<T> &offers, unsigned tag) {
    const int lane = threadIdx.x;
    const int warp = best_lane(lane < WARPS ? shared.of_warp[lane] : NO_CANDIDATE);
    Candidate best = shared.of_warp[warp];
    T value = shared.rows[warp][lane];
    if (gridDim.x > 1) {
        if (lane == 0)
            offers.candidates[blockIdx.x].post(best, tag);
        offers.rows[blockIdx.x][lane].post(value, tag);
        best = best_of_some(offers.candidates, best, tag);
        const int winner = best_lane(best);
        value = offers.rows[from_lane(best.owner, winner)][lane].await(tag);
        best.row = from_lane(best.row, winner);
    }
    shared.pivot_values[lane] = value;
    if (lane == 0)
        shared.pivot_row = int(best.row);
}

/* Under a zero pivot the column is zero too, and stays so. */
template <class T> DEVICE T multiplier(T entry, T pivot) {
    return HAS_TWO_PARTS<T> && is_moderate(pivot) ? entry * reciprocal(pivot)
           : is_zero(pivot)                       ? entry
                                                  : quotient(entry, pivot);
}

/* Row numbers start at the panel's corner. Each step rotates a row's values by one place, so that the present column
 * is always the first, and the loop need not be unrolled. */
template <class T> __global__ void __launch_bounds__(THREADS) factor_rows(gpu_lu_panel panel, Exchange exchange) {
    __shared__ Shared<T> shared;
    const int first = int(panel.first), m = int(panel.m) - first, width = int(panel.width);
    const int original = blockIdx.x * THREADS + threadIdx.x, warp = threadIdx.x / WARP;
    T *const a = static_cast<T *>(panel.a) + first + first * panel.ld;
    int row = original;
    T values[WIDTH];
#pragma unroll
    for (int c = 0; c < WIDTH; c++)
        values[c] = original < m && c < width ? a[original + c * panel.ld] : T{};

#pragma unroll 1
    for (int j = 0; j < width; j++) {
        bool is_open = row >= j && row < m;
        const Candidate own = candidate(is_open, values[0], row, blockIdx.x);
        if (best_lane(own) == threadIdx.x % WARP) {
            shared.of_warp[warp] = own;
#pragma unroll
            for (int c = 0; c < WIDTH; c++)
                shared.rows[warp][c] = values[c];
        }
        Offers<T> &offers = exchange.next<Offers<T>>();
        __syncthreads();
        if (warp == 0)
            agree_on_pivot(shared, offers, exchange.tag);
        __syncthreads();

        if (row == shared.pivot_row) {
            panel.state->pivots[first + j] = first + row + 1;
            if (is_zero(values[0]))
                atomicCAS(reinterpret_cast<unsigned long long *>(&panel.state->info), 0, first + j + 1);
            row = j, is_open = false;
        } else if (row == j) {
            row = shared.pivot_row;
        }
        const T l = is_open ? multiplier(values[0], shared.pivot_values[0]) : values[0];
        const int live = is_open ? width - j : 0;
#pragma unroll
        for (int c = 1; c < WIDTH; c++) {
            const T updated = add_product(values[c], -l, shared.pivot_values[c]);
            values[c - 1] = c < live ? updated : values[c];
        }
        values[WIDTH - 1] = l;
    }

#pragma unroll
    for (int place = 0; place < WIDTH; place++)
        if (const int c = (place + width) % WIDTH; original < m && c < width)
            a[row + c * panel.ld] = values[place];
    /* A row that moves either ends among the first `width`, or starts there. */
    if (row < width)
        panel.state->sources[first + row] = first + original;
    if (original < width)
        panel.state->destinations[first + original] = first + (row < width ? original : row);
}

/* A warp for each column, and a lane for each pivot of one panel after the other. */
template <class T> __global__ void __launch_bounds__(THREADS) move_rows(gpu_row_moves call) {
    const int64_t j = call.first_column + (int64_t(blockIdx.x) * THREADS + threadIdx.x) / WARP;
    if (j >= call.end_column || (call.first_pivot <= j && j < call.end_pivot))
        return;
    T *column = static_cast<T *>(call.a) + j * call.ld;
    auto moves_of = [&](int64_t own) {
        return own < call.end_pivot ? int2{call.state->sources[own], call.state->destinations[own]}
                                    : int2{int(own), int(own)};
    };
    int2 next = moves_of(call.first_pivot + threadIdx.x % WARP);
    for (int64_t first = call.first_pivot; first < call.end_pivot; first += WIDTH) {
        const int own = int(first + threadIdx.x % WARP), source = next.x, destination = next.y;
        next = moves_of(own + WIDTH);
        const T rising = source != own ? column[source] : T{}, falling = destination != own ? column[own] : T{};
        __syncwarp();
        if (source != own)
            column[own] = rising;
        if (destination != own)
            column[destination] = falling;
        __syncwarp();
    }
}

} // namespace

int64_t gpu_lu_panel_height(const gpu_queue *on, gpu_type type) {
    return in_type(type, [=](auto zero) {
        int device = 0, cooperates = 0, blocks_each = 0;
        cudaGetDevice(&device);
        cudaDeviceGetAttribute(&cooperates, cudaDevAttrCooperativeLaunch, device);
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, factor_rows<decltype(zero)>, THREADS, 0);
        return cooperates ? least(MAX_BLOCKS, on->processors * blocks_each) * THREADS : 0;
    });
}

void launch_lu_panel(const gpu_queue *on, gpu_type type, const gpu_lu_panel *panel) {
    in_type(type, [=](auto zero) {
        launch_together(on, factor_rows<decltype(zero)>, divide_up(panel->m - panel->first, THREADS), THREADS, *panel,
                        Exchange(on, WIDTH));
    });
}

void launch_row_moves(const gpu_queue *on, gpu_type type, const gpu_row_moves *call) {
    in_type(type, [=](auto zero) {
        move_rows<decltype(zero)>
            <<<divide_up(call->end_column - call->first_column, WARPS), THREADS, 0, on->stream>>>(*call);
    });
}
