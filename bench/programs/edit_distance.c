// Levenshtein distances between random words: dynamic programming over two rows.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 200, SHORTEST = 900 };

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static int32_t min(int32_t a, int32_t b) { return b < a ? b : a; }

static uint8_t *random_word(int64_t length, Rng *rng) {
    uint8_t *word = calloc(length, 1);
    for (int64_t i = 0; i < length; i++) {
        word[i] = 'a' + rng_next(rng) % 4;
    }
    return word;
}

static int32_t distance(const uint8_t *a, int64_t a_length, const uint8_t *b, int64_t b_length) {
    int32_t *above = calloc(b_length + 1, sizeof *above);
    int32_t *row = calloc(b_length + 1, sizeof *row);
    for (int64_t j = 0; j <= b_length; j++) {
        above[j] = j;
    }
    for (int64_t i = 1; i <= a_length; i++) {
        row[0] = i;
        for (int64_t j = 1; j <= b_length; j++) {
            int32_t changed = above[j - 1] + (a[i - 1] != b[j - 1]);
            row[j] = min(changed, min(above[j], row[j - 1]) + 1);
        }
        int32_t *held = above;
        above = row;
        row = held;
    }
    int32_t result = above[b_length];
    free(above);
    free(row);
    return result;
}

int main(void) {
    Rng rng = {8};
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        uint8_t *a = random_word(SHORTEST + round, &rng);
        int64_t b_length = SHORTEST + rng_next(&rng) % 200;
        uint8_t *b = random_word(b_length, &rng);
        checksum = checksum * 31 + distance(a, SHORTEST + round, b, b_length);
        free(a);
        free(b);
    }
    printf("%" PRIx64 "\n", checksum);
    return 0;
}
