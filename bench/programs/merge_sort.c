// Sorts records by merging: a comparison that cannot be predicted, and copies of small structs.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int32_t key, serial; int64_t weight; } Record;

static void sort(Record *records, int64_t length, Record *spare) {
    if (length < 2) return;
    int64_t middle = length / 2;
    sort(records, middle, spare);
    sort(records + middle, length - middle, spare);
    for (int64_t i = 0; i < middle; i++) spare[i] = records[i];
    for (int64_t left = 0, right = middle; left < middle;) {
        if (right < length && records[right].key < spare[left].key) {
            records[left + right - middle] = records[right];
            right++;
        } else {
            records[left + right - middle] = spare[left];
            left++;
        }
    }
}

int main(void) {
    enum { LENGTH = 20000 };
    Rng rng = {15};
    Record *records = calloc(LENGTH, sizeof(Record)), *spare = calloc(LENGTH, sizeof(Record));
    int64_t total = 0;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < LENGTH; i++) records[i] = (Record){next(&rng) % 5000, i, 3 * i};
        sort(records, LENGTH, spare);
        total += records[777].serial + records[9999].weight;
    }
    printf("%" PRId64 "\n", total);
}
