// What one turn stores may reach the next in a register, unless another store may come between.
#include <stdio.h>

#define APART __attribute__((noinline))

long sums[8] = {1}, squares[8] = {2};

APART void apart(int count) {
    for (long i = 1; i < count; i++) {
        sums[i] = sums[i - 1] + i;
        squares[i] = squares[i - 1] * 2 + sums[i];
    }
}

APART void anywhere(long *a, long *b, int count) {
    for (long i = 1; i < count; i++) {
        a[i] = a[i - 1] + i;
        b[i] = b[i - 1] * 2;
    }
}

int main(void) {
    apart(8);
    printf("%ld %ld\n", sums[7], squares[7]); // out: 29 849
    anywhere(sums, sums, 8);
    anywhere(squares, squares + 1, 7);
    printf("%ld %ld %ld\n", sums[7], squares[6], squares[7]); // out: 128 23 46
}
