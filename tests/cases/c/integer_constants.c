// The type of a constant follows from its base, suffix and size; conversions follow rank and sign.
#include <assert.h>
#include <limits.h>
#include <stdio.h>

#define IS(expression, T) _Static_assert(_Generic((expression), T: 1, default: 0), #expression)

IS(2147483647, int);
IS(2147483648, long);
IS(0x80000000, unsigned);
IS(0xFFFFFFFFFFFFFFFF, unsigned long);
IS(1ULL, unsigned long long);
IS(1lu, unsigned long);
IS('a', int);
IS(u'a', unsigned short);
IS(U'a', unsigned);
IS((char)1 + (short)1, int);
IS(1u + 1L, long);
IS(1UL + 1LL, unsigned long long);
IS(1 ? (char)1 : 2.0f, float);
IS((short)1 << 1L, int);
IS("text", char *);
IS(sizeof 1, unsigned long);
IS((int *)0 - (int *)0, long);

enum small { LOW = -1, HIGH };
enum large { HUGE_ONE = 1L << 40 };
enum __attribute__((packed)) tiny { ONLY = 200 };

int main(void) {
    volatile int most = INT_MAX, minus = -7;
    assert(0b101 == 5 && 017 == 15 && '\377' == -1 && 'ab' == 0x6162 && L'\u00e9' == 0xE9);
    assert(-1 > 1u && -1L < 1u && (unsigned char)-1 == 255 && (_Bool)0.5 && (_Bool)256);
    assert(minus / 2 == -3 && minus % 2 == -1 && minus >> 1 == -4);
    assert(sizeof(enum small) == 4 && sizeof(enum large) == 8 && sizeof(enum tiny) == 1 && (enum small)LOW < 0);
    printf("%d %d\n", most + 1 < most, most * 2); // out: 1 -2
}
