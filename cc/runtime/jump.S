// The builtins for `setjmp` and `longjmp`, whose buffer has five words: __moth_setjmp __moth_longjmp

// That is too few for all the registers that a callee must keep. So the function that calls `setjmp` also passes five
// words of its own frame, and the buffer points at those.

    .text
    .globl __moth_setjmp, __moth_longjmp
__moth_setjmp:
    mov %rbp, (%rdi)
    mov (%rsp), %rax
    mov %rax, 8(%rdi)
    lea 8(%rsp), %rax
    mov %rax, 16(%rdi)
    mov %rsi, 24(%rdi)
    mov %rbx, (%rsi)
    mov %r12, 8(%rsi)
    mov %r13, 16(%rsi)
    mov %r14, 24(%rsi)
    mov %r15, 32(%rsi)
    xor %eax, %eax
    ret

__moth_longjmp:
    mov 24(%rdi), %rsi
    mov (%rsi), %rbx
    mov 8(%rsi), %r12
    mov 16(%rsi), %r13
    mov 24(%rsi), %r14
    mov 32(%rsi), %r15
    mov (%rdi), %rbp
    mov 16(%rdi), %rsp
    mov $1, %eax
    jmp *8(%rdi)

    .section .note.GNU-stack, "", @progbits
