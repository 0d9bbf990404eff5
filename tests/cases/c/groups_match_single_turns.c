// Loops over groups of neighbours must give what single turns do, however their arrays overlap.
#include <stdio.h>
#include <string.h>

enum { SIZE = 1024, MOST = 70, REACH = 4 * MOST + 20 };

typedef void Loop(unsigned char *to, unsigned char *from, long n);

// The second routine works through `volatile`, and so stays scalar.
#define LOOP(name, turn) \
    __attribute__((noinline)) void name(unsigned char *to, unsigned char *from, long n) { \
        for (long i = 0; i < n; i++) { turn; } \
    } \
    void name##_singly(unsigned char *plain_to, unsigned char *plain_from, long n) { \
        volatile unsigned char *to = plain_to, *from = plain_from; \
        for (long i = 0; i < n; i++) { turn; } \
    }

LOOP(gathers, to[i] = from[4 * i + 3] + 3 * from[4 * i])
LOOP(gathers_backwards, to[n - 1 - i] = from[2 * i + 1])
LOOP(spans_two_groups, to[i] = from[4 * i + 1] + 3 * from[4 * i + 4] + 5 * from[4 * i + 5])
LOOP(spreads, to[4 * i + 3] = 1; to[4 * i + 1] = from[i]; to[4 * i] = ~from[i]; to[4 * i + 2] = i)
LOOP(swaps, int left = to[2 * i]; to[2 * i] = to[2 * i + 1]; to[2 * i + 1] = left)
LOOP(reads_its_store, to[2 * i] = to[2 * i + 1] + 1; to[2 * i + 1] = to[2 * i] * 3)
LOOP(reads_the_last_turn, to[2 * i + 2] = to[2 * i + 1] + 1; to[2 * i + 1] = to[2 * i] * 3)
LOOP(reads_after_storing, int left = to[2 * i]; to[2 * i] = 1; to[2 * i + 1] = left; from[i] = to[2 * i + 1])

unsigned char start[SIZE], got[SIZE], wanted[SIZE];

int agree(Loop *loop, Loop *singly) {
    for (int n = 0; n <= MOST; n++) {
        for (int distance = -REACH; distance <= REACH; distance += n == MOST ? 1 : REACH) {
            memcpy(got, start, SIZE);
            memcpy(wanted, start, SIZE);
            loop(got + REACH + distance, got + REACH, n);
            singly(wanted + REACH + distance, wanted + REACH, n);
            if (memcmp(got, wanted, SIZE)) return 0;
        }
    }
    return 1;
}

#define AGREE(name) printf("%d", agree(name, name##_singly))

int main(void) {
    for (unsigned i = 0; i < SIZE; i++) start[i] = i * i * 2654435761u >> 24;
    AGREE(gathers);
    AGREE(gathers_backwards);
    AGREE(spans_two_groups);
    AGREE(spreads);
    AGREE(swaps);
    AGREE(reads_its_store);
    AGREE(reads_the_last_turn);
    AGREE(reads_after_storing);
    puts(""); // out: 11111111
}
