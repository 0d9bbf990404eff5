// Where an `asm` puts its instructions, its data and its operands.
#include <assert.h>

__attribute__((noinline)) static void text_goes_back_to_the_function(void) {
    int value = 0;
    asm(".data\n1: .long 7\n.text\nmovl 1b(%%rip), %0" : "+r"(value));
    assert(value == 7);
    asm(".section .rodata\n1: .long 8\n.section .text\naddl 1b(%%rip), %0" : "+r"(value));
    assert(value == 15);
}

static void alignment_holds(int turns) {
    for (int turn = 0; turn < turns; turn++) {
        long near, far;
        asm volatile("nop; lea 1f(%%rip), %0; jmp 2f; .balign 16; 1: .long 0; 2:" : "=r"(near));
        asm volatile("lea 1f(%%rip), %0; .balign 256; 1:" : "=r"(far));
        assert(near % 16 == 0 && far % 256 == 0);
    }
}

static void variables_stay_in_their_registers(void) {
    long result;
    register long tied asm("r10") = 5;
    asm("lea 1(%%r10), %0" : "=r"(result) : "0"(tied));
    assert(result == 6);
#if defined __moth__ || !defined __OPTIMIZE__   // gcc's optimiser may copy a value that is cast
    register char *cast asm("r9") = (char *)7;
    asm("lea 1(%%r9), %0" : "=r"(result) : "r"((long)cast));
    assert(result == 8);
#endif
}

int main(int count, char **words) {
    text_goes_back_to_the_function();
    alignment_holds(count + 2);
    variables_stay_in_their_registers();
    return 0; // exit: 0
}
