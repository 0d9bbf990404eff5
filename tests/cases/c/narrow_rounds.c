// Arithmetic on narrow numbers may leave out its extensions, and long chains of sums may be reordered.
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

APART uint16_t rotate(uint16_t x) { return x << 3 | x >> 13; }
APART uint8_t rotate_byte(uint8_t x) { return x >> 7 | x << 1; }
APART int16_t smear(int16_t x) { return x << 3 | x >> 13; }
APART uint16_t no_rotation(uint16_t x) { return x << 3 | x >> 12; }
APART uint8_t of_wider(uint16_t x) { return x << 3 | x >> 5; }
APART uint16_t choose(uint16_t a, uint16_t b, int16_t c) { return -a + ((b & ~c) + (a & c)) + (b << 9 | b >> 7); }

#define STEP(w, x, y, z, n) w += (x ^ y ^ z) + words[n % 4] + 0x9E3779B9u * n, w = (w << 7 | w >> 25) + x
#define ROUND(n) STEP(a, b, c, d, n), STEP(d, a, b, c, (n + 1)), STEP(c, d, a, b, (n + 2)), STEP(b, c, d, a, (n + 3))

uint32_t mix(uint32_t *words) {
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3];
    ROUND(0), ROUND(4);
    words[1] = a;
    ROUND(8), ROUND(12);
    return a + b + c + d;
}

int main(void) {
    printf("%x %x %d\n", rotate(0xA5C3), rotate_byte(0x96), smear(-0x5A3D)); // out: 2e1d 2d -3
    printf("%x %x %x\n", no_rotation(0xF000), of_wider(0x1200), choose(0x8123, 0xF0F1, -77)); // out: 800f 90 e421
    printf("%x\n", mix((uint32_t[]){1, 2, 3, 4})); // out: 2832dac4
}
