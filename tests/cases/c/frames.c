// Frames that grow, hold aligned objects, and are unwound from a path that never returns.
#include <execinfo.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

struct large { long words[40]; };

static volatile long one = 1;
static _Thread_local long per_thread[3] = {1, 2, 3};
static jmp_buf escape;
static int depth;

APART static long on_the_stack(struct large large, long double last, int count, ...) {
    va_list rest;
    va_start(rest, count);
    long sum = large.words[39] + last;
    while (count--) sum += va_arg(rest, long);
    va_end(rest);
    return sum;
}

// The arguments of the call must not land in the array, and the numbers need more registers than there are.
APART static long growing(int length) {
    long a = one, b = one + 1, c = one + 2, d = one + 3, e = one + 4, f = one + 5, g = one + 6, h = one + 7, sum = 0;
    struct large large = {.words[39] = 100};
    for (int turn = 0; turn < 3000; turn++) {
        char bytes[length];
        memset(bytes, 1, length);
        sum += on_the_stack(large, 1.0L, 8, a, b, c, d, e, f, g, h) + bytes[0] + bytes[length - 1];
    }
    return sum + a + b + c + d + e + f + g + h + per_thread[one];
}

APART static unsigned long misalignment(void) {
    char before = 0;
    _Alignas(16) char aligned[3];
    char *volatile addresses[] = {&before, aligned};
    return (unsigned long)addresses[1] % 16;
}

APART static long opaque(long number) { return number * one; }

// It takes every callee-saved register, the callers' frame pointer among them.
APART static void leave(void) {
    long a = one, b = one, c = one, d = one, e = one, f = one;
    void *frames[32];
    depth = backtrace(frames, 32);
    longjmp(escape, opaque(a) + opaque(b) * c + d * e + f);
}

APART static void descend(int levels) {
    volatile char grown[levels + 1];
    if (levels) descend(levels - 1); else leave();
    grown[0] = 0;
}

static int depth_below(int levels) {
    if (!setjmp(escape)) descend(levels);
    return depth;
}

int main(void) {
    printf("%ld\n", growing(5000));                    // out: 417038
    printf("%lu\n", misalignment());                   // out: 0
    printf("%d\n", depth_below(4) - depth_below(0));   // out: 4
}
