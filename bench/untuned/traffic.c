// Drives cars and lorries round a ring road with traffic lights: Nagel and Schreckenberg's rules, on small structs.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 10000, VEHICLES = 1500, BLOCKS = 60, BLOCK = 200, ROAD = BLOCKS * BLOCK };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

enum { CAR, VAN, LORRY };
enum { GREEN, AMBER, RED };

typedef struct { int32_t position, speed; uint8_t kind; } Vehicle;

// One stands at the end of each block.
typedef struct { uint8_t colour; int32_t remaining; } Light;

static int32_t min(int32_t a, int32_t b) { return b < a ? b : a; }

static int32_t top_speed(uint8_t kind) {
    switch (kind) {
    case CAR: return 7;
    case VAN: return 5;
    default: return 4;
    }
}

static void tick(Light *light) {
    if (--light->remaining > 0) return;
    switch (light->colour) {
    case GREEN: *light = (Light){AMBER, 4}; break;
    case AMBER: *light = (Light){RED, 15}; break;
    case RED: *light = (Light){GREEN, 45}; break;
    }
}

static void choose_speeds(Vehicle *vehicles, int64_t count, const Light *lights, Rng *rng) {
    for (int64_t i = 0; i < count; i++) {
        Vehicle *vehicle = &vehicles[i];
        int32_t room = vehicles[i + 1 == count ? 0 : i + 1].position - vehicle->position - 1;
        if (room < 0) room += ROAD;
        int32_t to_light = BLOCK - 1 - vehicle->position % BLOCK;
        uint8_t colour = lights[vehicle->position / BLOCK].colour;
        if (colour == RED || (colour == AMBER && to_light >= vehicle->speed)) room = min(room, to_light);
        vehicle->speed = min(min(vehicle->speed + 1, top_speed(vehicle->kind)), room);
        if (vehicle->speed > 0 && below(rng, 100) < 15) vehicle->speed--;
    }
}

int main(void) {
    Rng rng = {108};
    Vehicle *vehicles = malloc(VEHICLES * sizeof *vehicles);
    for (int64_t i = 0; i < VEHICLES; i++) vehicles[i] = (Vehicle){i * (ROAD / VEHICLES), 0, below(&rng, 3)};
    Light *lights = malloc(BLOCKS * sizeof *lights);
    for (int64_t i = 0; i < BLOCKS; i++) lights[i] = (Light){GREEN, 1 + below(&rng, 45)};
    int64_t distance = 0, waits = 0;
    for (int64_t step = 0; step < STEPS; step++) {
        for (int64_t i = 0; i < BLOCKS; i++) tick(&lights[i]);
        choose_speeds(vehicles, VEHICLES, lights, &rng);
        for (Vehicle *vehicle = vehicles; vehicle < vehicles + VEHICLES; vehicle++) {
            vehicle->position = (vehicle->position + vehicle->speed) % ROAD;
            distance += vehicle->speed;
            if (vehicle->speed == 0) waits++;
        }
    }
    printf("%" PRId64 " driven\n%" PRId64 " waits\n", distance, waits);
}
