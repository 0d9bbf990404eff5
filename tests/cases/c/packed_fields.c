// A field may be taken straight from what was packed, if no other part of the word reaches its bits.
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

typedef struct { uint8_t red, green, blue; } Pixel;
typedef struct { int8_t tag; int16_t level; float weight; } Sample;

static int brightness(Pixel pixel) { return pixel.red + 10 * pixel.green + 100 * pixel.blue; }
static float weighed(Sample sample) { return sample.tag + sample.level * sample.weight; }

APART int total(const Pixel *pixels, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += brightness(pixels[i]);
    return sum;
}

APART float of_parts(int tag, int level, float weight) { return weighed((Sample){tag, level, weight}); }
APART uint8_t overlapping(uint32_t a, uint32_t b) { return ((a & 0x1FF) | b << 8) >> 8; }
APART uint8_t straddling(uint8_t a, uint8_t b) { return (a | (uint32_t)b << 8) >> 4; }
APART uint16_t at_the_top(uint32_t a, uint32_t b) { return ((a & 0xFFFFFF) | b << 24) >> 24; }
APART uint8_t beside_a_sign(int8_t a, uint32_t b) { return ((uint32_t)a | b << 8) >> 8; }
APART uint8_t in_a_gap(uint8_t a, uint64_t b) { return (a | b << 16) >> 8; }

int main(void) {
    printf("%d %g\n", total((Pixel[]){{1, 2, 3}, {255, 0, 128}}, 2), of_parts(-3, -200, 0.5)); // out: 13376 -103
    printf("%x %x %x\n", overlapping(0x100, 6), straddling(0xAB, 0xCD), at_the_top(-1, 0x1234)); // out: 7 da 34
    printf("%x %x\n", beside_a_sign(-1, 2), in_a_gap(0xFF, -1)); // out: ff 0
}
