// A variable that is declared in `rsp` or `rbp` tells where the stack is.
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) static int stack_is_near(void) {
    register uintptr_t top __asm__("rsp");
    volatile char here = 0;
    return (uintptr_t)&here - top + 4096 < 2 * 4096;
}

__attribute__((noinline)) static int frame_is_own(void) {
    register void *frame __asm__("rbp");
    return frame == __builtin_frame_address(0);
}

int main(void) {
    printf("%d %d\n", stack_is_near(), frame_is_own()); // out: 1 1
}
