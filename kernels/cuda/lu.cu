/* Each thread keeps one row of the panel in registers, so a column costs one exchange of candidates between blocks
 * and no other memory traffic. Rows do not move until the end: an exchange only swaps two threads' row numbers. */
#include "cuda/lu.h"

#include <algorithm>
#include <cuda_runtime.h>

namespace {

constexpr int WARP = 32, THREADS = 256, MAX_BLOCKS = 256, MAX_WIDTH = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;

template <class Real> struct alignas(2 * sizeof(Real)) Complex { Real re, im; };

template <class Real> __device__ Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class Real> __device__ Complex<Real> operator-(Complex<Real> a, Complex<Real> b) {
    return {a.re - b.re, a.im - b.im};
}

template <class Real> __device__ double abs1(Real x) { return fabs(double(x)); }
template <class Real> __device__ double abs1(Complex<Real> x) { return fabs(double(fabs(x.re) + fabs(x.im))); }

/* The engine refuses a result whose pivots are so large or small that these would overflow. */
template <class Real> __device__ Real reciprocal(Real x) { return 1 / x; }
template <class Real> __device__ Complex<Real> reciprocal(Complex<Real> x) {
    Real scale = 1 / (x.re * x.re + x.im * x.im);
    return {x.re * scale, -x.im * scale};
}

template <class T> constexpr int WIDTH = sizeof(T) == 16 ? MAX_WIDTH / 2 : MAX_WIDTH;

/* Sizes are compared as integers, which orders NaN too: there is always exactly one winner. */
struct Candidate {
    long long size;
    int row, block;
};

constexpr long long NO_SIZE = -1;

__device__ Candidate better(Candidate a, Candidate b) {
    return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

__device__ Candidate best_in_warp(Candidate own) {
    for (int apart = WARP / 2; apart > 0; apart /= 2)
        own = better(own, {__shfl_xor_sync(ALL_LANES, own.size, apart), __shfl_xor_sync(ALL_LANES, own.row, apart),
                           __shfl_xor_sync(ALL_LANES, own.block, apart)});
    return own;
}

/* A block's best row. Each word of the header carries the column's number, so a reader can tell that it is fresh. */
struct alignas(128) Offer {
    unsigned long long header[3];
    alignas(16) char values[MAX_WIDTH * 8];
};

struct Move {
    int from, to;
};

/* Two sets of offers take turns. A block can be one column ahead of another, but never two. */
struct Workspace {
    Offer offers[2][MAX_BLOCKS];
    Move moves[2 * MAX_WIDTH];
};
static_assert(sizeof(Workspace) <= LU_PANEL_WORKSPACE_BYTES, "the workspace is too small");

__device__ void publish(Offer *offer, Candidate best, unsigned long long tag) {
    __threadfence();
    volatile unsigned long long *header = offer->header;
    header[0] = tag << 32 | unsigned(best.size >> 32);
    header[1] = tag << 32 | unsigned(best.size);
    header[2] = tag << 32 | unsigned(best.row);
}

__device__ Candidate await(const Offer *offer, int block, unsigned long long tag) {
    const volatile unsigned long long *header = offer->header;
    for (;;) {
        unsigned long long high = header[0], low = header[1], row = header[2];
        if ((high >> 32 == tag) & (low >> 32 == tag) & (row >> 32 == tag))
            return {(long long)(high << 32 | unsigned(low)), int(row), block};
    }
}

template <class T> struct Shared {
    Candidate of_warp[THREADS / WARP];
    alignas(16) T pivot_values[WIDTH<T>];
    int pivot_row;
};

/* By the first warp. */
template <class T> __device__ __noinline__ void fetch_pivot(const Offer *offers, unsigned tag, Shared<T> *shared) {
    Candidate best = {NO_SIZE, 0, 0};
    for (int block = threadIdx.x; block < gridDim.x; block += WARP)
        best = better(best, await(offers + block, block, tag));
    __threadfence();
    __syncwarp();
    best = best_in_warp(best);
    const volatile long long *values = reinterpret_cast<const volatile long long *>(offers[best.block].values);
    if (threadIdx.x < sizeof shared->pivot_values / 8)
        reinterpret_cast<long long *>(shared->pivot_values)[threadIdx.x] = values[threadIdx.x];
    if (threadIdx.x == 0)
        shared->pivot_row = best.row;
}

template <class T> __device__ __noinline__ Candidate best_in_block(Candidate own, Shared<T> *shared) {
    own = best_in_warp(own);
    if (threadIdx.x % WARP == 0)
        shared->of_warp[threadIdx.x / WARP] = own;
    __syncthreads();
    for (const Candidate &other : shared->of_warp)
        own = better(own, other);
    return own;
}

/* `a` and row numbers start at the panel's corner. */
template <class T>
__global__ void __launch_bounds__(THREADS)
    factor(T *a, int64_t ld, int m, int width, int first, int64_t *pivots, Workspace *work) {
    __shared__ Shared<T> shared;
    const int original = blockIdx.x * THREADS + threadIdx.x;
    int row = original;
    T values[WIDTH<T>];
#pragma unroll
    for (int c = 0; c < WIDTH<T>; c++)
        values[c] = original < m && c < width ? a[original + c * ld] : T{};

#pragma unroll
    for (int j = 0; j < WIDTH<T>; j++) {
        if (j >= width)
            break;
        bool is_open = row >= j && row < m;
        Candidate best =
            best_in_block({is_open ? __double_as_longlong(abs1(values[j])) & INT64_MAX : NO_SIZE, row, 0}, &shared);
        Offer *offers = work->offers[(first + j) % 2];
        if (row == best.row) {
#pragma unroll
            for (int c = j; c < WIDTH<T>; c++)
                reinterpret_cast<T *>(offers[blockIdx.x].values)[c] = values[c];
            publish(offers + blockIdx.x, best, first + j + 1);
        }
        __syncwarp();
        if (threadIdx.x < WARP)
            fetch_pivot(offers, first + j + 1, &shared);
        __syncthreads();

        if (row == shared.pivot_row) {
            pivots[j] = first + row + 1;
            row = j;
        } else if (is_open) {
            row = row == j ? shared.pivot_row : row;
            values[j] = values[j] * reciprocal(shared.pivot_values[j]);
#pragma unroll
            for (int c = j + 1; c < WIDTH<T>; c++)
                values[c] = values[c] - values[j] * shared.pivot_values[c];
        }
    }

#pragma unroll
    for (int c = 0; c < WIDTH<T>; c++)
        if (original < m && c < width)
            a[row + c * ld] = values[c];
    /* A row that moves either ends among the first `width`, or starts there. */
    if (row < width)
        work->moves[row] = {original, row};
    if (original < width)
        work->moves[MAX_WIDTH + original] = row < width ? Move{0, 0} : Move{original, row};
}

/* A warp for each column outside the panel. `a` starts at the panel's first row, in the matrix's first column. */
template <class T> __global__ void move_rows(T *a, int64_t ld, int64_t n, int64_t first, int width, const Move *moves) {
    int64_t j = (int64_t(blockIdx.x) * THREADS + threadIdx.x) / WARP;
    j += j >= first ? width : 0;
    int lane = threadIdx.x % WARP;
    bool has_work = j < n && lane < width;
    Move up = has_work ? moves[lane] : Move{0, 0}, down = has_work ? moves[MAX_WIDTH + lane] : Move{0, 0};
    T *column = a + j * ld;
    T rising = up.from != up.to ? column[up.from] : T{}, falling = down.from != down.to ? column[down.from] : T{};
    __syncwarp();
    if (up.from != up.to)
        column[up.to] = rising;
    if (down.from != down.to)
        column[down.to] = falling;
}

/* The blocks wait for each other, and only a cooperative launch promises that all of them run at once. */
template <class T> cudaError_t launch(const lu_panel &panel) {
    auto stream = static_cast<cudaStream_t>(panel.stream);
    auto *work = static_cast<Workspace *>(panel.workspace);
    T *rows = static_cast<T *>(panel.a) + panel.first, *corner = rows + panel.first * panel.ld;
    int m = int(panel.m - panel.first), width = int(panel.width), first = int(panel.first);
    int64_t ld = panel.ld, *pivots = panel.pivots + first, others = panel.n - width;
    void *arguments[] = {&corner, &ld, &m, &width, &first, &pivots, &work};
    cudaError_t error =
        cudaLaunchCooperativeKernel(factor<T>, (m + THREADS - 1) / THREADS, THREADS, arguments, 0, stream);
    if (error == cudaSuccess && others > 0)
        move_rows<<<unsigned((others * WARP + THREADS - 1) / THREADS), THREADS, 0, stream>>>(rows, ld, panel.n, first,
                                                                                             width, work->moves);
    return cudaGetLastError();
}

template <class Real> __device__ Real from_lane(Real x, int lane) { return __shfl_sync(ALL_LANES, x, lane); }
template <class Real> __device__ Complex<Real> from_lane(Complex<Real> x, int lane) {
    return {from_lane(x.re, lane), from_lane(x.im, lane)};
}

/* A warp for each column of B. L's entries do not depend on the sums, so a block of them is loaded ahead. */
template <class T>
__global__ void __launch_bounds__(THREADS) substitute(int order, int64_t sides, const T *l, T *b, int64_t ld) {
    constexpr int PIECES = MAX_SUBSTITUTION_ORDER / WARP;
    int64_t side = (int64_t(blockIdx.x) * THREADS + threadIdx.x) / WARP;
    int lane = threadIdx.x % WARP;
    if (side >= sides)
        return;
    T x[PIECES];
#pragma unroll
    for (int p = 0; p < PIECES; p++) {
        if (p * WARP >= order)
            break;
        int row = p * WARP + lane;
        x[p] = row < order ? b[row + side * ld] : T{};
#pragma unroll
        for (int q = 0; q <= p; q++) {
            T entries[WARP];
#pragma unroll
            for (int c = 0; c < WARP; c++)
                entries[c] = row < order && q * WARP + c < row ? l[row + (q * WARP + c) * ld] : T{};
#pragma unroll
            for (int c = 0; c < WARP; c++)
                x[p] = x[p] - entries[c] * from_lane(x[q], c);
        }
        if (row < order)
            b[row + side * ld] = x[p];
    }
}

template <class T> int64_t height() {
    int device = 0, processors = 0, cooperates = 0, blocks_each = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&cooperates, cudaDevAttrCooperativeLaunch, device);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, factor<T>, THREADS, 0);
    return cudaGetLastError() == cudaSuccess && cooperates
               ? int64_t(std::min(MAX_BLOCKS, processors * blocks_each)) * THREADS
               : 0;
}

template <class Function> auto in_precision(int precision, Function function) {
    return precision == 0   ? function(float{})
           : precision == 1 ? function(double{})
           : precision == 2 ? function(Complex<float>{})
                            : function(Complex<double>{});
}

} // namespace

int lu_panel_width(int precision) {
    return in_precision(precision, [](auto zero) { return WIDTH<decltype(zero)>; });
}
int64_t lu_panel_height(int precision) {
    return in_precision(precision, [](auto zero) { return height<decltype(zero)>(); });
}
int launch_lu_panel(const lu_panel *panel) {
    return in_precision(panel->precision, [=](auto zero) { return launch<decltype(zero)>(*panel); });
}

int launch_substitution(int precision, int order, int64_t sides, const void *l, void *b, int64_t ld, void *stream) {
    return in_precision(precision, [=](auto zero) {
        using T = decltype(zero);
        substitute<<<unsigned((sides * WARP + THREADS - 1) / THREADS), THREADS, 0, static_cast<cudaStream_t>(stream)>>>(
            order, sides, static_cast<const T *>(l), static_cast<T *>(b), ld);
        return cudaGetLastError();
    });
}
