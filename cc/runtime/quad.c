// Comparisons of 128-bit floats. moth-cc has no such type, but glibc's static printf does.
// __eqtf2 __netf2 __lttf2 __letf2 __gttf2 __getf2 __unordtf2

typedef unsigned long Word;

#define SIGN (1UL << 63)
#define INFINITE (0x7FFFUL << 48)

static int is_nan(Word low, Word high) { return ((high & ~SIGN) | (low != 0)) > INFINITE; }

// Gives -1, 0 or 1 as a is less than, equal to or greater than b, and `unordered` if either is NaN.
int __moth_compare_quads(Word a_low, Word a_high, Word b_low, Word b_high, int unordered) {
    if (is_nan(a_low, a_high) || is_nan(b_low, b_high)) return unordered;
    int are_zeros = (((a_high | b_high) & ~SIGN) | a_low | b_low) == 0;
    if (are_zeros || (a_high == b_high && a_low == b_low)) return 0;
    int sign = a_high & SIGN ? -1 : 1;
    if ((a_high ^ b_high) & SIGN) return sign;
    return a_high > b_high || (a_high == b_high && a_low > b_low) ? sign : -sign;
}

int __moth_either_quad_is_nan(Word a_low, Word a_high, Word b_low, Word b_high) {
    return is_nan(a_low, a_high) || is_nan(b_low, b_high);
}

// Each operand arrives whole in an SSE register, which no type of ours can say. Callers may read all of RAX.
#define ROUTINE(name, worker, unordered)                                        \
    __asm__(".text\n.globl " #name "\n.type " #name ", @function\n" #name ":\n" \
            "subq $40, %rsp\n"                                                  \
            "movups %xmm0, (%rsp)\n"                                            \
            "movups %xmm1, 16(%rsp)\n"                                          \
            "movq (%rsp), %rdi\n"                                               \
            "movq 8(%rsp), %rsi\n"                                              \
            "movq 16(%rsp), %rdx\n"                                             \
            "movq 24(%rsp), %rcx\n"                                             \
            "movl $" #unordered ", %r8d\n"                                      \
            "call " #worker "\n"                                                \
            "cltq\n"                                                            \
            "addq $40, %rsp\n"                                                  \
            "ret\n");

ROUTINE(__eqtf2, __moth_compare_quads, 1)
ROUTINE(__netf2, __moth_compare_quads, 1)
ROUTINE(__lttf2, __moth_compare_quads, 1)
ROUTINE(__letf2, __moth_compare_quads, 1)
ROUTINE(__gttf2, __moth_compare_quads, -1)
ROUTINE(__getf2, __moth_compare_quads, -1)
ROUTINE(__unordtf2, __moth_either_quad_is_nan, 0)
