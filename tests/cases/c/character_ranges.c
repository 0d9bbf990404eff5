// Two tests of one character may become one, and a signed remainder by a power of two keeps its sign.
#include <limits.h>
#include <stdio.h>

#define APART __attribute__((noinline))

APART int digits(const char *p) {
    int value = 0;
    while (*p >= '0' && *p <= '9') value = value * 10 + *p++ - '0';
    return value;
}

APART int outside(const signed char *p) {
    int count = 0;
    while (p[count] < -5 || p[count] > 5) count++;
    return count;
}

APART void remainders(int x, long y) {
    printf("%d,%d,%d,%ld,%ld\n", x % 2, x % -64, x % (1 << 30), y % 8, y % (1l << 62));
}

APART int every_third(const unsigned char *bytes, int count) {
    int total = 0, i;
    for (i = 0; i < count; i++) total += bytes[i] * i + bytes[3 * i];
    return total + i;
}

int main(void) {
    printf("%d %d %d\n", digits("409:"), digits("/1"), digits("7\xB1")); // out: 409 0 7
    printf("%d\n", outside((signed char[]){-6, 6, -128, 127, -5})); // out: 4
    remainders(-67, -9); // out: -1,-3,-67,-1,-9
    remainders(67, 9); // out: 1,3,67,1,9
    remainders(INT_MIN, LONG_MIN); // out: 0,0,0,0,0
    remainders(INT_MIN + 1, LONG_MAX); // out: -1,-63,-1073741823,7,4611686018427387903
    printf("%d\n", every_third((unsigned char[]){1, 2, 3, 4, 5, 6, 7}, 3)); // out: 23
}
