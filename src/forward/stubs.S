/* A stub for each name in names.inc. It jumps through its entry with the arguments and the stack untouched, so one
 * stub suits any signature. An entry leads to first_call until the name has been resolved. */

    .macro forward name
    .data
    .p2align 3
1:  .quad first_call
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

/* Saves the argument registers around resolve_forwarded(entry). LAPACKE passes reals by value. */
    .text
    .p2align 4
    .type first_call, %function
first_call:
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
    .size first_call, . - first_call

    .section .note.GNU-stack, "", %progbits
