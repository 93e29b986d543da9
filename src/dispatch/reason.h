/* Why a large call ran on `cpu`. */
#pragma once

typedef enum __attribute__((packed)) {
    NO_REASON,
    NO_GPU,
    NEVER_OFFLOADED,
    CPU_IS_FASTER,
    GPU_ASLEEP,
    GPU_BUSY,
    GPU_UNUSABLE,
    WAS_DECLINED,
    INNER_CALL,
    COPIED_TO_HOST,
    FORWARDED, /* only in the profile, for a call that went straight to the host library */
    REASON_COUNT
} reason;

extern const char *const reason_texts[REASON_COUNT];
