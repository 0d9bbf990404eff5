// Reduces a colour picture to a palette by Floyd and Steinberg's dithering: pixels of bytes, and errors passed on.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 12, COLOURS = 16 };

typedef struct { uint64_t state; } Rng;

// A random number from 0 to limit - 1.
static int64_t below(Rng *rng, int64_t limit) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33) % limit;
}

typedef struct { uint8_t red, green, blue; } Pixel;
typedef struct { int32_t red, green, blue; } Difference;

static Difference minus(Pixel a, Pixel b) { return (Difference){a.red - b.red, a.green - b.green, a.blue - b.blue}; }

// The square of the length, weighted as the eye weighs it.
static int32_t size_of(Difference d) { return 3 * d.red * d.red + 4 * d.green * d.green + 2 * d.blue * d.blue; }

static uint8_t saturate(int32_t level) { return level < 0 ? 0 : level > 255 ? 255 : level; }

static int64_t nearest(const Pixel *palette, int64_t colours, Pixel pixel) {
    int64_t best = 0;
    int32_t least = 1 << 30;
    for (int64_t i = 0; i < colours; i++) {
        int32_t size = size_of(minus(pixel, palette[i]));
        if (size < least) {
            best = i;
            least = size;
        }
    }
    return best;
}

typedef struct { int64_t width, height; Pixel *pixels; } Image;

static Pixel *at(Image *image, int64_t x, int64_t y) { return &image->pixels[y * image->width + x]; }

// Paints gradients with some noise.
static void paint(Image *image, Rng *rng) {
    for (int64_t y = 0; y < image->height; y++)
        for (int64_t x = 0; x < image->width; x++) {
            int64_t noise = below(rng, 32);
            *at(image, x, y) = (Pixel){x / 3 + noise, y / 2, (x + y) / 5};
        }
}

static void add_error(Image *image, int64_t x, int64_t y, Difference error, int32_t sixteenths) {
    if (x < 0 || x >= image->width || y >= image->height) return;
    Pixel *pixel = at(image, x, y);
    pixel->red = saturate(pixel->red + error.red * sixteenths / 16);
    pixel->green = saturate(pixel->green + error.green * sixteenths / 16);
    pixel->blue = saturate(pixel->blue + error.blue * sixteenths / 16);
}

static void dither(Image *image, const Pixel *palette, int64_t colours, uint8_t *indexes) {
    for (int64_t y = 0; y < image->height; y++)
        for (int64_t x = 0; x < image->width; x++) {
            Pixel pixel = *at(image, x, y);
            int64_t index = nearest(palette, colours, pixel);
            indexes[y * image->width + x] = index;
            Difference error = minus(pixel, palette[index]);
            add_error(image, x + 1, y, error, 7);
            add_error(image, x - 1, y + 1, error, 3);
            add_error(image, x, y + 1, error, 5);
            add_error(image, x + 1, y + 1, error, 1);
        }
}

int main(void) {
    Rng rng = {9};
    Image image = {640, 480, calloc(640 * 480, sizeof(Pixel))};
    int64_t area = image.width * image.height;
    uint8_t *indexes = calloc(area, 1);
    uint64_t checksum = 0;
    for (int64_t round = 0; round < ROUNDS; round++) {
        Pixel palette[COLOURS];
        for (int64_t i = 0; i < COLOURS; i++) {
            int64_t bits = below(&rng, 1 << 24);
            palette[i] = (Pixel){bits >> 16, bits >> 8, bits};
        }
        paint(&image, &rng);
        dither(&image, palette, COLOURS, indexes);
        for (int64_t i = 0; i < area; i++) checksum = checksum * 31 + indexes[i];
    }
    printf("%" PRIx64 "\n", checksum);
}
