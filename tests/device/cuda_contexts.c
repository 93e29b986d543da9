/* Sharing a card with the program's own CUDA, on the fake driver, whose second card is in exclusive-process mode. */
#include "backends/cuda/rates.h"
#include "cuda/subnormals.h"
#include "support/check.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ORDINARY, EXCLUSIVE };

CUresult cuCtxCreate_v2(CUcontext *, unsigned flags, CUdevice);

/* The plug-in is built here without its kernels and routines. */
int64_t gpu_lu_panel_height(const gpu_queue *on, gpu_type type) { return (void)on, (void)type, 0; }
const char *gpu_prepare(gpu_queue *on, CUstream stream, gpu_board *board) {
    return (void)on, (void)stream, (void)board, NULL;
}
const char *gpu_launch_error(void) { return NULL; }
void launch_random(const gpu_queue *on, bool is_double, bool is_normal, int64_t n, void *x, uint64_t seed) {
    (void)on, (void)is_double, (void)is_normal, (void)n, (void)x, (void)seed;
}
bool gpu_has_subnormals(const gpu_queue *on, int64_t m, int64_t n, const double *a, int64_t ld) {
    return (void)on, (void)m, (void)n, (void)a, (void)ld, false;
}
device_status cuda_measure(device_context *context, const void *pinned, device_rates *found) {
    return (void)context, (void)pinned, (void)found, DEVICE_REFUSED;
}
const named_routine cuda_routines_s[1], cuda_routines_d[1], cuda_routines_c[1], cuda_routines_z[1];

extern const device_plugin xblas_device;
static cuda_device device;

static device_status verify(void) { return xblas_device.verify(&device.common); }

static CUdevice card(int number) {
    CUdevice device = 0;
    cuDeviceGet(&device, number);
    return device;
}

static bool opens(int number) { return xblas_device.open(&device.common, (device_choice){number, false}) == DEVICE_OK; }
static bool runtime_starts(int number) {
    return cuDevicePrimaryCtxRetain(&(CUcontext){NULL}, card(number)) == CUDA_SUCCESS;
}
static bool resets(int number) { return cuDevicePrimaryCtxReset(card(number)) == CUDA_SUCCESS; }

static bool program_first(void) { return runtime_starts(EXCLUSIVE) && opens(EXCLUSIVE) && verify() == DEVICE_OK; }
static bool library_first(void) { return opens(EXCLUSIVE) && runtime_starts(EXCLUSIVE) && verify() == DEVICE_OK; }

static bool reset_is_noticed(void) {
    return opens(EXCLUSIVE) && resets(EXCLUSIVE) && verify() == DEVICE_LOST && runtime_starts(EXCLUSIVE) &&
           verify() == DEVICE_LOST && strstr(device.common.error, "reset");
}

static bool reset_is_harmless(void) {
    return runtime_starts(ORDINARY) && opens(ORDINARY) && resets(ORDINARY) && verify() == DEVICE_OK;
}

static bool taken_context_is_named(void) {
    return cuCtxCreate_v2(&(CUcontext){NULL}, 0, card(EXCLUSIVE)) == CUDA_SUCCESS && !opens(EXCLUSIVE) &&
           strstr(device.common.error, "exclusive-process");
}

/* A process opens its device once. */
static bool holds_in_child(bool (*story)(void)) {
    int status = 1;
    if (fork() == 0)
        _exit(!story());
    return wait(&status) > 0 && status == 0;
}

int main(void) {
    CHECK(holds_in_child(program_first));
    CHECK(holds_in_child(library_first));
    CHECK(holds_in_child(reset_is_noticed));
    CHECK(holds_in_child(reset_is_harmless));
    CHECK(holds_in_child(taken_context_is_named));
    return summary();
}
