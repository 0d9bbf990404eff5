// Arithmetic on integers may lead from one object to another, as relative pointers do.
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static volatile intptr_t distance;

static void *as_pointer(uintptr_t number) { return (void *)number; }

APART static int between_locals(void) {
    int from[2] = {0}, to[2] = {0};
    distance = (uintptr_t)to - (uintptr_t)from;
    uintptr_t sum = (uintptr_t)from + distance;
    to[1] = 1;
    *(int *)as_pointer(sum + sizeof(int)) = 3;
    return to[1];
}

APART static double as_float(uintptr_t bits) {
    union { void *pointer; double number; } pun = {as_pointer(bits)};
    return pun.number;
}

int main(void) {
    printf("%d %g\n", between_locals(), as_float(0x4010000000000000)); // out: 3 4
}
