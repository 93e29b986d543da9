/* The gemm kernel: a block of warps computes one tile of C, from panels that pass through a ring in shared memory.
 *
 * Panels are copied an element at a time. That costs nothing beside the arithmetic, and lets one kernel take every
 * transposition, leading dimension and alignment. */
#pragma once

#include "cuda/warp_tiles.cuh"

/* Zero unless `is_inside`, and then `from` is not read. */
template <class T> DEVICE void start_copy(T *to, const T *from, bool is_inside) {
#if __CUDA_ARCH__ >= 800
    unsigned address = unsigned(__cvta_generic_to_shared(to)), bytes = is_inside ? sizeof(T) : 0;
    if constexpr (sizeof(T) == 16) /* the only size that can bypass the level-1 cache */
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(bytes));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(from), "n"(int(sizeof(T))),
                     "r"(bytes));
#else
    *to = is_inside ? *from : T{};
#endif
}

DEVICE void close_copy_group() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

template <int LEFT_PENDING> DEVICE void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(LEFT_PENDING) : "memory");
#endif
    __syncthreads();
}

/* One thread's share in copying the panels of an operand, seen as EXTENT rows by the depth. Neighbouring threads take
 * neighbouring addresses, so a thread moves along the other dimension. */
template <class T, int EXTENT, int PITCH, int THREADS> struct Feeder {
    static constexpr int COPIES = EXTENT * DEPTH<T> / THREADS, DEPTHS_APART = THREADS / EXTENT,
                         ROWS_APART = THREADS / DEPTH<T>;
    static_assert(DEPTHS_APART * EXTENT == THREADS && COPIES * THREADS == EXTENT * DEPTH<T>);

    const T *from;
    int64_t from_step, panel_step;
    int to, to_step, depth, inside;
    bool moves_in_depth;

    DEVICE Feeder(const gpu_matrix &a, int64_t rows) {
        moves_in_depth = a.row_step == 1;
        int row = moves_in_depth ? threadIdx.x % EXTENT : threadIdx.x / DEPTH<T>;
        depth = moves_in_depth ? threadIdx.x / EXTENT : threadIdx.x % DEPTH<T>;
        from = at<T>(a, row, depth), to = row + depth * PITCH;
        from_step = moves_in_depth ? DEPTHS_APART * a.column_step : ROWS_APART * a.row_step;
        to_step = moves_in_depth ? DEPTHS_APART * PITCH : ROWS_APART;
        panel_step = DEPTH<T> * a.column_step - COPIES * from_step;
        inside = row >= rows ? 0 : moves_in_depth ? COPIES : int(least(COPIES, divide_up(rows - row, ROWS_APART)));
    }

    /* Before each panel, with the depth that is left from its start. */
    DEVICE void limit(int left) {
        if (left < DEPTH<T>)
            inside = depth >= left    ? 0
                     : moves_in_depth ? min(inside, (left - depth + DEPTHS_APART - 1) / DEPTHS_APART)
                                      : inside;
    }

    DEVICE void copy(T *panel, int share, int shares) {
#pragma unroll
        for (int i = share * COPIES / shares; i < (share + 1) * COPIES / shares; i++, from += from_step)
            start_copy(panel + to + i * to_step, from, i < inside);
        if (share == shares - 1)
            from += panel_step;
    }
};

template <class WarpTile, int DOWN, int ACROSS, int RING, int BLOCKS_AT_ONCE> struct BlockTile {
    using Warp = WarpTile;
    using T = typename Warp::Element;
    static constexpr int WARPS_DOWN = DOWN, STAGES = RING, RESIDENT = BLOCKS_AT_ONCE, THREADS = DOWN * ACROSS * WARP;
    static constexpr int ROWS = DOWN * Warp::ROWS, COLUMNS = ACROSS * Warp::COLUMNS;
    static constexpr int A_PITCH = ROWS + Warp::PADDING, B_PITCH = COLUMNS + Warp::PADDING;
    static constexpr int STAGE_SIZE = (A_PITCH + B_PITCH) * DEPTH<T>, SHARED_BYTES = STAGES * STAGE_SIZE * sizeof(T);
};

/* blockIdx.y counts the members of a batch, or the slices of a depth that is split. */
struct Spread {
    gpu_batch batch;
    int64_t slice_depth;
    void *partial_sums; /* an m by n matrix for each slice, or NULL if there is one slice */
};

/* Tiles are taken in bands, so that those which run together share their panels in the level-2 cache. */
DEVICE void locate_tile(unsigned down, unsigned across, unsigned *row, unsigned *column) {
    constexpr unsigned BAND = 12;
    unsigned first = blockIdx.x / (BAND * across) * BAND, height = min(BAND, down - first),
             number = blockIdx.x - first * across;
    *row = first + number % height, *column = number / height;
}

