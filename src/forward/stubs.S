/* A stub for each name in names.inc. It jumps through its entry with the arguments and the stack untouched, so one
 * stub suits any signature. An entry leads to first_forwarded_call until the name has been bound. */

    .macro forward name
    .data
    .p2align 3
1:  .quad first_forwarded_call, 0, 0, 0
    .asciz "\name"
    .text
    .p2align 4
    .globl \name
    .type \name, %function
\name:
#if defined(__x86_64__)
    lea 1b(%rip), %r11
    jmp *(%r11)
#else
    adrp x17, 1b
    add x17, x17, :lo12:1b
    ldr x16, [x17]
    br x16
#endif
    .size \name, . - \name
    .endm

#include "forward/names.inc"

/* Saves the argument registers around resolve_forwarded(entry, caller). LAPACKE passes reals by value. */
    .text
    .p2align 4
    .globl first_forwarded_call
    .hidden first_forwarded_call
    .type first_forwarded_call, %function
first_forwarded_call:
    .cfi_startproc
#if defined(__x86_64__)
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    sub $128, %rsp
    .cfi_adjust_cfa_offset 128
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, 16 * \n(%rsp)
    .endr
    mov %r11, %rdi
    mov 184(%rsp), %rsi
    call resolve_forwarded
    mov %rax, %r11
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16 * \n(%rsp), %xmm\n
    .endr
    add $128, %rsp
    .cfi_adjust_cfa_offset -128
    .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
#else
    stp x29, x30, [sp, -160]!
    .cfi_def_cfa_offset 160
    .cfi_offset x29, -160
    .cfi_offset x30, -152
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    str x\n, [sp, 16 + 8 * \n]
    str d\n, [sp, 88 + 8 * \n]
    .endr
    str x8, [sp, 80]
    mov x0, x17
    mov x1, x30
    bl resolve_forwarded
    mov x16, x0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    ldr x\n, [sp, 16 + 8 * \n]
    ldr d\n, [sp, 88 + 8 * \n]
    .endr
    ldr x8, [sp, 80]
    ldp x29, x30, [sp], 160
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    br x16
#endif
    .cfi_endproc
    .size first_forwarded_call, . - first_forwarded_call

    .section .note.GNU-stack, "", %progbits
