// The ChaCha20 stream cipher: sixteen words that are added, rotated and mixed.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static uint32_t rotate(uint32_t word, uint32_t count) { return word << count | word >> (32 - count); }

static inline void quarter(uint32_t *x, int a, int b, int c, int d) {
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 7);
}

static void encrypt(uint32_t *state, uint32_t *words, int64_t length) {
    for (int64_t block = 0; block < length / 16; block++) {
        uint32_t x[16];
        memcpy(x, state, sizeof x);
        for (int round = 0; round < 10; round++) {
            quarter(x, 0, 4, 8, 12);
            quarter(x, 1, 5, 9, 13);
            quarter(x, 2, 6, 10, 14);
            quarter(x, 3, 7, 11, 15);
            quarter(x, 0, 5, 10, 15);
            quarter(x, 1, 6, 11, 12);
            quarter(x, 2, 7, 8, 13);
            quarter(x, 3, 4, 9, 14);
        }
        for (int i = 0; i < 16; i++) words[16 * block + i] ^= x[i] + state[i];
        state[12]++;
    }
}

int main(void) {
    Rng rng = {13};
    uint32_t state[16], *words = calloc(4096, sizeof(uint32_t));
    for (int i = 0; i < 16; i++) state[i] = next(&rng);
    for (int round = 0; round < 5000; round++) encrypt(state, words, 4096);
    printf("%x %x\n", words[0], words[4095]);
}
