// Sums up a stream of keys in little memory: a Bloom filter and a count-min sketch, on one mixing hash.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 7000000, PROBES = 5, ROWS = 4 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

// Two halves of one hash, from which any number of others are made.
typedef struct { uint32_t base, stride; } Hash;

static Hash hash_of(int64_t key) {
    uint64_t bits = key;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    bits ^= bits >> 31;
    return (Hash){bits, bits >> 32 | 1};
}

// The limit is a power of two.
static int64_t nth(Hash hash, int64_t n, int64_t limit) {
    return (hash.base + (uint32_t)n * hash.stride) & (limit - 1);
}

typedef struct { uint64_t *words; int64_t len; } Filter;

static void filter_add(Filter *filter, Hash hash) {
    for (int64_t probe = 0; probe < PROBES; probe++) {
        int64_t bit = nth(hash, probe, filter->len * 64);
        filter->words[bit / 64] |= UINT64_C(1) << bit % 64;
    }
}

static bool may_hold(const Filter *filter, Hash hash) {
    for (int64_t probe = 0; probe < PROBES; probe++) {
        int64_t bit = nth(hash, probe, filter->len * 64);
        if ((filter->words[bit / 64] >> bit % 64 & 1) == 0) return false;
    }
    return true;
}

typedef struct { uint32_t *rows[ROWS]; int64_t width; } Sketch;

static void sketch_add(Sketch *sketch, Hash hash) {
    for (int64_t i = 0; i < ROWS; i++) sketch->rows[i][nth(hash, i, sketch->width)]++;
}

// Never less than the true count.
static uint32_t estimate(const Sketch *sketch, Hash hash) {
    uint32_t least = UINT32_MAX;
    for (int64_t i = 0; i < ROWS; i++) {
        uint32_t count = sketch->rows[i][nth(hash, i, sketch->width)];
        if (count < least) least = count;
    }
    return least;
}

int main(void) {
    Rng rng = {32};
    Filter seen = {calloc(1 << 15, sizeof(uint64_t)), 1 << 15};
    Sketch repeats = {.width = 1 << 14};
    for (int64_t i = 0; i < ROWS; i++) repeats.rows[i] = calloc(repeats.width, sizeof(uint32_t));
    int64_t distinct = 0, frequent = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        int64_t factor = below(&rng, 1000);
        Hash hash = hash_of(factor * below(&rng, 1000));
        if (may_hold(&seen, hash)) {
            sketch_add(&repeats, hash);
            if (estimate(&repeats, hash) > 450) frequent++;
        } else {
            filter_add(&seen, hash);
            distinct++;
        }
    }
    printf("%" PRId64 " distinct\n%" PRId64 " frequent\n", distinct, frequent);
}
