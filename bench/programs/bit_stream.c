// Writes numbers in a code of varying length and reads them back: a cursor in a struct, and shifts.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { uint8_t *bytes; int64_t at; uint64_t pending; int64_t count; } Stream;

static void put(Stream *stream, uint64_t bits, int64_t count) {
    stream->pending |= bits << stream->count;
    for (stream->count += count; stream->count >= 8; stream->count -= 8) {
        stream->bytes[stream->at++] = (uint8_t)stream->pending;
        stream->pending >>= 8;
    }
}

static uint64_t take(Stream *stream, int64_t count) {
    for (; stream->count < count; stream->count += 8)
        stream->pending |= (uint64_t)stream->bytes[stream->at++] << stream->count;
    uint64_t bits = stream->pending & ((1ull << count) - 1);
    stream->pending >>= count;
    stream->count -= count;
    return bits;
}

int main(void) {
    enum { NUMBERS = 50000 };
    Rng rng = {16};
    Stream *stream = malloc(sizeof(Stream));
    stream->bytes = calloc(4, NUMBERS);
    uint64_t total = 0;
    for (int round = 0; round < 150; round++) {
        *stream = (Stream){stream->bytes};
        for (int i = 0; i < NUMBERS; i++) {
            int64_t random = next(&rng), length = random & 15;
            put(stream, length, 4);
            put(stream, random >> 4 & ((1ll << length) - 1), length);
        }
        put(stream, 0, 7);
        *stream = (Stream){stream->bytes};
        for (int i = 0; i < NUMBERS; i++) total += take(stream, take(stream, 4));
    }
    printf("%" PRIu64 "\n", total);
}
