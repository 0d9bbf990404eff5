// Peels clouds of points into convex layers and measures each: Andrew's monotone chain, and cross products.

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLOUDS = 350, POINTS = 1000 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { int64_t x, y; bool is_used; } Point;
typedef struct { Point *items; int64_t len, capacity; } Points;
typedef struct { int64_t *items; int64_t len, capacity; } Hull;

#define PUSH(list, item) \
    do { \
        if ((list)->len == (list)->capacity) { \
            (list)->capacity = (list)->capacity ? 2 * (list)->capacity : 8; \
            (list)->items = realloc((list)->items, (list)->capacity * sizeof *(list)->items); \
        } \
        (list)->items[(list)->len++] = (item); \
    } while (0)

// Positive if the way from `a` through `b` to `c` turns left.
static int64_t turn(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

// Adds a corner, after dropping those above `floor` that it would leave inside.
static void extend(Hull *hull, int64_t floor, const Point *points, int64_t next) {
    while (hull->len >= floor + 2) {
        if (turn(points[hull->items[hull->len - 2]], points[hull->items[hull->len - 1]], points[next]) > 0) break;
        hull->len--;
    }
    PUSH(hull, next);
}

// The indexes of the corners, against the clock. The points must be in order of x.
static void find_hull(const Point *points, int64_t count, Hull *hull) {
    hull->len = 0;
    for (int64_t i = 0; i < count; i++) extend(hull, 0, points, i);
    int64_t floor = hull->len - 1;
    for (int64_t i = count - 2; i >= 0; i--) extend(hull, floor, points, i);
    hull->len--;
}

static int64_t twice_area(const Point *points, const int64_t *hull, int64_t corners) {
    int64_t area = 0;
    for (int64_t i = 2; i < corners; i++) area += turn(points[hull[0]], points[hull[i - 1]], points[hull[i]]);
    return area;
}

static void remove_corners(Points *points, const int64_t *hull, int64_t corners) {
    for (int64_t i = 0; i < corners; i++) points->items[hull[i]].is_used = true;
    int64_t kept = 0;
    for (int64_t i = 0; i < points->len; i++)
        if (!points->items[i].is_used) points->items[kept++] = points->items[i];
    points->len = kept;
}

int main(void) {
    Rng rng = {105};
    Points points = {0};
    Hull hull = {0};
    int64_t layers = 0, area = 0;
    for (int64_t cloud = 0; cloud < CLOUDS; cloud++) {
        points.len = 0;
        for (int64_t n = 0, x = 0; n < POINTS; n++) {
            x += 1 + below(&rng, 20);
            Point point = {x, below(&rng, 10000), false};
            PUSH(&points, point);
        }
        for (; points.len >= 3; layers++) {
            find_hull(points.items, points.len, &hull);
            area += twice_area(points.items, hull.items, hull.len);
            remove_corners(&points, hull.items, hull.len);
        }
    }
    printf("%" PRId64 " layers\n%" PRId64 "\n", layers, area);
}
