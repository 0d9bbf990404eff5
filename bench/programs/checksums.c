// CRC-32 by table and Adler-32 of a buffer: narrow integers, and state in a struct.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { uint32_t low, high; } Adler;

static uint32_t table[256];

static void make_table(void) {
    for (int index = 0; index < 256; index++) {
        uint32_t entry = index;
        for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xEDB88320 ^ entry >> 1 : entry >> 1;
        table[index] = entry;
    }
}

static uint32_t crc(const uint8_t *bytes, int64_t length, uint32_t sum) {
    for (int64_t i = 0; i < length; i++) sum = table[(sum ^ bytes[i]) & 255] ^ sum >> 8;
    return sum;
}

static void update(Adler *adler, const uint8_t *bytes, int64_t length) {
    while (length > 0) {
        int64_t count = length < 5552 ? length : 5552;
        for (int64_t i = 0; i < count; i++) {
            adler->low += bytes[i];
            adler->high += adler->low;
        }
        adler->low %= 65521;
        adler->high %= 65521;
        bytes += count;
        length -= count;
    }
}

int main(void) {
    Rng rng = {1};
    enum { LENGTH = 100000 };
    uint8_t *bytes = calloc(LENGTH, 1);
    for (int i = 0; i < LENGTH; i++) bytes[i] = (uint8_t)next(&rng);
    make_table();
    uint32_t sum = 0xFFFFFFFF;
    Adler *adler = calloc(1, sizeof(Adler));
    adler->low = 1;
    for (int round = 0; round < 1500; round++) {
        if (round % 4 == 0) sum = crc(bytes, LENGTH, sum);
        update(adler, bytes + round % 64, LENGTH - round % 64);
    }
    printf("%x %u %u\n", sum, adler->low, adler->high);
}
