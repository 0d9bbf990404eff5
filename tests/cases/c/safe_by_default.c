// What other compilers may optimise away: a pun between types, and a test of a pointer that was already followed.
#include <stdio.h>

__attribute__((noinline)) static int pun(int *number, float *fraction) {
    *number = 1;
    *fraction = 0;
    return *number;
}

__attribute__((noinline)) static int count_until_wrap(int n) {
    int steps = 0;
    for (; n + 1 > n; n++) steps++;
    return steps;
}

struct header { int first; };

__attribute__((noinline, nonnull)) static int is_null(struct header *header) {
    int *member = &header->first;
    return !header && !member;
}

int main(void) {
    int cell;
    struct header *volatile none = 0;
    printf("%d %d %d\n", pun(&cell, (float *)&cell), count_until_wrap(2147483640), is_null(none)); // out: 0 7 1
}
