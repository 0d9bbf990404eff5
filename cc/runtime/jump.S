// The builtins for `setjmp` and `longjmp`, whose buffer has five words: __moth_setjmp __moth_longjmp

// That is too few for all the registers that a callee must keep. A function that calls `setjmp` is compiled by the
// direct emitter, which saves those in its frame and holds nothing in them across a call, so three words do.

    .text
    .globl __moth_setjmp, __moth_longjmp
__moth_setjmp:
    mov %rbp, (%rdi)
    mov (%rsp), %rax
    mov %rax, 8(%rdi)
    lea 8(%rsp), %rax
    mov %rax, 16(%rdi)
    xor %eax, %eax
    ret

__moth_longjmp:
    mov (%rdi), %rbp
    mov 16(%rdi), %rsp
    mov $1, %eax
    jmp *8(%rdi)

    .section .note.GNU-stack, "", @progbits
