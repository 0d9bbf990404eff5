// Finds the cheapest order in which to multiply a chain of matrices: dynamic programming over intervals.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 140 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

// The best way to multiply a run of matrices: its cost, and the last matrix of its left factor.
typedef struct { int64_t cost, split; } Choice;

// Indexed by the first matrix of a run, and then by its last.
typedef struct { Choice **choices; int64_t count; } Plan;

// Matrix `i` has `sizes[i]` rows and `sizes[i + 1]` columns.
static Plan cheapest(const int64_t *sizes, int64_t count) {
    Choice **choices = calloc(count, sizeof(Choice *));
    for (int64_t i = 0; i < count; i++) choices[i] = calloc(count, sizeof(Choice));
    for (int64_t span = 1; span < count; span++)
        for (int64_t first = 0; first < count - span; first++) {
            int64_t last = first + span;
            Choice best = {INT64_C(1) << 62, 0};
            for (int64_t split = first; split < last; split++) {
                int64_t product = sizes[first] * sizes[split + 1] * sizes[last + 1];
                int64_t cost = choices[first][split].cost + choices[split + 1][last].cost + product;
                if (cost < best.cost) best = (Choice){cost, split};
            }
            choices[first][last] = best;
        }
    return (Plan){choices, count};
}

// How deep the brackets nest around a run.
static int64_t depth(Plan plan, int64_t first, int64_t last) {
    if (first == last) return 0;
    int64_t split = plan.choices[first][last].split;
    int64_t left = depth(plan, first, split), right = depth(plan, split + 1, last);
    return 1 + (right > left ? right : left);
}

static void free_plan(Plan plan) {
    for (int64_t i = 0; i < plan.count; i++) free(plan.choices[i]);
    free(plan.choices);
}

static int64_t cost_from_left(const int64_t *sizes, int64_t count) {
    int64_t cost = 0;
    for (int64_t i = 2; i <= count; i++) cost += sizes[0] * sizes[i - 1] * sizes[i];
    return cost;
}

int main(void) {
    Rng rng = {4};
    int64_t saved = 0, depths = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        int64_t count = 100 + below(&rng, 100);
        int64_t *sizes = calloc(count + 1, sizeof(int64_t));
        for (int64_t i = 0; i <= count; i++) sizes[i] = 5 + below(&rng, 200);
        Plan plan = cheapest(sizes, count);
        saved += cost_from_left(sizes, count) - plan.choices[0][count - 1].cost;
        depths += depth(plan, 0, count - 1);
        free_plan(plan);
        free(sizes);
    }
    printf("%" PRId64 " saved\n%" PRId64 " deep\n", saved, depths);
}
