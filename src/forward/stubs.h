/* What stubs.S and the C beside it agree on. */
#pragma once

#define DIVERSION_COUNT 8192
#define DIVERSION_BYTES 80
#define STUB_BYTES 16

#ifndef __ASSEMBLER__
#include "dispatch/profile.h"

/* Where an entry leads until it is bound. Each passes the entry to its resolver, resolve_forwarded or
 * resolve_diverted, with the caller's address and room for a timed_call. It then jumps to the answer, or, if the
 * resolver has begun timing or lent copies, calls it and reports to call_returned. */
extern char first_forwarded_call[] INTERNAL, first_diverted_call[] INTERNAL;

void call_returned(timed_call *call) INTERNAL;

/* The return address of a timed routine, and so of whatever that ends by jumping to. */
extern char timed_return[] INTERNAL;

/* The first kind of stub ends where the second begins. */
extern char forwarding_stubs[] INTERNAL, diversion_stubs[DIVERSION_COUNT][STUB_BYTES] INTERNAL;

#if defined(__x86_64__)
enum { ARGUMENT_REGISTERS = 6 };
#else
enum { ARGUMENT_REGISTERS = 8 };
#endif

enum { MOST_ARGUMENTS = 40 };

/* What lies around a resolver's timed_call. The routine gets the arguments as the resolver leaves them. */
typedef struct {
    char *registers[9];
    timed_call timed;
    struct host_copies *copies;
    void *padding, *callers_frame, *return_address;
    char *on_stack[];
} call_frame;

_Static_assert(sizeof(timed_call) == 24 && offsetof(timed_call, symbol) == 0, "as stubs.S lays it out");

INLINE call_frame *frame_around(timed_call *call) { return (call_frame *)((char *)call - offsetof(call_frame, timed)); }

/* Among those that are pointers or integers. */
INLINE char **argument_of(call_frame *frame, int place) {
    return place < ARGUMENT_REGISTERS ? &frame->registers[place] : &frame->on_stack[place - ARGUMENT_REGISTERS];
}
#endif
