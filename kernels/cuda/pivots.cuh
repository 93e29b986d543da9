/* The search for a column's largest entry, within a warp and across the blocks of a launch. */
#pragma once

#include "cuda/exchange.cuh"

/* Sizes are compared as integers, which orders NaN too: there is always exactly one winner. 0 is none. */
struct alignas(16) Candidate {
    unsigned high, low, row, owner;
};

#define NO_CANDIDATE (Candidate{0, 0, UINT32_MAX, 0})

template <class T> DEVICE Candidate candidate(bool is_open, T x, int row, int owner) {
    const auto size = abs1(x);
    Candidate own = {0, 0, unsigned(row), unsigned(owner)};
    if constexpr (sizeof size == 4)
        own.high = __float_as_uint(size);
    else
        own.high = __double2hiint(size), own.low = __double2loint(size);
    own.high = is_open ? own.high | 1U << 31 : 0;
    return own;
}

DEVICE bool is_better(Candidate a, Candidate b) {
    return a.high != b.high ? a.high > b.high : a.low != b.low ? a.low > b.low : a.row < b.row;
}

DEVICE unsigned largest_in_warp(unsigned x) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, x);
#else
    return over_warp(x, [](unsigned a, unsigned b) { return max(a, b); });
#endif
}

/* The lane with the best. Ties in the first word are rare. */
DEVICE int best_lane(Candidate own) {
    bool leads = own.high == largest_in_warp(own.high);
    unsigned leaders = __ballot_sync(ALL_LANES, leads);
    if (__popc(leaders) > 1) {
        leads &= own.low == largest_in_warp(leads ? own.low : 0);
        leads &= ~own.row == largest_in_warp(leads ? ~own.row : 0);
        leaders = __ballot_sync(ALL_LANES, leads);
    }
    return __ffs(leaders) - 1;
}

/* Waits for this lane's share of the blocks' offers, and returns the best of those and its own. */
DEVICE Candidate best_of_some(const Tagged<Candidate> *offers, Candidate best, unsigned tag) {
    for (int block = threadIdx.x % WARP; block < gridDim.x; block += 2 * WARP) {
        const int other = block + WARP < gridDim.x ? block + WARP : block;
        Tagged<Candidate> seen[2];
        do
            seen[0] = offers[block].peek(), seen[1] = offers[other].peek();
        while (!(seen[0].has(tag) & seen[1].has(tag)));
#pragma unroll
        for (const Tagged<Candidate> &each : seen)
            best = is_better(each.value(), best) ? each.value() : best;
    }
    return best;
}

template <class R> DEVICE R size_of(Candidate best) {
    const unsigned high = best.high & ~(1U << 31);
    return best.high == 0   ? 0
           : sizeof(R) == 4 ? R(__uint_as_float(high))
                            : R(__hiloint2double(int(high), int(best.low)));
}
