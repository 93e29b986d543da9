/* The small triangles at the foot of the recursions: solving with one, and multiplying by one. */
#include "cuda/operands.cuh"

namespace {

constexpr int THREADS = 256, SIDES_PER_WARP = 2, SIDES_PER_BLOCK = THREADS / WARP * SIDES_PER_WARP;

/* A lane holds one row in each piece of 32. */
template <class T> constexpr int PIECES = sizeof(T) == 16 ? 2 : 4;

template <class T> using Strip = T[WARP][PIECES<T> * WARP + 1];

/* The 32 columns from `left`, on and below the diagonal, read in the order in which they are stored. */
template <class T> DEVICE void load_strip(Strip<T> &strip, const gpu_triangular &call, int left) {
    const int height = int(call.order) - left;
    const bool by_columns = llabs(call.a.row_step) == 1;
    T entries[PIECES<T> * WARP * WARP / THREADS];
    auto each_entry = [&](auto visit) {
#pragma unroll
        for (int e = 0; e < PIECES<T> * WARP * WARP / THREADS; e++) {
            int piece = e / (WARP * WARP / THREADS),
                slow = e % (WARP * WARP / THREADS) * (THREADS / WARP) + threadIdx.x / WARP;
            int row = piece * WARP + (by_columns ? threadIdx.x % WARP : slow),
                column = by_columns ? slow : threadIdx.x % WARP;
            if (row < height && column <= row)
                visit(entries[e], row, column);
        }
    };
    each_entry([&](T &entry, int row, int column) {
        entry = row == column && call.a.kind == GPU_UNIT_TRIANGULAR ? make<T>(1)
                                                                    : *at<T>(call.a, left + row, left + column);
    });
    __syncthreads();
    each_entry([&](T &entry, int row, int column) { strip[column][row] = conjugate_if(call.a.is_conjugated, entry); });
    __syncthreads();
}

/* The usual case of a solve, for piece q, with the fewest steps between one column and the next. Rows past the end
 * take rubbish, and pass nothing on. */
template <class T>
DEVICE void solve_plainly(const Strip<T> &strip, T (&x)[PIECES<T>][SIDES_PER_WARP], int q, int width, T inverse) {
    const int lane = threadIdx.x % WARP;
#pragma unroll 4
    for (int c = 0; c < width; c++) {
#pragma unroll
        for (int s = 0; s < SIDES_PER_WARP; s++) {
            const T weight = from_lane(inverse * x[q][s], c);
#pragma unroll
            for (int p = q; p < PIECES<T>; p++) {
                const T updated = add_product(x[p][s], -strip[c][(p - q) * WARP + lane], weight);
                x[p][s] = p > q || lane > c ? updated : x[p][s];
            }
        }
    }
#pragma unroll
    for (int s = 0; s < SIDES_PER_WARP; s++)
        x[q][s] = inverse * x[q][s];
}

/* A is lower triangular. A warp takes a few right-hand sides down it, a column at a time. */
template <class T, bool SOLVES> __global__ void __launch_bounds__(THREADS) apply_triangle(gpu_triangular call) {
    __shared__ Strip<T> strip;
    const int lane = threadIdx.x % WARP, order = int(call.order);
    const int64_t first_side = int64_t(blockIdx.x) * SIDES_PER_BLOCK + threadIdx.x / WARP * SIDES_PER_WARP;
    T x[PIECES<T>][SIDES_PER_WARP] = {}, products[PIECES<T>][SIDES_PER_WARP] = {};
    auto each_own = [&](auto visit) {
#pragma unroll
        for (int p = 0; p < PIECES<T>; p++)
#pragma unroll
            for (int s = 0; s < SIDES_PER_WARP; s++)
                if (p * WARP + lane < order && first_side + s < call.sides)
                    visit(*at<T>(call.b, p * WARP + lane, first_side + s), p, s);
    };
    each_own([&](T &b, int p, int s) { x[p][s] = times(as<T>(call.alpha), b); });

#pragma unroll
    for (int q = 0; q < PIECES<T>; q++) {
        if (q * WARP >= order)
            break;
        load_strip(strip, call, q * WARP);
        const int width = min(WARP, order - q * WARP);
        const T pivot = lane < width ? strip[lane][lane] : make<T>(1), inverse = reciprocal(pivot);
        const bool must_divide = __any_sync(ALL_LANES, !is_moderate(pivot));
        if (SOLVES && !must_divide && !call.skips_zeros) {
            solve_plainly(strip, x, q, width, inverse);
            continue;
        }
#pragma unroll 1
        for (int c = 0; c < width && first_side < call.sides; c++) {
#pragma unroll
            for (int s = 0; s < SIDES_PER_WARP; s++) {
                if (SOLVES && !must_divide)
                    x[q][s] = lane == c ? inverse * x[q][s] : x[q][s];
                else if (SOLVES && lane == c && !(call.skips_zeros && is_zero(x[q][s])))
                    x[q][s] = quotient(x[q][s], pivot);
                const T weight = from_lane(x[q][s], c);
                const bool counts = !(call.skips_zeros && is_zero(weight));
#pragma unroll
                for (int p = q; p < PIECES<T>; p++) {
                    const int row = (p - q) * WARP + lane;
                    const bool is_inside = counts && p * WARP + lane < order;
                    if (SOLVES && is_inside && row > c)
                        x[p][s] = add_product(x[p][s], -strip[c][row], weight);
                    if (!SOLVES && is_inside && row >= c)
                        products[p][s] = add_product(products[p][s], strip[c][row], weight);
                }
            }
        }
    }
    each_own([&](T &b, int p, int s) { b = SOLVES ? x[p][s] : products[p][s]; });
}

/* Read from its far corner, an upper triangle is a lower one. */
template <class T> void launch(const gpu_queue *on, gpu_triangular call) {
    if (call.a.part == GPU_UPPER) {
        call.a = block_at<T>(call.a, call.order - 1, call.order - 1), call.b = block_at<T>(call.b, call.order - 1, 0);
        call.a.row_step *= -1, call.a.column_step *= -1, call.b.row_step *= -1;
    }
    auto kernel = call.solves ? apply_triangle<T, true> : apply_triangle<T, false>;
    kernel<<<divide_up(call.sides, SIDES_PER_BLOCK), THREADS, 0, on->stream>>>(call);
}

} // namespace

int64_t gpu_triangle_limit(gpu_type type) {
    return in_type(type, [](auto zero) { return PIECES<decltype(zero)> * WARP; });
}

void launch_triangular(const gpu_queue *on, gpu_type type, const gpu_triangular *call) {
    in_type(type, [=](auto zero) { launch<decltype(zero)>(on, *call); });
}
