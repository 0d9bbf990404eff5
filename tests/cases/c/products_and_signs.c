// A product that follows a counter may become a counter, and tests of several signs may become one.
#include <limits.h>
#include <stdio.h>

#define APART __attribute__((noinline))

APART unsigned edges(unsigned from, unsigned to, unsigned left, unsigned slope, unsigned *last) {
    unsigned hash = 0, edge = 0, x;
    for (x = from; x != to; x -= 3) {
        edge = 7 - (x - left) * slope;
        hash = (hash ^ edge) * 31 + (edge * 4 + 1 >> 3);
    }
    for (unsigned y = edge; y != edge + 2; y++) hash ^= (y + edge) * x >> 1;
    *last = edge;
    return hash;
}

APART int is_outside(int a, int b, int c, long d) {
    if (a < 0 || b < 0 || c < 0 || d < 0) return putchar('-');
    return putchar('+');
}

APART int is_mixed(signed char a, signed char b, int c) {
    if (a >= 0 && b >= 0 && c < 0) return putchar('m');
    return putchar('.');
}

int main(void) {
    unsigned last, hash = edges(10, -14u, 5, 0x9E3779B9, &last);
    printf("%x %x\n", hash, last); // out: eaf7ede9 e3779b97
    is_outside(0, INT_MAX, 1, 1l << 31), is_outside(-1, 0, 0, 0), is_outside(0, INT_MIN, 0, 0);
    is_outside(0, 0, -1, 0), is_outside(0, 0, 0, LONG_MIN);
    is_mixed(0, 127, -1), is_mixed(-128, 0, -1), is_mixed(0, -1, -1), is_mixed(0, 0, 0);
    printf("\n"); // out: +----m...
}
