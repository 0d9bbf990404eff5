// Dinic's maximum flow through random networks: levels by breadth, then paths by depth, over linked edges.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 25, NODES = 3000, NO_EDGE = -1 };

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

// Edges come in pairs, so the reverse of edge `i` is `i ^ 1`.
typedef struct { int64_t to, room, next; } Edge;
typedef struct { int64_t first, untried, level; } Node;
typedef struct { Node *nodes; Edge *edges; int64_t node_count, edge_count, capacity; List queue; } Network;

static void add_edge(Network *net, int64_t from, int64_t to, int64_t room) {
    if (net->edge_count == net->capacity) {
        net->capacity = net->capacity ? 2 * net->capacity : 8;
        net->edges = realloc(net->edges, net->capacity * sizeof(Edge));
    }
    net->edges[net->edge_count] = (Edge){to, room, net->nodes[from].first};
    net->nodes[from].first = net->edge_count++;
}

static void connect(Network *net, int64_t from, int64_t to, int64_t room) {
    add_edge(net, from, to, room);
    add_edge(net, to, from, 0);
}

// Gives each node its distance from the source, and tells whether the sink has one.
static bool layer(Network *net, int64_t source, int64_t sink) {
    for (int64_t i = 0; i < net->node_count; i++) {
        net->nodes[i].level = -1;
        net->nodes[i].untried = net->nodes[i].first;
    }
    net->nodes[source].level = 0;
    net->queue.len = 0;
    push(&net->queue, source);
    for (int64_t head = 0; head < net->queue.len; head++) {
        Node node = net->nodes[net->queue.items[head]];
        for (int64_t index = node.first; index != NO_EDGE;) {
            Edge edge = net->edges[index];
            if (edge.room > 0 && net->nodes[edge.to].level < 0) {
                net->nodes[edge.to].level = node.level + 1;
                push(&net->queue, edge.to);
            }
            index = edge.next;
        }
    }
    return net->nodes[sink].level >= 0;
}

// Sends what it can, up to a limit, along one path of rising levels.
static int64_t send(Network *net, int64_t from, int64_t sink, int64_t limit) {
    if (from == sink) return limit;
    Node *node = &net->nodes[from];
    while (node->untried != NO_EDGE) {
        Edge *edge = &net->edges[node->untried];
        if (edge->room > 0 && net->nodes[edge->to].level == node->level + 1) {
            int64_t sent = send(net, edge->to, sink, edge->room < limit ? edge->room : limit);
            if (sent > 0) {
                edge->room -= sent;
                net->edges[node->untried ^ 1].room += sent;
                return sent;
            }
        }
        node->untried = edge->next;
    }
    return 0;
}

static int64_t max_flow(Network *net, int64_t source, int64_t sink) {
    int64_t flow = 0, sent;
    while (layer(net, source, sink))
        while ((sent = send(net, source, sink, INT64_C(1) << 60)) != 0) flow += sent;
    return flow;
}

int main(void) {
    Rng rng = {23};
    Network net = {.nodes = calloc(NODES, sizeof(Node)), .node_count = NODES};
    int64_t total = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t i = 0; i < NODES; i++) net.nodes[i] = (Node){.first = NO_EDGE};
        net.edge_count = 0;
        for (int64_t from = 0; from < NODES; from++)
            for (int64_t i = 0; i < 5; i++) {
                int64_t to = below(&rng, NODES);
                connect(&net, from, to, 1 + below(&rng, 100));
            }
        for (int64_t i = 0; i < 200; i++) {
            connect(&net, 0, below(&rng, NODES), 500);
            connect(&net, below(&rng, NODES), 1, 500);
        }
        total += max_flow(&net, 0, 1);
    }
    printf("%" PRId64 "\n", total);
}
