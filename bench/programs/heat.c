// Lets heat spread over a plate: a five-point stencil of single floats, and the largest change.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static void spread(const float *from, float *to, int64_t side) {
    for (int64_t y = 1; y < side - 1; y++)
        for (int64_t x = 1; x < side - 1; x++) {
            int64_t at = y * side + x;
            to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - side] + from[at + side]);
        }
}

static float largest_change(const float *a, const float *b, int64_t length) {
    float largest = 0;
    for (int64_t i = 0; i < length; i++) {
        float change = a[i] - b[i];
        if (change > largest) largest = change;
    }
    return largest;
}

int main(void) {
    Rng rng = {17};
    int64_t side = 90 + next(&rng) % 10;
    float *plate = calloc(side * side, 4), *spare = calloc(side * side, 4);
    for (int64_t i = 0; i < side * side; i++) spare[i] = plate[i] = 1 + next(&rng) % 100;
    double total = 0;
    for (int round = 0; round < 7000; round++) {
        spread(plate, spare, side);
        spread(spare, plate, side);
        total += largest_change(plate, spare, side * side);
    }
    printf("%.4f\n", total);
}
