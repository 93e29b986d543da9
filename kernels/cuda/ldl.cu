/* A panel of Bunch and Kaufman's factorization. A thread keeps to one row of the working matrix, which never moves: an
 * interchange only swaps two rows' positions, and a row that has been eliminated takes zeros from then on. */
#include "cuda/pivots.cuh"

namespace {

constexpr int WARPS = 8, THREADS = WARPS * WARP;

/* (1 + sqrt(17)) / 8 */
template <class R> constexpr R ALPHA = R(0.6403882032022076);

/* Also a barrier for the whole grid, after which all can read what any has written before it. */
DEVICE Candidate best_in_grid(Candidate own, Exchange &exchange) {
    __shared__ Candidate of_warp[WARPS], of_grid;
    auto &offers = exchange.next<Tagged<Candidate>[GPU_LU_MOST_ROWS / THREADS]>();
    if (best_lane(own) == threadIdx.x % WARP)
        of_warp[threadIdx.x / WARP] = own;
    __threadfence();
    __syncthreads();
    if (threadIdx.x < WARP) {
        own = of_warp[best_lane(threadIdx.x < WARPS ? of_warp[threadIdx.x] : NO_CANDIDATE)];
        if (threadIdx.x == 0)
            offers[blockIdx.x].post(own, exchange.tag);
        own = best_of_some(offers, own, exchange.tag);
        if (best_lane(own) == threadIdx.x)
            of_grid = own;
    }
    __syncthreads();
    __threadfence();
    return of_grid;
}

/* A block of D, made ready to divide by. A pair's rows are scaled to [q 1; 1 p], and t is 1 / (p q - 1). */
template <class T> struct Divisor {
    int order;
    T scales[2], p, q, t;

    /* The multiplier in the block's first or last column, from a row's entries in both. */
    DEVICE T multiplier(bool of_last, T first, T last) const {
        if (order == 1)
            return is_zero(scales[0]) ? T{} : quotient(first, scales[0]);
        const T u = quotient(first, scales[0]), v = quotient(last, scales[1]);
        return t * (of_last ? add_product(-u, q, v) : add_product(-v, p, u));
    }
};

template <class T> __global__ void __launch_bounds__(THREADS) factor_steps(gpu_ldl_panel panel, Exchange exchange) {
    using R = RealOf<T>;
    __shared__ T weights[GPU_LDL_WIDTH + 1];
    gpu_factor_state &state = *panel.state;
    int *const occupants = state.sources, *const positions = state.destinations;
    const int n = int(panel.n), i = blockIdx.x * THREADS + threadIdx.x;
    const bool is_lower = panel.a.part == GPU_LOWER, is_hermitian = panel.a.kind == GPU_HERMITIAN;
    auto index_of = [&](int step) { return is_lower ? step : n - 1 - step; };
    auto as_diagonal = [&](T x) { return is_hermitian ? make<T>(re(x)) : x; };
    int step = panel.first == 0 ? 0 : state.steps, done = 0;
    int position = i >= n ? -1 : panel.first == 0 ? i : positions[i]; /* -1 once it is eliminated */
    int source = step == 0 ? index_of(0) : step < n ? occupants[index_of(step)] : 0;
    if (panel.first == 0 && i < n)
        occupants[i] = i;

    /* The last block's L is not visible yet, but the columns that it was made from are. */
    Divisor<T> by = {0};
    const T *made_from[2] = {};
    auto update_column = [&](int column, T *trial) {
        if (const int c = threadIdx.x; c < done)
            weights[c] = conjugate_if(is_hermitian,
                                      c < done - by.order
                                          ? *at<T>(panel.l, column, c)
                                          : by.multiplier(c == done - 1, made_from[0][column], made_from[1][column]));
        T sum = position >= 0 ? element<T>(panel.work, i, column) : T{};
        __syncthreads();
        if (position < 0)
            return sum;
#pragma unroll 16
        for (int c = 0; c < done; c++)
            sum = add_product(sum, -*at<T>(panel.w, i, c), weights[c]);
        return trial[i] = sum;
    };

    for (int turn = 0; step < panel.end; turn ^= 2) {
        T *const trials[2] = {at<T>(panel.trials, 0, turn), at<T>(panel.trials, 0, turn + 1)};
        T own[2] = {update_column(source, trials[0])};
        const Candidate beside = best_in_grid(candidate(position >= 0 && i != source, own[0], position, i), exchange);
        const int rival = int(beside.owner), second = step + 1 < n ? occupants[index_of(step + 1)] : 0,
                  third = step + 2 < n ? occupants[index_of(step + 2)] : 0;
        T first_pivot = as_diagonal(trials[0][source]), last_pivot = first_pivot, coupling = {};
        const R diagonal = abs1(first_pivot), largest = size_of<R>(beside);
        enum { STAYS, GIVES_WAY, PAIRS } choice = STAYS;
        if (largest > 0 && (diagonal < ALPHA<R> * largest || diagonal == 0)) {
            /* The entry that the two columns share is rounded in two ways, and the choice is safe only with one. */
            coupling = trials[0][rival];
            own[1] = update_column(rival, trials[1]);
            if (i == source)
                trials[1][i] = own[1] = conjugate_if(is_hermitian, coupling);
            const R of_rival =
                size_of<R>(best_in_grid(candidate(position >= 0 && i != rival, own[1], position, i), exchange));
            last_pivot = as_diagonal(trials[1][rival]);
            if (!(diagonal > 0 && diagonal >= ALPHA<R> * largest * (largest / of_rival)))
                choice = abs1(last_pivot) >= ALPHA<R> * of_rival ? GIVES_WAY : PAIRS;
        }
        if (choice == GIVES_WAY)
            own[0] = own[1], first_pivot = last_pivot;
        made_from[0] = trials[choice == GIVES_WAY], made_from[1] = trials[choice != STAYS];
        by = {1, {first_pivot}};
        if (choice == PAIRS) {
            const T mirrored = conjugate_if(is_hermitian, coupling);
            by = {2, {coupling, mirrored}, quotient(last_pivot, mirrored), quotient(first_pivot, coupling)};
            by.t = quotient(make<T>(1), as_diagonal(add_product(make<T>(-1), by.p, by.q)));
        }

        /* The rival takes the block's last position, and gives its own to the row that was there. */
        const int k = index_of(step), last = index_of(step + by.order - 1),
                  partner = choice == STAYS ? k : int(beside.row);
        const int displaced = choice == PAIRS ? second : source, winner = choice == STAYS ? source : rival;
        if (i == winner) {
            *at<T>(panel.a, k, k) = first_pivot;
            if (choice == PAIRS)
                *at<T>(panel.a, last, k) = coupling, *at<T>(panel.a, last, last) = last_pivot;
            state.pivots[k] = state.pivots[last] = choice == PAIRS ? -partner - 1 : partner + 1;
            if (choice != PAIRS && !(abs1(first_pivot) > 0))
                atomicCAS(reinterpret_cast<unsigned long long *>(&state.info), 0, k + 1);
        }
        if (i == winner || (choice == PAIRS && i == source))
            position = -1;
        else if (i == displaced)
            position = partner, occupants[partner] = i;
        for (int c = 0; c < by.order && i < n; c++) {
            const T l = position < 0 ? T{} : by.multiplier(c == 1, own[0], own[1]);
            *at<T>(panel.w, i, done + c) = position < 0 ? T{}
                                           : c == 1     ? own[1]
                                                        : own[0],
                                      *at<T>(panel.l, i, done + c) = l;
            if (position >= 0)
                *at<T>(panel.a, position, index_of(step + c)) = l;
        }
        step += by.order, done += by.order;
        source = partner == index_of(step) ? displaced : by.order == 1 ? second : third;
    }

    for (int c = done; c <= GPU_LDL_WIDTH && i < n; c++)
        *at<T>(panel.w, i, c) = *at<T>(panel.l, i, c) = T{};
    if (i < n)
        positions[i] = position;
    if (i == 0)
        state.steps = step;
}

} // namespace

void launch_ldl_panel(const gpu_queue *on, gpu_type type, const gpu_ldl_panel *panel) {
    in_type(type, [=](auto zero) {
        launch_together(on, factor_steps<decltype(zero)>, divide_up(panel->n, THREADS), THREADS, *panel,
                        Exchange(on, 2 * GPU_LDL_WIDTH));
    });
}
