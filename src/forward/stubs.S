/* A stub for each name in names.inc, and one for each diversion. It jumps through its entry with the arguments and the
 * stack untouched, so one stub suits any signature. */
#include "forward/stubs.h"

    .macro jump_through entry
#if defined(__x86_64__)
    lea \entry(%rip), %r11
    jmp *(%r11)
#else
    adrp x17, \entry
    add x17, x17, :lo12:\entry
    ldr x16, [x17]
    br x16
#endif
    .endm

    .macro internal name
    .globl \name
    .hidden \name
\name:
    .endm

    .macro forward name, signature
    .data
    .p2align 3
1:  .quad first_forwarded_call, 0, 0, 0
    .asciz "\name"
    .asciz "\signature"
    .text
    .p2align 4
    .weak \name /* so that it gives way to a routine that we own */
    .type \name, %function
\name:
    jump_through 1b
    .size \name, . - \name
    .endm

    .text
internal forwarding_stubs
#ifndef IN_WATCH /* which has only diversions */
#include "forward/names.inc"
#endif

    .text
    .balign STUB_BYTES
internal diversion_stubs
    .set offset, 0
    .rept DIVERSION_COUNT
    jump_through (diversions+offset)
    .balign STUB_BYTES
    .set offset, offset + DIVERSION_BYTES
    .endr

/* The frame, which from INTEGERS on is a call_frame. A call that must return here passes on a copy of the arguments on
 * the stack, of which LAPACK has at most 36. It has an ordinary frame, so an error handler may leave it by longjmp or
 * by an exception. */
#define COPIED_BYTES 288
#define REALS COPIED_BYTES /* LAPACKE passes them by value */
#define INTEGERS (REALS + 128)
#define TIMED_CALL (INTEGERS + 72)
#define COPIES (TIMED_CALL + 24)
#define FRAME (COPIES + 16)

#if defined(__x86_64__)
    .macro keep_arguments are_restored
    .set offset, INTEGERS
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    .if \are_restored
    mov offset(%rsp), %\register
    .else
    mov %\register, offset(%rsp)
    .endif
    .set offset, offset + 8
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    .if \are_restored
    movaps REALS + 16 * \n(%rsp), %xmm\n
    .else
    movaps %xmm\n, REALS + 16 * \n(%rsp)
    .endif
    .endr
    .endm

    .type first_forwarded_call, %function
internal first_forwarded_call
    .cfi_startproc
#ifndef IN_WATCH
    mov (%rsp), %r10 /* while profiling, the host's inner calls take a short cut */
    sub inner_callers(%rip), %r10
    cmp inner_callers + 8(%rip), %r10
    jae 1f
    mov 8(%r11), %r10
    test %r10, %r10
    jz 1f
    jmp *%r10
1:  lea resolve_forwarded(%rip), %r10
    jmp 2f
#endif
internal first_diverted_call
    lea resolve_diverted(%rip), %r10
2:  push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $FRAME, %rsp
    keep_arguments 0
    mov %r11, %rdi
    mov 8(%rbp), %rsi
    lea TIMED_CALL(%rsp), %rdx
    movq $0, (%rdx)
    movq $0, COPIES(%rsp)
    call *%r10
    mov %rax, %r11
    keep_arguments 1
    mov TIMED_CALL(%rsp), %r10
    or COPIES(%rsp), %r10
    jne 3f
    .cfi_remember_state
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
    jmp *%r11
    .cfi_restore_state
3:  .set offset, 0
    .rept COPIED_BYTES / 16
    movups 16 + offset(%rbp), %xmm8
    movaps %xmm8, offset(%rsp)
    .set offset, offset + 16
    .endr
    call *%r11
internal timed_return
    keep_arguments 0 /* the result is among them */
    lea TIMED_CALL(%rsp), %rdi
    call call_returned
    keep_arguments 1
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
    ret
#else
    .macro keep_arguments move
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move x\n, [sp, INTEGERS + 8 * \n]
    \move d\n, [sp, REALS + 8 * \n]
    .endr
    \move x8, [sp, INTEGERS + 64]
    .endm

    .macro leave
    mov sp, x29
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    .endm

    .type first_forwarded_call, %function
internal first_forwarded_call
    .cfi_startproc
#ifndef IN_WATCH
    adrp x9, inner_callers /* while profiling, the host's inner calls take a short cut */
    add x9, x9, :lo12:inner_callers
    ldp x9, x10, [x9]
    sub x9, x30, x9
    cmp x9, x10
    b.hs 1f
    ldr x16, [x17, 8]
    cbz x16, 1f
    br x16
1:  adrp x9, resolve_forwarded
    add x9, x9, :lo12:resolve_forwarded
    b 2f
#endif
internal first_diverted_call
    adrp x9, resolve_diverted
    add x9, x9, :lo12:resolve_diverted
2:  stp x29, x30, [sp, -16]!
    mov x29, sp
    .cfi_def_cfa x29, 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    sub sp, sp, FRAME
    keep_arguments str
    mov x0, x17
    mov x1, x30
    add x2, sp, TIMED_CALL
    str xzr, [x2]
    str xzr, [sp, COPIES]
    blr x9
    mov x16, x0
    keep_arguments ldr
    ldr x9, [sp, TIMED_CALL]
    ldr x10, [sp, COPIES]
    orr x9, x9, x10
    cbnz x9, 3f
    .cfi_remember_state
    leave
    br x16
    .cfi_restore_state
3:  .set offset, 0
    .rept COPIED_BYTES / 16
    ldp x9, x10, [x29, 16 + offset]
    stp x9, x10, [sp, offset]
    .set offset, offset + 16
    .endr
    blr x16
internal timed_return
    keep_arguments str /* the result is among them */
    add x0, sp, TIMED_CALL
    bl call_returned
    keep_arguments ldr
    leave
    ret
#endif
    .cfi_endproc
    .size first_forwarded_call, . - first_forwarded_call

    .section .note.GNU-stack, "", %progbits
