/* A matrix times a vector, with neighbouring threads on neighbouring addresses whichever way the matrix lies. */
#include "cuda/partial_sums.cuh"

namespace {

constexpr int THREADS = 256, ROWS_PER_WARP = 4;

/* Enough blocks that the last few to finish do not matter, each with enough work to repay its start. */
constexpr int64_t WANTED_BLOCKS = 4096, LEAST_BLOCK_BYTES = 32 << 10, MOST_SLICES = 256;

struct Job {
    gpu_product call;
    int64_t slice_depth;
    void *partial_sums; /* NULL if there is one slice */
    bool skips_zeros, skips_diagonal, is_plain;
};

struct Span {
    int64_t first, end;
};

/* This block's slice, less what lies outside the stored triangle in these rows. */
DEVICE Span depths_for(const Job &job, int64_t top, int64_t rows) {
    int64_t first = blockIdx.y * job.slice_depth, end = least(job.call.k, first + job.slice_depth);
    return {job.call.a.part == GPU_UPPER ? most(first, top) : first,
            job.call.a.part == GPU_LOWER ? least(end, top + rows) : end};
}

template <class T> DEVICE T x_at(const Job &job, int64_t l) {
    return conjugate_if(job.call.b.is_conjugated, *at<T>(job.call.b, l, 0));
}

template <class T> DEVICE T add_term(const Job &job, T sum, int64_t i, int64_t l, T x) {
    const gpu_matrix &a = job.call.a;
    bool counts =
        i < job.call.m && holds(a.part, i, l) && !(job.skips_diagonal && i == l) && !(job.skips_zeros && is_zero(x));
    T entry = counts ? *at<T>(a, i, l) : T{};
    entry = i == l && a.kind == GPU_HERMITIAN ? make<T>(re(entry)) : conjugate_if(a.is_conjugated, entry);
    return counts ? add_product(sum, entry, x) : sum;
}

template <class T> DEVICE void conclude(const Job &job, int64_t i, T sum) {
    if (i < job.call.m && job.partial_sums)
        static_cast<T *>(job.partial_sums)[i + blockIdx.y * job.call.m] = sum;
    else if (i < job.call.m)
        deliver<T>(job.call, i, 0, sum);
}

/* Threads stand along the rows in x, and share out the columns in y. */
template <class T> __global__ void __launch_bounds__(THREADS) add_columns(Job job) {
    constexpr int SIZE = Pack<T>::SIZE;
    __shared__ T shared[THREADS * SIZE];
    const int height = blockDim.x * SIZE;
    const int64_t top = int64_t(blockIdx.x) * height;
    const Span span = depths_for(job, top, height);
    const bool in_packs = job.is_plain && top + height <= job.call.m;
    T sums[SIZE] = {};
    if (in_packs) {
#pragma unroll 8
        for (int64_t l = span.first + threadIdx.y; l < span.end; l += blockDim.y) {
            Pack<T> pack = reinterpret_cast<const Pack<T> *>(at<T>(job.call.a, top, l))[threadIdx.x];
            T x = x_at<T>(job, l);
#pragma unroll
            for (int p = 0; p < SIZE; p++)
                sums[p] = add_product(sums[p], conjugate_if(job.call.a.is_conjugated, pack.item[p]), x);
        }
    } else {
#pragma unroll 4
        for (int64_t l = span.first + threadIdx.y; l < span.end; l += blockDim.y) {
            T x = x_at<T>(job, l);
#pragma unroll
            for (int p = 0; p < SIZE; p++)
                sums[p] = add_term(job, sums[p], top + threadIdx.x + p * blockDim.x, l, x);
        }
    }
#pragma unroll
    for (int p = 0; p < SIZE; p++)
        shared[threadIdx.y * height + (in_packs ? threadIdx.x * SIZE + p : threadIdx.x + p * blockDim.x)] = sums[p];
    __syncthreads();
    for (int row = threadIdx.x + threadIdx.y * blockDim.x; row < height; row += THREADS) {
        T sum = {};
        for (int y = 0; y < blockDim.y; y++)
            sum = sum + shared[y * height + row];
        conclude(job, top + row, sum);
    }
}

/* A warp runs along a few rows at once, so that each element of x serves them all. */
template <class T> __global__ void __launch_bounds__(THREADS) dot_rows(Job job) {
    constexpr int SIZE = Pack<T>::SIZE;
    const int64_t top = (int64_t(blockIdx.x) * THREADS + threadIdx.x) / WARP * ROWS_PER_WARP;
    const int lane = threadIdx.x % WARP;
    if (top >= job.call.m)
        return;
    Span span = depths_for(job, top, ROWS_PER_WARP);
    T sums[ROWS_PER_WARP] = {};
    if (job.is_plain && top + ROWS_PER_WARP <= job.call.m) {
#pragma unroll 2
        for (; span.first + WARP * SIZE <= span.end; span.first += WARP * SIZE) {
            int64_t l = span.first + lane * SIZE;
            Pack<T> packs[ROWS_PER_WARP];
#pragma unroll
            for (int r = 0; r < ROWS_PER_WARP; r++)
                packs[r] = *reinterpret_cast<const Pack<T> *>(at<T>(job.call.a, top + r, l));
#pragma unroll
            for (int p = 0; p < SIZE; p++) {
                T x = x_at<T>(job, l + p);
#pragma unroll
                for (int r = 0; r < ROWS_PER_WARP; r++)
                    sums[r] = add_product(sums[r], conjugate_if(job.call.a.is_conjugated, packs[r].item[p]), x);
            }
        }
    }
#pragma unroll 4
    for (int64_t l = span.first + lane; l < span.end; l += WARP) {
        T x = x_at<T>(job, l);
#pragma unroll
        for (int r = 0; r < ROWS_PER_WARP; r++)
            sums[r] = add_term(job, sums[r], top + r, l, x);
    }
#pragma unroll
    for (int r = 0; r < ROWS_PER_WARP; r++) {
        T sum = over_warp(sums[r], [](T a, T b) { return a + b; });
        if (lane == r)
            conclude(job, top + r, sum);
    }
}

template <class T> void launch(const gpu_product &call, bool skips_zeros, bool skips_diagonal) {
    constexpr int SIZE = Pack<T>::SIZE;
    const gpu_matrix &a = call.a;
    bool runs_along_rows = a.column_step == 1 && call.k >= WARP / 2;
    int64_t inner = runs_along_rows ? a.column_step : a.row_step, outer = runs_along_rows ? a.row_step : a.column_step;
    unsigned across = 1;
    while (across < THREADS / 4 && across * SIZE < call.m)
        across *= 2;
    int64_t height = runs_along_rows ? THREADS / WARP * ROWS_PER_WARP : across * SIZE,
            blocks = divide_up(call.m, height);
    int64_t grain = runs_along_rows ? WARP * SIZE : THREADS / across;
    int64_t slices = least(least(divide_up(WANTED_BLOCKS, blocks), least(MOST_SLICES, most_slices<T>(call))),
                           most(1, call.k * least(height, call.m) * sizeof(T) / LEAST_BLOCK_BYTES));
    int64_t slice_depth = most(1, divide_up(call.k, slices * grain)) * grain;
    slices = most(1, divide_up(call.k, slice_depth));
    bool is_plain = a.part == GPU_WHOLE && !skips_zeros && inner == 1 && outer % SIZE == 0 && is_pack_aligned(a.data);
    Job job = {call, slice_depth, slices > 1 ? site.workspace : nullptr, skips_zeros, skips_diagonal, is_plain};
    if (runs_along_rows)
        dot_rows<T><<<dim3(blocks, slices), THREADS, 0, site.stream>>>(job);
    else
        add_columns<T><<<dim3(blocks, slices), dim3(across, THREADS / across), 0, site.stream>>>(job);
    if (slices > 1)
        launch_add_slices<T, T>(call, slices);
}

} // namespace

/* A mirrored matrix is its stored triangle, and then that triangle's image. */
void launch_gemv(gpu_type type, const gpu_product *product, bool skips_zeros) {
    gpu_product image = *product;
    image.a = transposed(image.a), image.a.is_conjugated ^= image.a.kind == GPU_HERMITIAN, image.beta = {1, 0};
    in_type(type, [&](auto zero) {
        launch<decltype(zero)>(*product, skips_zeros, false);
        if (is_mirrored(product->a) && product->k > 0)
            launch<decltype(zero)>(image, false, true);
    });
}
