#include "runtime/address_space.h"

#include "runtime/files.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

static char *map(index_t bytes) {
    void *memory = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void unmap_pages(void *memory, index_t bytes) {
    if (bytes > 0)
        munmap(memory, (size_t)bytes);
}

void *map_pages(index_t bytes) {
    if (bytes % HUGE_PAGE != 0)
        return map(bytes);
    char *padded = map(bytes + HUGE_PAGE);
    if (!padded)
        return NULL;
    index_t lead = (index_t)(-(uintptr_t)padded % HUGE_PAGE);
    unmap_pages(padded, lead);
    unmap_pages(padded + lead + bytes, HUGE_PAGE - lead);
    madvise(padded + lead, (size_t)bytes, MADV_HUGEPAGE);
    return padded + lead;
}

index_t spare_address_space(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur > INT64_MAX)
        return INT64_MAX;
    char kibibytes[32];
    read_field("/proc/self", "status", "VmSize", kibibytes, sizeof kibibytes);
    return max(0, (index_t)limit.rlim_cur - strtol(kibibytes, NULL, 10) * KIB);
}
