/* Exports xblas_describe. */
#include "backends/cuda/inventory.h"
#include "device/emulation.h"
#include "device/loader/plugin.h"
#include "dispatch/choice.h"
#include "runtime/host.h"
#include "runtime/library.h"
#include "runtime/pool.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <xblas/xblas.h>

static void describe_cpu(FILE *to) {
    char name[NAME_BYTES];
    name_processor(name);
    fprintf(to, "CPU\n  %s\n  kernels: %s\n  threads: %d, on %d usable cores\n", name, xblas_get_isa(),
            xblas_get_num_threads(), usable_cores());
    const topology *layout = own_topology();
    fprintf(to, "  layout: hardware threads %d, cores %d (fast %d), level-3 clusters %d, NUMA nodes %d\n",
            layout->threads, layout->cores, layout->fast_cores, layout->cluster_count, layout->nodes);
}

static void print_file_of(FILE *to, const void *address) {
    Dl_info object;
    char path[PATH_MAX];
    if (dladdr(address, &object))
        fprintf(to, "  %s\n", realpath(object.dli_fname, path) ? path : object.dli_fname);
}

static void describe_host(FILE *to) {
    void (*get_lapack_version)(int *, int *, int *) = host_symbol("ilaver_");
    fputs("Host library\n", to);
    if (!get_lapack_version && obstacle_to_hosts()) {
        fprintf(to, "  none, because %s\n  remedy: raise the limit\n", obstacle_to_hosts());
        return;
    }
    if (!get_lapack_version) {
        fputs("  none, so the LAPACK routines that xblas only forwards will stop the program\n  remedy: install "
              "OpenBLAS, or set XBLAS_HOST_LIBRARY\n",
              to);
        return;
    }
    Dl_info object = {0};
    void *library =
        dladdr((void *)get_lapack_version, &object) ? dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    const char *(*get_config)(void) = library ? foreign_symbol(library, "openblas_get_config") : NULL;
    void (*get_mkl_version)(char *, int) = library ? dlsym(library, "MKL_Get_Version_String") : NULL;
    char product[200] = "";
    int major = 0, minor = 0, patch = 0;
    get_lapack_version(&major, &minor, &patch);
    if (get_mkl_version)
        get_mkl_version(product, sizeof product - 1);
    print_file_of(to, (void *)get_lapack_version);
    fprintf(to, "  LAPACK %d.%d.%d%s%s\n", major, minor, patch, get_config || *product ? " in " : "",
            get_config ? get_config() : product);
}

static void describe_gpus(FILE *to) {
    fputs("GPUs\n", to);
    const gpu_survey *gpu = &survey_machine()->gpu;
    if (print_nvidia_gpus(to) == 0)
        fprintf(to, "  %s\n",
                gpu->vendor == NO_VENDOR ? "none found"
                : *gpu->name             ? gpu->name
                : gpu->vendor == AMD     ? "an AMD GPU"
                                         : "NVIDIA's driver is there, but shows no GPU");
    if (gpu->link_bytes > 0)
        fprintf(to, "  link: rated at %.0f GB/s\n", 1e-9 * gpu->link_bytes);
}

static void describe_emulation(FILE *to, const device_backend *device) {
    device_rates rates = present_rates(device);
    fprintf(to, "  %-10s emulated FP64: ", "");
    if (!device->context->facts.can_emulate)
        fputs("off, because it needs cuBLAS 13.1 or later\n", to);
    else if (settings()->emulation == EMULATE_NEVER)
        fputs("off, as XBLAS_FP64_EMULATION asks\n", to);
    else if (device->emulation_fault)
        fprintf(to, "off, because %s\n", device->emulation_fault);
    else if (rates.emulated_flops == 0)
        fputs("off, because the card's own is fast\n", to);
    else
        fprintf(to, "%s; it passed the accuracy tests, and runs dgemm at %.0f GFLOP/s\n",
                emulated_flops_in_use(rates) > 0 ? "on" : "off, because it gains too little",
                1e-9 * rates.emulated_flops);
}

