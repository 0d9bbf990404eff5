// What the optimiser makes of byte swaps, neighbouring stores and short calls of the library does what those did.
// exit: 0
#include <arpa/inet.h>
#include <assert.h>
#include <byteswap.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define APART __attribute__((noinline)) static
#define INLINE __attribute__((always_inline)) static inline

typedef unsigned char Byte;

static volatile uint64_t word = 0x8877665544332211;
static volatile double zero = 0, three = 3;

// The library's own, through pointers that the compiler cannot see through.
static int (*volatile compare)(const void *, const void *, size_t) = memcmp;
static void *(*volatile move)(void *, const void *, size_t) = memmove;
static void *(*volatile fill)(void *, int, size_t) = memset;

APART uint32_t upper_half_swapped(uint64_t x) { return bswap_32(x >> 32); }
APART int with_its_sign(int x) { return x >> 24 | (x >> 8 & 0xFF00) | (x & 0xFF00) << 8 | x << 24; }
APART uint32_t three_swapped(uint32_t x) { return (x >> 16 & 0xFF) | (x & 0xFF00) | (x & 0xFF) << 16; }
APART uint32_t two_sources(uint32_t x, uint32_t y) { return (x >> 8 & 0xFF) | (y & 0xFF) << 8; }

APART void big_end(Byte *p, uint64_t x) { for (int i = 0; i < 8; i++) p[i] = x >> (56 - 8 * i); }
APART void middle(Byte *p, uint64_t x) { p[3] = x >> 40, p[2] = x >> 32, p[1] = x >> 24, p[0] = x >> 16; }
APART void past_the_sign(Byte *p, short x) { p[0] = x, p[1] = x >> 8, p[2] = x >> 16, p[3] = x >> 24; }
APART void constants(Byte *p) { p[1] = 0xFE, p[0] = 0xFD, p[2] = 0, p[3] = 0x80, p[4] = p[5] = p[6] = p[7] = 0; }
APART int read_between(Byte *p, Byte *q) { p[0] = 1; int seen = *q; p[1] = 2; return seen; }
APART void write_between(Byte *p, Byte *q) { p[0] = 1, *q = 3, p[1] = 2; }

INLINE void try_size(size_t size) {
    Byte ours[40], theirs[40];
    for (int shift = 0; shift < 7; shift++) {
        for (int i = 0; i < 40; i++) ours[i] = theirs[i] = word + i;
        assert(memmove(ours + shift, ours + 3, size) == ours + shift);
        move(theirs + shift, theirs + 3, size);
        assert(memset(ours + 20, 0x1A5, size) == ours + 20);
        fill(theirs + 20, 0x1A5, size);
        assert(compare(ours, theirs, 40) == 0);
    }
    for (size_t i = 0; i <= size; i++) {
        ours[i] += 1;
        assert(!memcmp(ours, theirs, size) == (i == size) && (memcmp(theirs, ours, size) < 0) == (i < size));
        ours[i] -= 1;
    }
}

INLINE size_t copy_text(char *to, const char *text) { return strcpy(to, text) - to + strlen(text); }

int main(void) {
    assert(bswap_64(word) == 0x1122334455667788 && ntohl(word) == 0x11223344 && ntohs(word) == 0x1122);
    assert(upper_half_swapped(word) == 0x55667788 && with_its_sign(word >> 32) == -0x78);
    assert(three_swapped(word) == 0x112233 && two_sources(word, word >> 32) == 0x5522);

    Byte p[8];
    big_end(p, word), assert(!compare(p, "\x88\x77\x66\x55\x44\x33\x22\x11", 8));
    middle(p, word), assert(!compare(p, "\x33\x44\x55\x66\x44", 5));
    past_the_sign(p, word >> 48), assert(!compare(p, "\x77\x88\xFF\xFF\x44", 5));
    constants(p), assert(!compare(p, "\xFD\xFE\0\x80\0\0\0\0", 8));
    assert(read_between(p, p) == 1);
    write_between(p, p), assert(p[0] == 3 && p[1] == 2);

    try_size(1), try_size(2), try_size(3), try_size(4), try_size(7), try_size(8), try_size(13), try_size(16);
    try_size(17);
    char text[8] = "#######";
    assert(copy_text(text, "one\0two" + 1) == 2 && !compare(text, "ne\0#", 4));
    assert(strcmp(text, "ne") == 0 && strcmp(text, "nf") < 0 && strcmp(text, "\xE9") < 0 && strcmp(text, "") > 0);

    assert(isnan(zero / zero) && !isnan(three) && isinf(-three / zero) == -1 && !isinf(zero / zero));
    assert(isfinite((float)three) && !isfinite(three / zero) && !isfinite(zero / zero));
    assert(copysign(three, -zero) == -3 && copysign(-three, zero) == 3);
    assert(pow(three, 2) == 9);
}
