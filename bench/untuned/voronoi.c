// Finds the Voronoi cells of sites in a square and evens them out: polygons clipped by lines, and their centroids.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SITES = 200, ROUNDS = 130 };
static const double SIDE = 1000.0;

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { double x, y; } Point;
typedef struct { Point *items; int64_t len, capacity; } Polygon;

static Point minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }
static double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

static Point towards(Point a, Point b, double share) {
    return (Point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static void push(Polygon *polygon, Point corner) {
    if (polygon->len == polygon->capacity) {
        polygon->capacity = polygon->capacity ? 2 * polygon->capacity : 8;
        polygon->items = realloc(polygon->items, polygon->capacity * sizeof(Point));
    }
    polygon->items[polygon->len++] = corner;
}

// Leaves in `out` the part of a polygon that is nearer to `site` than to `rival`.
static void clip(const Point *polygon, int64_t count, Point site, Point rival, Polygon *out) {
    out->len = 0;
    Point middle = towards(site, rival, 0.5), normal = minus(rival, site), previous = polygon[count - 1];
    double before = dot(minus(previous, middle), normal);
    for (int64_t i = 0; i < count; i++) {
        Point corner = polygon[i];
        double beyond = dot(minus(corner, middle), normal);
        if ((before > 0) != (beyond > 0)) push(out, towards(previous, corner, before / (before - beyond)));
        if (beyond <= 0) push(out, corner);
        previous = corner;
        before = beyond;
    }
}

static Point centroid(const Point *polygon, int64_t count) {
    Point sum = {0, 0};
    double area = 0;
    for (int64_t i = 0; i < count; i++) {
        Point corner = polygon[i], next = polygon[(i + 1) % count];
        double cross = corner.x * next.y - next.x * corner.y;
        sum.x += (corner.x + next.x) * cross;
        sum.y += (corner.y + next.y) * cross;
        area += cross;
    }
    return (Point){sum.x / (3 * area), sum.y / (3 * area)};
}

int main(void) {
    Rng rng = {106};
    const Point square[] = {{0, 0}, {SIDE, 0}, {SIDE, SIDE}, {0, SIDE}};
    Point *sites = malloc(SITES * sizeof *sites);
    for (int64_t i = 0; i < SITES; i++) {
        sites[i].x = below(&rng, 1000000) / 1e3;
        sites[i].y = below(&rng, 1000000) / 1e3;
    }
    Polygon cell = {0}, spare = {0};
    int64_t corners = 0;
    double moved = 0;
    for (int64_t round = 0; round < ROUNDS; round++)
        for (int64_t i = 0; i < SITES; i++) {
            cell.len = 0;
            for (int64_t corner = 0; corner < 4; corner++) push(&cell, square[corner]);
            for (int64_t other = 0; other < SITES; other++) {
                if (other == i) continue;
                clip(cell.items, cell.len, sites[i], sites[other], &spare);
                Polygon clipped = spare;
                spare = cell;
                cell = clipped;
            }
            Point centre = centroid(cell.items, cell.len), step = minus(centre, sites[i]);
            moved += dot(step, step);
            corners += cell.len;
            sites[i] = centre;
        }
    printf("%" PRId64 " corners\n%.6f\n", corners, moved);
}
