/* The `cuda` plug-in: our own kernels, which need only the driver.
 *
 * We work in a context of our own. The program's current device, context and streams are then never touched, and
 * neither its cudaDeviceReset nor a fault in one of its kernels reaches us. The exception is a card in
 * exclusive-process mode, which allows one context in all: there we share the primary one with the CUDA runtime. */
#include "backends/cuda/driver.h"

#include "backends/cuda/rates.h"
#include "cuda/subnormals.h"

#include <dlfcn.h>

enum {
    LONGEST_PITCH = INT32_MAX, /* that the driver's copies of a block take */
    URGENT_PRIORITY = -100,    /* the driver rounds this to its highest */
};

/* The shares of a card's peak that cuBLAS reaches, for when there is no room to time it. */
static const double reached_share[2] = {0.75, 0.85};

static cuda_device *as_cuda(device_context *context) { return (cuda_device *)context; }

static device_status check(cuda_device *cuda, CUresult result) {
    const char *text = NULL;
    if (result == CUDA_SUCCESS)
        return DEVICE_OK;
    cuda->cuGetErrorString(result, &text);
    return LOST_BECAUSE(&cuda->common, "CUDA error %d: %s", (int)result, text ? text : "unknown");
}

/* Calls one of the driver's functions, and judges its result. */
#define DRIVER(cuda, name, ...) check(cuda, (cuda)->name(__VA_ARGS__))

static device_status judge_runtime(cuda_device *cuda, const char *problem) {
    return problem ? LOST_BECAUSE(&cuda->common, "CUDA error: %s", problem) : DEVICE_OK;
}

static int attribute(const cuda_device *cuda, CUdevice card, CUdevice_attribute which) {
    int value = 0;
    cuda->cuDeviceGetAttribute(&value, which, card);
    return value;
}

