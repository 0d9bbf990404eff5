// Flips every permutation until its first element is 0: short loops over small arrays of 32-bit integers.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 10 };

static int32_t count_flips(const int32_t *start, int64_t length) {
    int32_t cards[16] = {0};
    for (int64_t index = 0; index < length; index++) cards[index] = start[index];
    int32_t flips = 0;
    while (cards[0] != 0) {
        for (int32_t low = 0, high = cards[0]; low < high; low++, high--) {
            int32_t held = cards[low];
            cards[low] = cards[high];
            cards[high] = held;
        }
        flips++;
    }
    return flips;
}

// Steps to the next permutation, and says whether there is one.
static int advance(int32_t *cards, int32_t *counts, int64_t length) {
    for (int64_t end = 1; end < length; end++) {
        int32_t first = cards[0];
        for (int64_t index = 0; index < end; index++) cards[index] = cards[index + 1];
        cards[end] = first;
        if (++counts[end] <= end) return 1;
        counts[end] = 0;
    }
    return 0;
}

int main(void) {
    int32_t *cards = calloc(SIZE, sizeof *cards);
    int32_t *counts = calloc(SIZE, sizeof *counts);
    for (int64_t index = 0; index < SIZE; index++) cards[index] = index;
    int32_t most = 0;
    int64_t total = 0;
    while (advance(cards, counts, SIZE)) {
        int32_t flips = count_flips(cards, SIZE);
        if (flips > most) most = flips;
        total += flips;
    }
    printf("%d %" PRId64 "\n", most, total);
    return 0;
}
