// Dijkstra's algorithm on a random graph: growing lists, and a binary heap of structs.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NODES = 5000, ARCS = 40000, SOURCES = 400 };
#define FAR ((int64_t)1 << 60)

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int32_t to, length; } Arc;
typedef struct { Arc *items; int64_t length, capacity; } Arcs;
typedef struct { int64_t distance, node; } Entry;
typedef struct { Entry *items; int64_t length, capacity; } Heap;

#define PUSH(list, item) do { \
    if ((list)->length == (list)->capacity) { \
        (list)->capacity = (list)->capacity ? 2 * (list)->capacity : 4; \
        (list)->items = realloc((list)->items, (list)->capacity * sizeof *(list)->items); \
    } \
    (list)->items[(list)->length++] = (item); \
} while (0)

static void heap_push(Heap *heap, Entry entry) {
    int64_t hole = heap->length;
    PUSH(heap, entry);
    while (hole > 0 && entry.distance < heap->items[(hole - 1) / 2].distance) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap->items[hole] = entry;
}

static Entry heap_pop(Heap *heap) {
    Entry least = heap->items[0];
    Entry last = heap->items[--heap->length];
    int64_t hole = 0;
    while (2 * hole + 1 < heap->length) {
        int64_t child = 2 * hole + 1;
        if (child + 1 < heap->length && heap->items[child + 1].distance < heap->items[child].distance) child++;
        if (last.distance <= heap->items[child].distance) break;
        heap->items[hole] = heap->items[child];
        hole = child;
    }
    if (heap->length > 0) heap->items[hole] = last;
    return least;
}

static void search(const Arcs *graph, int64_t source, int64_t *distances) {
    Heap heap = {0};
    for (int64_t i = 0; i < NODES; i++) distances[i] = FAR;
    distances[source] = 0;
    heap_push(&heap, (Entry){0, source});
    while (heap.length > 0) {
        Entry entry = heap_pop(&heap);
        if (entry.distance > distances[entry.node]) continue;
        Arcs arcs = graph[entry.node];
        for (int64_t i = 0; i < arcs.length; i++) {
            Arc arc = arcs.items[i];
            int64_t distance = entry.distance + arc.length;
            if (distance < distances[arc.to]) {
                distances[arc.to] = distance;
                heap_push(&heap, (Entry){distance, arc.to});
            }
        }
    }
    free(heap.items);
}

int main(void) {
    Rng rng = {9};
    Arcs *graph = calloc(NODES, sizeof *graph);
    for (int64_t i = 0; i < ARCS; i++) {
        int64_t from = rng_next(&rng) % NODES;
        Arc arc;
        arc.to = rng_next(&rng) % NODES;
        arc.length = 1 + rng_next(&rng) % 1000;
        PUSH(&graph[from], arc);
    }
    int64_t *distances = calloc(NODES, sizeof *distances);
    uint64_t checksum = 0;
    for (int64_t source = 0; source < SOURCES; source++) {
        search(graph, source, distances);
        for (int64_t i = 0; i < NODES; i++) checksum = checksum * 31 + distances[i];
    }
    printf("%" PRIx64 "\n", checksum);
    return 0;
}
