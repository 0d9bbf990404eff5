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

char landmark[64], target[64];

// An address that is part of an index does not become the pointer when the sum is reordered.
APART int address_in_an_index(char *volatile *pointer, long *back, int turns, long at) {
    int sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        char *start = *pointer + ((uintptr_t)landmark + back[sum & 1]);
        target[5] = 1;
        start[at] = 2;
        start[at * at] = 2;
        sum += target[5];
    }
    return sum;
}

APART static double as_float(uintptr_t bits) {
    union { void *pointer; double number; } pun = {as_pointer(bits)};
    return pun.number;
}

int main(void) {
    printf("%d %g\n", between_locals(), as_float(0x4010000000000000)); // out: 3 4
    char *pointer = target;
    long back[] = {-(uintptr_t)landmark, -(uintptr_t)landmark};
    printf("%d\n", address_in_an_index(&pointer, back, 3, 5)); // out: 6
}
