/* What xblas offers beyond BLAS and LAPACK. No program needs any of it.
 *
 * Each xblas_set_* function holds for the whole process, overrides any environment variable of the same name, and may
 * be called from any thread. Names take any letter case. */
#ifndef XBLAS_H
#define XBLAS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On anything but XBLAS_OK and XBLAS_DEVICE_LOST, nothing has changed. */
typedef enum xblas_status {
    XBLAS_OK = 0,
    XBLAS_BAD_VALUE = 1,
    XBLAS_UNAVAILABLE = 2,
    XBLAS_TOO_LATE = 3,
    XBLAS_OUT_OF_MEMORY = 4,
    XBLAS_DEVICE_LOST = 5
} xblas_status;

const char *xblas_status_message(xblas_status status);

/* "major.minor.patch" */
const char *xblas_version(void);

/* "auto", "reference", "cpu", "openblas", "cuda", "cublas" or "clblast". Starts the back end. */
xblas_status xblas_set_backend(const char *name);
const char *xblas_get_backend(void);

/* Starts the back end. Returns NULL if it is ready, and otherwise the reason why not. */
const char *xblas_backend_problem(const char *name);

/* The back end that ran this thread's latest call of a routine that xblas owns. NULL before the first. */
const char *xblas_last_backend(void);

/* Why that call ran on "cpu" although it was large, or although another back end is forced. Otherwise NULL. */
const char *xblas_last_reason(void);

typedef struct xblas_traffic {
    int64_t bytes;
    double copy_seconds; /* those that computing did not hide */
    double compute_seconds;
} xblas_traffic;

/* What that call moved to and from a GPU. All zero if it ran elsewhere. */
xblas_traffic xblas_last_traffic(void);

/* The text of `xblas info`, which is for people to read, and may change. `topic` is "cpu", "host", "gpus", "backends",
 * "tuning" or "crossovers", or NULL for all. "backends" starts every back end. Free the result, which is NULL for an
 * unknown topic or without memory. */
char *xblas_describe(const char *topic);

/* 0 means as many as affinity and the cgroup quota allow, shared among the MPI ranks on this node. */
xblas_status xblas_set_num_threads(int threads);
int xblas_get_num_threads(void);

/* The same count, for a caller that saves and restores it. The setter leaves the other BLAS libraries in the process as
 * they are, and the getter ignores the limits that they and OpenMP put on xblas. */
xblas_status xblas_set_own_threads(int threads);
int xblas_get_own_threads(void);

/* Caps the instruction set at "generic", "neon", "avx2" or "avx512". The getter names the one in use. */
xblas_status xblas_set_isa(const char *name);
const char *xblas_get_isa(void);

/* Only until the host library is first needed. NULL searches the usual places. */
xblas_status xblas_set_host_library(const char *path);

/* Only until a GPU back end has started. */
xblas_status xblas_set_device(int number);

/* 0 means no cap. */
xblas_status xblas_set_device_memory(size_t bytes);

/* "auto", "on" or "off": whether cuBLAS may make double-precision products of integer ones, once that has passed
 * xblas's tests of accuracy on the GPU. "auto" allows it where it is faster. */
xblas_status xblas_set_fp64_emulation(const char *choice);

/* "1" prints a table at exit, a file name writes CSV there, "" only counts, and NULL or "0" stops counting. */
xblas_status xblas_set_profile(const char *target);
const char *xblas_get_profile(void);

/* Calls counted while profiling, such as of "dgemm" on "cpu". NULL for either name sums over all. */
int64_t xblas_call_count(const char *routine, const char *backend);

typedef struct xblas_profile_row {
    const char *routine, *backend;
    const char *reason; /* as from xblas_last_reason, or "forwarded", or "" */
    int64_t size_from;  /* the calls' sizes are from this to below four times this; 0 if they were forwarded */
    int64_t calls;
    double seconds, flops;
    xblas_traffic traffic;
} xblas_profile_row;

/* Copies up to `capacity` rows of this process's profile so far, and returns how many there are. Each thread may have
 * its own row for the same routine, back end, reason and size. */
size_t xblas_read_profile(xblas_profile_row *rows, size_t capacity);

/* For a program that has opened xblas with dlopen and RTLD_LOCAL. Sends the calls of its other libraries, loaded before
 * or after, to the routines that xblas owns. All other routines stay with the BLAS and LAPACK that they were in.
 * XBLAS_UNAVAILABLE if libxblas_notice.so is missing from the plug-ins. XBLAS_TOO_LATE under gprof or in the plain run
 * of `xblas compare`, which take the means by which xblas learns of a new library. */
xblas_status xblas_enable(void);

/* Undoes that. XBLAS_TOO_LATE if xblas is preloaded, linked with the program, or otherwise in the global scope. It puts
 * itself there when it opens a host library, but no longer once either function has been called. */
xblas_status xblas_disable(void);

/* Whether the loaded library at this path now sends any of its calls to xblas. */
int xblas_serves(const char *path);

/* Resident data, which stays on the GPU from call to call.
 *
 * These pointers, and pointers into them, go wherever a routine takes a matrix, a vector, pivots or workspace, beside
 * host operands or not. The program itself cannot read through them, and the routines that xblas only forwards work on
 * copies in host memory. Without an NVIDIA GPU, or while a back end other than "cuda" or "cublas" is forced, the
 * memory is the host's, and all works the same. No bytes give a null pointer, which may be freed. */
xblas_status xblas_device_malloc(void **pointer, size_t bytes);
xblas_status xblas_device_free(void *pointer);

/* Whether this address is on a GPU. */
int xblas_is_resident(const void *pointer);

/* Copies a column-major block up, down, or within either side. The two must not overlap. Leading dimensions count
 * elements. A vector is one column, or with an increment one row. */
xblas_status xblas_device_copy(void *to, size_t to_ld, const void *from, size_t from_ld, size_t rows, size_t columns,
                               size_t element_bytes);

typedef enum xblas_type {
    XBLAS_FLOAT = 0,
    XBLAS_DOUBLE = 1,
    XBLAS_COMPLEX_FLOAT = 2,
    XBLAS_COMPLEX_DOUBLE = 3
} xblas_type;
typedef enum xblas_distribution { XBLAS_UNIFORM = 0, XBLAS_NORMAL = 1 } xblas_distribution;

/* Fills `count` elements, resident or not. Each real or imaginary part is uniform in [0, 1) or standard normal, and
 * follows from the seed and its position alone: the same on every machine, a normal one to within rounding. */
xblas_status xblas_device_random(void *x, size_t count, xblas_type type, xblas_distribution distribution,
                                 uint64_t seed);

/* While this is on, a call whose arrays are all resident may return before it has finished. Calls still run in the
 * order in which they were made, and any result in host memory is final when its call returns. */
xblas_status xblas_set_asynchronous(int is_on);

/* Waits for all such calls. */
xblas_status xblas_synchronize(void);

/* Host memory, pinned where an NVIDIA GPU is in use, so that it travels without being staged. A forked child does not
 * inherit it then. */
xblas_status xblas_host_malloc(void **pointer, size_t bytes);
xblas_status xblas_host_free(void *pointer);

#ifdef __cplusplus
}
#endif
#endif
