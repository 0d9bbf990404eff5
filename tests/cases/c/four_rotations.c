// Four neighbours are worked out alike, but by an operation that straight-line vectors lack.
#include <stdio.h>

#define TURN(i) state[i] += state[i + 4], state[i] = state[i] << 13 | state[i] >> 19

__attribute__((noinline)) void mix(unsigned *state) { TURN(0), TURN(1), TURN(2), TURN(3); }

int main(void) {
    unsigned state[] = {1, 2, 3, 0x80000000, 0, 1, 2, 3};
    mix(state);
    printf("%x %x %x %x\n", state[0], state[1], state[2], state[3]); // out: 2000 6000 a000 7000
}