static void describe(const cuda_device *cuda, CUdevice card, device_facts *facts) {
    int major = attribute(cuda, card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        minor = attribute(cuda, card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    int lanes = major == 7 || (major == 8 && minor == 0) ? 64 : 128;
    double peak = 2e3 * lanes * attribute(cuda, card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
                  attribute(cuda, card, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    int ratio = attribute(cuda, card, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
    bool has_double_tensor_cores = ratio == 2 && (major == 8 || major == 9);
    facts->flops[0] = reached_share[0] * peak;
    facts->flops[1] = reached_share[1] * peak / (has_double_tensor_cores ? 1 : (double)max(ratio, 2));
    facts->is_gpu = true;
    cuda->cuDeviceGetName(facts->name, sizeof facts->name, card);
    size_t available = 0, total = 0;
    cuda->cuMemGetInfo(&available, &total);
    facts->memory_bytes = (index_t)(available - available / 8); /* the vendor's libraries allocate too */
}

static device_status enter_context(cuda_device *cuda, CUdevice card) {
    cuda->is_context_shared =
        attribute(cuda, card, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
    if (!cuda->is_context_shared)
        return DRIVER(cuda, create_context, &cuda->context, CU_CTX_SCHED_SPIN, card);
    CUresult result = cuda->cuDevicePrimaryCtxRetain(&cuda->context, card);
    if (result == CUDA_ERROR_DEVICE_UNAVAILABLE)
        return LOST_BECAUSE(&cuda->common, "the GPU is in exclusive-process mode, and its one context is taken");
    if (check(cuda, result) || DRIVER(cuda, cuCtxPushCurrent, cuda->context))
        return DEVICE_LOST;
    return DRIVER(cuda, cuCtxGetId, cuda->context, &cuda->context_id);
}

/* A reset frees all that we hold in a shared context, which comes back under the same handle with another id. */
static device_status verify(device_context *context) {
    const cuda_device *cuda = as_cuda(context);
    unsigned long long id = 0;
    return !cuda->is_context_shared || (cuda->cuCtxGetId(cuda->context, &id) == CUDA_SUCCESS && id == cuda->context_id)
               ? DEVICE_OK
               : LOST_BECAUSE(context,
                              "the program has reset the GPU, whose context we share in exclusive-process mode");
}

static device_status create_queues(cuda_device *cuda) {
    for (int i = 0; i < QUEUES; i++)
        if (DRIVER(cuda, cuStreamCreateWithPriority, &cuda->streams[i], CU_STREAM_NON_BLOCKING,
                   i == URGENT_QUEUE ? URGENT_PRIORITY : 0) ||
            (i < COMPUTE_QUEUES &&
             judge_runtime(cuda, gpu_prepare(&cuda->queues[i], cuda->streams[i], &cuda->boards[i]))))
            return DEVICE_LOST;
    for (int i = 0; i < EVENTS; i++)
        if (DRIVER(cuda, cuEventCreate, &cuda->events[i], CU_EVENT_DISABLE_TIMING))
            return DEVICE_LOST;
    return DRIVER(cuda, cuMemAlloc, (CUdeviceptr *)&cuda->panels, sizeof *cuda->panels);
}

#define LOOK_UP(name) &&(cuda->name = dlsym(library, QUOTE(name)))

static device_status open_cuda(device_context *context, device_choice wanted) {
    cuda_device *cuda = as_cuda(context);
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return LOST_BECAUSE(context, "no NVIDIA driver is installed (%s)", dlerror());
    if (!((cuda->create_context = dlsym(library, "cuCtxCreate_v2")) DRIVER_FUNCTIONS(LOOK_UP)))
        return LOST_BECAUSE(context, "the NVIDIA driver is too old (%s)", dlerror());
    int version = 0, count = 0;
    if (DRIVER(cuda, cuInit, 0) || DRIVER(cuda, cuDriverGetVersion, &version) || DRIVER(cuda, cuDeviceGetCount, &count))
        return DEVICE_LOST;
    if (version / 1000 < CUDA_VERSION / 1000)
        return LOST_BECAUSE(context, "the NVIDIA driver supports CUDA %d, and this build needs %d: update the driver",
                            version / 1000, CUDA_VERSION / 1000);
    int number = wanted.is_rank && count > 0 ? wanted.number % count : wanted.number;
    context->facts.siblings = count;
    if (number >= count)
        return LOST_BECAUSE(context, "there is no GPU number %d: the driver sees %d", number, count);
    CUdevice card;
    if (DRIVER(cuda, cuDeviceGet, &card, number) || enter_context(cuda, card) || create_queues(cuda))
        return DEVICE_LOST;
    describe(cuda, card, &context->facts);
    for (int type = 0; type < PRECISION_COUNT; type++)
        context->facts.panel_rows[type] = gpu_lu_panel_height(&cuda->queues[MAIN_QUEUE], (gpu_type)type);
    return DEVICE_OK;
}

static device_status allocate(device_context *context, index_t bytes, void **memory) {
    CUdeviceptr address = 0;
    CUresult result = as_cuda(context)->cuMemAlloc(&address, (size_t)bytes);
    *memory = (void *)address;
    return result == CUDA_ERROR_OUT_OF_MEMORY ? DEVICE_REFUSED : check(as_cuda(context), result);
}

static void release(device_context *context, void *memory) { as_cuda(context)->cuMemFree((CUdeviceptr)memory); }

static device_status allocate_pinned(device_context *context, index_t bytes, void **memory) {
    return DRIVER(as_cuda(context), cuMemHostAlloc, memory, (size_t)bytes, 0);
}

/* The system may limit pinned memory, which leaves the device as it was. */
static device_status pin(device_context *context, void *memory, index_t bytes) {
    return as_cuda(context)->cuMemHostRegister(memory, (size_t)bytes, 0) == CUDA_SUCCESS ? DEVICE_OK : DEVICE_REFUSED;
}

static void unpin(device_context *context, void *memory) { as_cuda(context)->cuMemHostUnregister(memory); }

/* The driver tells from an address which side it is on. */
static CUresult enqueue_copy(const cuda_device *cuda, CUstream stream, byte_copy copy) {
    CUdeviceptr to = (CUdeviceptr)copy.to, from = (CUdeviceptr)copy.from;
    if (copy.to_pitch == copy.bytes && copy.from_pitch == copy.bytes)
        copy.bytes *= copy.count, copy.count = 1;
    if (copy.count > 1 && min(copy.to_pitch, copy.from_pitch) >= copy.bytes &&
        max(copy.to_pitch, copy.from_pitch) <= LONGEST_PITCH) {
        CUDA_MEMCPY2D block = {.WidthInBytes = (size_t)copy.bytes, .Height = (size_t)copy.count};
        block.srcMemoryType = CU_MEMORYTYPE_UNIFIED, block.srcDevice = from, block.srcPitch = (size_t)copy.from_pitch;
        block.dstMemoryType = CU_MEMORYTYPE_UNIFIED, block.dstDevice = to, block.dstPitch = (size_t)copy.to_pitch;
        return cuda->cuMemcpy2DAsync(&block, stream);
    }
    CUresult result = CUDA_SUCCESS;
    for (index_t i = 0; i < copy.count && result == CUDA_SUCCESS; i++, to += copy.to_pitch, from += copy.from_pitch)
        result = cuda->cuMemcpyAsync(to, from, (size_t)copy.bytes, stream);
    return result;
}

/* Starts a copy, or without one waits for the queue. The thread may be the program's, so its context is restored. */
static device_status use_queue(device_context *context, int queue, const byte_copy *copy) {
    cuda_device *cuda = as_cuda(context);
    if (DRIVER(cuda, cuCtxPushCurrent, cuda->context))
        return DEVICE_LOST;
    CUresult result =
        copy ? enqueue_copy(cuda, cuda->streams[queue], *copy) : cuda->cuStreamSynchronize(cuda->streams[queue]);
    cuda->cuCtxPopCurrent(&(CUcontext){NULL});
    return check(cuda, result);
}

static device_status finish(device_context *context, int queue) { return use_queue(context, queue, NULL); }

static device_status record_event(device_context *context, int queue, int event) {
    cuda_device *cuda = as_cuda(context);
    return DRIVER(cuda, cuEventRecord, cuda->events[event], cuda->streams[queue]);
}

static device_status wait_for_event(device_context *context, int queue, int event) {
    cuda_device *cuda = as_cuda(context);
    return DRIVER(cuda, cuStreamWaitEvent, cuda->streams[queue], cuda->events[event], 0);
}

static device_status fill(device_context *context, const random_fill *call) {
    launch_random(&as_cuda(context)->queues[MAIN_QUEUE], call->is_double, call->is_normal, call->n, call->x,
                  call->seed);
    return judge_runtime(as_cuda(context), gpu_launch_error());
}

device_status cuda_launched(const launch *on) { return judge_runtime(device_of(on), gpu_launch_error()); }
device_status cuda_finish(const launch *on) { return finish(&device_of(on)->common, on->queue); }

/* Where the GPU can read pageable memory itself, the copy may still be running when the driver returns. */
device_status cuda_copy_now(const launch *on, void *to, const void *from, index_t bytes) {
    return use_queue(&device_of(on)->common, on->queue, &(byte_copy){to, from, bytes, .count = 1}) ? DEVICE_LOST
                                                                                                   : cuda_finish(on);
}

device_status cuda_clear(const launch *on, void *memory, index_t bytes) {
    return DRIVER(device_of(on), cuMemsetD8Async, (CUdeviceptr)memory, 0, (size_t)bytes, queue_of(on)->stream);
}

bool cuda_has_subnormals(const launch *on, index_t m, index_t n, const void *a, index_t ld) {
    bool has_one = gpu_has_subnormals(queue_of(on), m, n, a, ld);
    return cuda_launched(on) != DEVICE_OK || has_one;
}

extern const named_routine cuda_routines_s[], cuda_routines_d[], cuda_routines_c[], cuda_routines_z[];

EXPORT const device_plugin xblas_device = {DEVICE_INTERFACE_VERSION,
                                           sizeof(cuda_device),
                                           open_cuda,
                                           {ALL_PRECISIONS(cuda_routines)},
                                           allocate,
                                           release,
                                           allocate_pinned,
                                           use_queue,
                                           finish,
                                           record_event,
                                           wait_for_event,
                                           fill,
                                           pin,
                                           unpin,
                                           verify,
                                           cuda_measure};
