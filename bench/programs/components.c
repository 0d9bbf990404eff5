// Tarjan's strongly connected components of a changing graph: a depth-first search over lists of edges.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 350, VERTICES = 10000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int64_t *items, len, capacity; } List;

static void push(List *list, int64_t item) {
    if (list->len == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = realloc(list->items, list->capacity * sizeof(int64_t));
    }
    list->items[list->len++] = item;
}

// `order` counts from 1, so a vertex with 0 has not been reached.
typedef struct { List edges; int64_t order, lowest; bool is_open; } Vertex;
typedef struct { Vertex *vertices; List stack; int64_t reached, components, largest; } Search;

static int64_t min(int64_t a, int64_t b) { return b < a ? b : a; }

// Takes the component with this root off the stack.
static void close_component(Search *search, int64_t root) {
    int64_t size = 0, member;
    do {
        member = search->stack.items[--search->stack.len];
        search->vertices[member].is_open = false;
        size++;
    } while (member != root);
    search->components++;
    if (size > search->largest) search->largest = size;
}

static void visit(Search *search, int64_t index) {
    Vertex *vertex = &search->vertices[index];
    vertex->order = vertex->lowest = ++search->reached;
    vertex->is_open = true;
    push(&search->stack, index);
    for (int64_t i = 0; i < vertex->edges.len; i++) {
        int64_t target = vertex->edges.items[i];
        Vertex *next = &search->vertices[target];
        if (next->order == 0) {
            visit(search, target);
            vertex->lowest = min(vertex->lowest, next->lowest);
        } else if (next->is_open) {
            vertex->lowest = min(vertex->lowest, next->order);
        }
    }
    if (vertex->lowest == vertex->order) close_component(search, index);
}

static void add_edges(Vertex *vertices, int64_t len, int64_t count, Rng *rng) {
    for (int64_t i = 0; i < count; i++) {
        int64_t from = below(rng, len);
        push(&vertices[from].edges, below(rng, len));
    }
}

int main(void) {
    Rng rng = {3};
    Vertex *vertices = calloc(VERTICES, sizeof(Vertex));
    add_edges(vertices, VERTICES, VERTICES, &rng);
    int64_t components = 0, largest = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        add_edges(vertices, VERTICES, 50, &rng);
        for (int64_t i = 0; i < VERTICES; i++) vertices[i].order = 0;
        Search search = {.vertices = vertices};
        for (int64_t i = 0; i < VERTICES; i++)
            if (vertices[i].order == 0) visit(&search, i);
        components += search.components;
        largest += search.largest;
        free(search.stack.items);
    }
    printf("%" PRId64 " components\n%" PRId64 " in the largest\n", components, largest);
}
