#include "backends/clblast/opencl.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

opencl_state opencl;
static cl_event copies[COPY_QUEUES];
static char first_error[MESSAGE_BYTES];

/* Never a valid address, so that using one on the host faults. */
#define MADE_UP_BASE ((uintptr_t)1 << 60)

size_t byte_offset(const void *device_address) { return (uintptr_t)device_address - MADE_UP_BASE; }

static const char *last_error(void) { return first_error; }

static device_status check(int status) {
    static atomic_flag has_error = ATOMIC_FLAG_INIT;
    if (status != CL_SUCCESS && !atomic_flag_test_and_set(&has_error))
        snprintf(first_error, sizeof first_error, "OpenCL error %d", status);
    return status == CL_SUCCESS ? DEVICE_OK : DEVICE_LOST;
}

/* A device that still answers after a failed call has only refused it. */
device_status finish_opencl(int status) {
    return check(clFinish(opencl.queue)) != DEVICE_OK ? DEVICE_LOST : status == CL_SUCCESS ? DEVICE_OK : DEVICE_REFUSED;
}

/* GPUs are numbered first. Returns how many there are of all kinds, and counts those of the first kind. */
static int list_devices(cl_device_id devices[MAX_DEVICES], int *of_first_kind) {
    static const cl_device_type kinds[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0, found = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    int count = 0;
    for (int kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (index_t p = 0; p < min(platform_count, MAX_PLATFORMS) && count < MAX_DEVICES; p++)
            if (clGetDeviceIDs(platforms[p], kinds[kind], (cl_uint)(MAX_DEVICES - count), devices + count, &found) ==
                CL_SUCCESS)
                count = (int)min(MAX_DEVICES, count + (index_t)found);
        *of_first_kind = *of_first_kind ? *of_first_kind : count;
    }
    return count;
}

#define QUERY(what, into) clGetDeviceInfo(opencl.device, what, sizeof(into), &(into), NULL)

/* OpenCL does not tell a device's speed, so this is a cautious guess from its size. */
static void describe(device_facts *facts) {
    cl_device_type type = 0;
    cl_device_fp_config single = 0, twice = 0;
    cl_ulong largest_buffer = 0, memory = 0;
    cl_uint units = 0, megahertz = 0;
    QUERY(CL_DEVICE_NAME, facts->name), QUERY(CL_DEVICE_TYPE, type);
    QUERY(CL_DEVICE_SINGLE_FP_CONFIG, single), QUERY(CL_DEVICE_DOUBLE_FP_CONFIG, twice);
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest_buffer), QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, memory);
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units), QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    double flops = 64e6 * units * (double)max(megahertz, 1);
    facts->is_gpu = type & CL_DEVICE_TYPE_GPU;
    facts->flops[0] = single & CL_FP_DENORM ? flops : 0; /* a device that flushes subnormals loses precision */
    facts->flops[1] = twice & CL_FP_DENORM ? flops / 16 : 0;
    /* CLBlast makes padded copies of its operands, and indexes them with 32-bit integers. */
    facts->memory_bytes = min(min((index_t)largest_buffer, (index_t)memory / 3), 4 * (index_t)INT32_MAX);
}

static pid_t opening_process;

/* CLBlast releases its cached programs at exit. In a forked child that would wait for a lock that one of the driver's
 * lost threads holds. CLBlast is loaded as our dependency, so it finds this definition before the driver's. */
EXPORT cl_int clReleaseProgram(cl_program program) {
    cl_int (*release_program)(cl_program) = getpid() == opening_process ? dlsym(RTLD_NEXT, "clReleaseProgram") : NULL;
    return release_program ? release_program(program) : CL_SUCCESS;
}

