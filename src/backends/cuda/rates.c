#include "backends/cuda/rates.h"

#include "runtime/clock.h"

/* C always fills the card. The depth starts small, as the bytes of a copy do, and grows as far as time allows. */
enum { ORDER = 2048, LEAST_DEPTH = 64, LEAST_COPY = MIB, LONGEST_NANOSECONDS = 2000000 };

_Static_assert(2 * sizeof(double) * ORDER * ORDER == TRIAL_BYTES, "A and C take half each");

typedef struct {
    launch on;
    char *memory;
    const void *pinned;
    trial_product *multiply; /* NULL for the link */
    bool is_double;
    device_status status;
} trial;

/* The better of two runs, since the first may have to load its kernel. */
static int64_t time_size(trial *job, index_t size) {
    int64_t best = INT64_MAX;
    for (int run = 0; run < 2 && job->status == DEVICE_OK; run++) {
        int64_t began = nanoseconds();
        job->status = job->multiply ? job->multiply(&job->on, job->is_double, ORDER, size, job->memory,
                                                    job->memory + TRIAL_BYTES / 2)
                                    : cuda_copy_now(&job->on, job->memory, job->pinned, size);
        if (cuda_finish(&job->on) != DEVICE_OK)
            job->status = DEVICE_LOST;
        best = min(best, nanoseconds() - began);
    }
    return max(1, best);
}

static double size_per_second(trial *job, index_t size, index_t most) {
    int64_t took = time_size(job, size);
    while (size < most && took < LONGEST_NANOSECONDS / 2) {
        for (; size < most && took < LONGEST_NANOSECONDS / 2; took *= 2)
            size *= 2;
        took = time_size(job, size);
    }
    return 1e9 * (double)size / (double)took;
}

device_status cuda_time_products(device_context *context, trial_product *multiply, const void *pinned,
                                 device_rates *found) {
    trial job = {{context, .queue = MAIN_QUEUE}, .pinned = pinned};
    CUdeviceptr memory;
    if (device_of(&job.on)->cuMemAlloc(&memory, TRIAL_BYTES) != CUDA_SUCCESS)
        return DEVICE_REFUSED;
    job.memory = (char *)memory;
    if (pinned)
        found->link_bytes = size_per_second(&job, LEAST_COPY, TRIAL_BYTES / 4);
    job.multiply = multiply;
    for (int is_double = 0; is_double < 2 && job.status == DEVICE_OK; is_double++) {
        job.is_double = is_double;
        launch_random(queue_of(&job.on), is_double, true, (index_t)ORDER * ORDER, job.memory, 1);
        job.status = cuda_launched(&job.on);
        found->flops[is_double] = 2.0 * ORDER * ORDER * size_per_second(&job, LEAST_DEPTH, ORDER);
    }
    device_of(&job.on)->cuMemFree(memory);
    return job.status;
}

static device_status multiply_by_kernel(const launch *on, bool is_double, index_t n, index_t k, void *a, void *c) {
    gpu_product product = {
        n, n, k, {a, 1, .column_step = n}, {a, 1, .column_step = k}, {c, 1, .column_step = n}, .alpha = {1, 0}};
    launch_gemm(queue_of(on), is_double ? GPU_DOUBLE : GPU_FLOAT, &product, (gpu_batch){.count = 1});
    return cuda_launched(on);
}

device_status cuda_measure(device_context *context, const void *pinned, device_rates *found) {
    return cuda_time_products(context, multiply_by_kernel, pinned, found);
}
