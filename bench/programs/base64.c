// Encodes bytes as text, decodes them again and takes their CRC: tables, and pushes onto lists.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { uint8_t *items; int64_t length, capacity; } List;

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static uint8_t values[256];
static uint32_t crc_table[256];

static inline void push(List *list, uint8_t item) {
    if (list->length == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 4;
        list->items = realloc(list->items, list->capacity);
    }
    list->items[list->length++] = item;
}

static void encode(const uint8_t *bytes, int64_t length, List *out) {
    for (int64_t at = 0; at + 3 <= length; at += 3) {
        uint32_t word = bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2];
        push(out, ALPHABET[word >> 18]);
        push(out, ALPHABET[word >> 12 & 63]);
        push(out, ALPHABET[word >> 6 & 63]);
        push(out, ALPHABET[word & 63]);
    }
}

static void decode(const uint8_t *text, int64_t length, List *out) {
    uint32_t word = 0;
    int64_t bits = 0;
    for (int64_t at = 0; at < length; at++) {
        word = word << 6 | values[text[at]];
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            push(out, word >> bits);
        }
    }
}

static uint32_t crc(const uint8_t *bytes, int64_t length) {
    uint32_t sum = 0xFFFFFFFF;
    for (int64_t at = 0; at < length; at++) sum = crc_table[(sum ^ bytes[at]) & 255] ^ sum >> 8;
    return ~sum;
}

int main(void) {
    enum { LENGTH = 90000 };
    for (int index = 0; index < 64; index++) values[(uint8_t)ALPHABET[index]] = index;
    for (int index = 0; index < 256; index++) {
        uint32_t entry = index;
        for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xEDB88320 ^ entry >> 1 : entry >> 1;
        crc_table[index] = entry;
    }
    Rng rng = {7};
    uint8_t *bytes = calloc(LENGTH, 1);
    for (int64_t at = 0; at < LENGTH; at++) bytes[at] = rng_next(&rng);
    List text = {0}, again = {0};
    uint32_t checksum = 0;
    for (int round = 0; round < 1200; round++) {
        bytes[round] = checksum;
        text.length = again.length = 0;
        encode(bytes, LENGTH, &text);
        decode(text.items, text.length, &again);
        checksum += crc(again.items, again.length / 4);
    }
    printf("%x\n", checksum);
    return 0;
}
