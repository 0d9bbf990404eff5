# Checks the directives by running: each `expect` compares a value with what it must be, and the exit status is the
# number of the first that fails.

        .file "directives.s"
        .set checks, 0

        .macro expect actual:req, wanted=0
        .set checks, checks + 1
        mov $checks, %edi
        cmpq $\wanted, \actual
        jne leave
        .endm

        .macro expect_number actual, wanted
        movq $\actual, %rax
        expect %rax, \wanted
        .endm

        .macro sum first, rest:vararg
        add $\first, %rax
        .ifnb \rest
        sum \rest
        .endif
        .endm

        .macro skip_ahead count
        jmp .Lafter\@
        .fill \count, 1, 0xCC
.Lafter\@:
        .exitm
        ud2
        .endm

        .text
        .globl _start
        .type _start, @function
_start: .cfi_startproc
        .cfi_undefined rip
        expect_number 1+2*3, 7; expect_number 1|2+4&6, 7    /* `|` and `&` come before `+` */
        expect_number 'a', 97
        expect_number (2>1), -1
        expect_number 0b101+010+0x10, 29
        expect_number later, 40
        expect_number text_end-text, 5

        xor %eax, %eax
        sum 1, 2, 3
        .rept 3
        inc %rax
        .endr
        .irp amount, 10, 20
        add $\amount, %rax
        .endr
        .irpc digit, 123
        add $\digit\()00, %rax
        .endr
        expect wanted=639, actual=%rax

        .if 0
        .if 1
        ud2
        .endif
        .elseif checks > 100
        ud2
        .else
        .ifdef later
        ud2
        .endif
        .endif

# The longest short jump, and the shortest long one.
1:      skip_ahead 127
2:      skip_ahead 128
3:      expect_number 2b-1b, 129
        expect_number 3b-2b, 133
        .pushsection .rodata
lengths: .uleb128 3b - 2b
        .sleb128 -5
        .popsection

        mov $3, %ecx
        xor %eax, %eax
1:      add $2, %eax
        loop 1b
        jmp 1f
        .p2align 5
1:      expect %rax, 6
        expect_number (1b-_start)&31, 0

        .pushsection .rodata.table, "a", @progbits
table:  .long first - table, second - table
        .popsection
        lea table(%rip), %rdx
        movslq 4(%rdx), %rax
        add %rdx, %rax
        notrack jmp *%rax
first:  ud2
second: movl text(%rip), %eax
        expect %rax, 0x0A414122
        movzwl lengths(%rip), %eax
        expect %rax, 0x0185
        movsbq lengths+2(%rip), %rax
        expect %rax, 0x7B
        cvttsd2si half(%rip), %rax
        expect %rax, -2
        expect counter(%rip)
        expect zeros+4088(%rip)
        mov missing@GOTPCREL(%rip), %rax
        expect %rax
        call *pointer(%rip)
        expect %rax, 42
        xor %edi, %edi
leave:  mov $60, %eax
        syscall
        .cfi_endproc
        .size _start, . - _start

        .section .text.answer, "axG", @progbits, answer, comdat
        .weak answer, missing
answer: .cfi_startproc
        push %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbp, 0
        mov $42, %eax
        pop %rbp
        .cfi_def_cfa %rsp, 8
        rep ret
        .cfi_endproc
        other_name = answer

        .data
text:   .asciz "\"\101\x41\n"
text_end:
        .section .rodata
        .byte 1
        .previous
        .balign 8
half:   .double -2.5
pointer: .quad other_name
        .comm counter, 8, 8
        .lcomm zeros, 4096
        later = 5 * 8
