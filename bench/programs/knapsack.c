// Three tables of dynamic programming: a knapsack, coin sums modulo a prime, and all shortest paths.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

enum { PRIME = 1000000007 };

static int64_t best_load(Rng *rng, int64_t capacity) {
    int64_t *best = calloc(capacity + 1, sizeof *best);
    for (int item = 0; item < 2000; item++) {
        int64_t weight = rng_next(rng) % 100 + 1;
        int64_t value = rng_next(rng) % 1000;
        for (int64_t room = capacity; room >= weight; room--) {
            if (best[room - weight] + value > best[room]) best[room] = best[room - weight] + value;
        }
    }
    return best[capacity];
}

static int64_t count_sums(int64_t total) {
    int64_t *ways = calloc(total + 1, sizeof *ways);
    ways[0] = 1;
    for (int64_t coin = 20; coin < 1000; coin++) {
        for (int64_t sum = coin; sum <= total; sum++) ways[sum] = (ways[sum] + ways[sum - coin]) % PRIME;
    }
    return ways[total];
}

static int32_t longest_distance(Rng *rng, int64_t count) {
    int32_t **rows = calloc(count, sizeof *rows);
    for (int64_t row = 0; row < count; row++) {
        rows[row] = calloc(count, sizeof **rows);
        for (int64_t index = 0; index < count; index++) rows[row][index] = rng_next(rng) % 10000 + 1;
    }
    for (int64_t via = 0; via < count; via++) {
        for (int64_t from = 0; from < count; from++) {
            for (int64_t to = 0; to < count; to++) {
                int32_t distance = rows[from][via] + rows[via][to];
                if (distance < rows[from][to]) rows[from][to] = distance;
            }
        }
    }
    int32_t longest = 0;
    for (int64_t row = 0; row < count; row++) {
        for (int64_t index = 0; index < count; index++) {
            if (rows[row][index] > longest) longest = rows[row][index];
        }
    }
    return longest;
}

int main(void) {
    Rng rng = {11};
    int64_t load = best_load(&rng, 60000);
    printf("%" PRId64 " %" PRId64 " %d\n", load, count_sums(60000), longest_distance(&rng, 500));
    return 0;
}
