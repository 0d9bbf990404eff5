// Finds the likeliest path through a hidden Markov model: a table of least costs, and links to trace back.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 270, STATES = 24, SYMBOLS = 32 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

// A cost is a probability's negative logarithm, in fixed point.
typedef struct { int32_t start[STATES], transition[STATES][STATES], emission[STATES][SYMBOLS]; } Model;

static void randomise(int32_t *costs, int64_t len, Rng *rng) {
    for (int64_t i = 0; i < len; i++) costs[i] = 10 + below(rng, 1000);
}

static Model *random_model(Rng *rng) {
    Model *model = calloc(1, sizeof(Model));
    randomise(model->start, STATES, rng);
    for (int64_t state = 0; state < STATES; state++) {
        randomise(model->transition[state], STATES, rng);
        randomise(model->emission[state], SYMBOLS, rng);
    }
    return model;
}

// For each state at one time: the least cost of getting there, and the state before.
typedef struct { int32_t cost[STATES]; uint8_t previous[STATES]; } Column;

static void advance(const Model *model, const Column *before, Column *after, uint8_t symbol) {
    for (int64_t to = 0; to < STATES; to++) {
        int64_t best = 0;
        int32_t least = before->cost[0] + model->transition[0][to];
        for (int64_t from = 1; from < STATES; from++) {
            int32_t cost = before->cost[from] + model->transition[from][to];
            if (cost < least) {
                best = from;
                least = cost;
            }
        }
        after->cost[to] = least + model->emission[to][symbol];
        after->previous[to] = best;
    }
}

// Writes the likeliest states to `path`, and gives their cost.
static int32_t decode(const Model *model, const uint8_t *symbols, uint8_t *path, int64_t len) {
    Column *trellis = calloc(len, sizeof(Column));
    for (int64_t state = 0; state < STATES; state++)
        trellis[0].cost[state] = model->start[state] + model->emission[state][symbols[0]];
    for (int64_t time = 1; time < len; time++) advance(model, &trellis[time - 1], &trellis[time], symbols[time]);
    const Column *last = &trellis[len - 1];
    uint8_t state = 0;
    for (int64_t other = 0; other < STATES; other++)
        if (last->cost[other] < last->cost[state]) state = other;
    int32_t total = last->cost[state];
    for (int64_t time = len - 1; time >= 0; time--) {
        path[time] = state;
        state = trellis[time].previous[state];
    }
    free(trellis);
    return total;
}

int main(void) {
    Rng rng = {24};
    Model *model = random_model(&rng);
    uint8_t symbols[1000] = {0}, path[1000];
    int64_t costs = 0;
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        int64_t length = 500 + below(&rng, 500);
        for (int64_t time = 0; time < length; time++) symbols[time] = below(&rng, SYMBOLS);
        costs += decode(model, symbols, path, length);
        for (int64_t time = 0; time < length; time++) checksum = checksum * 31 + path[time];
    }
    printf("%" PRId64 "\n%" PRIx64 "\n", costs, checksum);
}