/* Taking the lock brings emulation up to date with its setting. */
static void describe_device(FILE *to, device_backend *device) {
    const device_facts *facts = &device->context->facts;
    if (lock_device(device))
        unlock_device(device, DEVICE_OK);
    fprintf(to, "  %-10s ready, on %s%s\n", backend_names[id_of(device)], facts->name,
            facts->is_gpu ? "" : " (not a GPU, so used only when forced)");
    if (device->rates.link_bytes > 0)
        fprintf(to, "  %-10s measured: sgemm %.0f and dgemm %.0f GFLOP/s, link %.1f GB/s\n", "",
                1e-9 * device->rates.flops[0], 1e-9 * device->rates.flops[1], 1e-9 * device->rates.link_bytes);
    if (id_of(device) == CUBLAS)
        describe_emulation(to, device);
}

static void describe_problem(FILE *to, backend_id id, const char *problem) {
    const device_backend *device = device_backend_of(id);
    fprintf(to, "  %-10s not ready: %s\n  %-10s remedy: %s", backend_names[id], problem, "",
            device ? device->remedy : "apt install libopenblas0 liblapacke");
    if (device && !has_plugin(id))
        fprintf(to, ", then build xblas with CMake and %s", device->toolkit);
    fputc('\n', to);
}

static void describe_backends(FILE *to) {
    fprintf(to, "Back ends (in force: %s)\n", xblas_get_backend());
    for (backend_id id = REFERENCE; id < BACKEND_COUNT; id++) {
        const char *problem;
        device_backend *device = device_backend_of(id);
        if (!start_backend(id, &problem))
            describe_problem(to, id, problem);
        else if (device)
            describe_device(to, device);
        else
            fprintf(to, "  %-10s ready\n", backend_names[id]);
    }
}

static void describe_tuning(FILE *to) {
    const findings *found = survey_machine();
    fprintf(to, "Tuning file\n  %s\n",
            *found->measured.path ? found->measured.path : "no place for one: set HOME or XDG_CACHE_HOME");
    if (found->why_not_measured)
        fprintf(to, "  ignored, because %s; `xblas tune` makes a new one\n", found->why_not_measured);
    else
        fprintf(to, "  in use, measured with %d threads\n", found->measured.threads);
}

static void describe_crossovers(FILE *to) {
    machine here = machine_as_it_is();
    bool has_any = false;
    fputs("Crossovers (the order from which auto sends square matrices to a GPU that is awake)\n", to);
    for (int i = 0; i < 2 * TIMED_ROUTINES; i++)
        has_any |= find_crossover(&here, i / 2, (precision)(i % 2)).where != CPU;
    for (int i = 0; i < 2 * TIMED_ROUTINES && has_any; i++) {
        crossover from = find_crossover(&here, i / 2, (precision)(i % 2));
        char text[48] = "stays on the CPU";
        if (from.where != CPU)
            snprintf(text, sizeof text, "%s from %" PRId64, backend_names[from.where], from.order);
        fprintf(to, i % 2 ? "  d%-6s %s\n" : "  s%-6s %-22s", timed_routines[i / 2].name, text);
    }
    if (!has_any)
        fputs("  none: every call stays on the CPU\n", to);
}

EXPORT char *xblas_describe(const char *topic) {
    static const char *const topics[] = {"cpu", "host", "gpus", "backends", "tuning", "crossovers"};
    static void (*const writers[])(FILE *) = {describe_cpu,      describe_host,   describe_gpus,
                                              describe_backends, describe_tuning, describe_crossovers};
    int chosen = find_name(topic, topics, COUNT_OF(topics));
    char *text = NULL;
    size_t size = 0;
    FILE *to = topic && chosen < 0 ? NULL : open_memstream(&text, &size);
    if (!to)
        return NULL;
    for (int i = 0; i < COUNT_OF(writers); i++)
        if (!topic || i == chosen)
            writers[i](to);
    fclose(to);
    return text;
}
