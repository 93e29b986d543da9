/* The settings' values, and how they are read from the environment. */
#include "runtime/settings.h"

#include "runtime/message.h"
#include "runtime/openmp.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static settings_values values;

typedef struct kept_text {
    struct kept_text *next;
    char letters[];
} kept_text;

/* A text is never freed, because another thread may be reading it. So each is kept only once. */
static const char *keep(const char *text) {
    static _Atomic(kept_text *) all;
    for (const kept_text *old = all; old; old = old->next)
        if (strcmp(old->letters, text) == 0)
            return old->letters;
    kept_text *fresh = malloc(sizeof *fresh + strlen(text) + 1);
    if (!fresh)
        return NULL;
    memcpy(fresh->letters, text, strlen(text) + 1);
    fresh->next = all;
    while (!atomic_compare_exchange_weak(&all, &fresh->next, fresh))
        continue;
    return fresh->letters;
}

bool set_text(_Atomic(const char *) *setting, const char *text) {
    const char *copy = text ? keep(text) : NULL;
    if (text && !copy)
        return false;
    *setting = copy;
    return true;
}

/* An empty variable counts as unset. A set-user-ID program gets none, since two of them name files. */
static const char *variable(const char *name) {
    const char *text = secure_getenv(name);
    return text && *text ? text : NULL;
}

static int read_choice(const char *name, const char *const *choices, int count, int fallback) {
    const char *text = variable(name);
    int choice = find_name(text, choices, count);
    if (text && choice < 0) {
        char list[128] = "";
        for (int i = 0, used = 0; i < count; i++)
            used += snprintf(list + used, sizeof list - (size_t)used, "%s%s", i ? ", " : "", choices[i]);
        warn("ignoring %s=%s: use one of %s", name, text, list);
    }
    return choice < 0 ? fallback : choice;
}

/* A whole number that ends the text or stands before one of `endings`; else -1. */
static int parse_count(const char *text, const char *endings) {
    if (!text)
        return -1;
    char *rest;
    long count = strtol(text, &rest, 10);
    return rest != text && count >= 0 && strchr(endings, *rest) ? (int)min(count, INT_MAX) : -1;
}

static int read_count(const char *name, int least) {
    const char *text = variable(name);
    int count = parse_count(text, "");
    if (text && count < least)
        warn("ignoring %s=%s: use a whole number from %d up", name, text, least);
    return count;
}

/* These are not ours to complain about. OpenMP's may be a list, one count per nesting level. */
int threads_asked_of_openmp(void) { return (int)max(0, parse_count(variable("OMP_NUM_THREADS"), ",")); }

int threads_asked_of_others(void) {
    int threads = parse_count(variable("OPENBLAS_NUM_THREADS"), "");
    int ceiling = parse_count(variable("GOTO_NUM_THREADS"), "");
    if (ceiling > 0 && (threads <= 0 || ceiling < threads))
        return ceiling;
    return threads > 0 ? threads : threads_asked_of_openmp();
}

int default_threads(job_place job) {
    int cores = cores_of_process();
    return (int)(job.local_count > 1 ? clamp(cores_of_job() / job.local_count, 1, cores) : cores);
}

static int read_threads(void) {
    int threads = read_count("XBLAS_NUM_THREADS", 1);
    threads = threads > 0 ? threads : threads_asked_of_others();
    return threads > 0 ? threads : default_threads(values.job);
}

/* "512M", "8g", "1.5GiB" or plain bytes; else 0. Avoids strtod, whose decimal mark follows the locale. */
static size_t parse_bytes(const char *text) {
    double number = 0, place = 1;
    for (; isdigit((unsigned char)*text); text++)
        number = 10 * number + (*text - '0');
    if (*text == '.')
        for (text++; isdigit((unsigned char)*text); text++)
            number += (place /= 10) * (*text - '0');
    static const char units[] = "KMGT";
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit) {
        number *= (double)(INT64_C(1) << 10 * (unit - units + 1));
        text++;
    }
    bool ends_well = !*text || strcasecmp(text, "B") == 0 || (unit && strcasecmp(text, "iB") == 0);
    return ends_well && number < 0x1p62 ? (size_t)number : 0;
}

static size_t read_bytes(const char *name) {
    const char *text = variable(name);
    size_t bytes = text ? parse_bytes(text) : 0;
    if (text && bytes == 0)
        warn("ignoring %s=%s: use a size such as 512M or 8G", name, text);
    return bytes;
}

static void read_environment(void) {
    int saved_errno = errno;
    values.backend = (backend_id)read_choice("XBLAS_BACKEND", backend_names, BACKEND_COUNT, AUTO);
    values.isa_cap = (isa)read_choice("XBLAS_ISA", isa_names, ISA_COUNT, ISA_COUNT - 1);
    values.job = place_in_job();
    values.threads = (int)min(read_threads(), MAX_THREADS);
    values.device = (int)max(DEVICE_BY_RANK, read_count("XBLAS_DEVICE", 0));
    values.device_memory = read_bytes("XBLAS_DEVICE_MEMORY");
    values.emulation =
        (emulation_choice)read_choice("XBLAS_FP64_EMULATION", emulation_names, EMULATION_CHOICES, EMULATE_WHERE_FASTER);
    set_text(&values.host_library, variable("XBLAS_HOST_LIBRARY"));
    const char *profile = variable("XBLAS_PROFILE");
    if (profile && strcmp(profile, "0") != 0)
        set_text(&values.profile, profile);
    else if (variable(SHARED_TALLY_VARIABLE))
        values.profile = "";
    errno = saved_errno;
}

settings_values *settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool ready;
    if (UNLIKELY(!ready)) {
        find_openmp(); /* outside the once, for which a thread that holds the loader's lock may wait */
        pthread_once(&once, read_environment);
        ready = true;
    }
    return &values;
}
