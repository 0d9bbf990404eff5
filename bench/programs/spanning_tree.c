// Kruskal's spanning tree: a merge sort of structs with a closure to order them, and union-find.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int32_t from, to; int64_t weight; } Edge;
typedef int Before(const void *copies, Edge a, Edge b);

static void merge_sort(Edge *items, int64_t length, Edge *spare, Before *before, const void *copies) {
    if (length < 2) return;
    int64_t middle = length / 2;
    merge_sort(items, middle, spare, before, copies);
    merge_sort(items + middle, length - middle, spare, before, copies);
    int64_t left = 0, right = middle;
    for (int64_t index = 0; index < length; index++) {
        if (right == length || (left < middle && !before(copies, items[right], items[left]))) {
            spare[index] = items[left++];
        } else {
            spare[index] = items[right++];
        }
    }
    memmove(items, spare, length * sizeof *items);
}

static int32_t find(int32_t *parents, int32_t node) {
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

static int is_lighter(const void *copies, Edge a, Edge b) {
    int64_t round = *(const int64_t *)copies;
    return (a.weight ^ round) < (b.weight ^ round);
}

int main(void) {
    enum { NODES = 10000, EDGES = 50000 };
    Rng rng = {13};
    int32_t *parents = calloc(NODES, sizeof *parents);
    Edge *edges = calloc(EDGES, sizeof *edges), *spare = calloc(EDGES, sizeof *spare);
    int64_t total = 0;
    for (int64_t round = 0; round < 50; round++) {
        for (Edge *edge = edges; edge < edges + EDGES; edge++) {
            edge->from = rng_next(&rng) % NODES;
            edge->to = rng_next(&rng) % NODES;
            edge->weight = rng_next(&rng) % 100000;
        }
        merge_sort(edges, EDGES, spare, is_lighter, &round);
        for (int32_t index = 0; index < NODES; index++) parents[index] = index;
        for (Edge *edge = edges; edge < edges + EDGES; edge++) {
            int32_t from = find(parents, edge->from), to = find(parents, edge->to);
            if (from == to) continue;
            parents[from] = to;
            total += edge->weight;
        }
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
