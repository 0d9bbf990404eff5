// After `longjmp`, every variable has its latest value, however the registers and the frame were used in between.
#include <setjmp.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static jmp_buf back;
static volatile long one = 1;
static int progress;

APART static void leave(int value) { longjmp(back, value); }

APART static long opaque(long number) { return number * one; }

// The parameters outnumber the registers that survive a call. They are dead while the second ten are made.
APART static long crowded(long a, long b, long c, long d, long e, long f) {
    long g = opaque(7), h = opaque(8), i = opaque(9), j = opaque(10);
    if (setjmp(back)) return a + b + c + d + e + f + g + h + i + j;
    for (long sum = a + j, turn = h;; turn++) {
        long k = opaque(sum), l = opaque(k), m = opaque(l), n = opaque(m), o = opaque(n), p = opaque(o), q = opaque(p);
        long r = opaque(q), s = opaque(r), t = opaque(s);
        sum += opaque(k + l + m + n + o + p + q + r + s + t);
        if (turn > 10) leave(1);
    }
}

APART static long changed(int count) {
    struct { long first, second; } pair = {1, 2};
    long sum = 0, small[2] = {0, 0};
    if (setjmp(back)) return pair.first + pair.second + sum + small[1] + progress;
    for (int turn = 0; turn < 100; turn++) {
        sum += 10;
        pair.second += 100;
        small[turn & 1] += 1000;
        progress += 10000;
        if (turn == count) leave(1);
    }
    return 0;
}

// The last call must not become a jump, which would give the frame away.
APART static int last_call(int number) {
    if (setjmp(back)) return number;
    return fflush(stdout), leave(2), 0;
}

APART static int again(void) {
    int turns = 0;
    int value = setjmp(back);
    if (++turns < 5) leave(value + 2);
    return value;
}

int main(void) {
    printf("%ld\n", crowded(one, one + 1, one + 2, one + 3, one + 4, one + 5)); // out: 55
    printf("%ld\n", changed(one + 2)); // out: 42443
    printf("%d %d\n", last_call(one + 6), again()); // out: 7 8
}
