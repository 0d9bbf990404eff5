// Flies a flock of birds that steer by their neighbours: vectors of two floats, and tests of distance.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 450, BIRDS = 400 };
static const double WORLD = 500, SIGHT = 40, TOO_CLOSE = 10, TOP_SPEED = 4;

typedef struct { uint64_t state; } Rng;

// A random number from 0 to below 1.
static double fraction(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) / 2147483648.0;
}

typedef struct { double x, y; } Vector;

static Vector plus(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y}; }
static Vector minus(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y}; }
static Vector times(Vector a, double factor) { return (Vector){a.x * factor, a.y * factor}; }
static double square_of(Vector a) { return a.x * a.x + a.y * a.y; }

typedef struct { Vector position, velocity, steering; } Bird;

// Towards the neighbours, along with them, and away from those that are too close.
static void steer(Bird *bird, const Bird *flock, int64_t count) {
    Vector offsets = {0}, velocities = {0}, escape = {0};
    int64_t neighbours = 0;
    for (const Bird *other = flock; other < flock + count; other++) {
        Vector offset = minus(other->position, bird->position);
        double square = square_of(offset);
        if (other == bird || square > SIGHT * SIGHT) continue;
        neighbours++;
        offsets = plus(offsets, offset);
        velocities = plus(velocities, other->velocity);
        if (square < TOO_CLOSE * TOO_CLOSE) escape = minus(escape, offset);
    }
    bird->steering = times(escape, 0.05);
    if (neighbours > 0) {
        double share = 1.0 / neighbours;
        Vector cohesion = times(offsets, share * 0.005);
        Vector alignment = times(minus(times(velocities, share), bird->velocity), 0.05);
        bird->steering = plus(plus(bird->steering, cohesion), alignment);
    }
}

static double wrap(double coordinate) { return coordinate - WORLD * floor(coordinate / WORLD); }

static void fly(Bird *bird) {
    bird->velocity = plus(bird->velocity, bird->steering);
    double speed = sqrt(square_of(bird->velocity));
    if (speed > TOP_SPEED) bird->velocity = times(bird->velocity, TOP_SPEED / speed);
    Vector moved = plus(bird->position, bird->velocity);
    bird->position = (Vector){wrap(moved.x), wrap(moved.y)};
}

static Vector random_vector(Rng *rng) {
    double x = fraction(rng);
    return (Vector){x, fraction(rng)};
}

int main(void) {
    Rng rng = {6};
    Bird *flock = calloc(BIRDS, sizeof(Bird));
    for (int64_t i = 0; i < BIRDS; i++) {
        flock[i].position = times(random_vector(&rng), WORLD);
        flock[i].velocity = times(minus(random_vector(&rng), (Vector){0.5, 0.5}), TOP_SPEED);
    }
    for (int64_t round = 0; round < ROUNDS; round++) {
        for (int64_t i = 0; i < BIRDS; i++) steer(&flock[i], flock, BIRDS);
        for (int64_t i = 0; i < BIRDS; i++) fly(&flock[i]);
    }
    Vector sum = {0};
    for (int64_t i = 0; i < BIRDS; i++) sum = plus(sum, flock[i].position);
    printf("%.6f\n%.6f\n", sum.x, sum.y);
}
