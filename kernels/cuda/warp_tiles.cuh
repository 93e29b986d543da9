/* What one warp does in a product: it adds A B to its ROWS by COLUMNS tile of sums, from panels in shared memory.
 *
 * A panel holds 128 bytes of depth. Its element (i, l) lies at i + l * (extent + PADDING), for A and B alike. A warp
 * takes the depth in STEPS steps, and loads the fragments of one step while it multiplies those of the last. */
#pragma once

#include "cuda/operands.cuh"

template <class T> constexpr int DEPTH = 128 / sizeof(T);

/* sums += A B for a 16 by 4 A and a 4 by 8 B. Lane 4 g + t holds rows g and g + 8 of A's column t, element (t, g) of B,
 * and columns 2 t and 2 t + 1 of those two rows of the sums. */
DEVICE void mma(double (&sums)[4], double upper, double lower, double b) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                 : "d"(upper), "d"(lower), "d"(b));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
    for (int half = 0; half < 2; half++)
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[2 * half]), "+d"(sums[2 * half + 1])
                     : "d"(half ? lower : upper), "d"(b));
#else
    __trap(); /* such a card is given a PlainTile */
#endif
}

/* On the double-precision tensor cores. Singles are widened as they are loaded, so their sums are doubles too. */
template <class T, int TILE_ROWS, int TILE_COLUMNS> struct TensorTile {
    using Element = T;
    using Sum = WideOf<T>;
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, STEPS = DEPTH<T> / 4;

    /* With an odd pitch, and lane t at depth t * STEPS + step, neither these loads nor the copies into the panel meet
     * in a bank, whichever way the operand is stored. */
    static constexpr int PADDING = 1;

    struct Fragments {
        Sum a[ROWS / 8], b[COLUMNS / 8];
    };

    double sums[1 + HAS_TWO_PARTS<T>][ROWS / 16][COLUMNS / 8][4] = {};

    template <int PITCH, int COUNT>
    static DEVICE void load(Sum (&fragment)[COUNT], const T *panel, int step, bool conjugates, bool) {
        int lane = threadIdx.x % WARP;
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            fragment[i] =
                as<Sum>(conjugate_if(conjugates, panel[8 * i + lane / 4 + (lane % 4 * STEPS + step) * PITCH]));
    }

    DEVICE void multiply(const Fragments &own) {
#pragma unroll
        for (int pass = 0; pass <= HAS_TWO_PARTS<T>; pass++) {
#pragma unroll
            for (int i = 0; i < ROWS / 16; i++) {
#pragma unroll
                for (int j = 0; j < COLUMNS / 8; j++) {
                    Sum upper = own.a[2 * i], lower = own.a[2 * i + 1], b = own.b[j];
                    if (pass == 0)
                        mma(sums[0][i][j], re(upper), re(lower), re(b));
                    else
                        mma(sums[0][i][j], im(upper), im(lower), -im(b));
                    if constexpr (HAS_TWO_PARTS<T>)
                        mma(sums[1][i][j], pass ? im(upper) : re(upper), pass ? im(lower) : re(lower),
                            pass ? re(b) : im(b));
                }
            }
        }
    }

    /* A lane's share of the tile. */
    static constexpr int OWN_ROWS = ROWS / 8, OWN_COLUMNS = COLUMNS / 4;
    static DEVICE int row(int i) { return 8 * i + threadIdx.x % WARP / 4; }
    static DEVICE int column(int j) { return j / 2 * 8 + threadIdx.x % 4 * 2 + j % 2; }
    DEVICE Sum sum(int i, int j) const {
        return make<Sum>(sums[0][i / 2][j / 2][i % 2 * 2 + j % 2],
                         sums[HAS_TWO_PARTS<T>][i / 2][j / 2][i % 2 * 2 + j % 2]);
    }
};

/* On the ordinary units. The lanes stand 8 down and 4 across, and each takes runs of up to 16 bytes. */
template <class T, int TILE_ROWS, int TILE_COLUMNS> struct PlainTile {
    using Element = T;
    using Sum = T;
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, STEPS = DEPTH<T>, PADDING = Pack<T>::SIZE;
    static constexpr int OWN_ROWS = ROWS / 8, OWN_COLUMNS = COLUMNS / 4;

    struct Fragments {
        T a[OWN_ROWS], b[OWN_COLUMNS];
    };

    T sums[OWN_ROWS][OWN_COLUMNS] = {};

    template <int COUNT> static constexpr int RUN = least(COUNT, Pack<T>::SIZE);

    template <int COUNT> static DEVICE int place(int i, bool is_row) {
        int lane = threadIdx.x % WARP;
        return (is_row ? i / RUN<COUNT> * 8 + lane % 8 : i / RUN<COUNT> * 4 + lane / 8) * RUN<COUNT> + i % RUN<COUNT>;
    }

    template <int PITCH, int COUNT>
    static DEVICE void load(T (&fragment)[COUNT], const T *panel, int step, bool conjugates, bool is_row) {
        struct alignas(RUN<COUNT> * sizeof(T)) Run {
            T item[RUN<COUNT>];
        };
#pragma unroll
        for (int i = 0; i < COUNT; i += RUN<COUNT>) {
            Run run = *reinterpret_cast<const Run *>(panel + place<COUNT>(i, is_row) + step * PITCH);
#pragma unroll
            for (int r = 0; r < RUN<COUNT>; r++)
                fragment[i + r] = conjugate_if(conjugates, run.item[r]);
        }
    }

    DEVICE void multiply(const Fragments &own) {
#pragma unroll
        for (int i = 0; i < OWN_ROWS; i++)
#pragma unroll
            for (int j = 0; j < OWN_COLUMNS; j++)
                sums[i][j] = add_product(sums[i][j], own.a[i], own.b[j]);
    }

    static DEVICE int row(int i) { return place<OWN_ROWS>(i, true); }
    static DEVICE int column(int j) { return place<OWN_COLUMNS>(j, false); }
    DEVICE Sum sum(int i, int j) const { return sums[i][j]; }
};
