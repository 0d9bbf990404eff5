// Follows two strange attractors by Runge and Kutta's method: states of three floats, and a closure.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { ROUNDS = 180, STEPS = 10000 };
static const double STEP = 0.005;

typedef struct { uint64_t state; } Rng;

// A random number from 0 to below 1.
static double fraction(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) / 2147483648.0;
}

typedef struct { double x, y, z; } State;
typedef struct { State (*rate_at)(double parameter, State state); double parameter; } System;

// Where a state is after moving at a rate for some time.
static State moved(State state, State rate, double time) {
    return (State){state.x + rate.x * time, state.y + rate.y * time, state.z + rate.z * time};
}

static double distance(State state, State other) {
    State gap = moved(state, other, -1);
    return sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
}

static State advance(State state, System system) {
    State first = system.rate_at(system.parameter, state);
    State second = system.rate_at(system.parameter, moved(state, first, STEP / 2));
    State third = system.rate_at(system.parameter, moved(state, second, STEP / 2));
    State fourth = system.rate_at(system.parameter, moved(state, third, STEP));
    return moved(state, moved(moved(moved(first, second, 2), third, 2), fourth, 1), STEP / 6);
}

typedef struct { double length, highest; int64_t crossings; } Survey;

static void follow(Survey *survey, State state, System system) {
    for (int64_t step = 0; step < STEPS; step++) {
        State next = advance(state, system);
        survey->length += distance(next, state);
        if (next.z > survey->highest) survey->highest = next.z;
        if (state.x < 0 && next.x >= 0) survey->crossings++;
        state = next;
    }
}

static void report(Survey s) { printf("%.4f %.6f %" PRId64 "\n", s.length, s.highest, s.crossings); }

static State lorenz(double rho, State s) {
    return (State){10 * (s.y - s.x), s.x * (rho - s.z) - s.y, s.x * s.y - 8.0 / 3.0 * s.z};
}

static State roessler(double c, State s) { return (State){-s.y - s.z, s.x + 0.2 * s.y, 0.2 + s.z * (s.x - c)}; }

int main(void) {
    Rng rng = {26};
    Survey surveys[2] = {0};
    for (int64_t round = 0; round < ROUNDS; round++) {
        double x = fraction(&rng), y = fraction(&rng), z = fraction(&rng);
        double rho = 25 + 10 * fraction(&rng), c = 4 + 2 * fraction(&rng);
        System systems[2] = {{lorenz, rho}, {roessler, c}};
        for (int64_t i = 0; i < 2; i++) follow(&surveys[i], (State){x, y, z}, systems[i]);
    }
    for (int64_t i = 0; i < 2; i++) report(surveys[i]);
}