static device_status open_opencl(device_choice wanted, device_facts *facts) {
    opening_process = getpid();
    cl_device_id devices[MAX_DEVICES];
    facts->siblings = 0;
    int count = list_devices(devices, &facts->siblings), status = CL_SUCCESS;
    int number = wanted.is_rank && facts->siblings > 0 ? wanted.number % facts->siblings : wanted.number;
    if (number >= count) {
        snprintf(first_error, sizeof first_error, "there is no OpenCL device number %d: the installed drivers offer %d",
                 number, count);
        return DEVICE_LOST;
    }
    opencl.device = devices[number];
    opencl.context = clCreateContext(NULL, 1, &opencl.device, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        opencl.queue = clCreateCommandQueue(opencl.context, opencl.device, 0, &status);
    if (status == CL_SUCCESS)
        opencl.result = clCreateBuffer(opencl.context, CL_MEM_READ_WRITE, CACHE_LINE, NULL, &status);
    describe(facts);
    return check(status);
}

/* A buffer gets its memory on first use, so it is touched here, where a failure can still be met by tiling. */
static device_status allocate(index_t bytes, void **memory) {
    if (opencl.operands)
        return DEVICE_REFUSED;
    int status;
    cl_mem buffer = clCreateBuffer(opencl.context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &status);
    if (status != CL_SUCCESS)
        return DEVICE_REFUSED;
    if (clEnqueueWriteBuffer(opencl.queue, buffer, CL_TRUE, 0, 1, "", 0, NULL, NULL) != CL_SUCCESS) {
        clReleaseMemObject(buffer);
        return DEVICE_REFUSED;
    }
    opencl.operands = buffer;
    *memory = (void *)MADE_UP_BASE;
    return DEVICE_OK;
}

static void release(void *memory) {
    (void)memory;
    clReleaseMemObject(opencl.operands);
    opencl.operands = NULL;
}

static device_status allocate_pinned(index_t bytes, void **memory) {
    int status;
    cl_mem buffer = clCreateBuffer(opencl.context, CL_MEM_ALLOC_HOST_PTR, (size_t)bytes, NULL, &status);
    if (status == CL_SUCCESS)
        *memory = clEnqueueMapBuffer(opencl.queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, (size_t)bytes, 0,
                                     NULL, NULL, &status);
    return check(status);
}

static device_status start_copy(int queue, const device_copy *copy, bool is_upload) {
    size_t bytes = (size_t)copy->bytes, pitch = (size_t)copy->device_pitch, offset = byte_offset(copy->device);
    size_t origin[3] = {offset, 0, 0}, host_origin[3] = {0}, region[3] = {bytes, (size_t)copy->count, 1};
    if (copy->count == 1 || pitch == bytes)
        return check(is_upload ? clEnqueueWriteBuffer(opencl.queue, opencl.operands, CL_FALSE, offset,
                                                      bytes * region[1], copy->host, 0, NULL, &copies[queue])
                               : clEnqueueReadBuffer(opencl.queue, opencl.operands, CL_FALSE, offset, bytes * region[1],
                                                     copy->host, 0, NULL, &copies[queue]));
    return check(is_upload ? clEnqueueWriteBufferRect(opencl.queue, opencl.operands, CL_FALSE, origin, host_origin,
                                                      region, pitch, 0, bytes, 0, copy->host, 0, NULL, &copies[queue])
                           : clEnqueueReadBufferRect(opencl.queue, opencl.operands, CL_FALSE, origin, host_origin,
                                                     region, pitch, 0, bytes, 0, copy->host, 0, NULL, &copies[queue]));
}

static device_status start_upload(int queue, const device_copy *copy) { return start_copy(queue, copy, true); }
static device_status start_download(int queue, const device_copy *copy) { return start_copy(queue, copy, false); }

static device_status finish_copy(int queue) {
    int status = clWaitForEvents(1, &copies[queue]);
    clReleaseEvent(copies[queue]);
    return check(status);
}

/* Each routine has waited for itself. */
static device_status finish(void) { return DEVICE_OK; }

DECLARE_ROUTINE_TABLES(clblast_routines);

EXPORT const device_interface xblas_device = {
    .version = DEVICE_INTERFACE_VERSION,
    .open = open_opencl,
    .last_error = last_error,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .start_upload = start_upload,
    .start_download = start_download,
    .finish_copy = finish_copy,
    .finish = finish,
    .routines = SLOT_TABLES(clblast_routines),
};
