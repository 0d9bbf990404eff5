// Filters an image with a 3 by 3 kernel and counts its shades: 32-bit coordinates, and a slice in a struct.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t state; } Rng;

// The next 31 random bits.
static int64_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)(rng->state >> 33);
}

typedef struct { int32_t width, height; uint8_t *pixels; int64_t length; } Image;

static const int32_t KERNEL[9] = {1, 2, 1, 2, 5, 2, 1, 2, -1};

static Image *new_image(int32_t width, int32_t height) {
    Image *image = malloc(sizeof *image);
    *image = (Image){width, height, calloc(width * height, 1), width * height};
    return image;
}

static int32_t at(const Image *image, int32_t x, int32_t y) { return image->pixels[y * image->width + x]; }

static void filter(const Image *from, Image *to) {
    for (int32_t y = 1, bottom = from->height - 1; y < bottom; y++) {
        for (int32_t x = 1, right = from->width - 1; x < right; x++) {
            int32_t sum = 0;
            for (int32_t down = 0; down < 3; down++) {
                for (int32_t across = 0; across < 3; across++) {
                    sum += at(from, x + across - 1, y + down - 1) * KERNEL[down * 3 + across];
                }
            }
            sum /= 15;
            to->pixels[y * to->width + x] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
        }
    }
}

int main(void) {
    Rng rng = {5};
    int32_t side = 500 + rng_next(&rng) % 20;
    Image *image = new_image(side, side), *spare = new_image(side, side);
    uint32_t shades[256] = {0};
    for (int round = 0; round < 200; round++) {
        for (int i = 0; i < 20000; i++) {
            uint8_t shade = rng_next(&rng);
            image->pixels[rng_next(&rng) % image->length] = shade;
        }
        filter(image, spare);
        Image *held = image;
        image = spare;
        spare = held;
        for (int64_t i = 0; i < image->length; i++) shades[image->pixels[i]]++;
    }
    uint64_t checksum = 0;
    for (int i = 0; i < 256; i++) checksum = checksum * 31 + shades[i];
    printf("%" PRIx64 "\n", checksum);
    return 0;
}
