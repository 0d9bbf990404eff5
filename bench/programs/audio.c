// Filters and mixes 16-bit sound: products that widen, sums of them, and clamping.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static int16_t clamp(int32_t sample) { return sample < -32768 ? -32768 : sample > 32767 ? 32767 : sample; }

static void filter(const int16_t *input, int64_t length, const int16_t *taps, int64_t count, int16_t *output) {
    for (int64_t index = 0; index < length - count; index++) {
        int32_t sum = 0;
        for (int64_t tap = 0; tap < count; tap++) sum += input[index + tap] * taps[tap];
        output[index] = clamp(sum >> 10);
    }
}

static void mix(int16_t *into, const int16_t *other, int64_t length, int32_t gain) {
    for (int64_t index = 0; index < length; index++) into[index] = clamp((into[index] >> 1) + (other[index] * gain >> 8));
}

int main(void) {
    enum { LENGTH = 8000 };
    Rng rng = {10};
    int16_t *sound = calloc(LENGTH, 2), *echo = calloc(LENGTH, 2);
    int64_t count = 24 + next(&rng) % 16;
    int16_t *taps = calloc(count, 2);
    for (int64_t tap = 0; tap < count; tap++) taps[tap] = next(&rng) % 200 - 100;
    uint64_t checksum = 0;
    for (int round = 0; round < 1000; round++) {
        for (int click = 0; click < 100; click++) {
            int64_t index = next(&rng) % LENGTH;
            sound[index] = (int16_t)next(&rng);
        }
        filter(sound, LENGTH, taps, count, echo);
        for (int voice = 0; voice < 8; voice++) mix(sound, echo, LENGTH, (round + voice) % 200);
        checksum = checksum * 31 + (uint16_t)sound[round];
    }
    printf("%" PRIx64 "\n", checksum);
}
