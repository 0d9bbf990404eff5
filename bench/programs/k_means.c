// Clusters points in the plane: pairs of floats, and a short search for the nearest centre.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { double x, y; } Point;
typedef struct { Point sum; int64_t count; } Cluster;

static double distance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

static int64_t nearest(Point point, const Point *centres, int64_t count) {
    int64_t best = 0;
    double least = distance(point, centres[0]);
    for (int64_t index = 1; index < count; index++) {
        double candidate = distance(point, centres[index]);
        if (candidate < least) {
            least = candidate;
            best = index;
        }
    }
    return best;
}

static void improve(const Point *points, int64_t length, Point *centres, Cluster *clusters, int64_t count) {
    memset(clusters, 0, count * sizeof(Cluster));
    for (int64_t i = 0; i < length; i++) {
        Point point = points[i];
        Cluster *cluster = &clusters[nearest(point, centres, count)];
        cluster->sum.x += point.x;
        cluster->sum.y += point.y;
        cluster->count++;
    }
    for (int64_t i = 0; i < count; i++) {
        Cluster cluster = clusters[i];
        if (cluster.count > 0) centres[i] = (Point){cluster.sum.x / cluster.count, cluster.sum.y / cluster.count};
    }
}

int main(void) {
    enum { POINTS = 20000 };
    Rng rng = {4};
    Point *points = calloc(POINTS, sizeof(Point));
    for (int i = 0; i < POINTS; i++) {
        points[i].x = next(&rng) % 10000;
        points[i].y = next(&rng) % 10000;
    }
    double total = 0;
    for (int64_t count = 3; count < 15; count++) {
        Point *centres = calloc(count, sizeof(Point));
        Cluster *clusters = calloc(count, sizeof(Cluster));
        memcpy(centres, points, count * sizeof(Point));
        for (int round = 0; round < 60; round++) improve(points, POINTS, centres, clusters, count);
        total += centres[0].x + centres[count - 1].y;
    }
    printf("%.3f\n", total);
}
