// An argument that is aligned beyond the stack, from callers whose frames lie at every distance from that alignment.
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))

struct __attribute__((aligned(64))) line { long words[8]; };

APART static long double sum_of(int count, ...) {
    va_list rest;
    va_start(rest, count);
    long sum = 0;
    while (count--) sum += va_arg(rest, struct line).words[1];
    va_end(rest);
    return sum;
}

APART static int call(void) {
    struct line line = {{1, 20, 300}};
    int sum = 0;
    for (int turn = 0; turn < 3; turn++) sum += sum_of(2, line, line);
    return sum;
}

APART static int below(int bytes) {
    volatile char room[bytes];
    room[0] = 0;
    return call() + room[0];
}

int main(void) {
    printf("%d %d %d %d\n", below(16), below(32), below(48), below(64)); // out: 120 120 120 120
}
