// LZ77 with a hash table, there and back, and a CRC: bytes pushed on lists, and global tables.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 400000, ROUNDS = 50, HASH_SIZE = 4096 };

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { uint8_t *items; int64_t length, capacity; } List;

static void push(List *list, uint8_t byte) {
    if (list->length == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 4;
        list->items = realloc(list->items, list->capacity);
    }
    list->items[list->length++] = byte;
}

static uint32_t crc_table[256];
static int32_t recent[HASH_SIZE];

static uint32_t crc(const uint8_t *bytes, int64_t length) {
    uint32_t state = 0xFFFFFFFF;
    for (int64_t i = 0; i < length; i++) {
        state = crc_table[(state ^ bytes[i]) & 0xFF] ^ state >> 8;
    }
    return ~state;
}

// A byte below 128 stands for itself. Any other is a length, and two bytes of distance follow it.
static void compress(const uint8_t *text, int64_t size, List *out) {
    memset(recent, 0, sizeof recent);
    int64_t at = 0;
    while (at < size) {
        int64_t length = 0, from = 0;
        if (at + 3 <= size) {
            int64_t hash = ((int64_t)text[at] * 961 + text[at + 1] * 31 + text[at + 2]) % HASH_SIZE;
            from = recent[hash];
            recent[hash] = at;
            while (length < 127 && at + length < size && text[from + length] == text[at + length]) length++;
        }
        if (length >= 4 && from < at && at - from < 65536) {
            push(out, 128 + length);
            push(out, at - from);
            push(out, (at - from) >> 8);
            at += length;
        } else {
            push(out, text[at++]);
        }
    }
}

static void expand(const uint8_t *packed, int64_t size, List *out) {
    int64_t at = 0;
    while (at < size) {
        if (packed[at] < 128) {
            push(out, packed[at++]);
            continue;
        }
        int64_t distance = packed[at + 1] | packed[at + 2] << 8;
        for (uint8_t i = 0, count = packed[at] - 128; i < count; i++) {
            push(out, out->items[out->length - distance]);
        }
        at += 3;
    }
}

int main(void) {
    for (int64_t byte = 0; byte < 256; byte++) {
        uint32_t entry = byte;
        for (int64_t i = 0; i < 8; i++) entry = entry & 1 ? 0xEDB88320 ^ entry >> 1 : entry >> 1;
        crc_table[byte] = entry;
    }
    Rng rng = {11};
    uint8_t *text = calloc(TEXT_BYTES, 1);
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t i = 0; i < TEXT_BYTES; i++) {
            text[i] = i < 64 || rng_next(&rng) % 16 == 0 ? 'a' + rng_next(&rng) % 26 : text[i - 10 - round];
        }
        List packed = {0}, unpacked = {0};
        compress(text, TEXT_BYTES, &packed);
        expand(packed.items, packed.length, &unpacked);
        checksum = checksum * 31 + crc(unpacked.items, unpacked.length) + packed.length;
        free(packed.items);
        free(unpacked.items);
    }
    printf("%" PRIx64 "\n", checksum);
    return 0;
}
