/* Lets a worker compute as its caller would: same rounding and flushing, with exceptions reported to the caller. */
#pragma once

#include "runtime/base.h"

#include <fenv.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { MXCSR_FLAGS = 0x3f, MXCSR_TRAP_MASKS = 0x1f80, MXCSR_ROUNDING = 0x6000 };

/* The calling thread's mode with traps off. A trap belongs on the thread whose handler expects it. */
INLINE uint64_t fpu_mode(void) { return (_mm_getcsr() & ~(unsigned)MXCSR_FLAGS) | MXCSR_TRAP_MASKS; }

/* Also clears the exception flags. */
INLINE void fpu_adopt(uint64_t mode) {
    if ((_mm_getcsr() ^ mode) & MXCSR_ROUNDING)
        fesetround((int)(mode & MXCSR_ROUNDING) >> 3); /* long double rounds by the x87 unit's own register */
    _mm_setcsr((unsigned)mode);
    __asm__ volatile("fnclex");
}

INLINE void spin_pause(void) { _mm_pause(); }

#else

enum { FPCR_TRAP_ENABLES = 0x9f00 };

INLINE uint64_t fpu_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode & ~(uint64_t)FPCR_TRAP_ENABLES;
}

INLINE void fpu_adopt(uint64_t mode) { __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, xzr" : : "r"(mode)); }

INLINE void spin_pause(void) { __asm__ volatile("isb"); }

#endif

/* Raises on this thread what workers saw. */
INLINE void fpu_raise(int flags) {
    int news = flags & ~fetestexcept(FE_ALL_EXCEPT);
    if (news)
        feraiseexcept(news);
}
