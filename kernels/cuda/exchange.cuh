/* How the blocks of one cooperative launch pass values to each other. Each 8-byte word holds 4 bytes of a value and the
 * number of the exchange, so a reader can tell that it is fresh without a fence, and an exchange takes one trip through
 * the level-2 cache. */
#pragma once

#include "cuda/operands.cuh"

template <class T> struct alignas(sizeof(T) == 4 ? 8 : 16) Tagged {
    static constexpr int WORDS = sizeof(T) / 4;
    unsigned long long words[WORDS];

    DEVICE void post(T value, unsigned tag) {
        unsigned parts[WORDS];
        memcpy(parts, &value, sizeof value);
        auto word = [&](int i) { return static_cast<unsigned long long>(tag) << 32 | parts[i]; };
        if constexpr (WORDS == 1)
            asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(words), "l"(word(0)) : "memory");
#pragma unroll
        for (int i = 0; i + 1 < WORDS; i += 2)
            asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(words + i), "l"(word(i)), "l"(word(i + 1))
                         : "memory");
    }

    DEVICE Tagged peek() const {
        Tagged seen;
        if constexpr (WORDS == 1)
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(seen.words[0]) : "l"(words) : "memory");
#pragma unroll
        for (int i = 0; i + 1 < WORDS; i += 2)
            asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(seen.words[i]), "=l"(seen.words[i + 1])
                         : "l"(words + i)
                         : "memory");
        return seen;
    }

    DEVICE bool has(unsigned tag) const {
        bool is_fresh = true;
#pragma unroll
        for (unsigned long long word : words)
            is_fresh &= word >> 32 == tag;
        return is_fresh;
    }

    DEVICE T value() const {
        unsigned parts[WORDS];
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            parts[i] = unsigned(words[i]);
        T whole;
        memcpy(&whole, parts, sizeof whole);
        return whole;
    }

    DEVICE T await(unsigned tag) const {
        for (;;)
            if (Tagged seen = peek(); seen.has(tag))
                return seen.value();
    }
};

/* The launch's share of the queue's board. Its two halves alternate: a block can be one exchange ahead of another, but
 * never two. */
struct Exchange {
    char *board;
    unsigned tag;

    /* On the host, for a launch that makes at most so many exchanges. */
    Exchange(const gpu_queue *on, unsigned count) : board(static_cast<char *>(on->board->memory)) {
        if (on->board->last_tag > UINT32_MAX - count) {
            cudaMemsetAsync(board, 0, GPU_BOARD_BYTES, on->stream);
            on->board->last_tag = 0;
        }
        tag = on->board->last_tag;
        on->board->last_tag += count;
    }

    template <class Layout> DEVICE Layout &next() {
        static_assert(sizeof(Layout) <= GPU_BOARD_BYTES / 2, "the board is too small");
        return *reinterpret_cast<Layout *>(board + ++tag % 2 * (GPU_BOARD_BYTES / 2));
    }
};

/* The blocks wait for each other, and only a cooperative launch promises that all of them run at once. Older toolkits
 * take its kernel only as an untyped pointer. */
template <class... Parameters, class... Arguments>
void launch_together(const gpu_queue *on, void (*kernel)(Parameters...), int64_t blocks, int threads,
                     Arguments... arguments) {
    static_assert((std::is_same_v<Parameters, Arguments> && ...), "they are passed as bytes");
    void *addresses[] = {&arguments...};
    cudaLaunchCooperativeKernel(reinterpret_cast<const void *>(kernel), unsigned(blocks), unsigned(threads), addresses,
                                0, on->stream);
}

constexpr int MOST_SUMMING_BLOCKS = 255;

/* Sums over all warps of the grid, one for each lane, in an order that depends only on the grid's size. */
template <class T, int WARPS> struct GridSums {
    T shares[WARPS][WARP], totals[WARPS][WARP], common_row[WARP];

    static DEVICE T over_warps(const T (&parts)[WARPS][WARP]) {
        T halves[2] = {parts[0][threadIdx.x % WARP], parts[1][threadIdx.x % WARP]};
#pragma unroll
        for (int warp = 2; warp < WARPS; warp++)
            halves[warp % 2] = halves[warp % 2] + parts[warp][threadIdx.x % WARP];
        return halves[0] + halves[1];
    }

    /* Lanes from `width` on get zeros. If there is a `row`, one warp of the grid `leads`, and all get its values. */
    DEVICE T add(Exchange &exchange, T share, int width, T *row = nullptr, bool leads = false) {
        constexpr int AT_ONCE = sizeof(T) == 16 ? 4 : 6;
        const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, blocks = gridDim.x, posts = blocks + !!row;
        auto &board = exchange.next<Tagged<T>[MOST_SUMMING_BLOCKS + 1][WARP]>();
        shares[warp][lane] = share;
        if (leads)
            board[blocks][lane].post(*row, exchange.tag);
        __syncthreads();
        if (warp == 0)
            board[blockIdx.x][lane].post(over_warps(shares), exchange.tag);
        T total = {};
        for (int first = warp; first < posts && lane < width; first += AT_ONCE * WARPS) {
            Tagged<T> seen[AT_ONCE];
            for (bool has_all = false; !has_all;) {
                has_all = true;
#pragma unroll
                for (int i = 0; i < AT_ONCE; i++)
                    if (first + i * WARPS < posts)
                        seen[i] = board[first + i * WARPS][lane].peek();
#pragma unroll
                for (int i = 0; i < AT_ONCE; i++)
                    has_all &= first + i * WARPS >= posts || seen[i].has(exchange.tag);
            }
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                if (first + i * WARPS < blocks)
                    total = total + seen[i].value();
                else if (first + i * WARPS < posts)
                    common_row[lane] = seen[i].value();
            }
        }
        totals[warp][lane] = total;
        __syncthreads();
        if (row)
            *row = lane < width ? common_row[lane] : T{};
        return over_warps(totals);
    }
};
