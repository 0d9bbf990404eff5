// Follows the least, greatest and mean of the latest readings of a sensor: a generic double-ended queue in a ring.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SENSORS = 77, READINGS = 50000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int64_t time; int32_t value; } Reading;

// The capacity is 0 or a power of two.
typedef struct { Reading *ring; int64_t capacity, head, count; } Deque;

static Reading *at(const Deque *deque, int64_t i) { return &deque->ring[(deque->head + i) & (deque->capacity - 1)]; }
static Reading front(const Deque *deque) { return *at(deque, 0); }
static Reading back(const Deque *deque) { return *at(deque, deque->count - 1); }
static void drop_back(Deque *deque) { deque->count--; }

static void drop_front(Deque *deque) {
    deque->head = (deque->head + 1) & (deque->capacity - 1);
    deque->count--;
}

static void push(Deque *deque, Reading item) {
    if (deque->count == deque->capacity) {
        int64_t capacity = deque->count ? 2 * deque->count : 8;
        Reading *ring = malloc(capacity * sizeof *ring);
        for (int64_t i = 0; i < deque->count; i++) ring[i] = *at(deque, i);
        free(deque->ring);
        *deque = (Deque){ring, capacity, 0, deque->count};
    }
    *at(deque, deque->count) = item;
    deque->count++;
}

// `lows` and `highs` hold the readings that may yet become the least and the greatest.
typedef struct { int64_t span, sum; Deque all, lows, highs; } Window;

static void add(Window *window, Reading reading) {
    while (window->lows.count > 0 && back(&window->lows).value >= reading.value) drop_back(&window->lows);
    while (window->highs.count > 0 && back(&window->highs).value <= reading.value) drop_back(&window->highs);
    push(&window->lows, reading);
    push(&window->highs, reading);
    push(&window->all, reading);
    window->sum += reading.value;
    while (front(&window->all).time <= reading.time - window->span) {
        Reading old = front(&window->all);
        drop_front(&window->all);
        window->sum -= old.value;
        if (front(&window->lows).time == old.time) drop_front(&window->lows);
        if (front(&window->highs).time == old.time) drop_front(&window->highs);
    }
}

int main(void) {
    Rng rng = {111};
    int64_t spreads = 0, means = 0;
    for (int64_t sensor = 0; sensor < SENSORS; sensor++) {
        Window window = {.span = 20 + below(&rng, 2000)};
        Reading reading = {0};
        for (int64_t n = 0; n < READINGS; n++) {
            reading.time += 1 + below(&rng, 5);
            reading.value += below(&rng, 41) - 20;
            add(&window, reading);
            spreads += front(&window.highs).value - front(&window.lows).value;
            means += window.sum / window.all.count;
        }
        free(window.all.ring);
        free(window.lows.ring);
        free(window.highs.ring);
    }
    printf("%" PRId64 "\n%" PRId64 "\n", spreads, means);
}
