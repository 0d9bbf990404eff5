// `__builtin_longjmp` leaves functions that never give back the registers that their callers keep values in.
#include <stdio.h>

#define APART __attribute__((noinline))

static void *buffer[5];
static volatile long one = 1;

APART static void jump(void) { __builtin_longjmp(buffer, 1); }

static void (*volatile leave)(void) = jump;

APART long busy(void) {
    long a = one * 100, b = one * 200, c = one * 300, d = one * 400, e = one * 500, f = one * 600;
    leave();
    return a + b * c + d * e + f;
}

APART int catch(void) {
    if (__builtin_setjmp(buffer)) return 1;
    return busy();
}

int main(void) {
    long a = one, b = one + 1, c = one + 2, d = one + 3, e = one + 4, f = one + 5;
    int caught = catch();
    printf("%d %ld %ld %ld %ld %ld %ld\n", caught, a, b, c, d, e, f); // out: 1 1 2 3 4 5 6
}
