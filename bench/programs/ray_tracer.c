// Traces rays among mirrored spheres: structs of floats passed and returned by value.

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 900, SPHERES = 25, BOUNCES = 4 };

typedef struct { double x, y, z; } Vector;
typedef struct { Vector origin, direction; } Ray;
typedef struct { Vector centre; double radius, shine; } Sphere;

static Vector plus(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vector times(Vector a, double factor) { return (Vector){a.x * factor, a.y * factor, a.z * factor}; }
static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector unit(Vector a) { return times(a, 1.0 / sqrt(dot(a, a))); }
static double max(double a, double b) { return b > a ? b : a; }

static bool hit(const Sphere *sphere, Ray ray, double *distance) {
    Vector offset = plus(sphere->centre, times(ray.origin, -1.0));
    double along = dot(offset, ray.direction);
    double inside = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
    if (inside < 0.0) return false;
    *distance = along - sqrt(inside);
    return *distance > 0.001;
}

static double trace(const Sphere *spheres, int64_t count, Ray ray, int64_t bounces) {
    const Sphere *nearest = NULL;
    double least = 1e30;
    for (int64_t i = 0; i < count; i++) {
        double distance;
        if (hit(&spheres[i], ray, &distance) && distance < least) {
            least = distance;
            nearest = &spheres[i];
        }
    }
    if (nearest == NULL) return max(ray.direction.y, 0.0);
    Vector point = plus(ray.origin, times(ray.direction, least));
    Vector normal = unit(plus(point, times(nearest->centre, -1.0)));
    double light = max(normal.y, 0.0) * (1.0 - nearest->shine);
    if (bounces == 0) return light;
    Vector direction = plus(ray.direction, times(normal, -2.0 * dot(normal, ray.direction)));
    return light + nearest->shine * trace(spheres, count, (Ray){point, direction}, bounces - 1);
}

int main(void) {
    Sphere *spheres = calloc(SPHERES, sizeof *spheres);
    for (int64_t i = 0; i < SPHERES; i++) {
        spheres[i] = (Sphere){{i % 5 - 2, i / 5 - 2, 4 + i % 3}, 0.6, 0.2 + 0.02 * i};
    }
    double total = 0.0;
    for (int64_t row = 0; row < 3 * SIDE; row++) {
        for (int64_t column = 0; column < SIDE; column++) {
            Vector aim = {(double)column / SIDE - 0.5, (double)row / (3 * SIDE) - 0.5, 1.0};
            total += trace(spheres, SPHERES, (Ray){{0, 0, 0}, unit(aim)}, BOUNCES);
        }
    }
    printf("%.6f\n", total);
    free(spheres);
    return 0;
}
