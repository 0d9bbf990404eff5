// __int128 in every operation and conversion, and the builtins that check for overflow.
#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

typedef unsigned __int128 Unsigned;

static __int128 last(int count, ...) {
    va_list list;
    va_start(list, count);
    __int128 value = 0;
    while (count--) value = va_arg(list, __int128);
    va_end(list);
    return value;
}

// Sets both units to round to the nearest (0), down (1) or up (2), which <fenv.h> would need another library for.
static void set_rounding(int mode) {
    unsigned short x87 = 0x37F | mode << 10;
    unsigned sse = 0x1F80 | mode << 13;
    __asm__ volatile("fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(sse) : "memory");
}

static void round_both_ways(void) {
    volatile __int128 inexact = -((__int128)1 << 100) - 1;
    set_rounding(1);
    assert((float)inexact == -0x1.000002p100f && (double)inexact == -0x1.0000000000001p100);
    assert((long double)inexact == -0x1.0000000000000002p100L);
    set_rounding(2);
    assert((float)inexact == -0x1p100f && (double)inexact == -0x1p100 && (long double)inexact == -0x1p100L);
    set_rounding(0);
}

int main(void) {
    static const Unsigned prime = ((Unsigned)1 << 127) - 1;
    Unsigned state = 1;
    for (volatile int shift = 0; shift < 128; shift++) {
        state = state * 0x2360ED051FC65DA4 * 0x4385DF649FCCF645 + prime;
        Unsigned divisor = state * 3 >> shift | 1;
        assert(state / divisor * divisor + state % divisor == state && state % divisor < divisor);
        assert((state << shift >> shift) == (state & ~(Unsigned)0 >> shift));
        assert((__int128)(state | ~prime) >> shift < 0 && -state + state == 0);
    }
    volatile __int128 negative = -(__int128)1e30;
    assert((double)negative == -1e30 && (__int128)(long double)negative == negative && negative % 7 <= 0);
    assert(last(4, negative, negative, negative, negative + 1) == negative + 1);
    printf("%016lx%016lx\n", (long)(state >> 64), (long)state); // out: a5699622a78c50116009517dd9252dfb
    round_both_ways();

    char *volatile high = (char *)-16L;
    assert((__int128)high == -16 && (Unsigned)high == -(Unsigned)16 && (__int128)(void *)-1L == -1);

    int small;
    unsigned long word;
    assert(__builtin_add_overflow(INT_MAX, 1, &small) && small == INT_MIN);
    assert(!__builtin_sub_overflow(0UL, 5, &small) && small == -5);
    assert(__builtin_mul_overflow(ULONG_MAX, ULONG_MAX, &word) && word == 1);
    assert(!__builtin_umull_overflow(1UL << 32, 1UL << 31, &word) && __builtin_mul_overflow_p(200, 2, (char)0));
    volatile unsigned bits = 0x00F00000;
    assert(__builtin_clz(bits) == 8 && __builtin_ctzl(bits) == 20 && __builtin_popcount(bits) == 4);
    assert(__builtin_ffs(bits) == 21 && __builtin_clrsb(-bits) == 7 && __builtin_bswap32(bits) == 0xF000);
}
