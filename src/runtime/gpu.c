#include "runtime/gpu.h"

#include "runtime/files.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_CARDS = 32, UUID_BYTES = 48 };

/* In alphabetical order, and to be freed with globfree. */
static glob_t paths_like(const char *root, const char *pattern) {
    char whole[PATH_MAX];
    snprintf(whole, sizeof whole, "%s%s", root, pattern);
    glob_t found = {0};
    glob(whole, 0, NULL, &found);
    return found;
}

static bool exists(const char *root, const char *pattern) {
    glob_t found = paths_like(root, pattern);
    bool has_match = found.gl_pathc > 0;
    globfree(&found);
    return has_match;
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

typedef struct {
    char address[16], uuid[UUID_BYTES], name[NAME_BYTES];
    long model; /* the PCI device number, which rises from one generation to the next */
} nvidia_card;

static long model_at(const char *root, const char *address) {
    char card[PATH_MAX], number[16];
    snprintf(card, sizeof card, "%s/sys/bus/pci/devices/%s", root, address);
    read_field(card, "device", "", number, sizeof number);
    return strtol(number, NULL, 16);
}

/* /proc also lists the cards that a container or a batch system keeps from us, which CUDA does not count. */
static bool is_ours(const char *root, const char *folder) {
    char minor[16], node[PATH_MAX];
    bool has_node = read_field(folder, "information", "Device Minor", minor, sizeof minor);
    snprintf(node, sizeof node, "%s/dev/nvidia%s", root, minor);
    return !has_node || access(node, R_OK) == 0;
}

/* CUDA puts the fastest card first, unless it is told to follow the bus. We take that to be the newest. */
static int list_nvidia_cards(const char *root, nvidia_card cards[MOST_CARDS]) {
    const char *order = getenv("CUDA_DEVICE_ORDER");
    bool follows_bus = order && strcmp(order, "PCI_BUS_ID") == 0;
    glob_t folders = paths_like(root, "/proc/driver/nvidia/gpus/*:*");
    int count = 0;
    for (size_t i = 0; i < folders.gl_pathc && count < MOST_CARDS; i++) {
        const char *folder = folders.gl_pathv[i];
        if (!is_ours(root, folder))
            continue;
        nvidia_card card;
        snprintf(card.address, sizeof card.address, "%s", strrchr(folder, '/') + 1);
        read_field(folder, "information", "Model", card.name, sizeof card.name);
        read_field(folder, "information", "GPU UUID", card.uuid, sizeof card.uuid);
        card.model = model_at(root, card.address);
        int place = count++;
        for (; !follows_bus && place > 0 && card.model > cards[place - 1].model; place--)
            cards[place] = cards[place - 1];
        cards[place] = card;
    }
    globfree(&folders);
    return count;
}

/* The index that an entry of CUDA_VISIBLE_DEVICES stands for, or -1. /proc hides the UUID of a card that has not been
 * used yet, and never has that of a MIG slice, so the first card stands in for an unknown one. */
static index_t index_of_entry(const char *entry, const nvidia_card *cards, int count) {
    if (isdigit((unsigned char)*entry)) {
        index_t index = strtol(entry, NULL, 10);
        return count == 0 ? 0 : index < count ? index : -1;
    }
    const char *uuid = strncmp(entry, "MIG-", 4) == 0 ? entry + 4 : entry;
    for (int i = 0; i < count && strncmp(uuid, "GPU-", 4) == 0; i++)
        if (strncasecmp(cards[i].uuid, uuid, strcspn(uuid, ",/ ")) == 0)
            return i;
    return uuid != entry || strncmp(uuid, "GPU-", 4) == 0 ? 0 : -1;
}

/* Returns how many cards this value of CUDA_VISIBLE_DEVICES, or NULL, leaves: its first bad entry ends it. Gives the
 * one with this number, counting round, which is blank where /proc shows none. */
static int find_nvidia_card(const char *root, const char *visible, int number, nvidia_card *card) {
    nvidia_card cards[MOST_CARDS] = {0};
    index_t chosen[MOST_CARDS];
    int all = list_nvidia_cards(root, cards), count = 0;
    for (; !visible && count < max(1, all); count++)
        chosen[count] = count;
    for (const char *entry = visible; entry && count < MOST_CARDS; count++) {
        if ((chosen[count] = index_of_entry(entry + strspn(entry, " "), cards, all)) < 0)
            break;
        entry = strchr(entry, ',');
        entry = entry ? entry + 1 : NULL;
    }
    if (card && count > 0)
        *card = cards[chosen[number % count]];
    return count;
}

static bool is_jetson(const char *root) {
    return exists(root, "/dev/nvgpu/igpu0") || exists(root, "/dev/nvhost-ctrl-gpu");
}

/* Under WSL every vendor's card is /dev/dxg, and only NVIDIA's brings libcuda, which a container has in another place.
 */
static bool has_nvidia_card(const char *root) {
    bool has_driver = exists(root, "/dev/nvidiactl") || is_jetson(root) ||
                      (exists(root, "/dev/dxg") && (exists(root, "/usr/lib/wsl/lib/libcuda.so.1") ||
                                                    exists(root, "/usr/lib/wsl/drivers/*/libcuda.so.1*")));
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return has_driver && (!visible || find_nvidia_card(root, visible, 0, NULL) > 0);
}

/* The PCI device number of a card of Intel's, or 0. The graphics in a processor, which is always device 00:02, does not
 * count: it shares the cores' memory and power. */
static long find_intel_card(const char *root) {
    glob_t nodes = paths_like(root, "/dev/dri/renderD*");
    long device = 0;
    for (size_t i = 0; i < nodes.gl_pathc && device == 0; i++) {
        char folder[PATH_MAX], id[16], address[16];
        snprintf(folder, sizeof folder, "%s/sys/class/drm%s/device", root, strrchr(nodes.gl_pathv[i], '/'));
        if (read_field(folder, "uevent", "PCI_ID=8086", id, sizeof id) &&
            !read_field(folder, "uevent", "PCI_SLOT_NAME=0000:00:02.", address, sizeof address))
            device = strtol(id, NULL, 16);
    }
    globfree(&nodes);
    return device;
}

gpu_vendor find_gpu_vendor(const char *root) {
    return has_nvidia_card(root) ? NVIDIA : exists(root, "/dev/kfd") ? AMD : find_intel_card(root) ? INTEL : NO_VENDOR;
}

static void survey_nvidia(const char *root, int number, gpu_survey *gpu) {
    nvidia_card card = {0};
    find_nvidia_card(root, getenv("CUDA_VISIBLE_DEVICES"), number, &card);
    memcpy(gpu->name, card.name, NAME_BYTES);
    if (*card.address)
        gpu->link_bytes = link_bytes(root, card.address);
    else if (is_jetson(root))
        read_field(root, "proc/device-tree/model", "", gpu->name, NAME_BYTES);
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
    if (gpu.vendor == INTEL) {
        long device = find_intel_card(root); /* 0bd0 to 0bdf are the data centre's Max series */
        snprintf(gpu.name, NAME_BYTES, "Intel %sGPU %04lx", device >> 4 == 0xbd ? "Max " : "", device);
    }
    return gpu;
}

/* A list of cards may be the whole job's, or one that a wrapper script has made for this rank. Either way the job has
 * the cards that the parent was started with. */
static int cards_of_parent(const char *root) {
    static const char key[] = "CUDA_VISIBLE_DEVICES=";
    char path[PATH_MAX], *entry = NULL;
    snprintf(path, sizeof path, "%s/proc/%d/environ", root, (int)getppid());
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    bool has_list = false;
    for (size_t size = 0; !has_list && getdelim(&entry, &size, '\0', file) > 0;)
        has_list = strncmp(entry, key, strlen(key)) == 0;
    int count = find_nvidia_card(root, has_list ? entry + strlen(key) : NULL, 0, NULL);
    free(entry), fclose(file);
    return count;
}

int gpus_of_job(const char *root) {
    const char *granted = getenv("SLURM_GPUS_ON_NODE");
    return granted                          ? (int)clamp(strtol(granted, NULL, 10), 0, INT_MAX)
           : getenv("CUDA_VISIBLE_DEVICES") ? cards_of_parent(root)
                                            : 0;
}
