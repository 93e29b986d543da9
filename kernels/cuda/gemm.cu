/* Chooses how to cut a product into tiles, by a rough estimate of the time that each way takes. */
#include "cuda/block_tiles.cuh"
#include "cuda/partial_sums.cuh"

namespace {

/* Times are counted in real multiply-adds on one multiprocessor, of which it does 128 in a cycle. */
constexpr double CYCLE = 128, LAUNCH_TIME = 5000 * CYCLE, PANEL_LATENCY = 800 * CYCLE, PARTIAL_SUM_TIME = 100;
constexpr double TILE_OVERHEAD_DEPTH = 60;
constexpr int64_t LONGEST_DEPTH = 1 << 30, MOST_SLICES = 1024, MAX_GRID_HEIGHT = 65535;

struct Plan {
    double time;
    int64_t slices;
    void (*launch)(const gpu_queue *on, const gpu_product &call, gpu_batch batch, int64_t slices);
};

template <class Tile> void launch(const gpu_queue *on, const gpu_product &call, gpu_batch batch, int64_t slices) {
    using T = typename Tile::T;
    [[maybe_unused]] static cudaError_t once =
        cudaFuncSetAttribute(multiply_tile<Tile>, cudaFuncAttributeMaxDynamicSharedMemorySize, Tile::SHARED_BYTES);
    Spread spread = {batch, divide_up(call.k, slices * DEPTH<T>) * DEPTH<T>, slices > 1 ? on->workspace : nullptr};
    slices = slices > 1 ? divide_up(call.k, spread.slice_depth) : 1;
    dim3 grid(divide_up(call.m, Tile::ROWS) * divide_up(call.n, Tile::COLUMNS), slices * batch.count);
    multiply_tile<Tile><<<grid, Tile::THREADS, Tile::SHARED_BYTES, on->stream>>>(call, spread);
    if (spread.partial_sums)
        launch_add_slices<T, typename Tile::Warp::Sum>(on, call, slices);
}

/* `speed` is relative to the largest tile's, whose operands are used most often for each time that they are loaded. */
template <class Tile>
void consider(const gpu_queue *on, Plan *best, double speed, const gpu_product &call, int64_t count) {
    using T = typename Tile::T;
    constexpr int PARTS = 1 + HAS_TWO_PARTS<T>;
    int64_t down = divide_up(call.m, Tile::ROWS), across = divide_up(call.n, Tile::COLUMNS);
    int64_t order = call.c.part == GPU_WHOLE ? 0 : least(call.m, call.n); /* of the triangle that is left out */
    int64_t tiles = count * (down * across - order / Tile::ROWS * (order / Tile::COLUMNS - 1) / 2);
    int64_t limit = least(least(MOST_SLICES, call.k / (2 * DEPTH<T>)), most_slices<typename Tile::Warp::Sum>(call));
    for (int64_t slices = 1; Tile::SHARED_BYTES <= on->shared_bytes && (slices == 1 || (count == 1 && slices <= limit));
         slices += 1 + slices / 8) {
        double depth = double(divide_up(call.k, slices)) + TILE_OVERHEAD_DEPTH / (PARTS * PARTS);
        int64_t rounds = divide_up(tiles * slices, on->processors);
        double arithmetic = double(rounds) * depth * (Tile::ROWS * Tile::COLUMNS * PARTS * PARTS) / speed;
        double waiting =
            double(divide_up(rounds, Tile::RESIDENT)) * depth / DEPTH<T> * PANEL_LATENCY / (Tile::STAGES - 1);
        double adding = LAUNCH_TIME + double(slices * call.m * call.n) * PARTS * PARTIAL_SUM_TIME / on->processors;
        double time = LAUNCH_TIME + fmax(arithmetic, waiting) + (slices > 1 ? adding : 0);
        if (!best->launch || time < best->time)
            *best = {time, slices, launch<Tile>};
    }
}

/* Complex tiles have half as many elements, since their sums take twice the registers. */
template <template <class, int, int> class Warp, class T> struct Tiles {
    static constexpr int PARTS = 1 + HAS_TWO_PARTS<T>;
    using Large = BlockTile<Warp<T, 64 / PARTS, 32>, 2 * PARTS, 4 / PARTS, 3, 1>;
    using Medium = BlockTile<Warp<T, 32, 32 / PARTS>, 2, 2, 3, 3>;
    using Small = BlockTile<Warp<T, 16, 16 / PARTS>, 2, 2, 5, 4>;

    static Plan best_plan(const gpu_queue *on, const gpu_product &call, int64_t count) {
        Plan best = {};
        consider<Large>(on, &best, 1, call, count);
        consider<Medium>(on, &best, 0.82, call, count);
        consider<Small>(on, &best, 0.45, call, count);
        return best;
    }
};

/* Singles go to the tensor cores where those are as fast as the ordinary units. A card without them is so slow in
 * double precision that the smallest tile keeps it busy. */
template <class T> Plan plan_for(const gpu_queue *on, const gpu_product &call, int64_t count) {
    constexpr bool IS_SINGLE = sizeof(RealOf<T>) == 4;
    if (on->has_double_tensor_cores && (!IS_SINGLE || on->is_double_as_fast))
        return Tiles<TensorTile, T>::best_plan(on, call, count);
    if constexpr (IS_SINGLE) {
        return Tiles<PlainTile, T>::best_plan(on, call, count);
    } else {
        Plan best = {};
        consider<typename Tiles<PlainTile, T>::Small>(on, &best, 0.45, call, count);
        return best;
    }
}

template <class T> gpu_product block_of(gpu_product call, int64_t top, int64_t left, int64_t m, int64_t n) {
    call.a = block_at<T>(call.a, top, 0), call.b = block_at<T>(call.b, 0, left),
    call.c = block_at<T>(call.c, top, left);
    call.m = m, call.n = n;
    return call;
}

/* The last round of large tiles may leave most multiprocessors idle. Then its share of C, as a strip of rows or of
 * columns, is better made a product of its own. */
template <class T> void multiply_one(const gpu_queue *on, const gpu_product &call) {
    using Large = typename Tiles<TensorTile, T>::Large;
    int64_t down = divide_up(call.m, Large::ROWS), across = divide_up(call.n, Large::COLUMNS);
    int64_t in_full_rounds = down * across / on->processors * on->processors;
    int64_t m = in_full_rounds / across * Large::ROWS, n = in_full_rounds / down * Large::COLUMNS;
    gpu_product parts[2] = {call};
    Plan plans[2] = {plan_for<T>(on, call, 1)};
    for (bool cuts_rows : {false, true}) {
        if (call.c.part != GPU_WHOLE || (cuts_rows ? m == 0 || m >= call.m : n == 0 || n >= call.n))
            continue;
        gpu_product body = block_of<T>(call, 0, 0, cuts_rows ? m : call.m, cuts_rows ? call.n : n),
                    strip = cuts_rows ? block_of<T>(call, m, 0, call.m - m, call.n)
                                      : block_of<T>(call, 0, n, call.m, call.n - n);
        Plan for_body = plan_for<T>(on, body, 1), for_strip = plan_for<T>(on, strip, 1);
        if (for_body.time + for_strip.time < plans[0].time + plans[1].time)
            parts[0] = body, parts[1] = strip, plans[0] = for_body, plans[1] = for_strip;
    }
    for (int i = 0; i < 2 && plans[i].launch; i++)
        plans[i].launch(on, parts[i], {1}, plans[i].slices);
}

template <class T> void multiply(const gpu_queue *on, gpu_product call, gpu_batch batch) {
    if (call.k > LONGEST_DEPTH) {
        gpu_product rest = call;
        rest.a = block_at<T>(call.a, 0, LONGEST_DEPTH), rest.b = block_at<T>(call.b, LONGEST_DEPTH, 0);
        rest.k -= LONGEST_DEPTH, rest.beta = {1, 0}, call.k = LONGEST_DEPTH;
        multiply<T>(on, call, batch), multiply<T>(on, rest, batch);
        return;
    }
    if (batch.count == 1)
        return multiply_one<T>(on, call);
    for (int64_t left = batch.count; left > 0; left -= batch.count) {
        batch.count = least(left, MAX_GRID_HEIGHT);
        plan_for<T>(on, call, batch.count).launch(on, call, batch, 1);
        call.a.data = static_cast<T *>(call.a.data) + batch.count * batch.a;
        call.b.data = static_cast<T *>(call.b.data) + batch.count * batch.b;
        call.c.data = static_cast<T *>(call.c.data) + batch.count * batch.c;
    }
}

} // namespace

void launch_gemm(const gpu_queue *on, gpu_type type, const gpu_product *product, gpu_batch batch) {
    gpu_product call = *product;
    if (call.k == 0)
        call.alpha = {0, 0};
    if (call.n > 1 && (call.c.row_step != 1 || (call.m == 1 && batch.count == 1))) {
        call = {call.n,     call.m,   call.k, transposed(call.b), transposed(call.a), transposed(call.c),
                call.alpha, call.beta};
        batch = {batch.count, batch.b, batch.a, batch.c};
    }
    if (batch.count == 1 && call.n == 1)
        return launch_gemv(on, type, &call, false);
    in_type(type, [&](auto zero) { multiply<decltype(zero)>(on, call, batch); });
}
