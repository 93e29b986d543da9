/* The library's only ways to speak unasked. Each writes one line on standard error. */
#pragma once

__attribute__((format(printf, 1, 2), cold)) void warn(const char *format, ...);

/* For when no right answer is possible. */
__attribute__((format(printf, 1, 2), cold)) _Noreturn void stop(const char *format, ...);
