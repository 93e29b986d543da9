/* Where a call ran, and why a large one ran on `cpu`. */
#pragma once

#include <stdint.h>

typedef enum __attribute__((packed)) {
    NO_REASON,
    NO_GPU,
    NEVER_OFFLOADED,
    CPU_IS_FASTER,
    GPU_ASLEEP,
    GPU_STARTING,
    GPU_BUSY,
    GPU_UNUSABLE,
    WAS_DECLINED,
    INNER_CALL,
    COPIED_TO_HOST,
    FORWARDED, /* only in the profile, for a call that went straight to the host library */
    REASON_COUNT
} reason;

extern const char *const reason_texts[REASON_COUNT];

/* Small enough for one store. */
typedef struct {
    uint8_t where; /* a backend_id */
    reason why;
} placement;
