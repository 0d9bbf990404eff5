// Moves particles in a box: an array of structs of three floats each, updated in place.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { double x, y, z; } Vector;
typedef struct { Vector position, velocity; } Particle;
typedef struct { Vector gravity; double drag, step; Particle *particles; int64_t count; } World;

static Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }

static Vector scale(Vector a, double factor) { return (Vector){a.x * factor, a.y * factor, a.z * factor}; }

static void advance(World *world) {
    for (Particle *particle = world->particles; particle < world->particles + world->count; particle++) {
        particle->velocity = add(scale(particle->velocity, world->drag), scale(world->gravity, world->step));
        particle->position = add(particle->position, scale(particle->velocity, world->step));
        if (particle->position.z < 0) {
            particle->position.z = -particle->position.z;
            particle->velocity.z = -particle->velocity.z;
        }
    }
}

int main(void) {
    Rng rng = {9};
    World *world = malloc(sizeof(World));
    *world = (World){{0.1, -0.2, -9.8}, 0.99999, 0.001, calloc(600, sizeof(Particle)), 600};
    for (int i = 0; i < world->count; i++) {
        world->particles[i].position.z = next(&rng) % 100;
        world->particles[i].velocity.x = next(&rng) % 10;
    }
    for (int round = 0; round < 150000; round++) advance(world);
    Vector total = {0};
    for (int i = 0; i < world->count; i++) total = add(total, world->particles[i].position);
    printf("%.2f %.2f %.2f\n", total.x, total.y, total.z);
}
