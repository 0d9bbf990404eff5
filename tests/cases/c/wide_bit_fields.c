// As with gcc, arithmetic on a bit-field that is wider than an int wraps at its width. A packed one may span 9 bytes.
#include <stdio.h>

struct counter { unsigned long long ticks : 40; long offset : 35; };
struct __attribute__((packed)) spread { unsigned char low : 7; unsigned long wide : 63; char after; };

int main(void) {
    volatile struct counter c = {0xFFFFFFFFFF, -2};
    printf("%llx %llx\n", (unsigned long long)(c.ticks + 1), c.ticks + 1ULL); // out: 0 10000000000
    printf("%llx %ld\n", (unsigned long long)(c.ticks << 8), (long)(c.offset * 3)); // out: ffffffff00 -6
    struct spread s = {5, 0, 'x'};
    s.wide = ~0UL - 2;
    s.wide++;
    printf("%zu %d %lx %c\n", sizeof s, s.low, (unsigned long)s.wide, s.after); // out: 10 5 7ffffffffffffffe x
}
