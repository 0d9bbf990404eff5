// Packs bytes with an adaptive arithmetic coder and unpacks them: a 32-bit interval, narrowed a bit at a time.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 12, LENGTH = 200000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { uint8_t *items; int64_t len, capacity; } Bytes;

static void push(Bytes *bytes, uint8_t byte) {
    if (bytes->len == bytes->capacity) {
        bytes->capacity = bytes->capacity ? 2 * bytes->capacity : 8;
        bytes->items = realloc(bytes->items, bytes->capacity);
    }
    bytes->items[bytes->len++] = byte;
}

// The chance of a 1, in 4096ths, by the byte before and the bits so far.
typedef struct { uint16_t chances[256][256]; } Model;

static void reset(Model *model) {
    for (int64_t row = 0; row < 256; row++)
        for (int64_t node = 0; node < 256; node++) model->chances[row][node] = 2048;
}

typedef struct { uint32_t low, high; } Interval;

static uint32_t split_of(Interval range, uint16_t chance) {
    return range.low + ((range.high - range.low) >> 12) * chance;
}

// Keeps the part that stands for a bit, and learns from it.
static void narrow(Interval *interval, bool bit, uint32_t split, uint16_t *chance) {
    if (bit) {
        interval->high = split;
        *chance += (4096 - *chance) >> 5;
    } else {
        interval->low = split + 1;
        *chance -= *chance >> 5;
    }
}

static bool has_settled_byte(Interval interval) { return (interval.low ^ interval.high) >> 24 == 0; }

static uint8_t shift(Interval *interval) {
    uint8_t byte = interval->low >> 24;
    interval->low <<= 8;
    interval->high = interval->high << 8 | 0xFF;
    return byte;
}

static void pack(Model *model, const uint8_t *text, int64_t len, Bytes *packed) {
    reset(model);
    Interval interval = {0, 0xFFFFFFFF};
    uint8_t previous = 0;
    for (int64_t i = 0; i < len; i++) {
        uint8_t byte = text[i];
        for (int64_t place = 7, node = 1; place >= 0; place--) {
            bool bit = byte >> place & 1;
            uint16_t *chance = &model->chances[previous][node];
            narrow(&interval, bit, split_of(interval, *chance), chance);
            while (has_settled_byte(interval)) push(packed, shift(&interval));
            node = 2 * node + bit;
        }
        previous = byte;
    }
    for (int64_t i = 0; i < 4; i++) push(packed, shift(&interval));
}

static void unpack(Model *model, const uint8_t *packed, uint8_t *text, int64_t len) {
    reset(model);
    Interval interval = {0, 0xFFFFFFFF};
    uint32_t code = 0;
    int64_t at = 0;
    while (at < 4) code = code << 8 | packed[at++];
    uint8_t previous = 0;
    for (int64_t i = 0; i < len; i++) {
        int64_t node = 1;
        while (node < 256) {
            uint16_t *chance = &model->chances[previous][node];
            uint32_t split = split_of(interval, *chance);
            bool bit = code <= split;
            narrow(&interval, bit, split, chance);
            while (has_settled_byte(interval)) {
                shift(&interval);
                code = code << 8 | packed[at++];
            }
            node = 2 * node + bit;
        }
        text[i] = previous = node;
    }
}

int main(void) {
    Rng rng = {30};
    Model *model = calloc(1, sizeof(Model));
    uint8_t *text = calloc(LENGTH, 1), *unpacked = calloc(LENGTH, 1);
    Bytes packed = {0};
    int64_t size = 0, intact = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t i = 0, letter = 0; i < LENGTH; i++) {
            int64_t stride = below(&rng, 3);
            letter = (letter * 7 + stride * below(&rng, 4) + 1) % 26;
            text[i] = 'a' + letter;
        }
        packed.len = 0;
        pack(model, text, LENGTH, &packed);
        unpack(model, packed.items, unpacked, LENGTH);
        size += packed.len;
        if (memcmp(unpacked, text, LENGTH) == 0) intact++;
    }
    printf("%" PRId64 " bytes\n%" PRId64 " intact\n", size, intact);
}
