#include "runtime/gpu.h"

#include "runtime/files.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool exists(const char *root, const char *path) {
    char whole[PATH_MAX];
    snprintf(whole, sizeof whole, "%s%s", root, path);
    return access(whole, F_OK) == 0;
}

gpu_vendor find_gpu_vendor(const char *root) {
    return exists(root, "/dev/nvidiactl") || exists(root, "/dev/dxg") ? NVIDIA
           : exists(root, "/dev/kfd")                                 ? AMD
                                                                      : NO_VENDOR;
}

static index_t whole_number_in(const char *folder, const char *name) {
    char text[32];
    read_field(folder, name, "", text, sizeof text);
    return strtol(text, NULL, 10);
}

/* An idle link slows down, so its speed is the lower of what the card and its port can do. */
static double link_bytes(const char *root, const char *address) {
    char card[PATH_MAX];
    snprintf(card, sizeof card, "%s/sys/bus/pci/devices/%s", root, address);
    index_t gigabits = whole_number_in(card, "max_link_speed"), of_port = whole_number_in(card, "../max_link_speed");
    return 1e9 / 8 * (double)(of_port > 0 ? min(gigabits, of_port) : gigabits) *
           (double)whole_number_in(card, "current_link_width");
}

static int is_bus_address(const struct dirent *entry) { return strchr(entry->d_name, ':') != NULL; }

static void survey_nvidia(const char *root, int number, gpu_survey *gpu) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/proc/driver/nvidia/gpus", root);
    struct dirent **cards = NULL;
    int count = scandir(folder, &cards, is_bus_address, alphasort);
    if (count > 0) {
        const char *address = cards[number % count]->d_name;
        snprintf(folder, sizeof folder, "%s/proc/driver/nvidia/gpus/%s", root, address);
        read_field(folder, "information", "Model", gpu->name, NAME_BYTES);
        gpu->link_bytes = link_bytes(root, address);
    }
    while (count > 0)
        free(cards[--count]);
    free(cards);
    read_field(root, "sys/module/nvidia/version", "", gpu->driver, NAME_BYTES);
}

gpu_survey survey_gpu(const char *root, int number) {
    gpu_survey gpu = {.vendor = find_gpu_vendor(root)};
    if (gpu.vendor == NVIDIA)
        survey_nvidia(root, number, &gpu);
    if (gpu.vendor == AMD) {
        read_field(root, "sys/class/drm/card0/device/product_name", "", gpu.name, NAME_BYTES);
        read_field(root, "sys/module/amdgpu/version", "", gpu.driver, NAME_BYTES);
    }
    return gpu;
}
