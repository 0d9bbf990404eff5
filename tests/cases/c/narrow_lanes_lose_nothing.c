// Loops in narrow lanes must give what single turns do, for all pairs of bytes, all shorts, and some of the ints.
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 1 << 16 };

uint32_t xs[COUNT], ys[COUNT];
int right;

// The second loop reads through `volatile`, and so stays scalar.
#define CHECK(From, To, result) { \
    static From a[COUNT], b[COUNT]; \
    static To to[COUNT]; \
    for (int i = 0; i < COUNT; i++) a[i] = xs[i], b[i] = ys[i]; \
    for (int i = 0; i < COUNT; i++) { From x = a[i], y = b[i]; to[i] = result; } \
    int wrong = 0; \
    for (int i = 0; i < COUNT; i++) { From x = *(volatile From *)&a[i], y = b[i]; wrong += to[i] != (To)(result); } \
    if (wrong) printf("%s\n", #result); else right++; \
}

__attribute__((noinline)) void bytes(int k) {
    CHECK(uint8_t, uint8_t, x >= 'A' && x <= 'Z' ? x + 32 : x)
    CHECK(uint8_t, uint8_t, (unsigned)(x - 200) < 100 ? x : y)
    CHECK(uint8_t, uint8_t, x + y < 100 ? x : y)
    CHECK(uint8_t, uint8_t, x + y > 255 ? 255 : x + y)
    CHECK(uint8_t, uint8_t, x < y ? x : y)
    CHECK(uint8_t, uint8_t, x < (int8_t)y)
    CHECK(uint8_t, uint8_t, (x + y + 1) >> 1)
    CHECK(uint8_t, uint8_t, x << 2 | y >> 5)
    CHECK(uint8_t, uint8_t, x * y)
    CHECK(uint8_t, uint8_t, x * y / 255)
    CHECK(uint8_t, uint8_t, (int64_t)x * y / 255)
    CHECK(uint8_t, uint8_t, ((int64_t)x * y + y * 999) / 10)
    CHECK(uint8_t, uint8_t, x >> k)
    CHECK(uint8_t, uint8_t, (unsigned)(x - 200) <= 56 ? x : y)
    CHECK(uint8_t, uint8_t, x * 3 ^ x * 3 >> 8)
    CHECK(uint8_t, uint8_t, x == k + 256)
    CHECK(uint8_t, uint8_t, x < 100 ? x * 2 >> 1 : x * 2 >> 2)
    CHECK(int8_t, int8_t, (x >> 3) + (y >> 9))
    CHECK(int8_t, int8_t, (x + y + 1) >> 1)
    CHECK(int8_t, int8_t, x / 4 + y / 3)
}

__attribute__((noinline)) void shorts(int k) {
    CHECK(int16_t, int16_t, x * y >> 16)
    CHECK(int16_t, int16_t, x * y >> 15)
    CHECK(int16_t, int16_t, x * 40000 >> 18)
    CHECK(int16_t, int16_t, (unsigned)(x * y) >> 20)
    CHECK(int16_t, int16_t, (unsigned)x >> 20)
    CHECK(int16_t, int16_t, x >> (k + 16) ^ (unsigned)y << (k + 16))
    CHECK(uint16_t, uint16_t, x / 10 + y % 255)
    CHECK(uint16_t, uint16_t, x / 7)
    CHECK(uint16_t, uint16_t, (uint64_t)x / 65535)
    CHECK(uint16_t, uint16_t, x * 0x55555555ul >> 32)
    CHECK(uint16_t, uint16_t, (unsigned __int128)x * 0x5555555555555555 >> 65)
    CHECK(uint16_t, uint16_t, __builtin_bswap16(x))
}

__attribute__((noinline)) void ints(int k) {
    CHECK(int32_t, int32_t, x / 3 + y / -7)
    CHECK(int32_t, int32_t, x >> k)
    CHECK(int32_t, int64_t, (int64_t)x * y)
    CHECK(uint32_t, uint64_t, (uint64_t)x * y)
    CHECK(uint32_t, uint32_t, (uint64_t)x * y >> 24)
    CHECK(uint32_t, uint32_t, x % 1000)
    CHECK(uint32_t, uint32_t, x << 7 | x >> 25)
    CHECK(uint32_t, uint32_t, x << k | x >> (32 - k))
    CHECK(uint32_t, uint32_t, __builtin_bswap32(x))
}

volatile int three = 3;

int main(void) {
    for (uint32_t i = 0; i < COUNT; i++) xs[i] = i, ys[i] = i >> 8;
    bytes(three);
    for (uint32_t i = 0; i < COUNT; i++) ys[i] = i * 40503;
    shorts(three);
    for (uint32_t i = 0; i < COUNT; i++) xs[i] = (i << 29) + (i >> 3) - 9, ys[i] = i * 2654435761u;
    ints(three);
    printf("%d\n", right); // out: 41
}
