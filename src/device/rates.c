#include "device/rates.h"

#include "device/loader/plugin.h"
#include "device/memory.h"
#include "runtime/cache.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static const cache_kind rates_file = {"rates", 1};

/* Rates that were taken beside another program could keep the card asleep, and so never be put right. */
enum { LIFETIME_SECONDS = 30 * 24 * 3600 };

static const double notable_ratio = 1.05; /* a smaller change is not worth a new file */
static const double plausible_share = 0.75, largest_rate = 1e18;

_Static_assert((index_t)COPY_QUEUES *STAGING_BYTES >= TRIAL_BYTES / 4, "the link is timed from the staging buffers");

typedef struct {
    char card[MESSAGE_BYTES]; /* the driver's name for it, which also tells the slices of one card apart */
    device_rates rates;
} card_record;

enum { RATE_COUNT = 4 };
static const char *const rate_keys[RATE_COUNT] = {"single ", "double ", "link ", "emulated "};

static double *rate_number(device_rates *rates, int i) {
    return i < 2 ? &rates->flops[i] : i == 2 ? &rates->link_bytes : &rates->emulated_flops;
}

gpu_survey survey_chosen_gpu(void) {
    int device = settings()->device;
    return survey_gpu(machine_root(), device == DEVICE_BY_RANK ? settings()->job.local_rank : device);
}

/* The path is empty if the survey shows no card, since no process would then look for the file. */
static void find_file(char path[PATH_MAX], const device_backend *backend, const gpu_survey *gpu) {
    char hardware[HARDWARE_BYTES], key[2 * HARDWARE_BYTES];
    name_hardware(hardware, gpu);
    snprintf(key, sizeof key, "%s; %s; %.0f; %s", hardware, gpu->driver, gpu->link_bytes,
             backend_names[id_of(backend)]);
    gpu->vendor == NO_VENDOR ? (void)(*path = '\0') : find_cache_file(path, rates_file, key);
}

static bool parse_record(char *lines, card_record *record) {
    const char *card = take_line(&lines, "card ");
    snprintf(record->card, sizeof record->card, "%s", card ? card : "");
    for (int i = 0; i < RATE_COUNT; i++) {
        const char *number = take_line(&lines, rate_keys[i]);
        double rate = *rate_number(&record->rates, i) = number ? (double)strtoll(number, NULL, 10) : -1;
        if (rate < 0 || rate > largest_rate)
            return false;
    }
    return card != NULL;
}

static card_record read_record(const char *path) {
    struct stat file;
    char *lines = NULL;
    card_record record;
    bool is_good = stat(path, &file) == 0 && fabs(difftime(time(NULL), file.st_mtime)) < LIFETIME_SECONDS &&
                   !read_cache_file(path, rates_file, &lines) && parse_record(lines, &record);
    free(lines);
    return is_good ? record : (card_record){0};
}

device_rates remembered_rates(const device_backend *backend, const gpu_survey *gpu) {
    char path[PATH_MAX];
    find_file(path, backend, gpu);
    return read_record(path).rates;
}

/* What the file has for the card that has started. */
static device_rates recall(char path[PATH_MAX], const device_backend *backend) {
    gpu_survey gpu = survey_chosen_gpu();
    find_file(path, backend, &gpu);
    card_record record = read_record(path);
    return strcmp(record.card, backend->context->facts.name) == 0 ? record.rates : (device_rates){0};
}

/* A failure costs only a later process's guess. */
static void remember(const char *path, const device_backend *backend, device_rates old, device_rates rates) {
    char lines[2 * MESSAGE_BYTES];
    int used = snprintf(lines, sizeof lines, "card %s\n", backend->context->facts.name);
    bool is_news = false;
    for (int i = 0; i < RATE_COUNT; i++) {
        double was = *rate_number(&old, i), is = fmin(*rate_number(&rates, i), largest_rate);
        is_news |= fmax(was, is) > notable_ratio * fmin(was, is);
        used += snprintf(lines + used, sizeof lines - (size_t)used, "%s%" PRId64 "\n", rate_keys[i], (int64_t)is);
    }
    if (is_news && *path && backend->context->facts.is_gpu)
        write_cache_file(path, rates_file, lines);
}

device_status measure_rates(device_backend *backend, device_rates *found) {
    *found = (device_rates){0};
    return backend->plugin->measure && has_room_for(backend->device, TRIAL_BYTES)
               ? backend->plugin->measure(backend->context, backend->device->staging, found)
               : DEVICE_REFUSED;
}

/* A vendor's library takes long to load the kernels of a trial. So it is timed again only if its base, which has just
 * been, makes the old rates look too low. */
static bool needs_no_trial(const device_backend *backend, device_rates old) {
    const device_backend *base = backend->base;
    return base && old.flops[0] > plausible_share * base->rates.flops[0] &&
           old.flops[1] > plausible_share * base->rates.flops[1];
}

/* Whatever disturbs a measurement makes it slower, so the best that is known stands. */
device_status find_rates(device_backend *backend) {
    char path[PATH_MAX];
    device_rates old = recall(path, backend), *rates = &backend->rates;
    device_status status = needs_no_trial(backend, old) ? DEVICE_OK : measure_rates(backend, rates);
    for (int i = 0; i < RATE_COUNT; i++)
        *rate_number(rates, i) = fmax(*rate_number(&old, i), status == DEVICE_OK ? *rate_number(rates, i) : 0);
    if (rates->flops[0] == 0)
        memcpy(rates->flops, backend->context->facts.flops, sizeof rates->flops);
    if (backend->base)
        rates->link_bytes = backend->base->rates.link_bytes;
    if (!backend->context->facts.can_emulate)
        rates->emulated_flops = 0;
    if (status == DEVICE_OK || !backend->plugin->measure)
        remember(path, backend, old, *rates);
    return status;
}

void remember_emulation(const device_backend *backend, double flops) {
    char path[PATH_MAX];
    device_rates old = recall(path, backend), rates = old;
    rates.emulated_flops = flops;
    if (old.flops[0] > 0)
        remember(path, backend, old, rates);
}
