// Draws shaded triangles with a depth buffer: edge functions of 32-bit integers at every pixel of a box.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 14 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

static int32_t min(int32_t a, int32_t b) { return b < a ? b : a; }
static int32_t max(int32_t a, int32_t b) { return b > a ? b : a; }

typedef struct { int32_t x, y; } Point;
typedef struct { Point at; int32_t depth, shade; } Vertex;

// Twice the signed area of a triangle.
static int32_t edge(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

typedef struct { int32_t width, height; uint8_t *shades; uint16_t *depths; int64_t drawn; } Canvas;

static Canvas create(int32_t width, int32_t height) {
    return (Canvas){width, height, calloc(width * height, 1), calloc(width * height, sizeof(uint16_t)), 0};
}

static void clear(Canvas *canvas) {
    memset(canvas->shades, 0, canvas->width * canvas->height);
    memset(canvas->depths, 0xFF, canvas->width * canvas->height * sizeof(uint16_t));
}

static void draw(Canvas *canvas, Vertex a, Vertex b, Vertex c) {
    int32_t area = edge(a.at, b.at, c.at);
    if (area <= 0) return;
    int32_t left = max(min(a.at.x, min(b.at.x, c.at.x)), 0);
    int32_t right = min(max(a.at.x, max(b.at.x, c.at.x)), canvas->width - 1);
    int32_t top = max(min(a.at.y, min(b.at.y, c.at.y)), 0);
    int32_t bottom = min(max(a.at.y, max(b.at.y, c.at.y)), canvas->height - 1);
    for (int32_t y = top; y <= bottom; y++)
        for (int32_t x = left; x <= right; x++) {
            Point point = {x, y};
            int32_t of_a = edge(b.at, c.at, point), of_b = edge(c.at, a.at, point), of_c = edge(a.at, b.at, point);
            if (of_a < 0 || of_b < 0 || of_c < 0) continue;
            uint16_t depth = (of_a * a.depth + of_b * b.depth + of_c * c.depth) / area;
            int32_t index = y * canvas->width + x;
            if (depth < canvas->depths[index]) {
                canvas->depths[index] = depth;
                canvas->shades[index] = (of_a * a.shade + of_b * b.shade + of_c * c.shade) / area;
                canvas->drawn++;
            }
        }
}

static Vertex vertex_near(Point centre, Rng *rng) {
    int32_t x = centre.x + below(rng, 120) - 60, y = centre.y + below(rng, 120) - 60;
    int32_t depth = below(rng, 60000), shade = below(rng, 256);
    return (Vertex){{x, y}, depth, shade};
}

int main(void) {
    Rng rng = {29};
    Canvas canvas = create(640, 480);
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        clear(&canvas);
        for (int64_t i = 0; i < 3000; i++) {
            int32_t x = below(&rng, 640), y = below(&rng, 480);
            Point centre = {x, y};
            Vertex a = vertex_near(centre, &rng), b = vertex_near(centre, &rng), c = vertex_near(centre, &rng);
            draw(&canvas, a, b, c);
        }
        for (int64_t i = 0; i < canvas.width * canvas.height; i++) checksum = checksum * 31 + canvas.shades[i];
    }
    printf("%" PRId64 " pixels\n%" PRIx64 "\n", canvas.drawn, checksum);
}
