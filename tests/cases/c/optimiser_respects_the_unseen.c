// What the optimiser cannot see: a second return, a missing weak symbol, two names of one object, a callback, and a
// call that does not fit its callee.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

extern int absent __attribute__((weak));
int first = 1;
extern int second __attribute__((alias("first")));

static jmp_buf back;
static int written, compared;

static void leave(int code) {
    written = code;
    longjmp(back, 1);
}

static int compare(const void *a, const void *b) {
    compared = 1;
    return *(const int *)a - *(const int *)b;
}

static int add_one(int x) { return x + 1; }

struct Large { long parts[5]; };

static long spoil(struct Large large) { return large.parts[1] += large.parts[4]; }

static void unseen(void) {
    first = 2;
    second = 3;
    printf("%d %d\n", &absent == 0, first); // out: 1 3
    int pair[] = {2, 1};
    compared = 0;
    qsort(pair, 2, sizeof(int), compare);
    printf("%d %d\n", compared, ((int (*)(int, int, double))add_one)(4, 5, 6.0)); // out: 1 5
    struct Large large = {{1, 2, 3, 4, 5}};
    long sum = 0;
    for (int turn = 0; turn < 3; turn++) sum += spoil(large);
    printf("%ld %ld\n", sum, large.parts[1]); // out: 21 2
}

int main(void) {
    volatile int turns = 0;
    setjmp(back);
    if (turns < 3) leave(++turns);
    unseen();
    printf("%d\n", written); // out: 3
}