template <class Tile>
DEVICE void accumulate(typename Tile::Warp &warp, const gpu_matrix &a, const gpu_matrix &b_turned, int64_t rows,
                       int64_t columns, int depth) {
    using T = typename Tile::T;
    using Warp = typename Tile::Warp;
    constexpr int STEPS = Warp::STEPS, B_OFFSET = Tile::A_PITCH * DEPTH<T>;
    extern __shared__ Pack<char> memory[];
    T *const ring = reinterpret_cast<T *>(memory);
    Feeder<T, Tile::ROWS, Tile::A_PITCH, Tile::THREADS> a_feeder(a, rows);
    Feeder<T, Tile::COLUMNS, Tile::B_PITCH, Tile::THREADS> b_feeder(b_turned, columns);

    int depth_to_copy = depth, writing = 0, reading = 0;
    auto advance = [](int &stage) {
        stage = stage == (Tile::STAGES - 1) * Tile::STAGE_SIZE ? 0 : stage + Tile::STAGE_SIZE;
    };
    auto feed = [&](int share, int shares) {
        if (share == 0)
            a_feeder.limit(depth_to_copy), b_feeder.limit(depth_to_copy);
        a_feeder.copy(ring + writing, share, shares), b_feeder.copy(ring + writing + B_OFFSET, share, shares);
        if (share == shares - 1)
            close_copy_group(), advance(writing), depth_to_copy -= DEPTH<T>;
    };
    typename Warp::Fragments fragments[2];
    const T *own_a = ring + threadIdx.x / WARP % Tile::WARPS_DOWN * Warp::ROWS,
            *own_b = ring + B_OFFSET + threadIdx.x / WARP / Tile::WARPS_DOWN * Warp::COLUMNS;
    auto load = [&](int step) {
        Warp::template load<Tile::A_PITCH>(fragments[step % 2].a, own_a + reading, step, a.is_conjugated, true);
        Warp::template load<Tile::B_PITCH>(fragments[step % 2].b, own_b + reading, step, b_turned.is_conjugated, false);
    };

#pragma unroll 1
    for (int stage = 0; stage < Tile::STAGES - 1; stage++)
        feed(0, 1);
    await_copy_groups<Tile::STAGES - 2>();
    load(0);
    /* The barrier comes before a panel's last step, whose fragments are loaded already. So the arithmetic never waits
     * for a load, and the stage just read is free for the next copies. */
#pragma unroll 1
    for (; depth > 0; depth -= DEPTH<T>) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            if (step == STEPS - 1)
                await_copy_groups<Tile::STAGES - 2>(), advance(reading);
            load((step + 1) % STEPS);
            if (step < STEPS - 1)
                feed(step, STEPS - 1);
            warp.multiply(fragments[step % 2]);
        }
    }
}

/* A column's old values are all loaded before any is needed. */
template <class Warp> DEVICE void store(const Warp &warp, const gpu_product &call, int64_t top, int64_t left) {
    using T = typename Warp::Element;
#pragma unroll
    for (int j = 0; j < Warp::OWN_COLUMNS; j++) {
        int64_t column = left + Warp::column(j);
        int first = call.c.part == GPU_LOWER ? int(least(Warp::ROWS, most(0, column - top))) : 0;
        int64_t rows = column >= call.n ? 0 : call.c.part == GPU_UPPER ? least(call.m, column + 1) : call.m;
        int end = int(least(Warp::ROWS, most(0, rows - top))),
            diagonal = int(least(Warp::ROWS, most(-1, column - top)));
        T *c = static_cast<T *>(call.c.data) + top + column * call.c.column_step, old[Warp::OWN_ROWS] = {};
#pragma unroll
        for (int i = 0; i < Warp::OWN_ROWS; i++)
            if (reads_output(call) && Warp::row(i) >= first && Warp::row(i) < end)
                old[i] = c[Warp::row(i)];
#pragma unroll
        for (int i = 0; i < Warp::OWN_ROWS; i++)
            if (Warp::row(i) >= first && Warp::row(i) < end)
                c[Warp::row(i)] = blend(call, warp.sum(i, j), old[i], Warp::row(i) == diagonal);
    }
}

template <class Warp>
DEVICE void store_partial(const Warp &warp, typename Warp::Sum *to, int64_t m, int64_t n, int64_t top, int64_t left) {
#pragma unroll
    for (int j = 0; j < Warp::OWN_COLUMNS; j++)
#pragma unroll
        for (int i = 0; i < Warp::OWN_ROWS; i++)
            if (top + Warp::row(i) < m && left + Warp::column(j) < n)
                to[top + Warp::row(i) + (left + Warp::column(j)) * m] = warp.sum(i, j);
}

template <class Tile>
__global__ void __launch_bounds__(Tile::THREADS, Tile::RESIDENT) multiply_tile(gpu_product call, Spread spread) {
    using T = typename Tile::T;
    using Warp = typename Tile::Warp;
    unsigned tile_row, tile_column;
    locate_tile(divide_up(call.m, Tile::ROWS), divide_up(call.n, Tile::COLUMNS), &tile_row, &tile_column);
    int64_t top = int64_t(tile_row) * Tile::ROWS, left = int64_t(tile_column) * Tile::COLUMNS;
    if (!holds(call.c.part, top + Tile::ROWS - 1, left) && !holds(call.c.part, top, left + Tile::COLUMNS - 1))
        return;
    int64_t member = spread.partial_sums ? 0 : blockIdx.y,
            first = spread.partial_sums ? blockIdx.y * spread.slice_depth : 0;
    call.a.data = at<T>(call.a, top, first) + member * spread.batch.a;
    call.b.data = at<T>(call.b, first, left) + member * spread.batch.b;
    call.c.data = static_cast<T *>(call.c.data) + member * spread.batch.c;

    Warp warp;
    accumulate<Tile>(warp, call.a, transposed(call.b), call.m - top, call.n - left,
                     int(least(spread.slice_depth, call.k - first)));
    top += threadIdx.x / WARP % Tile::WARPS_DOWN * Warp::ROWS,
        left += threadIdx.x / WARP / Tile::WARPS_DOWN * Warp::COLUMNS;
    if (spread.partial_sums)
        store_partial(warp, static_cast<typename Warp::Sum *>(spread.partial_sums) + blockIdx.y * call.m * call.n,
                      call.m, call.n, top, left);
    else
        store(warp, call, top, left);
}
