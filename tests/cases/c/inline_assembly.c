// Extended `asm`: constraints, modifiers, x87 operands, flags, and assembly outside functions.
#include <assert.h>
#include <stdint.h>
#include <string.h>

static int counter;
static const char greeting[] = "hello";
int shared[4] = {1, 2, 3, 4};

__attribute__((used)) static int twice(int x) { return 2 * x; }
int triple(int x) { return 3 * x; }

int from_assembly(int), other_name(int);
extern const int table[];
asm(".macro add_to register, amount\n add $\\amount, \\register\n.endm\n.set SEVEN, 7");
asm(".text\n.globl from_assembly\n.type from_assembly, @function");
asm("from_assembly: add_to %edi, SEVEN; jmp twice");
asm(".pushsection .rodata\n.balign 4\ntable: .long 10, 20\n.popsection\n.weak other_name\n.set other_name, triple");

static long system_call(long number, long a, long b, long c, long d) {
    register long fourth asm("r10") = d;
    asm volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(fourth) : "rcx", "r11", "memory");
    return number;
}

static inline int count_down(int n) {
    int turns = 0;
    asm("again%=: inc %[turns]; dec %[n]; jnz again%=; jmp 1f; ud2; 1:" : [turns] "+r"(turns), [n] "+r"(n) : : "cc");
    return turns;
}

static void integers(void) {
    uint64_t low, high, word = 0x1122334455667788;
    asm("mulq %3" : "=a"(low), "=d"(high) : "%0"(word), "rm"((uint64_t)256));
    assert(low == 0x2233445566778800 && high == 0x11);
    asm("xchgb %b0, %h0; rolw $8, %w0; bswap %q0" : "+Q"(word));
    assert(word == 0x8877665544332211);

    int sum;
    asm("mov %1, %0; add %2, %0; add_to %0, SEVEN" : "=&r"(sum) : "g"(shared[1]), "ir"(-5));
    assert(sum == 4);
    asm("{lea %c2(%q1), %0|lea %0, [%1 + %c2]}; add $%n2, %0" : "=r"(sum) : "r"(100L), "n"(12));
    assert(sum == 100);
    assert(count_down(3) + count_down(4) == 7);

    struct { unsigned low : 3, middle : 9; } bits = {5, 100};
    asm("inc %0" : "+r"(bits.middle));
    assert(bits.low == 5 && bits.middle == 101);
    struct { short a, b; } pair = {1, 2};
    asm("roll $16, %0" : "+r"(pair));
    assert(pair.a == 2 && pair.b == 1);

    _Bool carry;
    int is_zero;
    unsigned large = -1;
    asm("add %3, %0" : "+r"(large), "=@ccc"(carry), "=@ccz"(is_zero) : "i"(2));
    assert(large == 1 && carry && !is_zero);
}

static void memory(void) {
    int local[2] = {5, 6}, *next = local, old = 5;
    asm("lock; incl %0; add%z1 $2, %1" : "+m"(counter), "+m"(*next++));
    assert(counter == 1 && local[0] == 7 && next == local + 1);
    asm("mov 4+%1, %0" : "=r"(old) : "m"(local));
    assert(old == 6);
    asm("xchg %0, %1" : "=r"(old), "=m"(shared[3]) : "0"(40));
    assert(old == 4 && shared[3] == 40);

    char copy[sizeof greeting], *to = copy;
    const char *from = greeting;
    size_t count = sizeof greeting;
    asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    assert(!strcmp(copy, "hello") && count == 0 && to == copy + sizeof greeting);
    asm("lea 1f(%%rip), %0\n.pushsection .rodata\n1: .string \"apart\"\n.popsection" : "=r"(from));
    assert(!strcmp(from, "apart"));
}

static void floats(void) {
    double root;
    asm("sqrtsd %1, %0" : "=x"(root) : "xm"(2.25));
    assert(root == 1.5);
    uint64_t bits;
    asm("mov %1, %0" : "=r"(bits) : "r"(root));
    assert(bits == 0x3FF8000000000000);

    long double x = 17, sine, cosine;
    unsigned short status;
    for (int turn = 0; turn < 20; turn++) {     // more often than the x87 stack is deep
        asm("fprem; fnstsw %%ax" : "+t"(x), "=a"(status) : "u"(5.0L));
        asm("fsincos" : "=t"(cosine), "=u"(sine) : "0"(0.0L));
        asm("fyl2x" : "=t"(root) : "0"(8.0), "u"(2.0f) : "st(1)");
        asm("fistpll %0" : "=m"(bits) : "t"(x) : "st");
        assert(x == 2 && sine == 0 && cosine == 1 && root == 6 && bits == 2);
    }
}

// Values that live across an `asm` survive its clobbers, and so do the caller's.
__attribute__((noinline)) static long survive(long a, long b) {
    long c = a * b, d = a - b;
    asm volatile(".irp r, ax, bx, cx, dx, si, di, 8, 9, 10, 11, 12, 13, 14, 15\n mov $-1, %%r\\r\n.endr" : : : "rax",
                 "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15");
    return a + b + c + d;
}

int main(void) {
    integers();
    memory();
    floats();
    long total = 0;
    for (int turn = 0; turn < 3; turn++) total += survive(turn, 3);
    assert(total == 15);
    assert(from_assembly(3) == 20 && table[1] == 20 && other_name(2) == 6);
    uint64_t mask;
    assert(system_call(14, 0, 0, (long)&mask, 8) == 0 && system_call(14, 0, 0, (long)&mask, 7) == -22);
    return 0; // exit: 0
}
