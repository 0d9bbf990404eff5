// A simulation on a binary heap of events: small structs that are compared and moved.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { double time; int32_t actor, kind; } Event;
typedef struct { Event *events; int64_t count; } Queue;

static void push(Queue *queue, Event event) {
    int64_t hole = queue->count++;
    while (hole > 0 && event.time < queue->events[(hole - 1) / 2].time) {
        queue->events[hole] = queue->events[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    queue->events[hole] = event;
}

static Event pop(Queue *queue) {
    Event first = queue->events[0];
    Event last = queue->events[--queue->count];
    int64_t hole = 0;
    while (2 * hole + 1 < queue->count) {
        int64_t child = 2 * hole + 1;
        if (child + 1 < queue->count && queue->events[child + 1].time < queue->events[child].time) child++;
        if (last.time <= queue->events[child].time) break;
        queue->events[hole] = queue->events[child];
        hole = child;
    }
    queue->events[hole] = last;
    return first;
}

int main(void) {
    enum { ACTORS = 5000 };
    Rng rng = {2};
    Queue *queue = calloc(1, sizeof(Queue));
    queue->events = calloc(ACTORS, sizeof(Event));
    for (int actor = 0; actor < ACTORS; actor++) push(queue, (Event){next(&rng) % 1000, actor, 0});
    int64_t total = 0;
    for (int step = 0; step < 2500000; step++) {
        Event event = pop(queue);
        total += event.actor * event.kind;
        event.time += (next(&rng) % 4096) * 0.25;
        event.kind = (event.kind + 1) % 3;
        push(queue, event);
    }
    printf("%" PRId64 "\n", total);
}
