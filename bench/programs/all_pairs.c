// Floyd and Warshall's shortest paths: 32-bit counters, and a store under a condition.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

static void relax(int32_t *distances, int n) {
    for (int via = 0; via < n; via++)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++) {
                int32_t through = distances[from * n + via] + distances[via * n + to];
                if (through < distances[from * n + to]) distances[from * n + to] = through;
            }
}

int main(void) {
    Rng rng = {6};
    int n = 200 + next(&rng) % 8;
    int32_t *distances = calloc(n * n, sizeof(int32_t));
    int64_t total = 0;
    for (int round = 0; round < 25; round++) {
        for (int i = 0; i < n * n; i++) distances[i] = 1 + next(&rng) % 10000;
        relax(distances, n);
        for (int i = 0; i < n * n; i++) total += distances[i];
    }
    printf("%" PRId64 "\n", total);
}
