// Sorts 32-bit keys a byte at a time: counting, prefix sums and scattered stores.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static void pass(const uint32_t *from, uint32_t *to, int64_t length, uint32_t shift) {
    uint32_t starts[256] = {0};
    for (int64_t i = 0; i < length; i++) starts[from[i] >> shift & 255]++;
    uint32_t total = 0;
    for (int i = 0; i < 256; i++) {
        uint32_t count = starts[i];
        starts[i] = total;
        total += count;
    }
    for (int64_t i = 0; i < length; i++) {
        uint32_t key = from[i];
        to[starts[key >> shift & 255]++] = key;
    }
}

int main(void) {
    enum { LENGTH = 30000 };
    Rng rng = {7};
    uint32_t *keys = calloc(LENGTH, sizeof(uint32_t)), *spare = calloc(LENGTH, sizeof(uint32_t));
    uint64_t checksum = 0;
    for (int round = 0; round < 800; round++) {
        for (int i = 0; i < LENGTH; i++) keys[i] = next(&rng);
        for (uint32_t byte = 0; byte < 4; byte++) {
            pass(keys, spare, LENGTH, 8 * byte);
            uint32_t *sorted = spare;
            spare = keys;
            keys = sorted;
        }
        checksum = checksum * 31 + keys[LENGTH / 3];
    }
    printf("%" PRIx64 "\n", checksum);
}
