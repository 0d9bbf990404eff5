// Constants are rounded once to their own type, and fold to what the processor would compute.
#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SAME(T, a, op, b) \
    do { volatile T x = a, y = b; static const T folded = (T)a op (T)b; assert(folded == (T)(x op y)); } while (0)
#define ALL(a, b) SAME(float, a, /, b); SAME(double, a, /, b); SAME(long double, a, /, b); \
    SAME(float, a, *, b); SAME(double, a, -, b); SAME(long double, a, +, b); SAME(long double, a, *, b)
#define READS(text) assert(text##L == strtold(#text, 0) && text == strtod(#text, 0) && text##f == strtof(#text, 0))

int main(void) {
    ALL(1.0L, 3.0L);
    ALL(1e-30L, 7e9L);
    ALL(0x1.fffffffffffffffep0L, 0x1p-64L);
    ALL(DBL_MIN, 3e5);
    READS(0.1);
    READS(1e23);
    READS(16777217.0);
    READS(9007199254740993.000000000000000000000000000001);
    READS(0x1.8p-149);
    assert(LDBL_MAX == strtold("1.18973149535723176502e+4932", 0) && DBL_TRUE_MIN > 0 && DBL_TRUE_MIN / 2 == 0);
    volatile unsigned long large = 0x8000000000000401;
    volatile double top = 0x1.8p63;
    volatile long double exact = large;
    assert((double)large == 0x1.0000000000001p63 && (unsigned long)top == 0xC000000000000000);
    assert((unsigned long)exact == large && (float)large == 0x1p63f);
    volatile double nan = NAN, zero = -0.0;
    assert(!(nan < 1) && !(nan >= 1) && nan != nan && !zero && signbit(zero) && __builtin_isunordered(nan, 1));
    assert(__builtin_fpclassify(0, 1, 2, 3, 4, DBL_TRUE_MIN + zero) == 3 && __builtin_copysign(2, zero) == -2);
    printf("%.21Lg %a\n", 1.0L / 3, 0x.8p1); // out: 0.333333333333333333342 0x1p+0
}
