// `const` and `noreturn` speak of the right function, and a `const` one still takes and gives values in memory.
#include <stdio.h>
#include <stdlib.h>

typedef struct { long parts[4]; } Large;

__attribute__((const, noinline)) static Large spread(long n) { return (Large){{n, n + 1, n + 2, n + 3}}; }
__attribute__((const, noinline)) static long last(Large large) { return large.parts[3]; }
__attribute__((const, noinline)) static long double third(int n) { return n / 3.0L; }

static void (__attribute__((noreturn)) *ending(void))(int) { return exit; }

int main(void) {
    long sum = 0;
    for (int i = 0; i < 20; i++) {
        Large large = spread(1);
        large.parts[3] += i;
        third(i);
        sum += last(large) + third(6);
    }
    void (*end)(int) = ending();
    printf("%ld\n", sum); // out: 310
    end(0);
}
